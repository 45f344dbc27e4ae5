// A declaration that is not a brain, as a form and its lines; and a motion's windows on a time bar.

/** @import { Bar, Edit, Field, LineOffer, Node } from "../types.js" */
/** @import { Pack } from "../pack.js" */
import { button, clamp, drag, h } from "../dom.js";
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
