// A body through its motion: where everything is at each frame, and how it is drawn.

/** @import { Point } from "../../types.js" */
/** @import { Camera } from "../camera.js" */
/** @import { Batch, BodyPicture, Pen, Run, Solid, Space } from "../types.js" */
import { batch } from "../renderer.js";
import { ORIGIN, add, distance, place, ring, rounded, standing, unit, within } from "../space.js";
import { Figure } from "./figure.js";
import { cylinder, hoops, outline, placed, skin } from "./solids.js";

const [HIT, PART, PATH, TARGET, BODY] = ["#ff9d42", "#5ad1e6", "#c79bff", "#6ee7a8", "#939eb1"];
/** The most outlines in the trail of one hitbox. */
const TRAIL = 12;

/** @param {Run} run @param {number} frame */
const holds = (run, frame) => run.first <= frame && frame <= run.last;

export class Performance {
  /** @param {BodyPicture} data */
  constructor(data) {
    this.data = data;
    this.figure = data.figure && new Figure(data.figure);
    this.frames = data.stands.length;
    /** The hitboxes where they will be or have been. */
    this.trail = data.hitboxes.flatMap((run) => {
      const step = Math.ceil((run.last - run.first + 1) / TRAIL);
      const frames = Array.from({ length: Math.ceil((run.last - run.first) / step) }, (_, at) => run.first + at * step);
      const solids = [...frames, run.last].map((frame) => this.#solid(run, frame));
      return [...new Map(solids.map((solid) => [JSON.stringify(solid), solid])).values()];
    });
    /** Points that hold all of the motion between them. */
    this.extent = [0, this.frames >> 1, this.frames - 1]
      .flatMap((frame) => [
        ...[this.#body(frame), ...this.#parts(frame)].flatMap(hoops).flat(),
        ...(this.figure?.samples(frame, this.stand(frame)) ?? []),
      ])
      .concat(this.trail.flatMap(hoops).flat());
    this.grid = this.#grid();
  }

  /** The body's space at a frame. @param {number} frame */
  stand(frame) {
    return standing(...this.data.stands[Math.min(frame, this.frames - 1)]);
  }

  /** The space in which a point on a bone, or else on the body, is written. @param {string | undefined} bone @param {number} frame @returns {Space | undefined} */
  space(bone, frame) {
    const inner = bone ? this.figure?.bone(bone, frame) : undefined;
    return bone ? inner && within(this.stand(frame), inner) : this.stand(frame);
  }

  /** The skeleton at a frame. @param {number} frame */
  joints(frame) {
    const bones = this.figure?.bones ?? [];
    const at = bones.map(({ name }) => this.space(name, frame)?.[3] ?? ORIGIN);
    const joints = bones.map(({ name, parent, isSkeletal }, index) => ({
      name,
      isSkeletal,
      at: at[index],
      from: parent !== null && bones[parent].isSkeletal ? at[parent] : at[index],
    }));
    return joints.filter((joint) => joint.isSkeletal);
  }

  /** @param {Run} run @param {number} frame */
  #solid(run, frame) {
    return placed(run.shapes[frame - run.first] ?? run.shapes[0], this.stand(frame));
  }

  /** @param {number} frame */
  #body(frame) {
    return cylinder(this.stand(frame)[3], this.data.size);
  }

  /** @param {number} frame */
  #hitboxes(frame) {
    return this.data.hitboxes.filter((run) => holds(run, frame)).map((run) => this.#solid(run, frame));
  }

  /** A part's shape in the body's own space. @param {string} name @param {number} frame @returns {Solid | undefined} */
  part(name, frame) {
    const run = [...this.data.poses, ...this.data.parts].find((it) => it.name === name && holds(it, frame));
    return run && (run.shapes[frame - run.first] ?? run.shapes[0]);
  }

