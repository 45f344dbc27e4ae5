// An orthographic camera, so that a metre is the same size everywhere in the picture.

/** @import { Point } from "../types.js" */
/** @import { Pen } from "./types.js" */
import { clamp } from "../dom.js";
import { UP, add, between, cross, dot, sub, toward } from "./space.js";

/** Pixels in a metre. */
const [LEAST_SCALE, MOST_SCALE] = [0.05, 3000];

export class Camera {
  /** The point in the middle of the picture. @type {Point} */
  centre = [0, 0, 0];
  /** The heading in which it looks, and how far down, in radians. */
  yaw = 0;
  pitch = Math.PI / 2;
  scale = 50;
  width = 1;
  height = 1;

  /** The directions right, up and into the picture. @returns {[Point, Point, Point]} */
  get axes() {
    const right = toward(this.yaw + Math.PI / 2);
    const look = add([0, -Math.sin(this.pitch), 0], toward(this.yaw), Math.cos(this.pitch));
    return [right, cross(look, right), look];
  }

  /** Whether level ground is seen well enough to point at. */
  get seesGround() {
    return Math.abs(this.pitch) > 0.12;
  }

  /** A point's pixel. @param {Point} at @returns {[number, number]} */
  project(at) {
    const [[right, up], offset] = [this.axes, sub(at, this.centre)];
    return [this.width / 2 + dot(offset, right) * this.scale, this.height / 2 - dot(offset, up) * this.scale];
  }

  /**
   * Where a pixel meets a plane, which faces the camera unless it is given a `normal`.
   * @param {[number, number]} pixel @param {Point} through @param {Point} [normal]
   */
  onPlane([x, y], through, normal) {
    const [right, up, look] = this.axes;
    const start = add(
      add(this.centre, right, (x - this.width / 2) / this.scale),
      up,
      (this.height / 2 - y) / this.scale,
    );
    return add(start, look, dot(sub(through, start), normal ?? look) / dot(look, normal ?? look));
  }

  /** Where a pixel meets level ground at the height of a point. @param {[number, number]} pixel @param {Point} through */
  onGround(pixel, through) {
    return this.onPlane(pixel, through, UP);
  }

  /** The metres along a direction that come nearest to a movement in pixels. @param {Point} axis @param {number[]} by */
  along(axis, [x, y]) {
    const [right, up] = this.axes;
    const [across, down] = [dot(axis, right), -dot(axis, up)];
    return (x * across + y * down) / (across ** 2 + down ** 2) / this.scale;
  }

  /** How much of a direction's length is seen. @param {Point} axis */
  seen(axis) {
    return Math.hypot(...cross(axis, this.axes[2]));
  }

  /** @param {number} x @param {number} y */
  pan(x, y) {
    this.centre = this.onPlane([this.width / 2 - x, this.height / 2 - y], this.centre);
  }

  /** @param {number} factor @param {[number, number]} pixel It stays over the same point. */
  zoom(factor, pixel) {
    const before = this.onPlane(pixel, this.centre);
    this.scale = clamp(this.scale * factor, LEAST_SCALE, MOST_SCALE);
    this.centre = add(this.centre, sub(before, this.onPlane(pixel, this.centre)));
  }

  /** Fills the picture with some points, but for a margin. @param {Point[]} points */
  fit(points) {
    const extents = this.axes.map((axis) => {
      const reaches = points.map((at) => dot(at, axis));
      return [reaches.reduce((a, b) => Math.min(a, b)), reaches.reduce((a, b) => Math.max(a, b))];
    });
    const corner = (/** @type {number} */ end) =>
      this.axes.reduce((sum, axis, at) => add(sum, axis, extents[at][end]), /** @type {Point} */ ([0, 0, 0]));
    const [wide, tall] = extents.map(([least, most]) => Math.max(most - least, 0.5));
    this.centre = between(corner(0), corner(1));
    this.scale = clamp(Math.min((this.width * 0.8) / wide, (this.height * 0.8) / tall), LEAST_SCALE, MOST_SCALE);
  }

  /**
   * Draws a line through points.
   * @param {Pen} pen @param {Point[]} points
   * @param {{ stroke?: string, fill?: string, width?: number, dash?: number[], isClosed?: boolean }} style
   */
  trace(pen, points, { stroke, fill, width = 1.5, dash = [], isClosed = false }) {
    pen.beginPath();
    for (const at of points) pen.lineTo(...this.project(at));
    if (isClosed) pen.closePath();
    Object.assign(pen, { strokeStyle: stroke, fillStyle: fill, lineWidth: width }).setLineDash(dash);
    if (fill) pen.fill();
    if (stroke) pen.stroke();
  }

  /** Draws an arrow's head at `tip`. @param {Pen} pen @param {Point} from @param {Point} tip @param {string} colour */
  arrowhead(pen, from, tip, colour) {
    const [[ax, ay], [x, y]] = [this.project(from), this.project(tip)];
    const back = Math.atan2(ay - y, ax - x);
    pen.beginPath();
    pen.moveTo(x, y);
    for (const angle of [back - 0.45, back + 0.45]) pen.lineTo(x + 9 * Math.cos(angle), y + 9 * Math.sin(angle));
    Object.assign(pen, { fillStyle: colour }).fill();
  }

  /** Writes words, centred `down` pixels from a point. @param {Pen} pen @param {string} text @param {Point} at @param {string} colour */
  write(pen, text, at, colour, down = 0) {
    const [x, y] = this.project(at);
    Object.assign(pen, { font: "11px Inter, system-ui, sans-serif", textAlign: "center", textBaseline: "middle" });
    Object.assign(pen, { strokeStyle: "#11141a", fillStyle: colour, lineWidth: 3 }).setLineDash([]);
    pen.strokeText(text, x, y + down);
    pen.fillText(text, x, y + down);
  }
}
