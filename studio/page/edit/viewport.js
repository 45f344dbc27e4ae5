// A surface that can be panned and zoomed, with a map of the whole once that does not fit.

import { button, clamp, drag, fill, h, svg } from "../dom.js";

/** @typedef {{ x: number, y: number, width: number, height: number }} Box */

const MARGIN = 24;
/** Smaller than this cannot be read, so a large graph opens at its root rather than whole. */
const READABLE = 0.72;
const MAP = { width: 110, height: 170 };

export class Viewport {
  surface = h("div", "surface");
  #map = svg("svg", { class: "minimap", onpointerdown: (/** @type {PointerEvent} */ down) => this.#steer(down) });
  #window = svg("rect", { class: "window" });
  #size = { width: 0, height: 0 };
  #camera = { x: MARGIN, y: MARGIN, scale: 1 };
  /** Whether the camera keeps the whole graph in view, as it does until the designer moves it. */
  #follows = true;
  #subject = "";

  constructor() {
    const zoom = (/** @type {number} */ by) =>
      this.#zoom(by, this.element.clientWidth / 2, this.element.clientHeight / 2);
    const tools = [
      button("−", () => zoom(0.8), { "aria-label": "Zoom out", "data-repeats": true }),
      button("Fit", () => this.#fit(0.05)),
      button("+", () => zoom(1.25), { "aria-label": "Zoom in", "data-repeats": true }),
    ];
    /** @type {HTMLDivElement} */
    this.element = h("div", "viewport", this.surface, this.#map, h("div", "zoom joined", tools));
    this.element.addEventListener("wheel", (event) => this.#wheel(event), { passive: false });
    this.element.addEventListener("pointerdown", (down) => {
      if (down.target instanceof Element && down.target.closest(".node, .minimap, button")) return;
      const from = this.#camera;
      drag(down, (now) =>
        this.#move({ ...from, x: from.x + now.clientX - down.clientX, y: from.y + now.clientY - down.clientY }),
      );
    });
    new ResizeObserver(() => (this.#follows ? this.#fit(READABLE) : this.#apply())).observe(this.element);
  }

  /** @param {string} subject Another one is fitted afresh. @param {Box[]} boxes @param {Element[]} content */
  draw(subject, boxes, content) {
    this.#follows ||= subject !== this.#subject;
    this.#subject = subject;
    this.#size = {
      width: Math.max(...boxes.map((box) => box.x + box.width)),
      height: Math.max(...boxes.map((box) => box.y + box.height)),
    };
    fill(this.surface, content);
    const { width, height } = this.#size;
    const scale = Math.min(MAP.width / width, MAP.height / height);
    this.#map.setAttribute("viewBox", `0 0 ${width} ${height}`);
    Object.assign(this.#map.style, {
      width: `${Math.max(40, width * scale)}px`,
      height: `${Math.max(24, height * scale)}px`,
    });
    this.#map.setAttribute("preserveAspectRatio", "none");
    fill(
      this.#map,
      boxes.map(({ x, y, width, height }) => svg("rect", { x, y, width, height })),
      this.#window,
    );
    if (this.#follows) this.#fit(READABLE);
    else this.#apply();
  }

  /** Pans, if a box is not wholly in view. @param {Box} box */
  reveal(box) {
    const { x, y, scale } = this.#camera;
    const within = (
      /** @type {number} */ at,
      /** @type {number} */ start,
      /** @type {number} */ length,
      /** @type {number} */ room,
    ) => Math.max(MARGIN / 2 - start * scale, Math.min(at, room - MARGIN / 2 - (start + length) * scale));
    const to = {
      x: within(x, box.x, box.width, this.element.clientWidth),
      y: within(y, box.y, box.height, this.element.clientHeight),
      scale,
    };
    if (this.element.clientWidth && (to.x !== x || to.y !== y)) this.#move(to);
  }

  /** Where a pointer is on the surface. @param {PointerEvent} event */
  locate(event) {
    const origin = this.surface.getBoundingClientRect();
    return {
      x: (event.clientX - origin.left) / this.#camera.scale,
      y: (event.clientY - origin.top) / this.#camera.scale,
    };
  }

  /** @param {number} least */
  #fit(least) {
    const [width, height] = [this.element.clientWidth - 2 * MARGIN, this.element.clientHeight - 2 * MARGIN];
    const [across, down] = [width / this.#size.width, height / this.#size.height];
    // What must be scrolled anyway is not made smaller than its width asks.
    const scale = clamp(down < least ? across : Math.min(across, down), least, 1);
    this.#move({ x: MARGIN + Math.max(0, (width - this.#size.width * scale) / 2), y: MARGIN, scale });
    this.#follows = scale >= READABLE;
  }

  /** @param {WheelEvent} event */
  #wheel(event) {
    event.preventDefault();
    const { left, top } = this.element.getBoundingClientRect();
    if (event.ctrlKey || event.metaKey)
      this.#zoom(Math.exp(-clamp(event.deltaY, -40, 40) / 200), event.clientX - left, event.clientY - top);
    else this.#move({ ...this.#camera, x: this.#camera.x - event.deltaX, y: this.#camera.y - event.deltaY });
  }

  /** @param {number} by @param {number} atX @param {number} atY */
  #zoom(by, atX, atY) {
    const { x, y, scale } = this.#camera;
    const ratio = clamp(scale * by, 0.05, 2) / scale;
    this.#move({ x: atX - (atX - x) * ratio, y: atY - (atY - y) * ratio, scale: scale * ratio });
  }

  /** @param {PointerEvent} down */
  #steer(down) {
    const centre = (/** @type {PointerEvent} */ event) => {
      const [map, scale] = [this.#map.getBoundingClientRect(), Math.max(this.#camera.scale, READABLE)];
      const x = this.element.clientWidth / 2 - ((event.clientX - map.left) / map.width) * this.#size.width * scale;
      const y = this.element.clientHeight / 2 - ((event.clientY - map.top) / map.height) * this.#size.height * scale;
      this.#move({ x, y, scale });
    };
    centre(down);
    drag(down, centre);
  }

  /** Some of the graph always stays in view. @param {{ x: number, y: number, scale: number }} to */
  #move({ x, y, scale }) {
    const { clientWidth, clientHeight } = this.element;
    const keep = (/** @type {number} */ at, /** @type {number} */ length, /** @type {number} */ room) =>
      clamp(at, MARGIN - length * scale, Math.max(MARGIN, room - 60));
    this.#camera = { x: keep(x, this.#size.width, clientWidth), y: keep(y, this.#size.height, clientHeight), scale };
    this.#follows = false;
    this.#apply();
  }

  #apply() {
    const { x, y, scale } = this.#camera;
    const [width, height] = [this.element.clientWidth / scale, this.element.clientHeight / scale];
    this.surface.style.transform = `translate(${Math.round(x)}px, ${Math.round(y)}px) scale(${scale})`;
    for (const [name, value] of Object.entries({ x: -x / scale, y: -y / scale, width, height }))
      this.#window.setAttribute(name, String(value));
    this.#map.classList.toggle("needless", width >= this.#size.width && height >= this.#size.height);
  }
}
