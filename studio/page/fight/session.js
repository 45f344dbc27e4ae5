// This page's fight. The server simulates it; the page sends the controls and is told what to show.

/** @import { BrainNode, FeedEvent, Frame, Plan, Point } from "../types.js" */
/** @import { Pack } from "../pack.js" */
/** @import { Arena } from "./arena.js" */
import { Loop, call, reason, toast } from "../api.js";
import { Colours } from "./colours.js";
import { stillShown } from "./marks.js";
import { remember } from "./story.js";

const RETRY_MS = 300;
const PAUSED_MS = 50;
const AUTOPILOT = {
  autopilot: true,
  travel: [0, 0],
  face: /** @type {number | null} */ (null),
  press: /** @type {string | null} */ (null),
  holding: false,
  pointer: /** @type {number[] | null} */ (null),
};

export class Session {
  setup = {
    encounter: /** @type {string | null} */ (null),
    difficulty: /** @type {string | null} */ (null),
    class: /** @type {string | null} */ (null),
    bots: 2,
    mixed: false,
    server_authority: false,
    seed: 1,
    attempt: 0,
  };
  link = { round_trip_ms: 80, loss: 0 };
  speed = 1;
  paused = false;
  /** What is sent with the next request only. @type {{ steps: number, drop?: string, spawn?: [string, Point] }} */
  once = { steps: 0 };
  /** @type {number | null} */
  selected = null;
  /** The brain of which the preview keeps an enemy selected. @type {string | null} */
  follows = null;
  /** @type {Set<string>} */
  breakpoints = new Set();
  /** The node at which the fight was stopped. @type {number | null} */
  stoppedAt = null;
  /** @type {Frame | null} */
  frame = null;
  /** @type {Plan | null} */
  plan = null;
  /** The selected enemy's brain. @type {{ id: number | null, nodes: BrainNode[] }} */
  brain = { id: null, nodes: [] };
  /** @type {FeedEvent[]} */
  events = [];
  /** The events that still show in the arena. @type {FeedEvent[]} */
  #shown = [];
  colours = new Colours();
  trouble = "";
  /** Set while the Play tab is shown. @type {(() => typeof AUTOPILOT | null) | null} */
  pad = null;
  /** The kind to select one of, as soon as there is one. @type {string | null} */
  #kind = null;
  #layout = 0;
  #page = crypto.randomUUID();
  /** @type {Set<() => void>} */
  #watchers = new Set();
  #loop = new Loop(() => this.#step());

  /** @param {Pack} pack */
  constructor(pack) {
    this.pack = pack;
  }

  /** The fight goes on only while a view attends it. @param {() => void} draw @param {boolean} attends */
  attend(draw, attends) {
    if (attends) this.#watchers.add(draw);
    else this.#watchers.delete(draw);
    this.#loop.run(this.#watchers.size > 0);
  }

  /** @param {number | null} enemy */
  select(enemy) {
    this.selected = enemy;
    this.#kind = this.frame?.scene.bodies.find((body) => enemy !== null && body.enemy === enemy)?.name ?? null;
    this.stoppedAt = null;
  }

  /** @param {boolean} paused */
  pause(paused) {
    this.paused = paused;
    this.stoppedAt = null;
  }

  get me() {
    return this.frame?.scene.bodies.find((body) => body.enemy === null && body.name === "you");
  }

  /** The keys of the selected enemy's active nodes, while they match the files. */
  get activeKeys() {
    const active = this.frame?.stale ? [] : (this.frame?.insight?.active ?? []);
    return new Set(active.map((node) => this.brain.nodes[node]?.key));
  }

