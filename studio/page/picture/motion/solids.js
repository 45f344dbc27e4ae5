// Capsules and arcs, as triangles and as outlines.

/** @import { Point } from "../../types.js" */
/** @import { Camera } from "../camera.js" */
/** @import { Pen, Solid, Space } from "../types.js" */
import { ORIGIN, UP, add, cross, distance, headingOf, place, ring, sub, unit } from "../space.js";

const [SIDES, BANDS] = [20, 5];

/** An upright cylinder. @param {Point} base @param {[number, number]} size Its radius and height. @returns {Solid} */
export function cylinder(base, [radius, height]) {
  return { shape: "arc", base, radius, height, heading: 0, half_width: Math.PI };
}

/** A shape of a body's own space, for a body that stands in `stand`. @param {Solid} solid @param {Space} stand @returns {Solid} */
export function placed(solid, stand) {
  return solid.shape === "arc"
    ? { ...solid, base: place(stand, solid.base), heading: solid.heading + headingOf(ORIGIN, stand[2]) }
    : { ...solid, from: place(stand, solid.from), to: place(stand, solid.to) };
}

/** An arc's floor plan, whose last point is its first. @param {Solid & { shape: "arc" }} arc */
function plan({ base, radius, heading, half_width: halfWidth }) {
  const edge = ring(base, radius, heading, halfWidth);
  return halfWidth > Math.PI - 0.01 ? edge : [base, ...edge, base];
}

/** Loops of points, from one end of a shape to the other. @param {Solid} solid @returns {Point[][]} */
export function hoops(solid) {
  if (solid.shape === "arc") {
    const loop = plan(solid);
    const low = [loop.map(() => solid.base), loop];
    return [...low, ...low.toReversed().map((points) => points.map((at) => add(at, UP, solid.height)))];
  }
  const { from, to, radius } = solid;
  const axis = distance(from, to) > 1e-4 ? unit(sub(to, from)) : UP;
  const right = unit(cross(axis, Math.abs(axis[1]) > 0.9 ? [1, 0, 0] : UP));
  const hoop = (/** @type {Point} */ end, /** @type {number} */ band) => {
    const latitude = (band * Math.PI) / 2 / BANDS;
    const [centre, size] = [add(end, axis, radius * Math.sin(latitude)), radius * Math.cos(latitude)];
    return Array.from({ length: SIDES + 1 }, (_, side) => {
      const angle = (2 * Math.PI * side) / SIDES;
      return add(add(centre, right, size * Math.cos(angle)), cross(axis, right), size * Math.sin(angle));
    });
  };
  const bands = Array.from({ length: BANDS + 1 }, (_, band) => band);
  return [...bands.map((band) => hoop(from, band - BANDS)), ...bands.map((band) => hoop(to, band))];
}

/** The corners of a shape's triangles. @param {Solid} solid @returns {Point[]} */
export function skin(solid) {
  const loops = hoops(solid);
  return loops.slice(1).flatMap((high, band) => {
    const low = loops[band];
    return high.slice(1).flatMap((corner, at) => [low[at], low[at + 1], corner, low[at], corner, high[at]]);
  });
}

/**
 * @param {Pen} pen @param {Camera} camera @param {Solid} solid
 * @param {{ stroke: string, width?: number, dash?: number[] }} style
 */
export function outline(pen, camera, solid, style) {
  if (solid.shape === "arc") {
    const [, low, high] = hoops(solid);
    const posts = solid.half_width > Math.PI - 0.01 ? [] : [0, 1, low.length - 2];
    const across = low.map((at) => camera.project(at)[0]);
    posts.push(across.indexOf(Math.min(...across)), across.indexOf(Math.max(...across)));
    for (const points of [low, high, ...posts.map((at) => [low[at], high[at]])]) camera.trace(pen, points, style);
    return;
  }
  const [[ax, ay], [bx, by], radius] = [
    camera.project(solid.from),
    camera.project(solid.to),
    solid.radius * camera.scale,
  ];
  const side = Math.atan2(by - ay, bx - ax) + Math.PI / 2;
  pen.beginPath();
  pen.arc(ax, ay, radius, side, side + Math.PI);
  pen.arc(bx, by, radius, side + Math.PI, side + 2 * Math.PI);
  pen.closePath();
  Object.assign(pen, { strokeStyle: style.stroke, lineWidth: style.width ?? 1.5 }).setLineDash(style.dash ?? []);
  pen.stroke();
}
