// The top-down view of a fight: its camera, its labels, and picking an enemy.

/** @import { Body, FeedEvent, Insight, Mark, Plan, Point, Scene } from "../types.js" */
/** @import { Colours } from "./colours.js" */
import { clamp, h } from "../dom.js";
import { OUTCOMES, SIDES, TACTICS } from "./colours.js";
import { marks } from "./marks.js";
import { ALOFT, Painter, gap, survey } from "./paint.js";

const FLOAT_MS = 900;
/** Pixels to a metre, when it follows someone. */
const NEAR = 27;

/** @typedef {{ plan: Plan, scene: Scene, insight: Insight | null, selected: number | null, colours: Colours, events: FeedEvent[], mark?: Mark | null, follow?: Body, jumps?: boolean }} Picture */

export class Arena {
  #canvas = h("canvas", { "aria-label": "Arena" });
  element = h("div", "arena", this.#canvas);
  /** @type {Picture | null} */
  #picture = null;
  /** @type {ReturnType<typeof survey> | null} */
  #level = null;
  #camera = { x: 0, z: 0, scale: NEAR };
  #zoom = 1;
  /** @type {{ at: Point, text: string, colour: string, born: number }[]} */
  #floaters = [];
  /** Where the pointer is, in pixels. @type {[number, number] | null} */
  #pointer = null;

  /** @param {{ compact?: boolean, pick: (enemy: number | null, event: PointerEvent) => void }} options */
  constructor({ compact = false, pick }) {
    this.compact = compact;
    this.#canvas.addEventListener("pointermove", (event) => (this.#pointer = [event.offsetX, event.offsetY]));
    this.#canvas.addEventListener("pointerdown", (event) => {
      this.#pointer = [event.offsetX, event.offsetY];
      pick(this.#hovered()?.enemy ?? null, event);
    });
    this.#canvas.addEventListener("contextmenu", (event) => event.preventDefault());
    const onwheel = (/** @type {WheelEvent} */ event) => {
      event.preventDefault();
      this.#zoom = clamp(this.#zoom * Math.exp(-clamp(event.deltaY, -60, 60) / 300), 0.15, 6);
      this.#paint();
    };
    this.#canvas.addEventListener("wheel", onwheel, { passive: false });
    new ResizeObserver(() => this.#paint()).observe(this.element);
  }

  /** The point of the level under the pointer. @returns {Point | null} */
  get pointed() {
    const { x, z, scale } = this.#camera;
    if (!this.#pointer) return null;
    return [
      x + (this.#pointer[0] - this.element.clientWidth / 2) / scale,
      0,
      z - (this.#pointer[1] - this.element.clientHeight / 2) / scale,
    ];
  }

  #hovered() {
    const at = this.pointed;
    if (!at) return undefined;
    const near = this.#picture?.scene.bodies.filter(
      (body) => body.enemy !== null && gap(body, at) * this.#camera.scale < 12,
    );
    return near?.sort((a, b) => gap(a, at) - gap(b, at))[0];
  }

  /** Lets a word rise from a point. @param {Point} at @param {string} outcome @param {string} text */
  float(at, outcome, text) {
    this.#floaters.push({ at, text, colour: OUTCOMES[outcome] ?? "#ffffff", born: performance.now() });
  }

  /** @param {Picture} picture */
  draw(picture) {
    const isNew = this.#level?.plan !== picture.plan;
    if (isNew) this.#level = survey(picture.plan);
    this.#picture = picture;
    this.#paint(isNew || picture.jumps);
  }

  /** Keeps to whoever it follows without showing much beyond the level, or else shows it all. @param {Picture} picture @param {boolean} cuts */
  #aim({ plan, scene, follow, selected }, cuts) {
    const { clientWidth: width, clientHeight: height } = this.element;
    const points = plan.walls.length ? plan.walls.flat() : scene.bodies.map((body) => body.position);
    const bounds = (/** @type {number} */ axis) =>
      points.reduce(
        ([least, most], at) => [Math.min(least, at[axis] - 1.5), Math.max(most, at[axis] + 1.5)],
        [Infinity, -Infinity],
      );
    const [xs, zs] = points.length
      ? [bounds(0), bounds(2)]
      : [
          [-20, 20],
          [-20, 20],
        ];
    const whole = Math.min(width / (xs[1] - xs[0]), height / (zs[1] - zs[0]), NEAR);
    const scale = this.#zoom * (follow ? (this.compact ? NEAR / 2.4 : NEAR) : whole);
    const centre = (follow ?? scene.bodies.find((body) => body.enemy === selected) ?? scene.bodies[0])?.position ?? [
      0, 0, 0,
    ];
    const within = (/** @type {number} */ at, /** @type {number[]} */ [least, most], /** @type {number} */ pixels) =>
      (most - least) * scale <= pixels
        ? (least + most) / 2
        : clamp(at, least + pixels / 2 / scale, most - pixels / 2 / scale);
    const [x, z] = [within(centre[0], xs, width), within(centre[2], zs, height)];
    const ease = follow && !cuts ? 0.15 : 1;
    this.#camera = {
      x: this.#camera.x + (x - this.#camera.x) * ease,
      z: this.#camera.z + (z - this.#camera.z) * ease,
      scale,
    };
  }

