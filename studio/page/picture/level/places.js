// What is placed in a level: where each thing is, what it is called, and how it is drawn.

/** @import { Point } from "../../types.js" */
/** @import { Camera } from "../camera.js" */
/** @import { Picture } from "../picture.js" */
/** @import { LevelPicture, Pen, Place } from "../types.js" */
import { handleOf } from "../picture.js";
import { DEGREE, ORIGIN, UP, add, asPoint, between, ring, toward } from "../space.js";

/** As their grips have them in picture.css. */
const [SPAWN, MARKER, AREA, GATE, ROUTE] = ["#ff9d42", "#ffe28a", "#5ad1e6", "#f58fd0", "#c79bff"];
const [LINK, PLATFORM] = ["#9fe8c3", "#b8c7e0"];

/** A point as a level has it written, without its height if that is zero. @param {Point} at */
export const spelled = ([x, y, z]) => (y ? `${x} ${y} ${z}` : `${x} ${z}`);

/** The handles of a place that are points. @param {Place} place */
export const pointHandles = (place) => place.handles.filter((handle) => handle.numbers.length === 3);

/** A place's points, as the drag in hand has them. @param {Picture<LevelPicture>} picture @param {Place} place */
export const pointsOf = (picture, place) => pointHandles(place).map((handle) => asPoint(picture.numbers(handle)));

/** @param {Point[]} points */
export const middleOf = (points) => points.reduce((sum, at) => add(sum, at, 1 / points.length), ORIGIN);

/** The corners of the level rectangle that has these two. @param {Point[]} corners @returns {Point[]} */
export const rectangle = ([a, b]) => [a, [b[0], a[1], a[2]], b, [a[0], a[1], b[2]]];

/** @param {Place} place */
export function titleOf({ word, name, count }) {
  if (word === "spawn") return count === 1 ? name : `${count} × ${name}`;
  return name || word;
}

/** @param {Pen} pen @param {Camera} camera @param {Point[]} ends @param {number} height @param {boolean} isClosed */
export function paintGate(pen, camera, [from, to], height, isClosed) {
  const style = { stroke: GATE, fill: `${GATE}${isClosed ? "55" : "18"}`, dash: isClosed ? [] : [5, 4] };
  camera.trace(pen, [from, to, add(to, UP, height), add(from, UP, height)], { ...style, isClosed: true });
  camera.trace(pen, [from, to], { stroke: GATE, width: 3, dash: style.dash });
}

/** @param {Pen} pen @param {Camera} camera @param {Point[]} corners */
export function paintArea(pen, camera, corners) {
  camera.trace(pen, corners, { stroke: AREA, fill: `${AREA}1c`, isClosed: true });
}

/** @param {Pen} pen @param {Picture<LevelPicture>} picture @param {Place} place */
function paintPlace(pen, picture, place) {
  const [{ camera }, points] = [picture.stage, pointsOf(picture, place)];
  const number = (/** @type {string} */ name) => picture.numbers(handleOf(place, name))[0];
  if (place.word === "gate") paintGate(pen, camera, points, number("height"), place.is_closed);
  else if (place.word === "spawn" && number("radius"))
    camera.trace(pen, ring(points[0], number("radius")), { stroke: `${SPAWN}b0`, fill: `${SPAWN}12`, width: 1 });
  else if (place.word === "marker") {
    const tip = add(points[0], toward(number("facing") * DEGREE), 22 / camera.scale);
    camera.trace(pen, [points[0], tip], { stroke: MARKER });
    camera.arrowhead(pen, points[0], tip, MARKER);
  } else if (place.word === "area") {
    const isCompiled = place.outline.length > 0 && !place.handles.some((handle) => picture.changes.has(handle));
    const round = () => (handleOf(place, "radius") ? ring(points[0], number("radius")) : points);
    paintArea(pen, camera, isCompiled ? place.outline : points.length === 2 ? rectangle(points) : round());
  }
}

/** @param {Pen} pen @param {Picture<LevelPicture>} picture @param {Place[]} places */
function paintRoutes(pen, picture, places) {
  const waypoints = places.filter((place) => place.word === "waypoint");
  for (const name of new Set(waypoints.map((place) => place.name))) {
    const route = waypoints.filter((place) => place.name === name);
    const points = route.concat(route[0].loops ? route[0] : []).map((place) => pointsOf(picture, place)[0]);
    picture.stage.camera.trace(pen, points, { stroke: ROUTE, dash: [6, 4] });
    points
      .slice(1)
      .forEach((to, at) => picture.stage.camera.arrowhead(pen, points[at], between(points[at], to), ROUTE));
  }
}

/** @param {Pen} pen @param {Picture<LevelPicture>} picture @param {LevelPicture} data @param {Place[]} places Those in sight. @param {number} ceiling */
export function paintLevel(pen, picture, data, places, ceiling) {
  const { camera } = picture.stage;
  for (const [from, to, arc] of data.links.filter(([a, b]) => Math.min(a[1], b[1]) <= ceiling)) {
    const flight = Array.from({ length: 11 }, (_, at) =>
      add(between(from, to, at / 10), UP, (arc * at * (10 - at)) / 25),
    );
    camera.trace(pen, flight, { stroke: LINK });
    camera.arrowhead(pen, flight[9], to, LINK);
  }
  for (const [name, [width, length], stops] of data.platforms) {
    const deck = (/** @type {Point} */ at) => rectangle([-0.5, 0.5].map((side) => add(at, [width, 0, length], side)));
    camera.trace(pen, stops, { stroke: PLATFORM, width: 1, dash: [2, 4] });
    for (const stop of stops.filter((at) => at[1] <= ceiling))
      camera.trace(pen, deck(stop), {
        stroke: PLATFORM,
        fill: `${PLATFORM}20`,
        dash: stop === stops[0] ? [] : [4, 4],
        isClosed: true,
      });
    if (stops[0][1] <= ceiling) camera.write(pen, name, stops[0], PLATFORM);
  }
  paintRoutes(pen, picture, places);
  for (const place of places) paintPlace(pen, picture, place);
}

/** A bar of a round length in the corner. @param {Pen} pen @param {Camera} camera */
export function paintScale(pen, camera) {
  const metres = [0.1, 0.5, 1, 2, 5, 10, 20, 50, 100, 200, 500].find((size) => size * camera.scale >= 40) ?? 1000;
  const right = camera.width - 14;
  const ends = [right - metres * camera.scale, right].map((x) =>
    camera.onPlane([x, camera.height - 12], camera.centre),
  );
  camera.trace(pen, ends, { stroke: "#939eb1", width: 2 });
  camera.write(pen, `${metres} m`, between(ends[0], ends[1]), "#939eb1", -10);
}
