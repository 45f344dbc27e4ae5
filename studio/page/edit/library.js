// The list of all that the pack declares, and the way to add to it.

/** @import { Entry } from "../types.js" */
/** @import { Pack } from "../pack.js" */
import { button, dialog, h, picker, refill } from "../dom.js";

/** Headings, and the sorts under each. Any other sort goes under the one that has none. */
const GROUPS = Object.entries({
  Brains: ["brain"],
  Subtrees: ["subtree"],
  Tables: ["table"],
  Difficulty: ["difficulty", "balance"],
  Enemies: ["enemy"],
  Encounters: ["encounter"],
  Motions: ["motion"],
  Other: [],
  Files: ["file"],
});

/** @param {Pack} pack */
function declare(pack) {
  const { entries, keywords } = pack.view.index;
  let [keyword, enemy, ownFile] = ["brain", "", false];
  const name = h("input", { required: true, autofocus: true, autocomplete: "off", oninput: () => suggest() });
  const file = h("input", { required: true, list: "kdl-files", autocomplete: "off", oninput: () => (ownFile = true) });
  const files = entries.filter((entry) => entry.sort === "file" && entry.name.endsWith(".kdl"));
  const enemies = entries
    .filter((entry) => entry.sort === "enemy")
    .map((entry) => /** @type {[string, string]} */ ([entry.key, entry.name]));
  const give = picker("Give it to", [["", "no enemy yet"], ...enemies], "", (key) => (enemy = key));
  const suggest = () => {
    const open = pack.view.document?.source?.file;
    const folder = { brain: "brains", enemy: "enemies" }[keyword];
    give.hidden = keyword !== "brain";
    if (!ownFile)
      file.value = !folder && open?.endsWith(".kdl") ? open : `${folder ?? keyword}/${name.value.trim() || "new"}.kdl`;
  };
  const onsubmit = async (/** @type {Event} */ event) => {
    event.preventDefault();
    const edit = {
      op: "declare",
      file: file.value.trim(),
      keyword,
      name: name.value.trim(),
      enemy: (keyword === "brain" && enemy) || null,
    };
    element.close();
    if (await pack.edit(edit)) pack.show(`${keyword} ${edit.name}`);
  };
  const element = dialog(
    "New declaration",
    h(
      "form",
      { class: "stack", onsubmit },
      picker(
        "Sort",
        keywords.filter((word) => !["pack", "balance"].includes(word)).sort(),
        keyword,
        (word) => ((keyword = word), suggest()),
      ),
      h("label", "control", h("span", {}, "Name"), name),
      h(
        "label",
        "control",
        h("span", {}, "File"),
        file,
        h(
          "datalist",
          { id: "kdl-files" },
          files.map((entry) => h("option", { value: entry.name })),
        ),
      ),
      give,
      h(
        "div",
        "row end",
        button("Cancel", () => element.close()),
        h("button", "primary", "Create"),
      ),
    ),
  );
  suggest();
}

/** @param {Pack} pack */
export function library(pack) {
  const closed = new Set(["Motions", "Other", "Files"]);
  const list = h("div", "entries");
  const filter = h("input", {
    type: "search",
    placeholder: "Filter",
    "aria-label": "Filter the pack",
    oninput: () => draw(),
  });
  const headingOf = (/** @type {Entry} */ entry) =>
    GROUPS.find(([, sorts]) => /** @type {string[]} */ (sorts).includes(entry.sort))?.[0] ?? "Other";
  const draw = () => {
    const [{ entries }, query] = [pack.view.index, filter.value.toLowerCase()];
    const group = (/** @type {string} */ heading) => {
      const own = entries.filter((entry) => headingOf(entry) === heading && entry.id.toLowerCase().includes(query));
      const open = !closed.has(heading) || query !== "" || own.some((entry) => entry.id === pack.open);
      const toggle = (/** @type {Event} */ event) => (
        event.preventDefault(),
        closed.delete(heading) || closed.add(heading),
        draw()
      );
      const item = (/** @type {Entry} */ entry) =>
        h(
          "button",
          {
            class: entry.severity,
            "aria-current": entry.id === pack.open && "true",
            "aria-label": entry.id,
            title: entry.id,
            onclick: () => pack.show(entry.id),
          },
          h("span", {}, entry.name || entry.sort),
          heading === "Other" && h("i", {}, entry.sort),
        );
      const faulty = !open && own.some((entry) => entry.severity === "error");
      return (
        own.length > 0 &&
        h(
          "details",
          { open },
          h("summary", { onclick: toggle, class: faulty ? "error" : "" }, heading, h("i", {}, own.length)),
          open && own.map(item),
        )
      );
    };
    refill(list, [entries, query, pack.open, [...closed]], () => GROUPS.map(([heading]) => group(heading)));
  };
  let revealed = "";
  pack.watch(() => {
    draw();
    if (revealed !== (revealed = pack.open)) list.querySelector("[aria-current]")?.scrollIntoView({ block: "nearest" });
  });
  return h(
    "aside",
    "library",
    h(
      "div",
      "row",
      filter,
      button("New", () => declare(pack)),
    ),
    list,
  );
}