  #paint(cuts = false) {
    const [{ clientWidth: width, clientHeight: height }, picture, ratio] = [
      this.element,
      this.#picture,
      devicePixelRatio,
    ];
    const pen = this.#canvas.getContext("2d");
    if (!picture || !this.#level || !pen || !width || !height) return;
    const size = { width: Math.round(width * ratio), height: Math.round(height * ratio) };
    if (this.#canvas.width !== size.width || this.#canvas.height !== size.height) Object.assign(this.#canvas, size);
    this.#aim(picture, cuts);
    const [{ x, z, scale }, { scene, insight, selected, colours }] = [this.#camera, picture];
    pen.reset();
    pen.setTransform(
      scale * ratio,
      0,
      0,
      -scale * ratio,
      (width / 2 - x * scale) * ratio,
      (height / 2 + z * scale) * ratio,
    );
    const [painter, across, up] = [new Painter(pen, 1 / scale), width / 2 / scale, height / 2 / scale];
    painter.level(this.#level, scene.gates, [x - across, z - up, x + across, z + up]);
    painter.places(this.#level);
    const colour = (/** @type {Body} */ body) => colours.of(body.enemy === null ? body.name : body.master);
    const isSelected = (/** @type {Body} */ body) => body.enemy !== null && body.enemy === selected;
    const chosen = scene.bodies.find(isSelected);
    for (const platform of scene.platforms) painter.platform(platform);
    for (const zone of scene.zones) painter.zone(zone);
    if (chosen && insight) painter.senses(chosen, insight);
    for (const body of scene.bodies) painter.intent(body, colour(body), isSelected(body));
    for (const body of scene.bodies.toReversed()) painter.body(body, colour(body), isSelected(body));
    for (const ends of scene.shots) painter.shot(ends);
    for (const ray of scene.rays) painter.ray(ray, scene.tick);
    for (const { at, from, age } of marks(picture.events, scene).filter((it) => it.isAid)) painter.aid(at, from, age);
    if (picture.mark) painter.crosshair(picture.mark.at);
    pen.setTransform(ratio, 0, 0, ratio, 0, 0);
    this.#annotate(pen, picture, [chosen, this.#hovered()]);
  }

  /** Health, names and rising words, in pixels. @param {CanvasRenderingContext2D} pen @param {Picture} picture @param {(Body | undefined)[]} named */
  #annotate(pen, { plan, scene, insight, events, mark }, named) {
    const { x, z, scale } = this.#camera;
    const place = (/** @type {Point} */ at) => [
      this.element.clientWidth / 2 + (at[0] - x) * scale,
      this.element.clientHeight / 2 - (at[2] - z) * scale,
    ];
    const living = scene.bodies.filter((body) => body.health > 0);
    /** The middle and half the size of each body and each word so far. */
    const taken = living.map(({ position, radius }) => [...place(position), radius * scale, radius * scale]);
    const write = (/** @type {string} */ text, /** @type {number[]} */ [left, top], /** @type {string} */ colour) => {
      pen.fillStyle = colour;
      pen.strokeText(text, left, top + 4);
      pen.fillText(text, left, top + 4);
    };
    /** Writes at the first of `spots` that is free, if any is. @param {string} text @param {number} half @param {number[][]} spots @param {string} colour */
    const claim = (text, half, spots, colour) => {
      const free = spots.find(([a, b]) =>
        taken.every(([c, d, wide, tall]) => Math.abs(a - c) > half + wide + 1 || Math.abs(b - d) > tall + 6),
      );
      if (!free) return;
      taken.push([...free, half, 6]);
      write(text, free, colour);
    };
    /** Writes on the first side of a body that is free, if any is. @param {string} text @param {Body} body @param {string} colour */
    const label = (text, body, colour) => {
      const [[left, top], radius, half] = [place(body.position), body.radius * scale, pen.measureText(text).width / 2];
      const sides = [
        [left, top + radius + 13],
        [left + radius + half + 9, top],
        [left - radius - half - 9, top],
        [left, top - radius - 20],
      ];
      claim(text, half, sides, colour);
    };
    pen.setLineDash([]);
    Object.assign(pen, {
      globalAlpha: 1,
      textAlign: "center",
      lineWidth: 3,
      strokeStyle: "#0d1015",
      font: `500 11px ${getComputedStyle(this.element).fontFamily}`,
    });
    for (const body of living.filter((it) => it.health < it.max_health || it.enemy === null)) {
      const [[left, top], radius] = [place(body.position), Math.max(3.5, body.radius * scale)];
      const length = clamp(radius * 2.4, 14, 44);
      pen.fillStyle = "#0d1015";
      pen.fillRect(left - length / 2 - 1, top - radius - 11, length + 2, 5);
      pen.fillStyle = body.enemy === null || body.ally ? "#6ee7a8" : "#ff8080";
      pen.fillRect(left - length / 2, top - radius - 10, length * Math.min(1, body.health / body.max_health), 3);
    }
    const first = (/** @type {Body} */ body) => (named.includes(body) ? 0 : body.enemy === null ? 1 : 2);
    for (const body of this.compact ? [] : living.sort((a, b) => first(a) - first(b))) {
      if (first(body) === 2 && (scale < 14 || living.length > 40)) continue;
      const words = first(body) === 0 ? [`${body.name} #${body.enemy}`, body.motion] : [body.name];
      const height = body.altitude > ALOFT && `${body.altitude.toFixed(1)} m up`;
      label(
        [...words, ...body.tags, height].filter(Boolean).join(" · "),
        body,
        first(body) === 2 ? "#8a93a3" : "#ffffff",
      );
    }
    /** Writes above a point, if that is free. @param {string} text @param {Point} at @param {string} colour */
    const caption = (text, at, colour) => {
      const [[left, top], half] = [place(at), pen.measureText(text).width / 2];
      const isShown = left > 0 && top > 0 && left < this.element.clientWidth && top < this.element.clientHeight;
      if (isShown)
        claim(
          text,
          half,
          [
            [left, top - 13],
            [left, top + 13],
          ],
          colour,
        );
    };
    if (!this.compact) {
      for (const [word, at] of insight?.landmarks ?? []) caption(word, at, TACTICS.landmark);
      for (const [name, [first]] of scale < 8 ? [] : plan.routes) caption(name, first, TACTICS.route);
      for (const [name, at] of scale < 14 ? [] : plan.markers) caption(name, at, "#7d8aa3");
    }
    if (!this.compact && scale >= 14)
      for (const zone of scene.zones.slice(0, 40)) write(zone.name, place(zone.centre), SIDES[zone.side]);
    for (const { name, position, size } of this.compact ? [] : scene.platforms) {
      const [left, top] = place(position);
      write(`${name} · y ${position[1].toFixed(1)}`, [left, top + (size[1] / 2) * scale + 9], "#9fb0cc");
    }
    if (mark?.part) write(mark.part, [place(mark.at)[0], place(mark.at)[1] - 22], "#ffffff");
    this.#floaters = this.#floaters.filter(({ born }) => performance.now() - born < FLOAT_MS);
    pen.font = pen.font.replace("11px", "13px");
    const rising = [
      ...this.#floaters.map((it) => ({ ...it, age: (performance.now() - it.born) / FLOAT_MS })),
      ...marks(events, scene).map((it) => ({ ...it, colour: it.isAid ? SIDES.aid : "#ffb020" })),
    ];
    for (const { at, text, colour, age } of rising) {
      const [left, top] = place(at);
      pen.globalAlpha = clamp(2 - age * 2, 0, 1);
      write(text, [left, top - 30 - age * 22], colour);
    }
  }
}