  /** @param {number} frame */
  #parts(frame) {
    const names = new Set([...this.data.parts, ...this.data.poses].map((run) => run.name));
    return [...names].flatMap((name) => this.part(name, frame) ?? []).map((it) => placed(it, this.stand(frame)));
  }

  get hasMesh() {
    return Boolean(this.figure?.triangles.length);
  }

  /** Lines on the floor, a metre apart unless the motion goes a long way. */
  #grid() {
    const reach = this.extent.reduce((most, [x, , z]) => Math.max(most, Math.abs(x), Math.abs(z)), 3);
    const count = Math.min(200, Math.ceil(reach) + 3);
    const ends = Array.from({ length: 2 * count + 1 }, (_, at) => at - count).flatMap((at) => [
      [at, 0, -count],
      [at, 0, count],
      [-count, 0, at],
      [count, 0, at],
    ]);
    return batch("lines", /** @type {Point[]} */ (ends), [120, 136, 164, 46]);
  }

  /** @param {number} frame @param {Point | null} target @returns {Batch[]} */
  batches(frame, target) {
    const parts = this.#parts(frame);
    const isHurtWhole = !this.hasMesh && !parts.length;
    return [
      this.grid,
      this.figure?.posed(frame, this.stand(frame)) ?? [],
      this.hasMesh
        ? []
        : batch(isHurtWhole ? "solid" : "glass", skin(this.#body(frame)), [150, 160, 180, isHurtWhole ? 255 : 18]),
      batch("glass", parts.flatMap(skin), [90, 209, 230, this.hasMesh ? 26 : 70]),
      target ? batch("glass", skin(cylinder(target, this.data.target_size)), [110, 231, 168, 34]) : [],
      batch("glass", this.#hitboxes(frame).flatMap(skin), [255, 157, 66, 92]),
    ].flat();
  }

  /** @param {Pen} pen @param {Camera} camera @param {number} frame @param {boolean} hasBones */
  paint(pen, camera, frame, hasBones) {
    const stand = this.stand(frame);
    const [radius] = this.data.size;
    this.#paintRoot(pen, camera);
    outline(pen, camera, this.#body(frame), { stroke: `${BODY}${this.hasMesh ? "40" : "90"}`, width: 1 });
    const [edge, nose] = [radius, radius + 0.3].map((ahead) => place(stand, [0, 0, ahead]));
    camera.trace(pen, [edge, nose], { stroke: BODY });
    camera.arrowhead(pen, edge, nose, BODY);
    for (const solid of this.trail) outline(pen, camera, solid, { stroke: `${HIT}38`, width: 1 });
    for (const solid of this.#parts(frame)) outline(pen, camera, solid, { stroke: `${PART}a0`, width: 1 });
    for (const solid of this.#hitboxes(frame)) outline(pen, camera, solid, { stroke: HIT, width: 2 });
    for (const { frame: when, at, radius: size } of this.data.launches) {
      const stroke = when <= frame && frame < when + 8 ? HIT : `${HIT}50`;
      const [start, ahead] = [place(this.stand(when), at), this.stand(when)[2]];
      if (size !== null) camera.trace(pen, ring([start[0], 0, start[2]], size), { stroke, dash: [5, 4] });
      else camera.trace(pen, [start, add(start, ahead, 2)], { stroke, dash: [5, 4] });
      if (size === null) camera.arrowhead(pen, start, add(start, ahead, 2), stroke);
    }
    if (hasBones) for (const { at, from } of this.joints(frame)) camera.trace(pen, [from, at], { stroke: "#ffe28a" });
  }

  /** @param {Pen} pen @param {Camera} camera */
  #paintRoot(pen, camera) {
    const path = [ORIGIN, ...this.data.stands.map(([feet]) => feet)];
    const end = path[path.length - 1];
    const before = path.findLast((at) => distance(at, end) > 0.05);
    if (!before) return;
    camera.trace(pen, path, { stroke: PATH, width: 2 });
    camera.trace(pen, ring(ORIGIN, 3 / camera.scale), { fill: PATH });
    camera.arrowhead(pen, before, end, PATH);
    camera.write(
      pen,
      `moves ${rounded(distance(ORIGIN, end), 0.01)} m`,
      add(ORIGIN, unit(end), -12 / camera.scale),
      PATH,
      -12,
    );
  }

  /** @param {Pen} pen @param {Camera} camera @param {Point} target @param {string} verdict @param {boolean} isStruck */
  paintTarget(pen, camera, target, verdict, isStruck) {
    const [{ reach, target_size: size }, colour] = [this.data, isStruck ? HIT : TARGET];
    if (reach !== null) {
      camera.trace(pen, [ORIGIN, [0, 0, reach]], { stroke: `${TARGET}70`, width: 1, dash: [3, 4] });
      camera.trace(pen, ring(ORIGIN, reach, 0, Math.min(0.5, 1 / reach)), { stroke: `${TARGET}a0`, width: 1 });
    }
    outline(pen, camera, cylinder(target, size), { stroke: colour, width: 1 });
    const down = size[0] * camera.scale * Math.sin(camera.pitch) + 14;
    camera.write(pen, verdict, target, colour, down);
  }
}
