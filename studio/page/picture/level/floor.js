// A navmesh as the page needs it: its islands, its edge and its storeys, and what is under the pointer.

/** @import { Point } from "../../types.js" */
/** @import { Camera } from "../camera.js" */
/** @import { Batch, Mesh } from "../types.js" */
import { batch } from "../renderer.js";
import { add, asPoint, dot, rounded, toward, unpack } from "../space.js";

/** The largest island has the first, and the others take the rest in turn. */
const PALETTE = [
  [70, 98, 134],
  [112, 88, 58],
  [56, 108, 84],
  [106, 74, 112],
  [100, 104, 54],
  [46, 104, 116],
  [118, 72, 80],
];
/** Floors this many metres apart are different storeys, if each has this share of all the floor. */
const [STOREY, STOREY_SHARE] = [2, 0.01];
/** The directions in which the narrowest way across the floor is looked for. */
const DIRECTIONS = 36;

/** @param {number} island */
const colourOf = (island) => PALETTE[island && 1 + ((island - 1) % (PALETTE.length - 1))];

/** For each side of each triangle, the triangle beyond it or -1. @param {Uint32Array} corners @param {number} vertices */
function neighbours(corners, vertices) {
  const after = (/** @type {number} */ side) => corners[side % 3 === 2 ? side - 2 : side + 1];
  // The sides that start at each vertex, as linked lists.
  const [first, next] = [new Int32Array(vertices).fill(-1), new Int32Array(corners.length)];
  for (let side = 0; side < corners.length; side++) {
    next[side] = first[corners[side]];
    first[corners[side]] = side;
  }
  return next.map((_, side) => {
    let other = first[after(side)];
    while (other >= 0 && after(other) !== corners[side]) other = next[other];
    return Math.floor(other / 3);
  });
}

export class Floor {
  /** Each vertex's place across, into and down the picture, for the camera that `#seenBy` describes. */
  #seen = new Float32Array();
  #seenBy = "";

  /** @param {Mesh} mesh */
  constructor(mesh) {
    this.vertices = new Float32Array(unpack(mesh.vertices));
    this.corners = new Uint32Array(unpack(mesh.triangles));
    const beyond = neighbours(this.corners, this.vertices.length / 3);
    /** The edges at which the floor ends, as pairs of points. */
    this.rim = this.#rim(beyond);
    const areas = Float32Array.from({ length: this.corners.length / 3 }, (_, triangle) => this.#area(triangle));
    /** The pieces that no walk joins, the largest first. */
    this.islands = this.#islands(beyond, areas);
    this.storeys = this.#storeys(areas);
    this.heights = [0, 1].map((end) =>
      this.islands.reduce((y, it) => Math[end ? "max" : "min"](y, it.box[end][1]), this.vertices[1]),
    );
    this.surface = this.#surface();
    /** @type {Batch} */
    this.edge = { ...batch("lines", this.rim, [222, 232, 248, 220]), lift: 0.03 };
    /** A baked floor is a blocker too, and is sunk so that the navmesh covers it. @type {Batch} */
    this.blockers = { ...batch("glass", new Float32Array(unpack(mesh.blockers)), [205, 214, 232, 62]), lift: -0.15 };
  }

  /** @param {number} corner @returns {Point} */
  #corner(corner) {
    const at = 3 * this.corners[corner];
    return [this.vertices[at], this.vertices[at + 1], this.vertices[at + 2]];
  }

  /** @param {number} triangle */
  #area(triangle) {
    const [a, b, c] = [this.#corner(3 * triangle), this.#corner(3 * triangle + 1), this.#corner(3 * triangle + 2)];
    return Math.abs((b[0] - a[0]) * (c[2] - a[2]) - (b[2] - a[2]) * (c[0] - a[0])) / 2;
  }

  /** @param {Int32Array} beyond */
  #rim(beyond) {
    /** @type {number[]} */
    const ends = [];
    beyond.forEach((other, side) => {
      if (other < 0) ends.push(...this.#corner(side), ...this.#corner(side % 3 === 2 ? side - 2 : side + 1));
    });
    return new Float32Array(ends);
  }

