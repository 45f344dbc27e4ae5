// The selected node's parameters, faults and commands.

/** @import { Field, Node } from "../types.js" */
/** @import { Pack } from "../pack.js" */
import { button, h } from "../dom.js";
import { placeOf } from "../pack.js";
import { chips } from "./card.js";
import { explainedControl, explanation, prose } from "./field.js";
import { openPalette } from "./palette.js";

/** A field, changed so that giving a node another name renames it everywhere. @param {Node} node @param {Field} field */
export function renaming(node, field) {
  return node.renames && field.edit?.slot === 0
    ? { ...field, edit: { op: "rename", key: node.key }, doc: "Everything that refers to it follows." }
    : field;
}

/** Adds `key=value` to a line. @param {Pack} pack @param {Node} node @param {string} label */
function newParameter(pack, node, label) {
  const key = h("input", {
    placeholder: "name",
    "aria-label": `${label}: name`,
    required: true,
    autocomplete: "off",
  });
  const value = h("input", {
    placeholder: node.sort === "root" ? "default" : "value",
    "aria-label": `${label}: value`,
    required: node.sort !== "root",
    autocomplete: "off",
  });
  const onsubmit = (/** @type {Event} */ event) => {
    event.preventDefault();
    // A parameter with no default is a bare word.
    const [slot, text] = value.value ? [key.value.trim(), value.value] : [node.args.length, key.value];
    pack.edit({ op: "set", key: node.key, slot, value: text });
  };
  return h(
    "form",
    { class: "field", onsubmit },
    h("span", "label", label),
    h("div", "row", key, value, h("button", {}, "Add")),
  );
}

/** Moves a node among its siblings. @param {Pack} pack @param {Node} node @param {number} by */
export function reorder(pack, node, by) {
  const { parent, index } = placeOf(node.key);
  if (index + by >= 0) pack.edit({ op: "move", key: node.key, parent, index: index + (by > 0 ? 2 : -1) });
}

/** @param {Pack} pack */
export function inspector(pack) {
  const [node, parent] = pack.lineage.reverse();
  if (!node) return [];
  const { key, opens } = node;
  const isBrain = node.sort !== "setting";
  const commands = [
    isBrain && button("+ Add", () => openPalette(pack), { class: "primary", title: "A" }),
    opens && button("Open", () => pack.descend(opens), { title: opens }),
    parent &&
      button("↑", () => reorder(pack, node, -1), {
        "aria-label": "Move up",
        title: "Alt+↑",
        "data-repeats": true,
        disabled: parent.children[0] === node,
      }),
    parent &&
      button("↓", () => reorder(pack, node, 1), {
        "aria-label": "Move down",
        title: "Alt+↓",
        "data-repeats": true,
        disabled: parent.children.at(-1) === node,
      }),
    parent && button("Duplicate", () => pack.edit({ op: "duplicate", key }), { title: "Ctrl+D" }),
    parent &&
      isBrain &&
      node.sort !== "root" &&
      node.children.length > 0 &&
      button("Remove, keep children", () => pack.edit({ op: "unwrap", key }), { title: "Shift+Delete" }),
  ];
  const takesMore = isBrain ? node.sort === "root" && node.word !== "table" : node.word === "brain";
  // A declaration's own settings are already a form in the middle of the page.
  const fields = isBrain || parent ? node.fields : [];
  return [
    h(
      "div",
      "row",
      h("h2", "name", node.word),
      chips(node.needs, node.supplies),
      h("span", "grow"),
      button("Delete", () => pack.edit({ op: "remove", key }), { class: "quiet danger" }),
    ),
    node.doc && h("p", "muted", prose(node.doc)),
    node.comment && h("p", "comment", prose(node.comment)),
    ...node.problems.map(explanation),
    h("div", "commands", commands),
    ...fields.map((own, at) =>
      explainedControl(pack, renaming(node, own), own.name, { owner: key, place: `inspector ${at}` }),
    ),
    takesMore && newParameter(pack, node, "New parameter"),
  ];
}
