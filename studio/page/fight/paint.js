// Draws a level and its bodies from above, in metres: x to the right, and z up the screen.

/** @import { Body, Insight, Part, Patch, Plan, Platform, Point, Ray, Zone } from "../types.js" */
import { OUTCOMES, SIDES, TACTICS } from "./colours.js";

/** @typedef {CanvasRenderingContext2D} Pen */

const TAU = Math.PI * 2;
const RAY_TICKS = 15;
/** A body that is this many metres above the floor is drawn as in the air. */
export const ALOFT = 0.5;

/** A facing as the canvas's angle. @param {number} facing */
const turn = (facing) => Math.PI / 2 - facing;

/** @param {Point[]} points @param {Path2D} [path] */
function trace(points, path = new Path2D()) {
  points.forEach(([x, , z], at) => (at ? path.lineTo(x, z) : path.moveTo(x, z)));
  return path;
}

/** @param {Point} at @param {number} radius @param {number} [heading] @param {number} [halfWidth] */
function sector([x, , z], radius, heading = 0, halfWidth = Math.PI) {
  const path = new Path2D();
  if (halfWidth < Math.PI - 0.01) path.moveTo(x, z);
  path.arc(x, z, Math.max(0, radius), turn(heading) - halfWidth, turn(heading) + halfWidth);
  path.closePath();
  return path;
}

/** @param {Patch} patch */
function outline(patch) {
  if (patch.shape === "arc") return sector(patch.base, patch.radius, patch.heading, patch.half_width);
  const [path, [ax, , az], [bx, , bz]] = [new Path2D(), patch.from, patch.to];
  const side = Math.atan2(bz - az, bx - ax) + Math.PI / 2;
  path.arc(ax, az, patch.radius, side, side + Math.PI);
  path.arc(bx, bz, patch.radius, side + Math.PI, side + TAU);
  path.closePath();
  return path;
}

/** @param {Point} from @param {number} heading @param {number} length @returns {Point} */
function ahead([x, y, z], heading, length) {
  return [x + Math.sin(heading) * length, y, z + Math.cos(heading) * length];
}

/** How far a point is outside a body or its parts, seen from above. @param {Body} body @param {Point} at */
export function gap({ position, radius, parts }, [x, , z]) {
  const toPart = (/** @type {Part} */ { patch, state }) => {
    if (patch.shape !== "capsule" || state === "severed") return Infinity;
    const [[ax, , az], [bx, , bz]] = [patch.from, patch.to];
    const along = ((x - ax) * (bx - ax) + (z - az) * (bz - az)) / ((bx - ax) ** 2 + (bz - az) ** 2 || 1);
    const share = Math.min(1, Math.max(0, along));
    return Math.hypot(ax + (bx - ax) * share - x, az + (bz - az) * share - z) - patch.radius;
  };
  return Math.min(Math.hypot(position[0] - x, position[2] - z) - radius, ...parts.map(toPart));
}

/** A level's shapes, made once. Floors are grouped by height, and the higher are lighter. @param {Plan} plan */
export function survey(plan) {
  /** @type {Map<number, Path2D>} */
  const storeys = new Map();
  for (const corners of plan.floor) {
    const height = Math.round(((corners[0][1] + corners[1][1] + corners[2][1]) / 3) * 2) / 2;
    storeys.set(height, trace(corners, storeys.get(height)));
  }
  const lines = (/** @type {Point[][]} */ all) => all.reduce((path, ends) => trace(ends, path), new Path2D());
  return {
    plan,
    storeys: [...storeys].sort(([a], [b]) => a - b),
    floor: lines(plan.floor),
    walls: lines(plan.walls),
    jumps: lines(plan.jumps),
    areas: lines(plan.areas.map(([, outline]) => [...outline, ...outline.slice(0, 1)])),
    routes: lines(plan.routes.map(([, stops]) => stops)),
  };
}

export class Painter {
  /** @param {Pen} pen @param {number} pixel Metres to a pixel. */
  constructor(pen, pixel) {
    this.pen = pen;
    this.pixel = pixel;
  }

