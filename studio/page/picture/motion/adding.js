// Puts a new hitbox or part where the pointer is pressed, at the size to which it is dragged.

/** @import { Edit, Point } from "../../types.js" */
/** @import { Camera } from "../camera.js" */
/** @import { Picture } from "../picture.js" */
/** @import { BodyPicture, End, Solid } from "../types.js" */
/** @import { Performance } from "./performance.js" */
import { freeName, insertion } from "../picture.js";
import { DEGREE, ORIGIN, add, distance, headingOf, measure, place, rounded } from "../space.js";
import { LEAST, STEP } from "./shaping.js";
import { outline, placed } from "./solids.js";

/** The frames for which a new hitbox is live, and for which a new pose holds. */
const [HIT_FRAMES, POSE_FRAMES] = [5, 10];
/** A capsule that is let go within this many pixels of a joint ends at that bone. */
const SNAP = 8;

/** @typedef {{ words: (string | false)[], solid: Solid }} Draft */

/** @param {Point} at */
const spelled = (at) => at.map((axis) => rounded(axis, STEP)).join(" ");

/** The edits that add a line with one shape in it. @param {End} end @param {(string | number)[]} head @param {(string | false)[]} shape */
function withShape(end, head, shape) {
  return [insertion(end, ...head), insertion({ parent: `${end.parent}.${end.index}`, index: 0 }, ...shape)];
}

/**
 * Where a pixel is in the space round a body: on the plane that parts its left from its right, or from
 * ahead or above on one that is better seen.
 * @param {Camera} camera @param {[number, number]} pixel @param {Performance} show @param {number} frame
 */
function beside(camera, pixel, show, frame) {
  const [stand, [radius, height]] = [show.stand(frame), show.data.size];
  const axis = [0, 1, 2].find((at) => camera.seen(stand[at]) < 0.85) ?? 2;
  return camera.onPlane(pixel, place(stand, [0, height / 2, radius + 0.5]), stand[axis]);
}

/**
 * What a tool makes of a press at `start` that has been dragged to `end`, or not dragged.
 * @param {string} shape @param {Camera} camera @param {Performance} show @param {number} frame
 * @param {{ bone: string, isAtJoint: boolean, canFollow: boolean }} anchor
 * @param {[number, number]} start @param {[number, number] | null} end
 * @returns {Draft}
 */
function draft(shape, camera, show, frame, { bone, isAtJoint, canFollow }, start, end) {
  const space = show.space(bone || undefined, frame) ?? show.stand(frame);
  if (shape === "arc") {
    const [stand, pixel] = [show.stand(frame), end ?? start];
    const [x, , z] = measure(
      stand,
      camera.seesGround ? camera.onGround(pixel, stand[3]) : beside(camera, pixel, show, frame),
    );
    const [radius, heading] = [
      Math.max(0.5, rounded(Math.hypot(x, z), 0.05)),
      rounded(headingOf(ORIGIN, [x, 0, z]) / DEGREE, 5),
    ];
    return {
      words: ["arc", `radius=${radius}`, "width=90", heading !== 0 && `heading=${heading}`],
      solid: placed(
        { shape, base: ORIGIN, radius, height: 2, heading: heading * DEGREE, half_width: Math.PI / 4 },
        stand,
      ),
    };
  }
  const loose = (/** @type {[number, number]} */ pixel) =>
    bone ? camera.onPlane(pixel, space[3]) : beside(camera, pixel, show, frame);
  const from = isAtJoint ? space[3] : loose(start);
  const head = [shape, bone !== "" && `bone=${bone}`];
  const usual = Math.max(0.1, rounded(show.data.size[1] / 9, 0.05));
  if (shape === "sphere") {
    const radius = end ? Math.max(LEAST, rounded(distance(from, camera.onPlane(end, from)), STEP)) : 1.5 * usual;
    return {
      words: [...head, !isAtJoint && `at=${spelled(measure(space, from))}`, `radius=${rounded(radius, STEP)}`],
      solid: { shape: "capsule", from, to: from, radius },
    };
  }
  const isUnder = (/** @type {{ name: string, at: Point }} */ { name, at }) =>
    end && name !== bone && Math.hypot(...camera.project(at).map((pixels, axis) => pixels - end[axis])) < SNAP;
  const joint = bone && canFollow ? show.joints(frame).findLast(isUnder) : undefined;
  const to = joint?.at ?? (end ? loose(end) : add(from, space[bone ? 1 : 2], bone ? 0.6 : 1));
  const far = joint ? `to-bone=${joint.name}` : `to=${spelled(measure(space, to))}`;
  return {
    words: [...head, !isAtJoint && `from=${spelled(measure(space, from))}`, far, `radius=${usual}`],
    solid: { shape: "capsule", from, to, radius: usual },
  };
}

/** The declaration to which a tool adds. @param {BodyPicture} data @param {string} tool */
export function holderOf(data, tool) {
  return tool.endsWith("part") ? data.enemy : data.motion;
}

/**
 * Uses the picture's tool.
 * @param {Picture<BodyPicture>} picture @param {Performance} show @param {number} frame @param {PointerEvent} down
 * @param {string} bone The bone that the shape follows, if any. @param {boolean} isAtJoint Whether the press is on it.
 */
export function addShape(picture, show, frame, down, bone, isAtJoint) {
  const [{ data }, { camera }, [shape, sort]] = [show, picture.stage, picture.tool.split(" ")];
  const [holder, start] = [holderOf(data, picture.tool), picture.stage.pixel(down)];
  if (!holder) return;
  const anchor = { bone: holder.is_rigged ? bone : "", isAtJoint, canFollow: holder.is_rigged };
  let made = draft(shape, camera, show, frame, anchor, start, null);
  const names = data.parts.map((part) => part.name);
  const head =
    sort === "part"
      ? ["part", freeName("part", names)]
      : ["hitbox", frame, Math.min(frame + HIT_FRAMES, show.frames) - 1, "damage=10"];
  if (picture.isCurrent) picture.sketch = (pen) => outline(pen, camera, made.solid, { stroke: "#fff", dash: [6, 4] });
  picture.gesture(
    down,
    (pixel) => (made = draft(shape, camera, show, frame, anchor, start, pixel)),
    () => withShape(holder.end, head, made.words),
  );
}

/**
 * The edits that hold a part where it now is, from this frame on, so that it can be moved in this motion alone.
 * @param {Performance} show @param {string} part @param {number} frame @returns {Edit[]}
 */
export function addPose(show, part, frame) {
  const [{ motion, tracks }, solid] = [show.data, show.part(part, frame)];
  const later = tracks.filter((it) => it.word === "pose" && it.name === part && it.first > frame);
  const last = Math.min(frame + POSE_FRAMES, show.frames, ...later.map((it) => it.first)) - 1;
  if (!motion || solid?.shape !== "capsule" || last <= frame) return [];
  const [from, to, radius] = [spelled(solid.from), spelled(solid.to), `radius=${rounded(solid.radius, STEP)}`];
  const shape = from === to ? ["sphere", `at=${from}`, radius] : ["capsule", `from=${from}`, `to=${to}`, radius];
  return withShape(motion.end, ["pose", part, frame, last], shape);
}
