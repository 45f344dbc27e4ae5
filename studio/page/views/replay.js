// The Replay tab: scrub a recording, and ask what any enemy in it was thinking.

/** @import { Moment, Overview, Tab } from "../types.js" */
import { Loop, call, complain, reason } from "../api.js";
import { button, clamp, empty, fill, h, isTyping, picker, refill } from "../dom.js";
import { Arena } from "../fight/arena.js";
import { Colours, OUTCOMES } from "../fight/colours.js";
import { Debugger } from "../fight/debugger.js";
import { Lanes } from "../fight/lanes.js";
import { clock, remember, story } from "../fight/story.js";

const IDLE_MS = 30;

/** @returns {Tab} */
export function replayTab() {
  /** @type {Overview | null} */
  let overview = null;
  /** @type {number | null} */
  let selected = null;
  let [name, tick, zoom, playing, drawn, colours, then] = ["", 0, 1, false, "", new Colours(), 0];
  /** The recording that the designer chose. Until they do, the newest is opened. */
  let chosen = "";
  const arena = new Arena({ pick: (enemy) => (selected = enemy) });
  const brain = new Debugger();
  const lanes = new Lanes((to, enemy) => ((selected = enemy ?? selected), Number.isNaN(to) || seek(to)));
  const [chooser, transport, legend, log, notes] = [
    h("div", "row"),
    h("div", "row"),
    h("div", "row legend"),
    h("div", "overlay log"),
    h("div", "notice"),
  ];
  const time = h("output", { class: "clock grow", "aria-label": "Time" });
  arena.element.append(log, notes);
  const stage = h("section", "stage", arena.element, h("div", "toolbar", transport, time), lanes.element);
  const [split, nothing] = [h("div", "split", stage, brain.element), h("div", "grow")];
  const top = h("div", "toolbar", chooser, h("span", "grow"), legend);
  const element = h("div", "fight", top, split, nothing);

  const seek = (/** @type {number} */ to) => {
    [tick, playing] = [clamp(to, overview?.first_tick ?? 0, overview?.last_tick ?? 0), false];
  };
  const play = () => {
    if (overview && tick >= overview.last_tick) tick = overview.first_tick;
    [playing, then] = [!playing, performance.now()];
  };
  const magnify = (/** @type {number} */ by) => () => {
    zoom = clamp(zoom * by, 1, 64);
    if (overview) lanes.draw(overview, colours, zoom);
    drawn = "";
  };
  const explainWhyNot = (/** @type {string} */ title, /** @type {(string | HTMLElement)[]} */ ...advice) => {
    [split.hidden, nothing.hidden, overview] = [true, false, null];
    fill(legend);
    fill(nothing, empty(title, ...advice));
  };

  const open = async (/** @type {string} */ wanted) => {
    if (wanted !== name) [colours, selected, zoom, tick] = [new Colours(), null, 1, 0];
    [name, overview] = [wanted, null];
    try {
      const opened = /** @type {Overview} */ (await call("recordings/open", { name }));
      if (wanted !== name) return;
      [overview, drawn, split.hidden, nothing.hidden] = [opened, "", false, true];
      seek(tick);
      const outcomes = Object.entries(OUTCOMES).map(([word, background]) =>
        h("span", "who", h("i", { class: "dot small", style: { background } }), word),
      );
      fill(
        legend,
        h("span", "muted", "Master"),
        [...opened.players.slice(0, 8), null].map((player) => colours.label(player)),
        h("span", "muted", "Attack"),
        outcomes,
      );
      fill(notes, opened.notes.length > 0 && h("span", {}, opened.notes.join(" ")));
      lanes.draw(opened, colours, zoom);
    } catch (error) {
      explainWhyNot("This recording cannot be opened", reason(error));
    }
  };

  /** @param {string} [preferred] */
  const list = async (preferred = chosen) => {
    /** @type {string[]} */
    const names = await call("recordings");
    top.hidden = names.length === 0;
    if (names.length === 0)
      return explainWhyNot(
        "No recordings",
        "Record fights with ",
        h("code", {}, "aggro serve --record DIR"),
        ", then start the studio with ",
        h("code", {}, "--recordings DIR"),
        ".",
      );
    const wanted = names.includes(preferred) ? preferred : names[0];
    fill(
      chooser,
      picker("Recording", names, wanted, (other) => open((chosen = other))),
      button("Reload", () => ((overview = null), list(name).catch(complain))),
    );
    if (!overview || wanted !== name) await open(wanted);
  };

  const loop = new Loop(async () => {
    const shown = overview;
    if (!shown) return IDLE_MS;
    if (playing)
      [tick, then] = [
        Math.min(shown.last_tick, tick + Math.min(250, performance.now() - then) * 0.06),
        performance.now(),
      ];
    playing &&= tick < shown.last_tick;
    refill(transport, playing, () => [
      button(playing ? "Pause" : "Play", play, { class: playing ? "" : "primary", title: "Space" }),
      h(
        "div",
        "joined",
        button("‹", () => seek(tick - 1), { "aria-label": "Back a tick", "data-repeats": true }),
        button("›", () => seek(tick + 1), { "aria-label": "Forward a tick", "data-repeats": true }),
      ),
      h(
        "div",
        "joined",
        button("−", magnify(0.5), { "aria-label": "Zoom out", "data-repeats": true }),
        button("+", magnify(2), { "aria-label": "Zoom in", "data-repeats": true }),
      ),
    ]);
    const request = { name, tick: Math.floor(tick), selected };
    if (drawn === (drawn = JSON.stringify(request))) return IDLE_MS;
    /** @type {Moment | void} */
    const moment = await call("recordings/moment", request).catch(complain);
    if (!moment) return IDLE_MS;
    const { scene, insight, reached, events } = moment;
    const follow = scene.bodies.find((body) => selected !== null && body.enemy === selected);
    arena.draw({ plan: shown.plan, scene, insight, selected, colours, events, follow, jumps: true });
    lanes.mark(scene.tick, selected);
    time.textContent = `${clock(scene.tick)} of ${clock(shown.last_tick)} · tick ${scene.tick} · ${shown.title}`;
    refill(log, events, () => story(remember([], events).slice(-3)));
    if (reached !== null) drawn = "";
    if (reached !== null && request.selected !== null)
      brain.idle("Playing up to this tick", `${clock(reached)} of ${clock(scene.tick)}`);
    else if (insight) brain.draw(insight, insight.nodes ?? [], colours);
    else if (request.selected === null)
      brain.idle(
        "Look inside an enemy",
        "Click one in the arena, or its lane. The fight is played again up to this tick, to show what it was doing and why.",
      );
    else brain.idle("Nothing to show", `There is no brain for enemy #${request.selected} at this tick.`);
    return 0;
  });

  addEventListener("keydown", (event) => {
    const by = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
    if (element.hidden || isTyping(event) || (!by && (event.key !== " " || event.target instanceof HTMLButtonElement)))
      return;
    if (by) seek(tick + by * (event.shiftKey ? 60 : 1));
    else play();
    event.preventDefault();
  });
  const show = (/** @type {boolean} */ shown) => {
    if (shown) list().catch(complain);
    loop.run(shown);
  };
  return { element, show };
}
