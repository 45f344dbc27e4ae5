// Adds places to a level and moves them, each onto the floor that is under the pointer.

/** @import { Edit, Point } from "../../types.js" */
/** @import { Picture } from "../picture.js" */
/** @import { End, Grip, Handle, LevelPicture, Place } from "../types.js" */
/** @import { Floor } from "./floor.js" */
import { toast } from "../../api.js";
import { freeName, handleOf, insertion } from "../picture.js";
import { DEGREE, add, asPoint, between, distance, headingOf, rounded, sub, toward, wrapped } from "../space.js";
import { middleOf, paintArea, paintGate, pointHandles, pointsOf, rectangle, spelled } from "./places.js";

/** A spawn or an entrance that is let go within this many pixels of a marker is put at that marker. */
const SNAP = 9;
/** How far a gate goes into each wall, and half the side of an area that is made by a click. */
const [GATE_OVERLAP, AREA_REACH] = [0.05, 2];
const GATE_HEIGHT = 3;

/** @typedef {[number, number]} Pixel */

/** @param {Point} at */
const tidy = (at) => asPoint(at.map((axis) => rounded(axis, 0.01)));
/** @param {Point} at */
const change = (at) => ({ numbers: at, text: spelled(at) });

export class Placing {
  /** @param {Picture<LevelPicture>} picture @param {LevelPicture} data @param {Floor} floor @param {number} ceiling */
  constructor(picture, data, floor, ceiling) {
    this.picture = picture;
    this.camera = picture.stage.camera;
    this.data = data;
    this.floor = floor;
    this.ceiling = ceiling;
  }