  /** @param {Arena} arena @param {boolean} followsPlayer Or else the selected enemy. */
  paint(arena, followsPlayer) {
    const { frame, plan, selected, colours, me } = this;
    if (!frame || !plan) return;
    const bodyOf = (/** @type {number | null} */ enemy) =>
      enemy === null ? me : frame.scene.bodies.find((body) => body.enemy === enemy);
    for (const [enemy, outcome, damage] of frame.contacts.splice(0)) {
      const victim = bodyOf(enemy);
      if (victim && outcome !== "missed")
        arena.float(
          victim.position,
          enemy !== null && outcome === "hit" ? "strike" : outcome,
          outcome === "hit" ? `−${damage}` : outcome,
        );
    }
    arena.draw({
      plan,
      scene: frame.scene,
      insight: frame.insight,
      selected,
      colours,
      events: this.#shown,
      mark: frame.mark,
      follow: (followsPlayer ? null : bodyOf(selected)) ?? me,
    });
  }

  async #step() {
    const { encounters, difficulties, classes } = this.pack.view;
    if (!encounters.includes(this.setup.encounter ?? "")) this.setup.encounter = null;
    if (!difficulties.includes(this.setup.difficulty ?? "")) this.setup.difficulty = null;
    if (!classes.includes(this.setup.class ?? "")) this.setup.class = null;
    const [once, asked] = [this.once, this.selected];
    this.once = { steps: 0 };
    const request = {
      ...this.link,
      ...once,
      page: this.#page,
      setup: this.setup,
      // The preview keeps a pause, but has no controls for speed or breakpoints.
      speed: this.paused ? 0 : this.pad ? this.speed : 1,
      breakpoints: this.pad ? [...this.breakpoints] : [],
      pad: this.pad?.() ?? AUTOPILOT,
      selected: asked,
      has_run: this.frame?.run ?? 0,
      has_brain: this.brain.id,
    };
    try {
      this.#take(await call("frame", request), asked);
      this.trouble = "";
    } catch (error) {
      if (once.spawn) toast(reason(error), "error");
      else [this.trouble, this.frame] = [reason(error), null];
    }
    for (const draw of this.#watchers) draw();
    return this.trouble ? RETRY_MS : request.speed === 0 ? PAUSED_MS : 0;
  }

  /** @param {Frame} frame @param {number | null} asked */
  #take(frame, asked) {
    // A breakpoint names a place, which another node may now have.
    if (frame.plan && this.#layout !== this.pack.layout) this.breakpoints.clear();
    if (frame.plan || this.breakpoints.size === 0) this.#layout = this.pack.layout;
    if (frame.plan)
      [this.plan, this.events, this.brain, this.stoppedAt] = [frame.plan, [], { id: null, nodes: [] }, null];
    // An edit has started the fight again, and the preview is there to show it.
    if (frame.plan && !this.pad) this.paused = false;
    if (frame.insight?.nodes) this.brain = { id: frame.insight.brain, nodes: frame.insight.nodes };
    for (const player of frame.players) this.colours.of(player.name);
    this.frame = frame;
    this.events = remember(this.events, frame.events);
    this.#shown = stillShown([...(frame.plan ? [] : this.#shown), ...frame.events], frame.scene.tick);
    if (frame.stopped_at) {
      this.select(frame.stopped_at.enemy);
      [this.paused, this.stoppedAt] = [true, frame.stopped_at.node];
    } else if (asked === this.selected) this.#reselect(frame);
  }

  /** When the selected enemy has gone, or the preview wants another brain, takes the nearest that will do. @param {Frame} frame */
  #reselect({ insight, scene, kinds }) {
    const follows = this.pad || this.paused ? null : this.follows;
    const ofBrain = kinds
      .filter(([kind, brain]) => brain === follows && scene.bodies.some((body) => body.name === kind))
      .map(([kind]) => kind);
    if (insight && (ofBrain.length === 0 || ofBrain.includes(insight.kind))) return;
    const [wanted, [x, , z]] = [ofBrain.length ? ofBrain : [this.#kind], this.me?.position ?? [0, 0, 0]];
    const far = (/** @type {Point} */ at) => Math.hypot(at[0] - x, at[2] - z);
    const alike = scene.bodies.filter((body) => body.enemy !== null && body.health > 0 && wanted.includes(body.name));
    const [nearest] = alike.sort((a, b) => far(a.position) - far(b.position));
    [this.selected, this.#kind] = [nearest?.enemy ?? null, nearest?.name ?? this.#kind];
  }
}
