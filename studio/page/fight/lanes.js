// A recording's timeline: a lane for each enemy, in the colour of whoever mastered it.

/** @import { Lane, Overview } from "../types.js" */
/** @import { Colours } from "./colours.js" */
import { clamp, drag, fill, h, svg } from "../dom.js";
import { OUTCOMES } from "./colours.js";
import { clock } from "./story.js";

export class Lanes {
  #sheet = h("div", "lane-sheet");
  #head = h("div", "playhead");
  element = h("div", "lanes", this.#sheet);
  /** @type {(tick: number) => string} */
  #percent = () => "0%";

  /** @param {(tick: number, enemy: number | null) => void} seek */
  constructor(seek) {
    this.seek = seek;
  }

  /** @param {Overview} overview @param {Colours} colours @param {number} zoom */
  draw({ first_tick: first, last_tick: last, lanes }, colours, zoom) {
    const length = Math.max(1, last - first);
    const at = (this.#percent = (tick) => `${(100 * (tick - first)) / length}%`);
    const scrub = (/** @type {number | null} */ enemy) => (/** @type {PointerEvent} */ down) => {
      const move = (/** @type {PointerEvent} */ event) => {
        const box = ruler.getBoundingClientRect();
        this.seek(first + Math.round(clamp((event.clientX - box.left) / box.width, 0, 1) * length), enemy);
      };
      move(down);
      drag(down, move);
    };
    const lane = (/** @type {Lane} */ { enemy, kind, masters, verdicts, died, last_tick }) => {
      const end = died ?? last_tick;
      const spans = masters
        .filter(([from]) => from <= end)
        .flatMap(([from, master], index) => [
          svg(
            "rect",
            {
              x: at(from),
              width: at(first + Math.min(masters[index + 1]?.[0] ?? end, end) - from),
              y: 11,
              height: 7,
              fill: colours.of(master),
            },
            svg("title", {}, `Mastered by ${master ?? "the server"}`),
          ),
          index > 0 && svg("line", { class: "handoff", x1: at(from), x2: at(from), y1: 9, y2: 20 }),
        ]);
      const marks = verdicts.map(([tick, outcome, player]) =>
        svg(
          "circle",
          { class: "verdict", cx: at(tick), cy: 5, r: 3, fill: OUTCOMES[outcome] },
          svg("title", {}, `${clock(tick)} ${player}: ${outcome}`),
        ),
      );
      const death = died !== null && svg("text", { x: at(died), y: 18, dx: 2 }, "✕");
      const choose = () => this.seek(NaN, enemy);
      return h(
        "div",
        { class: "lane", "data-enemy": enemy },
        h("button", { onclick: choose }, `${kind} #${enemy}`),
        svg("svg", { onpointerdown: scrub(enemy) }, spans, marks, death),
      );
    };
    const step =
      [60, 120, 300, 600, 1800, 3600, 18000, 36000, 216000].find((ticks) => length / ticks <= 12 * zoom) ?? length;
    const times = Array.from(
      { length: Math.max(1, Math.floor(length / step + 0.6)) },
      (_, index) => first + index * step,
    );
    const ruler = h(
      "div",
      { class: "ruler", onpointerdown: scrub(null) },
      times.map((tick) => h("span", { style: { left: at(tick) } }, clock(tick).replace(/\.0$/, ""))),
    );
    this.#sheet.style.width = `${zoom * 100}%`;
    fill(this.#sheet, h("div", "lane times", h("span"), ruler), lanes.map(lane), h("div", "head-track", this.#head));
  }

  /** @param {number} tick @param {number | null} selected */
  mark(tick, selected) {
    this.#head.style.left = this.#percent(tick);
    const [head, view] = [this.#head.getBoundingClientRect(), this.element.getBoundingClientRect()];
    if (head.left > view.right || head.left < view.left)
      this.element.scrollLeft += head.left - (view.left + view.right) / 2;
    const [was, now] = [
      this.#sheet.querySelector(".selected"),
      this.#sheet.querySelector(`[data-enemy="${selected}"]`),
    ];
    if (was === now) return;
    was?.classList.remove("selected");
    now?.classList.add("selected");
    now?.firstElementChild?.scrollIntoView({ block: "nearest" });
  }
}
