// The motion editor: a body that plays its motion, with its hitboxes and parts to drag. For an enemy it
// shows the body as it stands.

/** @import { Point } from "../../types.js" */
/** @import { Pack } from "../../pack.js" */
/** @import { Batch, BodyPicture, Drawn, Grip, Pen, Track } from "../types.js" */
import { call, reason } from "../../api.js";
import { button, clamp, drag, h, picker, refill } from "../../dom.js";
import { Picture } from "../picture.js";
import { ORIGIN, add, asPoint, distance, rounded, toward } from "../space.js";
import { addPose, addShape, holderOf } from "./adding.js";
import { Performance } from "./performance.js";
import { Shaping } from "./shaping.js";
import { cylinder, hoops } from "./solids.js";
import { Timeline } from "./timeline.js";

const FRAMES_PER_MS = 60 / 1000;
const SPEEDS = /** @type {const} */ ([
  [1, "1×"],
  [0.25, "¼×"],
]);
const TOOLS = /** @type {const} */ ([
  ["hitbox", ["sphere", "capsule", "arc"]],
  ["part", ["sphere", "capsule"]],
]);

/** One written shape, and the frame nearest the playhead at which it has that shape. @typedef {{ track: Track, line: Drawn, frame: number, label: string }} Keyframe */

export class MotionEditor {
  frame = 0;
  /** @type {Performance | null} */
  #performance = null;
  #performer = "";
  /** The bone that a new shape follows, unless it is put on a joint. */
  #bone = "";
  /** Where the player-sized target stands, if there is a hitbox to try on it. @type {Point | null} */
  #target = null;
  #isTargetMoved = false;
  /** The first frame that hits the target, and the question that this answers. @type {{ asked: string, frame?: number | null }} */
  #trial = { asked: "" };
  #isTrying = false;
  /** The animation frame that is asked for while the motion plays. */
  #playing = 0;
  #speed = 0;
  #revealed = "";
  /** @type {{ of: string, batches: Batch[] }} */
  #drawn = { of: "", batches: [] };
  #facts = h("div", "picture-bar");
  #play = button("", () => this.#toggle(), { class: "play", "data-repeats": true });
  #pace = button("", () => ((this.#speed = (this.#speed + 1) % SPEEDS.length), this.#refresh()), {
    title: "Speed",
    "data-repeats": true,
  });
  #clock = h("span", "muted grow");

  /** @param {Pack} pack */
  constructor(pack) {
    this.pack = pack;
    const transport = h("div", "name transport", this.#play, this.#pace, this.#clock);
    this.timeline = new Timeline(pack, transport, (frame) => this.#seek(frame));
    /** @type {Picture<BodyPicture>} */
    this.picture = new Picture(
      pack,
      {
        route: "picture/body",
        request: () => ({ performer: this.#performer }),
        take: (/** @type {BodyPicture} */ data, isNew) => this.#take(data, isNew),
        refresh: () => this.#refresh(),
        selected: () => this.#selected?.line,
        remove: () => this.#remove(),
        key: (event) => this.#key(event),
        views: [
          ["3D", -122, 22],
          ["Top", 0, 90],
          ["Side", -90, 0],
          ["Front", 180, 0],
        ],
        plainDrag: "turn",
        staleness: "Solid shapes are the last that compiled.",
      },
      {
        batches: () => this.#batches(),
        ceiling: () => Infinity,
        paint: (pen) => this.#paint(pen),
        grips: () => this.#grips(),
        press: (down) => Boolean(this.picture.tool) && (this.#add(down, this.#bone, false), true),
        fit: () => this.#fit(),
      },
      [this.#facts],
      [this.timeline.element],
    );
  }

  get #show() {
    return this.picture.data && this.#performance;
  }

  /** @param {BodyPicture} data @param {boolean} isNew */
  #take(data, isNew) {
    const show = (this.#performance = new Performance(data));
    if (isNew) {
      this.#stop();
      [this.frame, this.#bone, this.#isTargetMoved] = [data.hitboxes[0]?.first ?? 0, "", false];
    }
    this.frame = Math.min(this.frame, show.frames - 1);
    const usual = data.reach === null ? data.size[0] + 2 : Math.floor(data.reach * 20) / 20;
    if (!this.#isTargetMoved) this.#target = [0, 0, usual];
    if (!data.hitboxes.length) [this.#target, this.#isTargetMoved] = [null, false];
    this.#drawn.of = "";
  }

  #fit() {
    const show = this.#show;
    if (!show) return;
    const room = hoops(cylinder(this.#target ?? [0, 0, show.frames > 1 ? 2 : 0], show.data.target_size)).flat();
    this.picture.stage.camera.fit([...show.extent, ...room]);
  }

  /** The shapes that have a say at this frame, and every hitbox. @returns {Keyframe[]} */
  get #keyframes() {
    const [{ frame }, tracks] = [this, this.#show?.data.tracks ?? []];
    const holds = (/** @type {Track} */ it) => it.word === "pose" && it.first <= frame && frame <= it.last;
    const isPosed = (/** @type {string} */ part) => tracks.some((it) => it.name === part && holds(it));
    const isChosen = (/** @type {Track} */ it) => `${this.pack.selected}.`.startsWith(`${it.key}.`);
    const shown = tracks.filter((it) =>
      it.word === "part" ? !isPosed(it.name) : it.word === "hitbox" || holds(it) || isChosen(it),
    );
    return shown.flatMap((track) => {
      const { word, name, first, last, keyframes } = track;
      const title = word === "hitbox" ? `hitbox ${first}–${last}` : `${word} ${name}`;
      const nearest = word === "part" ? frame : clamp(frame, first, last);
      return keyframes.map(([own, line]) =>
        keyframes.length > 1
          ? { track, line, frame: own, label: `${title}, frame ${own}` }
          : { track, line, frame: nearest, label: title },
      );
    });
  }

  get #selected() {
    const { selected } = this.pack;
    const gap = (/** @type {Keyframe} */ it) => Math.abs(it.frame - this.frame);
    const chosen = this.#keyframes.filter(({ track, line }) => [track.key, line.key].includes(selected));
    return chosen.sort((a, b) => gap(a) - gap(b)).at(0);
  }

  /** @param {Keyframe} keyframe */
  #shaping({ track, line, frame }) {
    const spaces = [0, 1].flatMap((end) => [this.#show?.space(track.bones?.[end], frame)]).filter((it) => !!it);
    return spaces.length === 2 ? new Shaping(this.picture, line, spaces) : null;
  }

  /** The selected shape, while it can be dragged. */
  get #shaped() {
    const keyframe = this.#selected;
    const isFree = keyframe?.frame === this.frame && !keyframe.line.lock && !this.picture.tool && !this.#playing;
    return isFree ? this.#shaping(keyframe) : null;
  }

  /** @param {number} frame */
  #seek(frame) {
    this.#stop();
    this.frame = clamp(frame, 0, this.timeline.frames - 1);
    this.#refresh();
    this.picture.stage.redraw();
  }

  #stop() {
    cancelAnimationFrame(this.#playing);
    this.#playing = 0;
  }

  #toggle() {
    if (this.#playing) return this.#seek(this.frame);
    let [last, exact] = [performance.now(), this.frame];
    const step = () => {
      const now = performance.now();
      if (!this.picture.isVisible) return this.#seek(this.frame);
      exact = (exact + (now - last) * FRAMES_PER_MS * SPEEDS[this.#speed][0]) % this.timeline.frames;
      [last, this.frame, this.#playing] = [now, Math.floor(exact), requestAnimationFrame(step)];
      this.picture.draw();
    };
    step();
  }

  /** @param {KeyboardEvent} event */
  #key({ key, shiftKey, target }) {
    const by = { ArrowLeft: -1, ArrowRight: 1 }[key];
    const isOnControl =
      target instanceof Element && target.matches("button, a, summary, input") && target.matches(":focus-visible");
    if (this.timeline.element.hidden) return false;
    if (by) this.#seek(this.frame + by * (shiftKey ? 10 : 1));
    else if (key === " " && !(isOnControl && !target.closest(".entries, .views"))) this.#toggle();
    else return false;
    return true;
  }

  /** @param {PointerEvent} down @param {string} bone @param {boolean} isAtJoint */
  #add(down, bone, isAtJoint) {
    const show = this.#show;
    if (!show) return;
    this.#reachEarliest();
    addShape(this.picture, show, this.frame, down, bone, isAtJoint);
  }

  /** Stops at a frame on which the tool's shape may begin. */
  #reachEarliest() {
    this.#seek(Math.max(this.frame, this.picture.tool.endsWith("hitbox") ? (this.#show?.data.earliest ?? 0) : 0));
  }

  /** Removes the selected keyframe, or with its last one the whole line. */
  async #remove() {
    const { track, line } = this.#selected ?? {};
    const key = track?.keyframes.length === 1 || this.pack.selected === track?.key ? track.key : line?.key;
    if (key) await this.picture.commit([{ op: "remove", key }]).then(() => this.pack.select(""));
  }

  /** Asks whether the target is hit where it stands, one question at a time. */
  async #try() {
    const request = { document: this.pack.open, performer: this.#performer, target: this.#target };
    const asked = JSON.stringify([request, this.picture.data?.revision]);
    if (this.#isTrying || asked === this.#trial.asked || !this.#target || !this.#show) return;
    this.#isTrying = true;
    const answer = await call("picture/trial", request).catch(reason);
    [this.#trial, this.#isTrying] = [{ asked, frame: typeof answer === "string" ? undefined : answer }, false];
    this.#refresh();
    this.picture.stage.redraw();
  }

  get #verdict() {
    const [{ frame }, away] = [this.#trial, rounded(distance(ORIGIN, this.#target ?? ORIGIN), 0.01)];
    return frame === undefined ? `${away} m` : `${away} m: ${frame === null ? "missed" : `hit on frame ${frame}`}`;
  }

  #batches() {
    const [show, of] = [this.#show, `${this.frame} ${this.#target}`];
    if (show && this.#drawn.of !== of) this.#drawn = { of, batches: show.batches(this.frame, this.#target) };
    return show ? this.#drawn.batches : [];
  }

  /** Whether the tool in hand can put its shape on a bone. */
  get #takesBones() {
    const { data, tool } = this.picture;
    return Boolean(data && tool && !tool.startsWith("arc") && holderOf(data, tool)?.is_rigged);
  }

  /** @param {Pen} pen */
  #paint(pen) {
    const [show, { stage }] = [this.#show, this.picture];
    if (!show) return;
    show.paint(pen, stage.camera, this.frame, this.#takesBones || !stage.hasSolids || !show.hasMesh);
    const isStruck = this.frame >= (this.#trial.frame ?? Infinity);
    if (this.#target) show.paintTarget(pen, stage.camera, this.#target, this.#verdict, isStruck);
    for (const keyframe of show.data.is_stale ? this.#keyframes : [])
      if (keyframe.frame === this.frame) this.#shaping(keyframe)?.paintDraft(pen);
    this.#shaped?.paint(pen);
  }

  /** @returns {Grip[]} */
  #grips() {
    const [show, selected] = [this.#show, this.#selected?.line];
    if (!show || this.#playing) return [];
    if (this.picture.tool)
      return (this.#takesBones ? show.joints(this.frame) : []).map(({ name, at }) => ({
        label: `bone ${name}`,
        text: name,
        at,
        classes: "joint",
        press: (down) => this.#add(down, name, true),
      }));
    const middles = this.#keyframes.flatMap((keyframe) => {
      const [{ track, line, frame, label }, shaping] = [keyframe, this.#shaping(keyframe)];
      if (!shaping || !line.key) return [];
      const { key } = line;
      const press = (/** @type {PointerEvent} */ down) => (
        this.#seek(frame),
        this.pack.select(key),
        shaping.slide(down)
      );
      const classes = [
        track.word,
        line.lock && "locked",
        line === selected && "chosen",
        frame !== this.frame && "away",
      ];
      const grip = { label, at: shaping.middle, classes: classes.filter(Boolean).join(" "), press };
      // Arcs often share a base, so one that is not at the playhead is chosen by its far edge.
      const { solid } = shaping;
      if (solid.shape !== "arc" || frame === this.frame) return [grip];
      const choose = () => (this.#seek(frame), this.pack.select(key));
      return [{ ...grip, at: add(solid.base, toward(solid.heading), solid.radius), press: choose }];
    });
    return [...this.#targetGrip(), ...middles, ...(this.#shaped?.grips() ?? [])];
  }

  /** @returns {Grip[]} */
  #targetGrip() {
    const [at, { stage }] = [this.#target, this.picture];
    const move = (/** @type {PointerEvent} */ event) => {
      const [pixel, { camera }] = [stage.pixel(event), stage];
      const [x, , z] = camera.seesGround ? camera.onGround(pixel, ORIGIN) : camera.onPlane(pixel, at ?? ORIGIN);
      [this.#target, this.#isTargetMoved] = [asPoint([x, 0, z].map((axis) => rounded(axis, 0.05))), true];
      this.#refresh();
      stage.redraw();
    };
    return at
      ? [{ label: `target at ${this.#verdict}`, at, classes: "target", press: (down) => drag(down, move) }]
      : [];
  }

  #refresh() {
    const { picture, timeline, pack } = this;
    timeline.draw();
    const selected = this.#selected;
    if (picture.isCurrent && this.#revealed !== pack.selected) {
      this.#revealed = pack.selected;
      if (selected && !this.#playing) this.frame = selected.frame;
    }
    timeline.showFrame(this.frame);
    Object.assign(this.#play, { ariaLabel: this.#playing ? "Pause the motion" : "Play the motion", title: "Space" });
    this.#play.classList.toggle("playing", this.#playing !== 0);
    refill(this.#pace, this.#speed, () => [SPEEDS[this.#speed][1]]);
    this.#clock.textContent = `${this.frame} of ${timeline.frames}`;
    this.#drawFacts();
    this.#drawTools();
    this.#try();

    const [show, track] = [this.#show, selected?.track];
    const pose = () => (show && track ? addPose(show, track.name, this.frame) : []);
    const poseNow = () =>
      this.#show && picture.commit(addPose(this.#show, this.#selected?.track.name ?? "", this.frame));
    const on = track?.bones ? ` on ${[...new Set(track.bones)].join(" to ")}` : "";
    const everywhere = track?.word === "part" && show?.data.motion ? ", in every motion" : "";
    picture.describe(
      this.#advice,
      `${selected?.label}${on}${everywhere}`,
      track?.word === "part" && pose().length ? [["Pose it here", poseNow]] : [],
    );
  }

  get #advice() {
    const [shape] = this.picture.tool.split(" ");
    if (!shape) return "Drag a dot to move its shape. Drag to turn, right-drag to pan, wheel to zoom.";
    const how = { sphere: "its centre, and drag to its edge", capsule: "one end, and drag to the other" }[shape];
    return `Press at ${how ?? "the middle of its far edge"}.${this.#takesBones ? " On a yellow joint, it follows that bone." : ""}`;
  }

  #drawFacts() {
    const { data } = this.picture;
    const { performers = [], performer = null, reach = null, figure, stands = [], hitboxes = [] } = data ?? {};
    const seconds = (stands.length / 60).toFixed(2);
    const words = [
      !this.timeline.element.hidden && `${seconds} s`,
      hitboxes.length > 0 &&
        (reach === null ? "hits no one straight ahead" : `reach ${(Math.floor(reach * 100) / 100).toFixed(2)} m`),
      data?.stretches && "before it stretches to its target",
      figure && (figure.lack ? `${figure.path} is not drawn: ${figure.lack}` : figure.path),
    ];
    const text = data ? words.filter(Boolean).join(" · ") : "";
    const choose = (/** @type {string} */ id) => ((this.#performer = id), this.picture.update());
    refill(this.#facts, [performers, performer, text], () => [
      performers.length > 1
        ? picker("Played by", performers, performer, choose)
        : data && h("span", {}, performer ?? "Nothing plays this yet"),
      h("span", { class: "grow name muted", title: text }, text),
    ]);
  }

  #drawTools() {
    const { picture } = this;
    const { data, tool } = picture;
    const bones = this.#takesBones ? (this.#show?.figure?.bones.map(({ name }) => name) ?? []) : [];
    const offered = TOOLS.filter(([sort]) => data && holderOf(data, sort));
    const group = (/** @type {(typeof TOOLS)[number]} */ [sort, shapes]) =>
      h(
        "div",
        `tool-group ${sort}`,
        h("h3", {}, `+ ${sort}`),
        shapes.map((shape) => picture.toolButton(shape, `${shape} ${sort}`, true, () => this.#reachEarliest())),
      );
    /** @type {[string, string]} */
    const body = ["", "the body"];
    refill(picture.tools, [offered, tool, bones], () => [
      ...offered.map(group),
      bones.length > 0 && picker("Follows", [body, ...bones], this.#bone, (bone) => (this.#bone = bone)),
    ]);
  }
}
