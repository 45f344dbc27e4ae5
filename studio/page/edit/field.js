// One value that can be edited: a parameter in a form, or a cell in a grid.

/** @import { Field, Problem } from "../types.js" */
/** @import { Pack } from "../pack.js" */
import { fill, h } from "../dom.js";

const MAX_SUGGESTIONS = 8;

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

/**
 * Offers names beneath an input, for the word at its caret.
 * @param {HTMLInputElement} input
 * @param {[string, string][]} names Each with a line about it.
 */
function suggest(input, names) {
  const list = h("div", "suggestions");
  let [offered, at] = [/** @type {string[]} */ ([]), -1];
  const word = () => /[$\p{L}\p{N}_-]*$/u.exec(input.value.slice(0, input.selectionStart ?? 0))?.[0] ?? "";
  const take = (/** @type {string} */ name) => {
    const caret = input.selectionStart ?? 0;
    input.setRangeText(name, caret - word().length, input.selectionEnd ?? caret, "end");
    close();
  };
  const close = () => (list.remove(), (offered = []));
  const open = () => {
    const found = names.filter(([name]) => name.includes(word()) && name !== word() && (word() || !input.value));
    const shown = found
      .sort(([a], [b]) => Number(b.startsWith(word())) - Number(a.startsWith(word())))
      .slice(0, MAX_SUGGESTIONS);
    if (shown.length === 0) return close();
    offered = shown.map(([name]) => name);
    const row = (/** @type {[string, string]} */ [name, doc], /** @type {number} */ index) =>
      h(
        "div",
        {
          class: index === at ? "current" : "",
          onpointerdown: (/** @type {Event} */ event) => (event.preventDefault(), take(name)),
        },
        h("b", {}, name),
        doc.replaceAll("`", ""),
      );
    fill(list, shown.map(row));
    document.body.append(list);
    const box = input.getBoundingClientRect();
    const top = box.bottom + list.offsetHeight > innerHeight ? box.top - list.offsetHeight - 2 : box.bottom + 2;
    Object.assign(list.style, { top: `${top}px`, left: `${Math.min(box.left, innerWidth - list.offsetWidth - 8)}px` });
  };
  input.addEventListener("input", () => ((at = -1), open()));
  input.addEventListener("click", () => input.value || open());
  input.addEventListener("blur", close);
  input.addEventListener("keydown", (event) => {
    const by = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (offered.length === 0) return;
    if (by) [at] = [(Math.max(at, by < 0 ? 0 : -1) + by + offered.length) % offered.length, event.preventDefault()];
    else if (event.key === "Enter" && at >= 0) take(offered[at]);
    else return;
    if (by) open();
    event.stopImmediatePropagation();
  });
}

/** @param {Pack} pack @param {Field} field @returns {[string, string][]} */
function namesFor(pack, field) {
  const named = (/** @type {string | null} */ sort, /** @type {string} */ doc = "", lead = "") =>
    (pack.view.index.names[sort ?? ""] ?? []).map((name) => /** @type {[string, string]} */ ([lead + name, doc]));
  if (!field.expression) return named(field.names);
  const conditions = pack.palette.nodes.filter((offer) => offer.group === "Condition");
  return [
    ...conditions.map((offer) => /** @type {[string, string]} */ ([offer.words[1], offer.doc])),
    ...pack.palette.functions.map((known) => /** @type {[string, string]} */ ([known.name, known.doc])),
    ...named("condition", "A condition of this pack."),
    ...named("variable", "A variable."),
    ...named("number", "A number of this pack.", "$"),
  ];
}

/**
 * @param {Pack} pack
 * @param {Field} field
 * @param {string} label
 * @param {string} place Tells it from every other, so that it keeps the focus when drawn again.
 */
export function control(pack, field, label, place) {
  const title = field.problems.map((problem) => problem.message).join("\n");
  const attributes = {
    class: worst(field.problems),
    "aria-label": label,
    "data-place": place,
    title: title || field.value || null,
  };
  const { edit } = field;
  let sent = field.value;
  const commit = (/** @type {string} */ value) => {
    if (edit && value !== sent) pack.edit(value === "" && field.clear ? field.clear : { ...edit, value });
    sent = value;
  };
  if (edit && field.choices.length) {
    const values = new Set([...(field.required && field.value ? [] : [""]), ...field.choices, field.value]);
    const text = (/** @type {string} */ value) =>
      value || (field.default ? `${{ false: "no", true: "yes" }[field.default] ?? field.default} (default)` : "");
    const options = [...values].map((value) => h("option", { value, selected: value === field.value }, text(value)));
    const select = h("select", { ...attributes, onchange: () => commit(select.value) }, options);
    return select;
  }
  const input = h("input", {
    ...attributes,
    value: field.value,
    placeholder: field.default,
    readonly: !edit,
    spellcheck: "false",
    autocomplete: "off",
  });
  if (edit) suggest(input, namesFor(pack, field));
  input.addEventListener("blur", () => redrawing || commit(input.value));
  input.addEventListener("keydown", (event) => {
    if (event.key === "Escape") input.value = field.value;
    if (event.key === "Escape" || event.key === "Enter") input.blur();
  });
  return input;
}

/**
 * A control with its name, its unit and range, and its help.
 * @param {Pack} pack
 * @param {Field} field
 * @param {string} label
 * @param {string} place
 */
export function explainedControl(pack, field, label, place) {
  const needed = field.required && !field.value && h("i", "error", "needed");
  return h(
    "label",
    "field",
    h("span", "label", field.name, needed, h("i", {}, field.kind)),
    control(pack, field, label, place),
    field.doc && h("span", "doc", prose(field.doc)),
  );
}

let redrawing = false;

/**
 * Draws again, and gives the field that had the focus both that and its unfinished text back.
 * @param {() => void} draw
 */
export function keepingFocus(draw) {
  const old = document.activeElement;
  redrawing = true;
  draw();
  redrawing = false;
  if (!(old instanceof HTMLElement) || old.isConnected || !old.dataset.place) return;
  document.querySelector(".suggestions")?.remove();
  const fresh = document.querySelector(`[data-place="${CSS.escape(old.dataset.place)}"]`);
  if (fresh instanceof HTMLElement) fresh.focus();
  if (fresh instanceof HTMLInputElement && old instanceof HTMLInputElement) {
    if (old.value !== old.defaultValue) fresh.value = old.value;
    fresh.setSelectionRange(old.selectionStart, old.selectionEnd);
  }
}