  /** @param {Path2D} path @param {string} colour @param {number} [alpha] */
  #fill(path, colour, alpha = 1) {
    Object.assign(this.pen, { fillStyle: colour, globalAlpha: alpha });
    this.pen.fill(path);
  }

  /** @param {Path2D} path @param {string} colour @param {number} pixels @param {number} [alpha] @param {number[]} [dashes] */
  #stroke(path, colour, pixels, alpha = 1, dashes = []) {
    Object.assign(this.pen, {
      strokeStyle: colour,
      globalAlpha: alpha,
      lineWidth: pixels * this.pixel,
      lineCap: "round",
      lineJoin: "round",
    });
    this.pen.setLineDash(dashes.map((dash) => dash * this.pixel));
    this.pen.stroke(path);
  }

  /** @param {ReturnType<typeof survey>} level @param {number[]} closed @param {number[]} visible Least x and z, then greatest. */
  level({ plan, storeys, walls, jumps }, closed, [left, bottom, right, top]) {
    for (const [height, path] of storeys)
      this.#fill(path, `hsl(220 17% ${Math.min(32, 16 + (height - storeys[0][0]) * 3.5)}%)`);
    const [grid, step] = [new Path2D(), this.pixel > 0.5 ? 50 : 5];
    for (let x = Math.ceil(left / step) * step; x < right; x += step)
      trace(
        [
          [x, 0, bottom],
          [x, 0, top],
        ],
        grid,
      );
    for (let z = Math.ceil(bottom / step) * step; z < top; z += step)
      trace(
        [
          [left, 0, z],
          [right, 0, z],
        ],
        grid,
      );
    this.#stroke(grid, "#ffffff", 1, 0.04);
    this.#stroke(walls, "#66738c", 1.5);
    this.#stroke(jumps, "#9fb0cc", 1.5, 0.7, [2, 5]);
    const [isClosed, shut, open] = [new Set(closed), new Path2D(), new Path2D()];
    plan.gates.forEach((ends, index) => trace(ends, isClosed.has(index) ? shut : open));
    this.#stroke(shut, "#e0a458", 4);
    this.#stroke(open, "#e0a458", 1, 0.5, [3, 4]);
    for (const [, at] of plan.markers) this.#stroke(sector(at, 2.5 * this.pixel), "#66738c", 1);
    for (const [, at] of plan.items)
      this.#fill(trace([0, 1, 2, 3].map((corner) => ahead(at, (corner * TAU) / 4, 4 * this.pixel))), "#c8b27a", 0.8);
  }

  /** Areas, and patrol routes with their waypoints. @param {ReturnType<typeof survey>} level */
  places({ plan, areas, routes }) {
    this.#stroke(areas, "#9fb0cc", 1, 0.35, [6, 4]);
    this.#stroke(routes, TACTICS.route, 1.5, 0.55);
    for (const at of plan.routes.flatMap(([, stops]) => stops)) this.#fill(sector(at, 3 * this.pixel), TACTICS.route);
  }

  /** What an enemy can sense, and the places that it has in mind. @param {Body} body @param {Insight} insight */
  senses({ position, facing, aim }, { hearing, sight, sight_half_width, landmarks, leash }) {
    this.#fill(sector(position, sight, aim ?? facing, sight_half_width), "#ffffff", 0.035);
    this.#stroke(sector(position, hearing), "#ffffff", 1, 0.2, [2, 5]);
    for (const [word, at] of landmarks) {
      this.#stroke(sector(at, 5 * this.pixel), TACTICS.landmark, 1.5);
      if (word === "home" && leash !== null) this.#stroke(sector(at, leash), TACTICS.landmark, 1, 0.45, [8, 6]);
    }
  }

  /** What lies on the ground: its path, its wind-up and its hitboxes. @param {Body} body @param {string} colour @param {boolean} selected */
  intent(body, colour, selected) {
    const danger = body.enemy === null ? colour : "#ff5d5d";
    if (body.path.length && body.health > 0)
      this.#stroke(trace([body.position, ...body.path]), colour, selected ? 2 : 1, selected ? 0.9 : 0.35, [4, 5]);
    if (body.noise) this.#stroke(sector(body.position, body.noise[0]), "#f5e6b8", 2, (1 - body.noise[1]) * 0.6, [1, 7]);
    const windUp = body.wind_up ?? 0;
    for (const path of body.enemy === null ? [] : body.coming.map(outline)) {
      this.#fill(path, "#ffb020", 0.06 + windUp * 0.26);
      this.#stroke(path, "#ffb020", 1.25, 0.4 + windUp * 0.6);
    }
    if (body.wind_up !== null && body.coming.length === 0) {
      this.#stroke(
        trace([body.position, ahead(body.position, body.aim ?? body.facing, 2 + windUp * 5)]),
        "#ffb020",
        1.5,
        0.3 + windUp * 0.6,
      );
    }
    for (const path of body.hitboxes.map(outline)) {
      this.#fill(path, danger, 0.5);
      this.#stroke(path, danger, 1.5);
    }
  }

  /** @param {Body} body @param {string} colour @param {boolean} selected */
  body(body, colour, selected) {
    const { position, facing } = body;
    const radius = Math.max(body.radius, 3.5 * this.pixel);
    const [disc, isPlayer] = [sector(position, radius), body.enemy === null];
    const alpha = body.health <= 0 ? 0.2 : isPlayer && body.master === null ? 0.35 : 1;
    if (body.altitude > ALOFT) this.#shadow(body, radius);
    if (body.solid) this.#stroke(disc, "#c9d2e3", 3, body.parts.length ? 0.45 : 0.9);
    if (body.shield > 0) this.#stroke(sector(position, radius + 4 * this.pixel), "#9ecbff", 2.5, alpha);
    if (body.defence) this.#defence(body, radius + 9 * this.pixel);
    if (body.ally) this.#stroke(sector(position, radius + 1.5 * this.pixel), SIDES.aid, 2, alpha);
    if (selected) this.#stroke(sector(position, radius + 6 * this.pixel), "#ffffff", 1.5, 0.9, [5, 4]);
    if (body.parts.length) return body.parts.forEach((part) => this.#part(part, colour, alpha));
    const nose = trace([
      ahead(position, facing - 0.75, radius),
      ahead(position, facing, radius * 1.35 + 3 * this.pixel),
      ahead(position, facing + 0.75, radius),
    ]);
    this.#fill(nose, isPlayer ? "#ffffff" : colour, alpha);
    this.#fill(disc, colour, alpha * (body.invulnerable ? 0.35 : 1));
    if (isPlayer) this.#stroke(disc, "#ffffff", 2, alpha, body.invulnerable ? [2, 4] : []);
    else this.#fill(sector(position, radius * 0.55), "#11141a", alpha * 0.85);
    if (body.aim !== null) this.#stroke(trace([position, ahead(position, body.aim, radius * 1.7)]), colour, 3.5, alpha);
  }

  /** A guard or a parry is a bow before the body. @param {Body} body @param {number} radius */
  #defence({ position: [x, , z], facing, defence }, radius) {
    const path = new Path2D();
    path.arc(x, z, radius, turn(facing) - 1, turn(facing) + 1);
    this.#stroke(path, defence === "parry" ? OUTCOMES.parried : OUTCOMES.guarded, 3);
  }

  /** The higher a body is, the further its shadow falls to the south-east. @param {Body} body @param {number} radius */
  #shadow({ position, altitude, parts }, radius) {
    const whole = parts.filter((part) => part.state !== "severed").map((part) => outline(part.patch));
    const [shadow, by] = [new Path2D(), Math.min(altitude, 12) * 0.3];
    for (const path of whole.length ? whole : [sector(position, radius)]) shadow.addPath(path, { e: by, f: -by });
    this.#fill(shadow, "#000000", 0.45);
  }

  /** A weak part has a bright rim, a broken one a red and dashed rim, and a severed one only a trace. @param {Part} part @param {string} colour @param {number} alpha */
  #part({ patch, state, damage_taken }, colour, alpha) {
    const path = outline(patch);
    if (state === "severed") return this.#stroke(path, "#ff5d5d", 1, alpha * 0.4, [2, 5]);
    this.#fill(path, colour, alpha * (state === "broken" ? 0.3 : 0.7));
    if (state === "broken") this.#stroke(path, "#ff5d5d", 2, alpha, [4, 4]);
    else this.#stroke(path, damage_taken > 100 ? "#ffffff" : "#11141a", damage_taken > 100 ? 2 : 1, alpha);
  }

  /** @param {Platform} platform */
  platform({ position: [x, , z], size: [width, length] }) {
    const path = new Path2D();
    path.rect(x - width / 2, z - length / 2, width, length);
    this.#fill(path, "#3a4763", 0.85);
    this.#stroke(path, "#9fb0cc", 1.5);
  }

  /** @param {Zone} zone */
  zone({ centre, radius, side, armed }) {
    const path = sector(centre, radius);
    this.#fill(path, SIDES[side], armed ? 0.22 : 0.07);
    this.#stroke(path, SIDES[side], 1.5, 0.8, armed ? [] : [4, 4]);
  }

  /** @param {Ray} ray @param {number} now */
  ray({ from, to, side, tick }, now) {
    const alpha = 1 - Math.min(1, Math.max(0, now - tick) / RAY_TICKS);
    this.#stroke(trace([from, to]), SIDES[side], 2, alpha);
    this.#fill(sector(to, 3 * this.pixel), SIDES[side], alpha);
  }

  /** A ring spreads from whoever was aided, on a line from the giver. @param {Point} at @param {Point | undefined} from @param {number} age */
  aid(at, from, age) {
    this.#stroke(sector(at, 0.5 + age), SIDES.aid, 2, 1 - age);
    if (from) this.#stroke(trace([from, at]), SIDES.aid, 1.5, (1 - age) * 0.6, [2, 4]);
  }

  /** What the player aims at. @param {Point} at */
  crosshair(at) {
    for (const quarter of [0, 1, 2, 3]) {
      const ends = [4, 10].map((pixels) => ahead(at, (quarter * TAU) / 4, pixels * this.pixel));
      this.#stroke(trace(ends), "#0d1015", 4);
      this.#stroke(trace(ends), "#ffffff", 2);
    }
  }

  /** @param {Point[]} ends */
  shot(ends) {
    this.#stroke(trace(ends), "#ff8a65", 3.5);
  }
}
