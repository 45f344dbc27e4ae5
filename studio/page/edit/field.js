// One value that can be edited: a parameter in a form, or a cell in a grid.

/** @import { Edit, Field, Problem } from "../types.js" */
/** @import { Pack } from "../pack.js" */
import { toast } from "../api.js";
import { button, h } from "../dom.js";
import { declare } from "./declare.js";
import { isList, suggest } from "./suggestions.js";
import { isRedrawing, markRefused } from "./typing.js";

/** @typedef {{ owner: string, place: string }} Place The key of a field's node or row, and which of its fields it is. */

/** @param {Problem[]} problems */
export function worst(problems) {
  return problems.some((problem) => problem.severity === "error") ? "error" : problems.length ? "warning" : "";
}

/** The checker's text, with what it quotes set as code. @param {string} text */
export function prose(text) {
  return text.split("`").map((part, at) => (at % 2 ? h("code", {}, part) : part));
}

/** @param {Problem} problem */
export function explanation(problem) {
  return h(
    "div",
    `problem ${problem.severity}`,
    h("div", {}, prose(problem.message)),
    problem.hint && h("div", "hint", prose(problem.hint)),
  );
}

/** The sort of declaration that a field names, if it names one. @param {Pack} pack @param {Field} field */
function declaredSort(pack, { names }) {
  const sort = names === "attack" ? "motion" : names;
  return pack.view.index.keywords.find(([word]) => word === sort)?.[0];
}

/** The edit that gives a field a value. @param {Field} field @param {string} value @returns {Edit} */
function editFor({ edit, clear }, value) {
  return value === "" && clear ? clear : { op: "", ...edit, value };
}

/** Ends a list with the making of a new declaration, which the field then names. @param {Pack} pack @param {Field} field */
function making(pack, field) {
  const sort = declaredSort(pack, field);
  if (!sort) return [];
  const act = () => {
    const { revision } = pack.view.status;
    declare(pack, sort, async (name) => {
      await pack.edit(editFor(field, name), revision);
      pack.descend(`${sort} ${name}`);
    });
  };
  return [{ name: `New ${sort}…`, act }];
}

/** @param {Pack} pack @param {Field} field @param {Record<string, unknown>} attributes */
function chooser(pack, field, attributes) {
  const values = new Set([...(field.required && field.value ? [] : [""]), ...field.choices, field.value]);
  const usual = { false: "no", true: "yes" }[field.default] ?? field.default;
  const text = (/** @type {string} */ value) => value || (usual && `${usual} (default)`);
  const options = [...values].map((value) => h("option", { value, selected: value === field.value }, text(value)));
  const onchange = async () => (await pack.edit(editFor(field, select.value))) || (select.value = field.value);
  /** @type {HTMLSelectElement} */
  const select = h("select", { ...attributes, onchange }, options);
  select.classList.toggle("unset", !field.value);
  return select;
}

/** @param {Pack} pack @param {Field} field @param {Record<string, unknown>} attributes */
function textBox(pack, field, attributes) {
  // A one-line box would drop the line breaks of a spreadsheet's cell.
  const box = h(field.value.includes("\n") ? "textarea" : "input", {
    ...attributes,
    placeholder: field.default,
    readonly: !field.edit,
    spellcheck: "false",
    autocomplete: "off",
  });
  box.defaultValue = field.value;
  if (!field.edit) return box;
  const commit = async () => {
    const { value, defaultValue } = box;
    if (value === defaultValue) return;
    box.defaultValue = value;
    const why = await pack.attempt(editFor(field, value));
    if (why) box.defaultValue = defaultValue;
    if (box.isConnected) markRefused(box, why);
    else if (why) toast(`“${value}” was not put in. ${why}`, "error");
  };
  if (box instanceof HTMLInputElement) suggest(pack, field, box, commit, making(pack, field));
  box.classList.toggle("list", isList(field));
  box.addEventListener("input", () => markRefused(box, ""));
  box.addEventListener("blur", () => isRedrawing() || box.dataset.refused || commit());
  /** @type {HTMLElement} */ (box).addEventListener("keydown", ({ key, shiftKey }) => {
    if (key === "Escape") box.value = box.defaultValue;
    else if (key !== "Enter" || shiftKey) return;
    markRefused(box, "");
    box.blur();
  });
  return box;
}

/**
 * A field's box or list, with a way to what it names.
 * @param {Pack} pack
 * @param {Field} field
 * @param {string} label
 * @param {Place} place
 */
export function control(pack, field, label, { owner, place }) {
  const title = field.problems.map((problem) => problem.message).join("\n");
  const attributes = {
    class: worst(field.problems),
    "aria-label": label,
    "data-owner": owner,
    "data-place": place,
    title: title || field.value || null,
  };
  const named = `${declaredSort(pack, field)} ${field.value}`;
  const opens = named !== pack.open && pack.view.index.entries.some((entry) => entry.id === named);
  return h(
    "span",
    "entry",
    (field.edit && field.choices.length ? chooser : textBox)(pack, field, attributes),
    opens && button("↗", () => pack.descend(named), { class: "chip open", tabindex: -1, title: `Go to ${named}` }),
  );
}

/**
 * A control with its name, its unit and range, and its help.
 * @param {Pack} pack
 * @param {Field} field
 * @param {string} label
 * @param {Place} place
 */
export function explainedControl(pack, field, label, place) {
  const needed = field.required && !field.value && h("i", "error", "needed");
  return h(
    "label",
    "field",
    h("span", "label", field.name, needed, h("i", {}, field.kind === field.name ? "" : field.kind)),
    control(pack, field, label, place),
    field.note && h("span", "doc warning", field.note),
    field.doc && h("span", "doc", prose(field.doc)),
  );
}
