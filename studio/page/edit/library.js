// The list of all that the pack declares, and the way to add to it.

/** @import { Entry } from "../types.js" */
/** @import { Pack } from "../pack.js" */
import { button, h, refill } from "../dom.js";
import { declare } from "./declare.js";

/** Headings, and the sorts under each. Any other sort goes under the one that has none. */
const GROUPS = Object.entries({
  Brains: ["brain"],
  Subtrees: ["subtree"],
  Tables: ["table"],
  Difficulty: ["difficulty", "balance"],
  Enemies: ["enemy"],
  Encounters: ["encounter"],
  Levels: ["level"],
  Classes: ["class"],
  Motions: ["motion"],
  Tests: ["test"],
  Other: [],
  Files: ["file"],
});

/** @param {Pack} pack */
export function library(pack) {
  const closed = new Set(["Levels", "Classes", "Motions", "Tests", "Other", "Files"]);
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