  /** @param {Pixel} pixel */
  #onFloor(pixel) {
    return this.floor.under(this.camera, pixel, this.ceiling);
  }

  /** A pixel at the height of a point, whether or not there is floor there. @param {Pixel} pixel @param {Point} level @returns {Point} */
  #beside(pixel, level) {
    const [x, , z] = this.camera.seesGround ? this.camera.onGround(pixel, level) : this.camera.onPlane(pixel, level);
    return [rounded(x, 0.1), rounded(level[1], 0.01), rounded(z, 0.1)];
  }

  /** Where a spawn or an entrance goes: at a marker, or else on the floor. @param {Pixel} pixel */
  #arrival(pixel) {
    const isUnder = (/** @type {Place} */ { word, handles: [{ numbers }] }) =>
      word === "marker" &&
      numbers[1] <= this.ceiling &&
      Math.hypot(...this.camera.project(asPoint(numbers)).map((pixels, axis) => pixels - pixel[axis])) < SNAP;
    const marker = this.data.places.find(isUnder);
    if (marker) return { numbers: asPoint(marker.handles[0].numbers), text: marker.name };
    const at = this.#onFloor(pixel);
    return at && change(at);
  }

  /** @param {Point} at @param {number} [heading] */
  #gate(at, heading) {
    return this.floor.span(at, this.data.inset + GATE_OVERLAP, heading);
  }

  /** What a place's points become when its middle is dragged to a pixel. @param {Place} place @param {Point[]} points @param {Pixel} pixel */
  #moved({ word }, points, pixel) {
    if (word === "spawn" || word === "entrance") return [this.#arrival(pixel)].filter((it) => !!it);
    const [at, middle] = [this.#onFloor(pixel), middleOf(points)];
    if (word === "gate") return (at && this.#gate(at, headingOf(points[0], points[1])))?.map(change) ?? [];
    if (word !== "area") return at ? [change(at)] : [];
    const [x, y, z] = sub(at ?? this.#beside(pixel, middle), middle);
    return points.map((corner) => change(tidy(add(corner, [rounded(x, 0.1), y, rounded(z, 0.1)]))));
  }

  /** Drags a whole place. Off the floor, it waits where the pointer left the floor. @param {PointerEvent} down @param {Place} place */
  move(down, place) {
    const points = pointsOf(this.picture, place);
    this.picture.alter(down, pointHandles(place), (pixel) => {
      const moved = this.#moved(place, points, pixel);
      return moved.length ? moved : null;
    });
  }

  /** The grips that size or turn the selected place. @param {Place} place @returns {Grip[]} */
  grips(place) {
    const { picture, camera } = this;
    const [handles, points] = [pointHandles(place), pointsOf(picture, place)];
    /** @type {(label: string, classes: string, at: Point, handle: Handle, value: (to: Point) => { numbers: number[], text?: string }) => Grip} */
    const grip = (label, classes, at, handle, value) => ({
      label,
      classes,
      at,
      press: (down) => picture.alter(down, [handle], (pixel) => [value(this.#beside(pixel, at))]),
    });
    const grips =
      points.length < 2
        ? []
        : points.map((at, index) => grip(`Drag corner ${index + 1}`, "end", at, handles[index], change));
    const [radius, facing] = [handleOf(place, "radius"), handleOf(place, "facing")];
    if (radius) {
      const edge = add(points[0], camera.axes[0], -Math.max(picture.numbers(radius)[0], 18 / camera.scale));
      grips.push(
        grip("Drag the radius", "size", edge, radius, (to) => ({ numbers: [rounded(distance(to, points[0]), 0.1)] })),
      );
    }
    if (facing) {
      const tip = add(points[0], toward(picture.numbers(facing)[0] * DEGREE), 32 / camera.scale);
      const turned = (/** @type {Point} */ to) => ({
        numbers: [rounded(wrapped(headingOf(points[0], to) / DEGREE), 5)],
      });
      grips.push(grip("Drag the facing", "angle", tip, facing, turned));
    }
    return grips;
  }

  /**
   * The words of a new line, and how to draw it, for a press at `start` that has been dragged to `end` or not dragged.
   * @param {string} word @param {string} kind A spawn's enemy. @param {Pixel} start @param {Pixel | null} end
   * @returns {{ words: string[], paint: (pen: CanvasRenderingContext2D) => void } | undefined}
   */
  #draft(word, kind, start, end) {
    const { camera } = this;
    const name = freeName(
      word,
      this.data.places.filter((it) => it.word === word).map((it) => it.name),
    );
    if (word === "area") {
      const from = this.#onFloor(start) ?? (end && this.#onFloor(end));
      if (!from) return undefined;
      const corners = end
        ? [start, end].map((pixel) => this.#beside(pixel, from))
        : [-AREA_REACH, AREA_REACH].map((reach) => tidy(add(from, [1, 0, 1], reach)));
      return {
        words: [word, name, ...corners.map(spelled)],
        paint: (pen) => paintArea(pen, camera, rectangle(corners)),
      };
    }
    if (word === "gate") {
      const at = this.#onFloor(end ? [(start[0] + end[0]) / 2, (start[1] + end[1]) / 2] : start);
      const heading = at && end ? rounded(headingOf(at, this.#beside(end, at)) / DEGREE, 5) * DEGREE : undefined;
      const ends = at && this.#gate(at, heading);
      if (!ends) return undefined;
      const words = [word, name, `from=${spelled(ends[0])}`, `to=${spelled(ends[1])}`];
      return { words, paint: (pen) => paintGate(pen, camera, ends, GATE_HEIGHT, false) };
    }
    const floor = word === "marker" && this.#onFloor(end ?? start);
    const spot = word === "marker" ? floor && change(floor) : this.#arrival(end ?? start);
    if (!spot) return undefined;
    const head = word === "marker" ? [word, name] : [word];
    const cross = [-1, 1].map((side) => add(spot.numbers, camera.axes[0], (7 * side) / camera.scale));
    return {
      words: word === "spawn" ? [word, kind, `at=${spot.text}`] : [...head, ...spot.text.split(" ")],
      paint: (pen) => (
        camera.trace(pen, cross, { stroke: "#fff", width: 3 }),
        camera.write(pen, spot.text, between(cross[0], cross[1]), "#fff", -14)
      ),
    };
  }

  /** Uses the picture's tool. @param {PointerEvent} down @param {End} end Where the line goes. @param {string} kind A spawn's enemy. */
  add(down, end, kind) {
    const { picture } = this;
    const [word, start] = [picture.tool, picture.stage.pixel(down)];
    let made = this.#draft(word, kind, start, null);
    if (picture.isCurrent) picture.sketch = (pen) => made?.paint(pen);
    /** @returns {Edit[]} */
    const finish = () => {
      if (!made) toast(`There is no floor there to put the ${word} on.`);
      return made ? [insertion(end, ...made.words)] : [];
    };
    picture.gesture(down, (pixel) => (made = this.#draft(word, kind, start, pixel)), finish);
  }
}