  /** @param {Int32Array} beyond @param {Float32Array} areas */
  #islands(beyond, areas) {
    const isTaken = new Uint8Array(areas.length);
    const islands = [];
    for (let seed = 0; seed < areas.length; seed++) {
      if (isTaken[seed]) continue;
      const island = { area: 0, triangles: [seed], box: [this.#corner(3 * seed), this.#corner(3 * seed)] };
      isTaken[seed] = 1;
      for (const triangle of island.triangles) {
        island.area += areas[triangle];
        for (let side = 3 * triangle; side < 3 * triangle + 3; side++) {
          for (let axis = 0; axis < 3; axis++) {
            const value = this.vertices[3 * this.corners[side] + axis];
            island.box[0][axis] = Math.min(island.box[0][axis], value);
            island.box[1][axis] = Math.max(island.box[1][axis], value);
          }
          if (beyond[side] < 0 || isTaken[beyond[side]]) continue;
          isTaken[beyond[side]] = 1;
          island.triangles.push(beyond[side]);
        }
      }
      islands.push(island);
    }
    return islands.sort((a, b) => b.area - a.area);
  }

  /** The heights that have the most floor, lowest first. @param {Float32Array} areas */
  #storeys(areas) {
    /** @type {Map<number, number>} */
    const shares = new Map();
    const total = this.islands.reduce((sum, island) => sum + island.area, 0);
    const height = (/** @type {number} */ corner) => this.vertices[3 * this.corners[corner] + 1];
    areas.forEach((area, at) => {
      const band = Math.round(((height(3 * at) + height(3 * at + 1) + height(3 * at + 2)) / 3) * 2) / 2 + 0;
      shares.set(band, (shares.get(band) ?? 0) + area / total);
    });
    /** @type {number[]} */
    const storeys = [];
    for (const [band, share] of [...shares].sort((a, b) => b[1] - a[1]))
      if (share >= STOREY_SHARE && storeys.every((other) => Math.abs(other - band) >= STOREY)) storeys.push(band);
    return storeys.sort((a, b) => a - b);
  }

