// A motion's windows as bars along its frames, with a playhead that can be scrubbed.

/** @import { Bar, Node } from "../../types.js" */
/** @import { Pack } from "../../pack.js" */
import { clamp, drag, h, refill } from "../../dom.js";
import { worst } from "../../edit/field.js";
import { family } from "../../pack.js";

/** Puts bars of one name in one row, unless they overlap. @param {Bar[]} bars */
function rowsOf(bars) {
  /** @type {{ name: string, bars: Bar[] }[]} */
  const rows = [];
  for (const bar of bars) {
    const name = [bar.word, ...bar.before].join(" ");
    const isClear = (/** @type {Bar} */ other) =>
      (other.last ?? other.first) < bar.first || (bar.last ?? bar.first) < other.first;
    const row = rows.find((it) => it.name === name && it.bars.every(isClear));
    if (row) row.bars.push(bar);
    else rows.push({ name, bars: [bar] });
  }
  return rows;
}

export class Timeline {
  frames = 1;
  #ruler = h("div", { class: "track ruler", role: "slider", "aria-label": "Playhead", "aria-valuemin": 0 });
  /** @type {HTMLElement} */
  #rows = h("div", { class: "windows", onscroll: () => (this.#scrolled = this.#rows.scrollTop) });
  /** How far the rows are scrolled, which the browser forgets when an edit draws the pane again. */
  #scrolled = 0;

  /** @param {Pack} pack @param {HTMLElement} transport @param {(frame: number) => void} seek */
  constructor(pack, transport, seek) {
    this.pack = pack;
    this.seek = seek;
    this.element = h("div", "time-bar", h("div", "window", transport, this.#ruler), this.#rows);
    pack.addEventListener("change", () => queueMicrotask(() => (this.#rows.scrollTop = this.#scrolled)));
    this.element.addEventListener("pointerdown", (down) => {
      if (!(down.target instanceof Element && down.target.matches(".track"))) return;
      const scrub = (/** @type {PointerEvent} */ { clientX }) => {
        const { left, width } = this.#ruler.getBoundingClientRect();
        seek(clamp(Math.floor(((clientX - left) / width) * this.frames), 0, this.frames - 1));
      };
      scrub(down);
      drag(down, scrub);
    });
  }

  /** @param {number} frame */
  #percent(frame) {
    return `${(100 * Math.min(frame, this.frames)) / this.frames}%`;
  }

  /** @param {number} frame */
  showFrame(frame) {
    this.element.style.setProperty("--playhead", this.#percent(frame + 0.5));
    Object.assign(this.#ruler, { ariaValueNow: frame, ariaValueMax: this.frames - 1 });
  }

  draw() {
    const { pack } = this;
    const { motion, node: root } = pack.view.document ?? {};
    this.element.hidden = !motion;
    if (!motion || !root) return;
    const frames = (this.frames = motion.frames);
    const step = [1, 2, 5, 10, 20, 30, 60, 120, 300, 600].find((size) => frames / size <= 12) ?? frames;
    this.element.style.setProperty("--step", this.#percent(step));
    const mark = (/** @type {unknown} */ _, /** @type {number} */ at) =>
      h("span", { style: { left: this.#percent(at * step) } }, at * step);
    refill(this.#ruler, frames, () => Array.from({ length: Math.ceil(frames / step) }, mark));
    // A part that follows its bones throughout says nothing of time.
    const isTelling = (/** @type {Bar} */ it) => it.key || it.word !== "pose" || it.first > 0 || it.last !== frames - 1;
    refill(this.#rows, [pack.open, pack.view.status.revision], () =>
      rowsOf(motion.bars.filter(isTelling)).map(({ name, bars }) => {
        const range = h("span", "muted");
        const track = h(
          "div",
          "track",
          bars.map((bar) => this.#bar(bar, root, range)),
        );
        if (bars.length > 1) range.textContent = "";
        return h("div", "window", h("div", "name", h("span", "name", name), range), track);
      }),
    );
    for (const bar of this.#rows.querySelectorAll("[data-line]"))
      bar.classList.toggle("selected", `${pack.selected}.`.startsWith(`${bar.getAttribute("data-line")}.`));
  }

  /** @param {Bar} bar @param {Node} root @param {HTMLElement} range Shows its frames. */
  #bar(bar, root, range) {
    const { pack, frames } = this;
    const lines = root.children.filter((line) => line.key === bar.key).flatMap(family);
    const problems = lines.flatMap((line) => line.problems);
    const element = h("div", {
      class: `bar ${bar.key ? "" : "inherited"} ${worst(problems)}`,
      title: problems[0]?.message.replaceAll("`", "") ?? "Drag it, or either end",
      "data-word": bar.word,
      "data-line": bar.key,
    });
    const place = (/** @type {number} */ first, /** @type {number | null} */ last) => {
      const width = this.#percent(Math.min(last ?? first, frames - 1) - first + 1);
      Object.assign(element.style, { left: this.#percent(first), width });
      range.textContent = last === null ? `${first}` : `${first}–${last}`;
    };
    place(bar.first, bar.last);
    element.addEventListener("pointerdown", (down) => {
      const { key } = bar;
      if (!key) return;
      const [{ left, right, width }, { revision }] = [element.getBoundingClientRect(), pack.view.status];
      const grip = bar.last === null ? 0 : Math.min(8, width / 3);
      const [atStart, atEnd] = [down.clientX - left < grip, right - down.clientX < grip];
      let { first, last } = bar;
      const move = (/** @type {PointerEvent} */ event) => {
        const end = bar.last ?? bar.first;
        const wanted = Math.round(((event.clientX - down.clientX) / this.#ruler.clientWidth) * frames);
        const by = clamp(wanted, atEnd ? bar.first - end : -bar.first, atStart ? end - bar.first : frames - 1 - end);
        [first, last] = [bar.first + (atEnd ? 0 : by), bar.last === null ? null : bar.last + (atStart ? 0 : by)];
        place(first, last);
        this.seek(atEnd ? (last ?? first) : first);
      };
      drag(down, move, (moved) => {
        // A bar that was drawn again during the drag may be another line by now.
        if (revision !== pack.view.status.revision) return;
        pack.select(key);
        const values = [...bar.before, first, ...(last === null ? [] : [last])].map(String);
        if (moved) pack.edit({ op: "set-leading", key, values });
      });
    });
    return element;
  }
}
