// A declaration that is not a brain, as a form and its lines.

/** @import { Edit, Field, LineOffer, Node } from "../types.js" */
/** @import { Pack } from "../pack.js" */
import { button, clamp, h } from "../dom.js";
import { family } from "../pack.js";
import { measure } from "./card.js";
import { control, explainedControl, explanation, worst } from "./field.js";
import { renaming } from "./inspector.js";
import { isList } from "./suggestions.js";

/** A line shows this many of its fields whether or not they are written. The inspector has them all. */
const ALWAYS_SHOWN = 4;
/** @type {Record<string, string>} */
const SHORT_UNITS = {
  metres: "m",
  "metres a second": "m/s",
  "metres a second squared": "m/s²",
  degrees: "°",
  "degrees a second": "°/s",
  percent: "%",
  ticks: "ticks",
};

/** Selects a line, unless the press is on one of its buttons. @param {Pack} pack @param {string} key */
function selecting(pack, key) {
  return (/** @type {Event} */ event) =>
    event.target instanceof Element && !event.target.closest("button") && pack.select(key);
}

/** A button for each line that a node can take. @param {Pack} pack @param {Node} node */
function lineOffers(pack, node) {
  const add = async (/** @type {Edit} */ edit) => {
    if (await pack.edit(edit)) document.querySelector(".line.selected")?.scrollIntoView({ block: "nearest" });
  };
  const offer = (/** @type {LineOffer} */ { word, doc, edit }) =>
    button(`+ ${word}`, () => add(edit), {
      class: "chip",
      title: doc.replaceAll("`", ""),
      "aria-label": `Add ${word} to ${node.word}`,
    });
  return (
    node.offers.length > 0 && h("div", "line-offers", h("span", "muted", `Add to ${node.word}`), node.offers.map(offer))
  );
}

/** A declaration's own settings, each with its help. @param {Pack} pack @param {Node} root */
function declarationForm(pack, root) {
  const fields = root.fields.map((field, at) =>
    explainedControl(pack, renaming(root, field), `${root.word} ${field.name}`, {
      owner: root.key,
      place: `form ${at}`,
    }),
  );
  return h(
    "div",
    { class: "line declaration", "data-key": root.key, onclick: selecting(pack, root.key) },
    h("div", "form", fields),
  );
}

/** One field of a line, with its name and unit. @param {Pack} pack @param {Node} node @param {Field} field @param {number} at */
function pair(pack, node, field, at) {
  const entry = control(pack, renaming(node, field), `${node.word} ${field.name}`, {
    owner: node.key,
    place: `line ${at}`,
  });
  const input = entry.querySelector("input");
  const fit = () => {
    const text = Math.ceil(clamp(measure(input?.value || field.default, 13), 24, 200));
    input?.style.setProperty("width", `${text + (isList(field) ? 34 : 19)}px`);
  };
  input?.addEventListener("input", fit);
  fit();
  const title = [field.note, field.doc.replaceAll("`", ""), field.kind].filter(Boolean).join("\n");
  // A value can have a unit of its own, as `2s` does.
  const isBare = /^[-\d. ]+$/.test(field.value || field.default) && !field.name.endsWith("frame");
  return h(
    "label",
    { class: `pair ${field.value ? "written" : ""} ${field.note ? "overridden" : ""}`, title },
    h("span", {}, field.name),
    entry,
    isBare && h("i", {}, SHORT_UNITS[field.unit]),
  );
}

/** A line, and then those within it. @param {Pack} pack @param {Node} node @param {() => void} openTree @returns {HTMLElement} */
function lineForm(pack, node, openTree) {
  const { key, word, fields } = node;
  const shown = fields.filter((field, at) => at < ALWAYS_SHOWN || field.value || field.required);
  const more = fields.length - shown.length;
  const isTree = node.sort === "root";
  const problems = (isTree ? family(node) : [node]).flatMap((it) => it.problems);
  return h(
    "div",
    "branch",
    h(
      "div",
      { class: `line ${worst(problems)}`, "data-key": key, onclick: selecting(pack, key) },
      h("b", {}, word),
      h(
        "div",
        "pairs",
        shown.map((field) => pair(pack, node, field, fields.indexOf(field))),
        more > 0 &&
          button(`${more} more…`, () => pack.select(key), { class: "quiet", title: "Show them on the right" }),
        isTree && button("Edit its tree", () => (pack.select(key), openTree())),
        problems.slice(0, 1).map(explanation),
      ),
      button("×", () => pack.edit({ op: "remove", key }), { class: "quiet danger", "aria-label": `Remove ${word}` }),
    ),
    !isTree && innerLines(pack, node, openTree),
  );
}

/** The lines in a node's braces, and those that can be added there. @param {Pack} pack @param {Node} node @param {() => void} openTree */
function innerLines(pack, node, openTree) {
  const lines = node.children.filter((child) => !child.in_parent_form).map((child) => lineForm(pack, child, openTree));
  return lines.length + node.offers.length > 0 && h("div", "inner", lines, lineOffers(pack, node));
}

/** @param {Pack} pack @param {Node} root @param {() => void} openTree Shows the selected brain as a tree. */
export function settingsView(pack, root, openTree) {
  const lines = innerLines(pack, root, openTree);
  return h(
    "div",
    "lines",
    lines && [h("h3", {}, `In this ${root.word}`), lines],
    h("h3", {}, "Settings"),
    declarationForm(pack, root),
  );
}
