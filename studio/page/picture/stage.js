// Three layers under one camera: solids, lines and words over them, and grips that can be pressed.

/** @import { Batch, Grip, Pen } from "./types.js" */
import { clamp, drag, h } from "../dom.js";
import { Camera } from "./camera.js";
import { Renderer } from "./renderer.js";

/**
 * @typedef {object} Scene
 * @property {() => Batch[]} batches The same batch is not sent to the graphics card twice running.
 * @property {() => number} ceiling
 * @property {(pen: Pen) => void} paint
 * @property {() => Grip[]} grips
 * @property {(down: PointerEvent) => boolean} press Says whether it has taken a press that met no grip.
 * @property {() => void} click For such a press that was not taken, and did not move.
 * @property {() => void} fit Points the camera at what there is to see.
 */

/** Past this many grips in sight, none has its words beside it. */
const MOST_LABELS = 200;

export class Stage {
  camera = new Camera();
  /** Whether the camera is still to follow the width of the picture, since the designer has not moved it. */
  #isFitted = true;
  #isFitDue = true;
  #solids = h("canvas");
  #lines = h("canvas");
  #layer = h("div", "grips");
  /** @type {Grip[]} */
  #grips = [];
  /** `undefined` until the first drawing, and `null` without WebGL. @type {Renderer | null | undefined} */
  #renderer;
  /** What the solids were last drawn from. @type {unknown[]} */
  #rendered = [];
  #request = 0;

  /** @param {Scene} scene @param {"turn" | "pan"} plainDrag What a drag does. With Shift or another button it does the other. */
  constructor(scene, plainDrag) {
    this.scene = scene;
    this.plainDrag = plainDrag;
    this.notice = h(
      "p",
      { class: "no-webgl", hidden: true },
      "This browser has no WebGL 2, so only outlines are drawn. Turn on its graphics acceleration to see surfaces.",
    );
    this.element = h("div", "picture-stage", this.#solids, this.#lines, this.#layer, this.notice);
    this.#layer.addEventListener("pointerdown", (down) => this.#press(down));
    this.#layer.addEventListener("contextmenu", (event) => event.preventDefault());
    this.#layer.addEventListener("wheel", (event) => this.#zoom(event), { passive: false });
    this.#solids.addEventListener("webglcontextlost", (event) => (event.preventDefault(), this.#restart()));
    this.#solids.addEventListener("webglcontextrestored", () => this.#restart());
    new ResizeObserver(() => this.draw()).observe(this.element);
  }

  get hasSolids() {
    return Boolean(this.#renderer);
  }

  #restart() {
    [this.#renderer, this.#rendered] = [undefined, []];
    this.redraw();
  }

  /** @param {MouseEvent} event @returns {[number, number]} */
  pixel({ clientX, clientY }) {
    const { left, top } = this.element.getBoundingClientRect();
    return [clientX - left, clientY - top];
  }

  /** Turns the camera, and fits the picture to the scene. @param {number} yaw @param {number} pitch */
  look(yaw, pitch) {
    Object.assign(this.camera, { yaw, pitch });
    this.#isFitted = this.#isFitDue = true;
    this.draw();
  }

  /** @param {PointerEvent} down */
  #press(down) {
    const grip = this.#grips[[...this.#layer.children].indexOf(/** @type {Element} */ (down.target))];
    const isPlain = down.button === 0 && !down.shiftKey;
    if (isPlain && grip) return grip.press(down);
    if (isPlain && this.scene.press(down)) return;
    const { camera } = this;
    let last = down;
    const move = (/** @type {PointerEvent} */ event) => {
      const [x, y] = [event.clientX - last.clientX, event.clientY - last.clientY];
      if (isPlain === (this.plainDrag === "pan")) camera.pan(x, y);
      else [camera.yaw, camera.pitch] = [camera.yaw + x / 150, clamp(camera.pitch + y / 150, 0, Math.PI / 2)];
      [last, this.#isFitted] = [event, false];
      this.redraw();
    };
    drag(down, move, (moved) => !moved && isPlain && this.scene.click());
  }

  /** @param {WheelEvent} event */
  #zoom(event) {
    event.preventDefault();
    const pixels = event.deltaY * (event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? 1 : 30);
    this.camera.zoom(Math.exp(-clamp(pixels, -300, 300) / 500), this.pixel(event));
    this.#isFitted = false;
    this.redraw();
  }

  /** Draws before the next frame, however often it is called. */
  redraw() {
    this.#request ||= requestAnimationFrame(() => this.draw());
  }

  draw() {
    cancelAnimationFrame(this.#request);
    this.#request = 0;
    const [{ camera, scene }, { clientWidth: width, clientHeight: height }] = [this, this.element];
    if (!width || !height) return;
    // A new bar makes the picture shorter, and must not move what has just been placed.
    const isResized = width !== camera.width;
    camera.pan(0, (camera.height - height) / 2);
    Object.assign(camera, { width, height });
    if (this.#isFitted && (this.#isFitDue || isResized)) scene.fit();
    this.#isFitDue = false;
    const size = { width: Math.round(width * devicePixelRatio), height: Math.round(height * devicePixelRatio) };
    for (const canvas of [this.#solids, this.#lines])
      if (canvas.width !== size.width || canvas.height !== size.height) Object.assign(canvas, size);
    this.#drawSolids();
    const pen = /** @type {Pen} */ (this.#lines.getContext("2d"));
    pen.reset();
    pen.scale(devicePixelRatio, devicePixelRatio);
    pen.lineJoin = "round";
    scene.paint(pen);
    this.#drawGrips();
  }

  /** A large level is slow to draw without a graphics card, so it is left as it is while a grip moves over it. */
  #drawSolids() {
    if (this.#renderer === undefined) this.#renderer = Renderer.on(this.#solids);
    this.notice.hidden = this.hasSolids;
    const [batches, ceiling] = [this.scene.batches(), this.scene.ceiling()];
    const now = [JSON.stringify(this.camera), devicePixelRatio, ceiling, batches.length, ...batches];
    if (now.some((part, at) => part !== this.#rendered[at])) this.#renderer?.draw(this.camera, batches, ceiling);
    this.#rendered = now;
  }

  #drawGrips() {
    const { camera } = this;
    const placed = this.scene.grips().flatMap((grip) => {
      const [x, y] = camera.project(grip.at).map((pixels, axis) => pixels + (grip.shift?.[axis] ?? 0));
      return x > -20 && y > -20 && x < camera.width + 20 && y < camera.height + 20 ? [{ grip, x, y }] : [];
    });
    this.#grips = placed.map(({ grip }) => grip);
    const elements = /** @type {HTMLCollectionOf<HTMLElement>} */ (this.#layer.children);
    while (elements.length > placed.length) this.#layer.lastChild?.remove();
    while (elements.length < placed.length) this.#layer.append(h("div", { role: "img" }));
    placed.forEach(({ grip, x, y }, at) => {
      const covers = (/** @type {{ x: number, y: number }} */ other) =>
        Math.abs(other.y - y) < 13 && other.x > x && other.x < x + 16 + 6.2 * (grip.text?.length ?? 0);
      const isCrowded = placed.length > MOST_LABELS || placed.some((other) => other.grip.text && covers(other));
      const element = elements[at];
      element.className = `grip ${grip.classes} ${isCrowded ? "crowded" : ""}`;
      element.ariaLabel = grip.label;
      element.title = grip.text ? "" : grip.label;
      element.dataset.text = grip.text ?? "";
      element.style.translate = `${x}px ${y}px`;
    });
  }
}
