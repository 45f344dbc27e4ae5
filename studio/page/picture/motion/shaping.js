// The grips of one written shape, and what a drag of each does. Points are written in the space of
// the shape's bone, or else of the body.

/** @import { Point } from "../../types.js" */
/** @import { Picture } from "../picture.js" */
/** @import { BodyPicture, Drawn, Grip, Handle, Pen, Solid, Space } from "../types.js" */
import { clamp } from "../../dom.js";
import { handleOf } from "../picture.js";
import { DEGREE, UP, add, asPoint, between, distance, headingOf, measure, place } from "../space.js";
import { rounded, sub, toward, unit, wrapped } from "../space.js";
import { outline, placed } from "./solids.js";

/** Metres to which a drag is rounded, and the least size that it gives. */
export const [STEP, LEAST] = [0.01, 0.02];
const AXIS_PIXELS = 52;
const AXES = /** @type {const} */ ([
  ["x", "#ff7b72"],
  ["y", "#7ee787"],
  ["z", "#79b8ff"],
]);

/** @typedef {[number, number]} Pixel */

export class Shaping {
  /** @param {Picture<BodyPicture>} picture @param {Drawn} line @param {Space[]} spaces One for each of its ends. */
  constructor(picture, line, spaces) {
    this.picture = picture;
    this.camera = picture.stage.camera;
    this.line = line;
    this.spaces = spaces;
    this.ends = line.handles.filter((handle) => handle.numbers.length === 3);
  }

