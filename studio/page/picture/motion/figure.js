// A model at each frame of a motion. The server has posed its joints, and the page only blends them.

/** @import { Point } from "../../types.js" */
/** @import { Batch, PackedFigure, Space } from "../types.js" */
import { batch } from "../renderer.js";
import { asPoint, unpack } from "../space.js";

/** The numbers in one space. */
const SPACE = 12;

export class Figure {
  /** @param {PackedFigure} packed */
  constructor(packed) {
    this.frames = packed.frames;
    this.bones = packed.bones.map(([name, parent, isSkeletal]) => ({ name, parent, isSkeletal }));
    this.places = new Map(this.bones.map(({ name }, at) => [name, at]));
    this.boneSpaces = new Float32Array(unpack(packed.bone_spaces));
    this.jointSpaces = new Float32Array(unpack(packed.joint_spaces));
    this.positions = new Float32Array(unpack(packed.positions));
    this.weights = new Float32Array(unpack(packed.weights));
    this.joints = new Uint32Array(unpack(packed.joints));
    this.triangles = new Uint32Array(unpack(packed.triangles));
    this.clay = batch("solid", new Float32Array(3 * this.triangles.length), [178, 184, 198, 255]);
  }

  /** The space of a bone within the body's. @param {string} name @param {number} frame @returns {Space | undefined} */
  bone(name, frame) {
    const index = this.places.get(name);
    if (index === undefined) return undefined;
    const start = SPACE * (Math.min(frame, this.frames - 1) * this.bones.length + index);
    const point = (/** @type {number} */ at) => asPoint([...this.boneSpaces.subarray(start + at, start + at + 3)]);
    return [point(0), point(3), point(6), point(9)];
  }

  /** Where each vertex is, for a body that stands in this space. @param {number} frame @param {Space} stand */
  #vertices(frame, [right, up, ahead, feet]) {
    const { positions, weights, joints, jointSpaces: spaces } = this;
    const first = (Math.min(frame, this.frames - 1) * spaces.length) / this.frames;
    const vertices = new Float32Array(positions.length);
    for (let vertex = 0; 3 * vertex < positions.length; vertex++) {
      const [x, y, z] = [positions[3 * vertex], positions[3 * vertex + 1], positions[3 * vertex + 2]];
      const sum = [0, 0, 0];
      let total = 0;
      for (let bond = 4 * vertex; bond < 4 * vertex + 4; bond++) {
        const start = first + SPACE * joints[bond];
        total += weights[bond];
        for (let at = start; at < start + 3; at++)
          sum[at - start] +=
            weights[bond] * (spaces[at] * x + spaces[at + 3] * y + spaces[at + 6] * z + spaces[at + 9]);
      }
      for (let axis = 0; axis < 3; axis++)
        vertices[3 * vertex + axis] =
          feet[axis] + (right[axis] * sum[0] + up[axis] * sum[1] + ahead[axis] * sum[2]) / (total || 1);
    }
    return vertices;
  }

  /** @param {number} frame @param {Space} stand @returns {Batch} */
  posed(frame, stand) {
    const [vertices, positions] = [this.#vertices(frame, stand), new Float32Array(3 * this.triangles.length)];
    this.triangles.forEach((vertex, corner) => {
      for (let axis = 0; axis < 3; axis++) positions[3 * corner + axis] = vertices[3 * vertex + axis];
    });
    return { ...this.clay, positions };
  }

  /** A few hundred of its vertices, to fit a camera to. @param {number} frame @param {Space} stand @returns {Point[]} */
  samples(frame, stand) {
    const vertices = this.#vertices(frame, stand);
    const step = 3 * Math.ceil(vertices.length / 1500);
    const point = (/** @type {unknown} */ _, /** @type {number} */ at) =>
      asPoint([...vertices.subarray(at * step, at * step + 3)]);
    return Array.from({ length: vertices.length && Math.ceil(vertices.length / step) }, point);
  }
}
