// A declaration that is not a brain, as a form and its lines; and a motion's windows on a time bar.

/** @import { Bar, Edit, LineOffer, Node } from "../types.js" */
/** @import { Pack } from "../pack.js" */
import { button, clamp, drag, h } from "../dom.js";
import { family } from "../pack.js";
import { control, explainedControl, prose, worst } from "./field.js";
import { renaming } from "./inspector.js";

/** Selects a line, unless the press is on one of its fields. @param {Pack} pack @param {string} key */
function selecting(pack, key) {
  return (/** @type {Event} */ event) =>
    event.target instanceof Element && !event.target.closest("input, select, button") && pack.select(key);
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
  return node.offers.length > 0 && h("div", "line-offers", node.offers.map(offer));
}

/** A declaration's own settings, each with its help. @param {Pack} pack @param {Node} root */
function declarationForm(pack, root) {
  const fields = root.fields.map((field, at) =>
    explainedControl(pack, renaming(root, field), `${root.word} ${field.name}`, `line ${root.key} ${at}`),
  );
  return h(
    "div",
    { class: `line declaration ${worst(root.problems)}`, "data-key": root.key, onclick: selecting(pack, root.key) },
    h("div", "row", h("b", {}, root.word), h("span", "muted", prose(root.doc))),
    h("div", "form", fields),
    lineOffers(pack, root),
  );
}

/** A line within a declaration. The inspector has its help. @param {Pack} pack @param {Node} node @param {number} depth */
function lineForm(pack, node, depth) {
  const { opens } = node;
  const fields = node.fields.map((field, at) => {
    const input = control(pack, renaming(node, field), `${node.word} ${field.name}`, `line ${node.key} ${at}`);
    if (input instanceof HTMLInputElement)
      input.style.width = `${clamp((field.value || field.default).length, 4, 40) * 7.4 + 20}px`;
    const title = [field.doc.replaceAll("`", ""), field.kind].filter(Boolean).join("\n");
    return h("label", { class: `pair ${field.value ? "written" : ""}`, title }, h("span", {}, field.name), input);
  });
  return h(
    "div",
    {
      class: `line ${worst(node.problems)}`,
      style: { "margin-left": `${depth * 20}px` },
      "data-key": node.key,
      onclick: selecting(pack, node.key),
    },
    h("b", {}, node.word),
    h(
      "div",
      "pairs",
      fields,
      opens && button("↗", () => pack.descend(opens), { class: "chip open", "aria-label": `Open ${opens}` }),
      lineOffers(pack, node),
    ),
  );
}

/** @param {Pack} pack @param {Node} root */
export function settingsView(pack, root) {
  const depth = (/** @type {Node} */ node) => node.key.slice(root.key.length).split(".").length - 1;
  const lines = family(root).filter((node) => node !== root && !node.in_parent_form);
  const words = h("input", {
    placeholder: "Another line: word value key=value",
    "aria-label": "New line",
    required: true,
    autocomplete: "off",
  });
  const onsubmit = (/** @type {Event} */ event) => {
    event.preventDefault();
    pack.edit({
      op: "insert",
      parent: root.key,
      index: root.children.length,
      words: words.value.match(/(?:[^\s"]|"[^"]*")+/g)?.map((word) => word.replaceAll('"', "")) ?? [],
    });
  };
  return h(
    "div",
    "lines",
    declarationForm(pack, root),
    lines.map((node) => lineForm(pack, node, depth(node))),
    h("form", { class: "row", onsubmit }, words, h("button", {}, "Add line")),
  );
}

/** @param {Pack} pack @param {{ frames: number, bars: Bar[] }} motion @param {Node} root */
export function timeBar(pack, { frames, bars }, root) {
  const percent = (/** @type {number} */ frame) => `${(100 * Math.min(frame, frames)) / frames}%`;
  const step = [1, 2, 5, 10, 30, 60, 120, 300, 600].find((size) => frames / size <= 14) ?? frames;
  const marks = Array.from({ length: Math.ceil(frames / step) }, (_, at) => at * step);

  const row = (/** @type {Bar} */ bar) => {
    const problems = root.children
      .filter((line) => line.key === bar.key)
      .flatMap(family)
      .flatMap((line) => line.problems);
    const element = h("div", {
      class: `bar ${bar.key ? "" : "inherited"} ${worst(problems)}`,
      "data-word": bar.word,
      "data-key": bar.key,
    });
    const [track, range] = [h("div", "track", element), h("span", "muted")];
    const place = (/** @type {number} */ first, /** @type {number | null} */ last) => {
      Object.assign(element.style, {
        left: percent(first),
        width: percent(Math.min(last ?? first, frames - 1) - first + 1),
      });
      range.textContent = last === null ? `${first}` : `${first}–${last}`;
    };
    place(bar.first, bar.last);
    element.addEventListener("pointerdown", (down) => {
      if (!bar.key) return;
      const { left, right, width } = element.getBoundingClientRect();
      const grip = bar.last === null ? 0 : Math.min(8, width / 3);
      const [atStart, atEnd] = [down.clientX - left < grip, right - down.clientX < grip];
      let { first, last } = bar;
      const move = (/** @type {PointerEvent} */ event) => {
        const end = bar.last ?? bar.first;
        const wanted = Math.round(((event.clientX - down.clientX) / track.clientWidth) * frames);
        const by = clamp(wanted, atEnd ? bar.first - end : -bar.first, atStart ? end - bar.first : frames - 1 - end);
        [first, last] = [bar.first + (atEnd ? 0 : by), bar.last === null ? null : bar.last + (atStart ? 0 : by)];
        place(first, last);
      };
      drag(down, move, (moved) => {
        pack.select(bar.key ?? "");
        const values = [...bar.before, first, ...(last === null ? [] : [last])].map(String);
        if (moved) pack.edit({ op: "set-leading", key: bar.key, values });
      });
    });
    return h(
      "div",
      { class: "window", title: bar.key ? "Drag it, or either end" : "Inherited, or not written in frames" },
      h("div", "name", [bar.word, ...bar.before].join(" "), range),
      track,
    );
  };
  const ruler = h(
    "div",
    "track ruler",
    marks.map((frame) => h("span", { style: { left: percent(frame) } }, frame)),
  );
  const length = `${frames} frames, ${(frames / 60).toFixed(2)} s`;
  return h(
    "div",
    { class: "time-bar", style: { "--step": percent(step) } },
    h("div", "window", h("div", "name muted", length), ruler),
    bars.map(row),
  );
}
