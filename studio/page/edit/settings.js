// A declaration that is not a brain, line by line; and a motion's windows on a time bar.

/** @import { Bar, Node } from "../types.js" */
/** @import { Pack } from "../pack.js" */
import { button, clamp, drag, h } from "../dom.js";
import { family } from "../pack.js";
import { control, worst } from "./field.js";
import { renaming } from "./inspector.js";

/** Selects a line, unless the press is on one of its fields. @param {Pack} pack @param {string} key */
function selecting(pack, key) {
  return (/** @type {Event} */ event) =>
    event.target instanceof Element && !event.target.closest("input, select, button") && pack.select(key);
}

/** @param {Pack} pack @param {Node} root */
export function settingsView(pack, root) {
  const depth = (/** @type {Node} */ node) => node.key.slice(root.key.length).split(".").length - 1;
  const line = (/** @type {Node} */ node) => {
    const { opens } = node;
    const fields = node.fields.map((field, at) => {
      const input = control(pack, renaming(node, field), `${node.word} ${field.name}`, `line ${node.key} ${at}`);
      input.style.width = `${clamp((field.value || field.default).length, 2, 40) * 7.4 + 20}px`;
      return h("label", "pair", typeof field.edit?.slot === "string" && h("span", {}, field.name), input);
    });
    return h(
      "div",
      {
        class: `line ${worst(node.problems)}`,
        style: { "margin-left": `${depth(node) * 20}px` },
        "data-key": node.key,
        onclick: selecting(pack, node.key),
      },
      h("b", {}, node.word),
      h(
        "div",
        "pairs",
        fields,
        opens && button("↗", () => pack.descend(opens), { class: "chip open", "aria-label": `Open ${opens}` }),
      ),
    );
  };
  const words = h("input", {
    placeholder: "Another line: word value key=value",
    "aria-label": "New line",
    list: "line-words",
    required: true,
    autocomplete: "off",
  });
  const onsubmit = (/** @type {Event} */ event) => {
    event.preventDefault();
    const parent = pack.lineage.findLast((node) => node.children.length || node === root) ?? root;
    pack.edit({
      op: "insert",
      parent: parent.key,
      index: parent.children.length,
      words: words.value.match(/(?:[^\s"]|"[^"]*")+/g)?.map((word) => word.replaceAll('"', "")) ?? [],
    });
  };
  const known = h(
    "datalist",
    { id: "line-words" },
    pack.view.document?.settings.map((value) => h("option", { value })),
  );
  return h(
    "div",
    "lines",
    family(root).map(line),
    h("form", { class: "row", onsubmit }, words, known, h("button", {}, "Add line")),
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
        if (moved)
          pack.edit({ op: "set-leading", key: bar.key, values: (last === null ? [first] : [first, last]).map(String) });
      });
    });
    return h(
      "div",
      { class: "window", title: bar.key ? "Drag it, or either end" : "Inherited, or not written in frames" },
      h("div", "name", bar.word, range),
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
