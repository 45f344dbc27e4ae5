// The list beneath a field: all that it could name, or the names that would finish a word of an expression.

/** @import { Field } from "../types.js" */
/** @import { Pack } from "../pack.js" */
import { fill, h } from "../dom.js";

/** More are found by typing. */
const MAX_SHOWN = 200;

/** @typedef {{ name: string, doc?: string, act?: () => void }} Suggestion Choosing one does `act`, if it has that. */

/** Whether a field holds one name, and not several words. @param {Field} field */
export function isList(field) {
  return !field.expression && field.kind !== "words" && (field.names !== null || field.options.length > 0);
}

/** @param {Pack} pack @param {Field} field @param {string} before The text before the word that is being typed. @returns {Suggestion[]} */
function namesFor(pack, field, before) {
  const named = (/** @type {string | null | undefined} */ sort, doc = "", lead = "") =>
    (pack.view.index.names[sort ?? ""] ?? []).map((name) => ({ name: lead + name, doc }));
  const [numbers, options] = [named("number", "A number of this pack.", "$"), field.options.map((name) => ({ name }))];
  if (isList(field)) return [...options, ...named(field.names)];
  if (field.kind === "words") return /^(no)?\s*$/.test(before) ? options : named(before.trim().split(" ").at(-1));
  if (!field.expression) return field.unit ? numbers : [];
  const conditions = pack.palette.nodes.filter((offer) => offer.group === "Condition");
  return [
    ...named("condition", "A condition of this pack."),
    ...named("variable", "A variable."),
    ...conditions.map((offer) => ({ name: offer.words[1], doc: offer.doc })),
    ...pack.palette.functions,
    ...numbers,
  ];
}

/**
 * @param {Pack} pack
 * @param {Field} field
 * @param {HTMLInputElement} input
 * @param {() => void} commit Called when a whole value has been chosen.
 * @param {Suggestion[]} extras These end the list, whatever is typed.
 */
export function suggest(pack, field, input, commit, extras) {
  const whole = isList(field);
  const list = h("div", {
    class: "suggestions",
    role: "listbox",
    // The field keeps the focus.
    onmousedown: (/** @type {Event} */ event) => event.preventDefault(),
  });
  let [offered, at, listening] = [/** @type {Suggestion[]} */ ([]), -1, new AbortController()];
  const head = () => input.value.slice(0, input.selectionStart ?? 0);
  const word = () => /[$\p{L}\p{N}_-]*$/u.exec(head())?.[0] ?? "";
  const close = () => (list.remove(), listening.abort(), (offered = []));
  const take = (/** @type {Suggestion} */ { name, act }) => {
    close();
    if (act) return ((input.value = input.defaultValue), input.blur(), act());
    const isAll = whole || input.value === word();
    if (whole) input.value = name;
    else input.setRangeText(name, head().length - word().length, input.selectionEnd ?? 0, "end");
    if (isAll) commit();
  };
  const place = () => {
    const box = input.getBoundingClientRect();
    list.style.minWidth = `${box.width}px`;
    const top = box.bottom + list.offsetHeight > innerHeight ? box.top - list.offsetHeight - 2 : box.bottom + 2;
    Object.assign(list.style, { top: `${top}px`, left: `${Math.min(box.left, innerWidth - list.offsetWidth - 8)}px` });
  };
  const open = () => {
    const query = (whole ? (input.value === input.defaultValue ? "" : input.value) : word()).toLowerCase();
    const before = head().slice(0, head().length - word().length);
    // A number is seldom a name, so its field offers none until one is begun.
    const isWanted = whole || query !== "" || field.kind === "words" || (!input.value && field.kind === "condition");
    const fits = (/** @type {Suggestion} */ { name }) =>
      name.toLowerCase().includes(query) && (whole || name !== query);
    const leads = (/** @type {Suggestion} */ { name }) => Number(name.toLowerCase().startsWith(query));
    const found = isWanted && (whole || !/^\d/.test(query)) ? namesFor(pack, field, before).filter(fits) : [];
    close();
    offered = [...found.sort((a, b) => leads(b) - leads(a)).slice(0, MAX_SHOWN), ...extras];
    if (offered.length === 0) return;
    const row = (/** @type {Suggestion} */ one, /** @type {number} */ index) =>
      h(
        "div",
        { role: "option", class: one.act && "act", "aria-selected": String(index === at), onclick: () => take(one) },
        h("b", {}, one.name),
        one.doc?.replaceAll("`", ""),
      );
    const rest = found.length - MAX_SHOWN;
    fill(list, offered.map(row), rest > 0 && h("p", "muted", `and ${rest} more; type to find them`));
    document.body.append(list);
    place();
    list.children[at]?.scrollIntoView({ block: "nearest" });
    listening = new AbortController();
    addEventListener("scroll", place, { capture: true, signal: listening.signal });
  };
  for (const name of ["input", "click"]) input.addEventListener(name, () => ((at = -1), open()));
  input.addEventListener("blur", close);
  input.addEventListener("keydown", (event) => {
    const by = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (offered.length === 0) return event.altKey && by && (event.stopImmediatePropagation(), open());
    if (by) at = (Math.max(at, by < 0 ? 0 : -1) + by + offered.length) % offered.length;
    else if (event.key === "Enter" && at >= 0) take(offered[at]);
    else return;
    if (by) open();
    event.preventDefault();
    event.stopImmediatePropagation();
  });
}
