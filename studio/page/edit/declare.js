// The dialog that adds a declaration.

/** @import { Pack } from "../pack.js" */
import { button, dialog, h, picker } from "../dom.js";

/** @param {string} label @param {HTMLInputElement} input @param {string[]} options */
function box(label, input, options) {
  const id = `new-${label}`;
  const list = options.map((value) => h("option", { value }));
  input.setAttribute("list", id);
  input.setAttribute("aria-label", label);
  return h("label", "control", h("span", {}, label), input, h("datalist", { id }, list));
}

/**
 * Asks what to declare, and stays open until that is accepted.
 * @param {Pack} pack
 * @param {string} [only] The sort, if it is not to be chosen.
 * @param {(name: string) => unknown} [then] Takes the place of opening what was made.
 */
export function declare(pack, only, then) {
  const [{ entries, keywords }, { revision }] = [pack.view.index, pack.view.status];
  const has = (/** @type {string} */ id) => pack.view.index.entries.some((entry) => entry.id === id);
  let [keyword, enemy, ownName, ownFile] = [only ?? "brain", "", false, false];
  const attributes = { required: true, autocomplete: "off" };
  const name = h("input", { ...attributes, autofocus: true, oninput: () => ((ownName = true), suggest()) });
  const file = h("input", { ...attributes, oninput: () => (ownFile = true) });
  const [help, refusal] = [h("p", "muted"), h("p", { class: "problem error", role: "alert", hidden: true })];
  const files = entries.filter((entry) => entry.sort === "file").map((entry) => entry.name);
  const enemies = entries
    .filter((entry) => entry.sort === "enemy")
    .map((entry) => /** @type {[string, string]} */ ([entry.key, entry.name]));
  const give = picker("Give it to", [["", "no enemy yet"], ...enemies], "", (key) => (enemy = key));
  const nameBox = box("Name", name, []);

  const suggest = () => {
    const open = pack.view.document?.source?.file;
    const folder = { brain: "brains", enemy: "enemies" }[keyword];
    const numbered = (/** @type {number} */ number) => `${keyword}-${number}${keyword === "balance" ? ".csv" : ""}`;
    let number = 1;
    while (has(`${keyword} ${numbered(number)}`)) number += 1;
    [give.hidden, nameBox.hidden] = [keyword !== "brain" || only !== undefined, keyword === "pack"];
    help.textContent = keywords.find(([word]) => word === keyword)?.[1].replaceAll("`", "") ?? "";
    if (keyword === "balance") help.append(" Its name is that file's, which is made if it is not there.");
    if (!ownName) name.value = numbered(number);
    if (ownFile) return;
    if (folder) file.value = `${folder}/${name.value.trim() || "new"}.kdl`;
    else file.value = open?.endsWith(".kdl") ? open : "pack.kdl";
  };
  const onsubmit = async (/** @type {Event} */ event) => {
    event.preventDefault();
    const made = keyword === "pack" ? "" : name.value.trim();
    const owner = (keyword === "brain" && enemy) || null;
    const edit = { op: "declare", file: file.value.trim(), keyword, name: made, enemy: owner };
    const why = await pack.attempt(edit, owner ? revision : undefined);
    [refusal.hidden, refusal.textContent] = [!why, why.replaceAll("`", "")];
    if (why) return;
    element.close();
    if (then) then(made);
    else pack.show(`${keyword} ${made}`);
  };
  const sorts = keywords.map(([word]) => word).filter((word) => word !== "pack" || !has("pack "));
  const element = dialog(
    `New ${only ?? "declaration"}`,
    h(
      "form",
      { class: "stack", onsubmit },
      !only && picker("Sort", sorts.sort(), keyword, (word) => ((keyword = word), suggest(), name.select())),
      help,
      nameBox,
      box(
        "File",
        file,
        files.filter((path) => path.endsWith(".kdl")),
      ),
      give,
      refusal,
      h(
        "div",
        "row end",
        button("Cancel", () => element.close()),
        h("button", "primary", "Create"),
      ),
    ),
  );
  suggest();
  name.select();
}