  /** @param {string} name */
  #number(name) {
    return this.picture.numbers(handleOf(this.line, name))[0];
  }

  /** Where each end is in the picture. */
  get #points() {
    return this.ends.map((end, at) => place(this.spaces[at], asPoint(this.picture.numbers(end))));
  }

  get middle() {
    const points = this.#points;
    return between(points[0], points[points.length - 1]);
  }

  /** The shape as the drag in hand has it. @returns {Solid} */
  get solid() {
    const [[from, to], radius] = [this.#points, this.#number("radius")];
    if (this.line.word !== "arc") return { shape: "capsule", from, to: to ?? from, radius };
    const [base, height] = [asPoint(this.picture.numbers(this.ends[0])), this.#number("height")];
    const [heading, halfWidth] = [this.#number("heading") * DEGREE, (this.#number("width") * DEGREE) / 2];
    return placed({ shape: "arc", base, radius, height, heading, half_width: halfWidth }, this.spaces[0]);
  }

  /** Drags some ends together. @param {PointerEvent} down @param {Handle[]} ends @param {(from: Pixel, to: Pixel) => Point} shift */
  #carry(down, ends, shift) {
    const [start, points] = [this.picture.stage.pixel(down), this.#points];
    const moved = (/** @type {Point} */ by) => (/** @type {Handle} */ end) => {
      const at = this.ends.indexOf(end);
      return { numbers: measure(this.spaces[at], add(points[at], by)).map((axis) => rounded(axis, STEP)) };
    };
    this.picture.alter(down, ends, (pixel) => ends.map(moved(shift(start, pixel))));
  }

  /** Drags ends across the picture. An arc stays at its height, unless it is seen from the side. @param {PointerEvent} down */
  slide(down, ends = this.ends) {
    const { camera, middle } = this;
    const normal = this.line.word === "arc" && camera.seesGround ? UP : undefined;
    this.#carry(down, ends, (from, to) =>
      sub(camera.onPlane(to, middle, normal), camera.onPlane(from, middle, normal)),
    );
  }

  /** A grip that changes a length as it is pulled along a direction. @param {string} name @param {Point} at @param {Point} direction @returns {Grip[]} */
  #length(name, at, direction) {
    const { picture, camera } = this;
    const handle = handleOf(this.line, name);
    const press = (/** @type {PointerEvent} */ down) => {
      const [x, y] = picture.stage.pixel(down);
      picture.alter(down, [handle], ([toX, toY]) => [
        { numbers: [Math.max(LEAST, rounded(handle.numbers[0] + camera.along(direction, [toX - x, toY - y]), STEP))] },
      ]);
    };
    return camera.seen(direction) > 0.2 ? [{ label: `Drag the ${name}`, at, classes: "size", press }] : [];
  }

  /** A grip that changes an arc's angle. @param {string} name @param {Point} at @param {(old: number, turn: number) => number} change @returns {Grip[]} */
  #angle(name, at, change) {
    const { picture, camera, middle } = this;
    const handle = handleOf(this.line, name);
    const bearing = (/** @type {Pixel} */ pixel) => headingOf(middle, camera.onGround(pixel, at)) / DEGREE;
    const press = (/** @type {PointerEvent} */ down) => {
      let [last, turn] = [bearing(picture.stage.pixel(down)), 0];
      picture.alter(down, [handle], (pixel) => {
        [turn, last] = [turn + wrapped(bearing(pixel) - last), bearing(pixel)];
        return [{ numbers: [Math.round(change(handle.numbers[0], turn)) + 0] }];
      });
    };
    return camera.seesGround ? [{ label: `Drag the ${name}`, at, classes: "angle", press }] : [];
  }

  /** The axes along which it can be pulled, each with where its grip is. */
  get #axes() {
    const { camera, middle } = this;
    const all = AXES.map(([name, colour], at) => {
      const axis = unit(this.spaces[0][at]);
      return { name, colour, axis, tip: add(middle, axis, AXIS_PIXELS / camera.scale) };
    });
    return all.filter(({ axis }) => camera.seen(axis) > 0.35);
  }

  /** All but the grip in its middle. @returns {Grip[]} */
  grips() {
    const { camera, solid, middle } = this;
    const axes = this.#axes.map(({ name, axis, tip }) => ({
      label: `Drag along ${name}`,
      at: tip,
      classes: `along ${name}`,
      press: (/** @type {PointerEvent} */ down) =>
        this.#carry(down, this.ends, ([x, y], to) => add([0, 0, 0], axis, camera.along(axis, [to[0] - x, to[1] - y]))),
    }));
    if (solid.shape === "arc") {
      const { base, radius, height, heading, half_width: halfWidth } = solid;
      const top = add(base, UP, height);
      return [
        ...axes,
        ...this.#angle("heading", add(top, toward(heading), radius * 0.6), (old, turn) => old + turn),
        ...this.#angle("width", add(base, toward(heading + halfWidth), radius), (old, turn) =>
          clamp(old + 2 * turn, 2, 360),
        ),
        ...this.#length("height", top, UP),
        ...this.#length("radius", add(base, toward(heading), radius), toward(heading)),
      ];
    }
    const ends = this.ends.length < 2 ? [] : this.ends;
    const endGrip = (/** @type {Handle} */ end, /** @type {number} */ at) => ({
      label: `Drag the end "${end.name}"`,
      at: this.#points[at],
      classes: "end",
      press: (/** @type {PointerEvent} */ down) => this.slide(down, [end]),
    });
    // The radius is pulled square to a capsule, or from a sphere's lower left, on the side that is clear of the axes.
    const [[right, up], [ax, ay], [bx, by]] = [camera.axes, camera.project(solid.from), camera.project(solid.to)];
    const angle = Math.hypot(bx - ax, by - ay) > 2 ? Math.atan2(ay - by, bx - ax) + Math.PI / 2 : 1.25 * Math.PI;
    const sides = [1, -1].map((sign) => {
      const direction = add(add([0, 0, 0], right, sign * Math.cos(angle)), up, sign * Math.sin(angle));
      const at = add(middle, direction, Math.max(solid.radius, 14 / camera.scale));
      const flat = (/** @type {Point} */ tip) => camera.onPlane(camera.project(tip), at);
      return { direction, at, isClear: axes.every((axis) => distance(flat(axis.at), at) * camera.scale > 14) };
    });
    const { at, direction } = sides.find((side) => side.isClear) ?? sides[0];
    return [...axes, ...ends.map(endGrip), ...this.#length("radius", at, direction)];
  }

  /** The shape as it is written, which has not compiled yet. @param {Pen} pen */
  paintDraft(pen) {
    outline(pen, this.camera, this.solid, { stroke: "#fff", dash: [6, 4] });
  }

  /** Its axes; and while it is dragged, the shape that would be written. @param {Pen} pen */
  paint(pen) {
    const { camera, middle, picture } = this;
    if (this.line.handles.some((handle) => picture.changes.has(handle))) this.paintDraft(pen);
    camera.trace(pen, [middle, [middle[0], 0, middle[2]]], { stroke: "#ffffff60", width: 1, dash: [2, 3] });
    for (const { colour, tip } of this.#axes) camera.trace(pen, [middle, tip], { stroke: colour });
  }
}