  /** Each island has a colour, which is lighter where it is higher. @returns {Batch} */
  #surface() {
    const [positions, colours] = [new Float32Array(3 * this.corners.length), new Uint8Array(4 * this.corners.length)];
    const [low, high] = this.heights;
    this.islands.forEach(({ triangles }, island) => {
      const colour = colourOf(island);
      for (const triangle of triangles)
        for (let corner = 3 * triangle; corner < 3 * triangle + 3; corner++) {
          const start = 3 * this.corners[corner];
          const light = 0.9 + (0.35 * (this.vertices[start + 1] - low)) / Math.max(high - low, 4);
          for (let axis = 0; axis < 3; axis++) {
            positions[3 * corner + axis] = this.vertices[start + axis];
            colours[4 * corner + axis] = colour[axis] * light;
          }
          colours[4 * corner + 3] = 255;
        }
    });
    return { sort: "solid", positions, colours, hasEdges: true };
  }

  /**
   * Each point of the floor that is at `x`, `z` when its vertices are laid out as in `plan`, with its middle coordinate there.
   * @param {Float32Array} plan @param {number} x @param {number} z
   */
  #pierce(plan, x, z) {
    const { corners } = this;
    const found = [];
    for (let first = 0; first < corners.length; first += 3) {
      const a = 3 * corners[first];
      const b = 3 * corners[first + 1];
      const c = 3 * corners[first + 2];
      if ((plan[a] < x && plan[b] < x && plan[c] < x) || (plan[a] > x && plan[b] > x && plan[c] > x)) continue;
      const turn = (/** @type {number} */ from, /** @type {number} */ to) =>
        (plan[from] - x) * (plan[to + 2] - z) - (plan[from + 2] - z) * (plan[to] - x);
      const whole = turn(b, c) + turn(c, a) + turn(a, b);
      const shares = [turn(b, c) / whole, turn(c, a) / whole, turn(a, b) / whole];
      if (!shares.every((share) => share >= -1e-9)) continue;
      const blend = (/** @type {Float32Array} */ values, /** @type {number} */ axis) =>
        shares[0] * values[a + axis] + shares[1] * values[b + axis] + shares[2] * values[c + axis];
      found.push({ at: asPoint([0, 1, 2].map((axis) => blend(this.vertices, axis))), depth: blend(plan, 1) });
    }
    return found;
  }

  /**
   * The floor that is seen at a pixel, in round numbers unless those would be off it.
   * @param {Camera} camera @param {[number, number]} pixel @param {number} ceiling @returns {Point | undefined}
   */
  under(camera, pixel, ceiling) {
    const [right, up, look] = camera.axes;
    const angles = `${camera.yaw} ${camera.pitch}`;
    if (this.#seenBy !== angles) {
      const axes = [right, look, up];
      this.#seen = this.vertices.map((_, at, all) => {
        const [start, axis] = [at - (at % 3), axes[at % 3]];
        return all[start] * axis[0] + all[start + 1] * axis[1] + all[start + 2] * axis[2];
      });
    }
    this.#seenBy = angles;
    const ray = camera.onPlane(pixel, camera.centre);
    const hits = this.#pierce(this.#seen, dot(ray, right), dot(ray, up)).filter(({ at }) => at[1] <= ceiling);
    const exact = hits.sort((a, b) => a.depth - b.depth).at(0)?.at;
    for (const step of exact ? [0.1, 0.01] : []) {
      const [x, y, z] = /** @type {Point} */ (exact).map((axis) => rounded(axis, step));
      const floor = this.#pierce(this.vertices, x, z).find(({ at }) => Math.abs(at[1] - y) < 0.5);
      if (floor) return [x, rounded(floor.at[1], 0.01), z];
    }
    return undefined;
  }

  /**
   * The ends of a line through a point of the floor, from the floor's edge to its edge and `more` metres beyond each.
   * With no `heading` it is the shortest such line.
   * @param {Point} at @param {number} more @param {number} [heading] @returns {Point[] | undefined}
   */
  span(at, more, heading) {
    const all = Array.from({ length: DIRECTIONS }, (_, step) => (step * Math.PI) / DIRECTIONS);
    const spans = (heading === undefined ? all : [heading]).map((each) => this.#across(at, toward(each)));
    const { direction, back, ahead } = spans.reduce((a, b) => (b.ahead - b.back < a.ahead - a.back - 1e-6 ? b : a));
    if (!Number.isFinite(ahead - back)) return undefined;
    return [back - more, ahead + more].map((far) =>
      asPoint(add(at, direction, far).map((axis) => rounded(axis, 0.01))),
    );
  }

  /** How far the edge of a point's own storey is, either way along a direction. @param {Point} at @param {Point} direction */
  #across([x, y, z], direction) {
    const [{ rim }, [alongX, , alongZ]] = [this, direction];
    let [back, ahead] = [-Infinity, Infinity];
    for (let at = 0; at < rim.length; at += 6) {
      const from = (rim[at] - x) * alongZ - (rim[at + 2] - z) * alongX;
      const to = (rim[at + 3] - x) * alongZ - (rim[at + 5] - z) * alongX;
      if (from * to > 0 || from === to) continue;
      const crossing = (/** @type {number} */ axis) =>
        rim[at + axis] + ((rim[at + 3 + axis] - rim[at + axis]) * from) / (from - to);
      if (Math.abs(crossing(1) - y) > STOREY / 2) continue;
      const far = (crossing(0) - x) * alongX + (crossing(2) - z) * alongZ;
      if (far > 0) ahead = Math.min(ahead, far);
      else back = Math.max(back, far);
    }
    return { direction, back, ahead };
  }
}
