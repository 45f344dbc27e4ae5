// Points and spaces, in metres: x to the right, y up and z forward.

/** @import { Point } from "../types.js" */
/** @import { Space } from "./types.js" */

/** @type {Point} */
export const ORIGIN = [0, 0, 0];
/** @type {Point} */
export const UP = [0, 1, 0];
export const DEGREE = Math.PI / 180;

/** `a`, and `times` times `b`. @param {Point} a @param {Point} b @returns {Point} */
export const add = (a, b, times = 1) => [a[0] + b[0] * times, a[1] + b[1] * times, a[2] + b[2] * times];
/** @param {Point} a @param {Point} b */
export const sub = (a, b) => add(a, b, -1);
/** @param {Point} a @param {Point} b */
export const dot = (a, b) => a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
/** @param {Point} a @param {Point} b @returns {Point} */
export const cross = (a, b) => [a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]];
/** @param {Point} a @param {Point} b */
export const distance = (a, b) => Math.hypot(...sub(a, b));
/** @param {Point} a */
export const unit = (a) => add(ORIGIN, a, 1 / (Math.hypot(...a) || 1));
/** @param {Point} a @param {Point} b */
export const between = (a, b, share = 0.5) => add(a, sub(b, a), share);
/** The level direction of a heading, in radians to the right of +z. @param {number} heading @returns {Point} */
export const toward = (heading) => [Math.sin(heading), 0, Math.cos(heading)];
/** @param {Point} from @param {Point} to */
export const headingOf = (from, to) => Math.atan2(to[0] - from[0], to[2] - from[2]);
/** @param {number[]} numbers @returns {Point} */
export const asPoint = ([x, y, z]) => [x, y, z];

/** The same angle within half a turn of zero. @param {number} degrees */
export const wrapped = (degrees) => degrees - 360 * Math.round(degrees / 360);

/** The nearest multiple of `step`, with no stray digits. @param {number} value @param {number} step */
export const rounded = (value, step) => Number((Math.round(value / step) * step).toFixed(3)) + 0;

/** The space of a body that stands at `feet`. @param {Point} feet @param {number} facing @returns {Space} */
export const standing = (feet, facing) => [toward(facing + Math.PI / 2), UP, toward(facing), feet];

/** Where a point of a space is outside it. @param {Space} space @param {Point} at */
export const place = ([x, y, z, origin], at) => add(add(add(origin, x, at[0]), y, at[1]), z, at[2]);

/** Where a point from outside a space is within it. @param {Space} space @param {Point} at @returns {Point} */
export function measure([x, y, z, origin], at) {
  const [offset, volume] = [sub(at, origin), dot(x, cross(y, z))];
  return asPoint([cross(y, z), cross(z, x), cross(x, y)].map((normal) => dot(offset, normal) / volume));
}

/** @param {Space} outer @param {Space} inner @returns {Space} */
export function within(outer, [x, y, z, origin]) {
  const turned = (/** @type {Point} */ axis) => sub(place(outer, axis), outer[3]);
  return [turned(x), turned(y), turned(z), place(outer, origin)];
}

/** Points along a level arc, both ends included. @param {Point} centre @param {number} radius */
export function ring(centre, radius, heading = 0, halfWidth = Math.PI) {
  const steps = Math.max(2, Math.ceil(halfWidth * 12));
  const angle = (/** @type {number} */ step) => heading + halfWidth * ((2 * step) / steps - 1);
  return Array.from({ length: steps + 1 }, (_, step) => add(centre, toward(angle(step)), radius));
}

/** The bytes of a list of numbers that the server has packed. @param {string} text */
export function unpack(text) {
  const binary = atob(text);
  const bytes = new Uint8Array(binary.length);
  for (let at = 0; at < bytes.length; at++) bytes[at] = binary.charCodeAt(at);
  return bytes.buffer;
}
