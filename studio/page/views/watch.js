// The Watch tab: a room of a running server, as its admin API tells of it.

/** @import { Body, FeedEvent, Plan, RoomSnapshot, Sighting, Tab } from "../types.js" */
import { Loop, call, reason } from "../api.js";
import { button, empty, h, picker, refill } from "../dom.js";
import { Arena } from "../fight/arena.js";
import { Colours } from "../fight/colours.js";
import { stillShown } from "../fight/marks.js";
import { clock, remember, story } from "../fight/story.js";

const LOOK_MS = 60;
const RETRY_MS = 1000;
/** Looks at a room between two at the list of rooms. */
const LOOKS_PER_LIST = 20;
const RESULTS = /** @type {Record<string, string>} */ ({ won: "The players won", wiped: "The players were wiped out" });

/** What is kept from one look at a room to the next. @param {string} name @param {string} [earlier] How the last room of that name ended. */
function fresh(name, earlier = "") {
  return {
    name,
    earlier,
    last: /** @type {RoomSnapshot | null} */ (null),
    plan: /** @type {Plan | null} */ (null),
    after: /** @type {number | null} */ (null),
    events: /** @type {FeedEvent[]} */ ([]),
    shown: /** @type {FeedEvent[]} */ ([]),
    /** The latest win or wipe, in words. */
    result: "",
    ended: false,
    selected: /** @type {number | null} */ (null),
    colours: new Colours(),
  };
}

/** @param {Body} body */
const health = (body) => `${Math.max(0, body.health)}/${body.max_health}`;

/** @returns {Tab} */
export function watchTab() {
  let [room, looks, address, trouble] = [fresh(""), 0, "", ""];
  /** The server's rooms. @type {string[]} */
  let names = [];
  const select = (/** @type {number | null} */ enemy) => ((room.selected = enemy), draw());
  const arena = new Arena({ pick: select });
  const [chooser, about, log, note, nothing] = [
    h("div", "row"),
    h("span", "muted name"),
    h("div", "overlay log"),
    h("div", "notice"),
    h("div", "grow"),
  ];
  const [players, enemies, banner] = [h("div"), h("div"), h("div", { role: "status" })];
  /** Where each enemy's health is written. It changes too often to draw the enemy's button again. @type {Map<number | null, HTMLElement>} */
  const healths = new Map();
  arena.element.append(log, note);
  const roster = h(
    "aside",
    "roster",
    h("h3", {}, "Players"),
    players,
    h("h3", {}, "Enemies and their masters"),
    enemies,
  );
  const [top, split] = [
    h("div", "toolbar", chooser, about),
    h("div", "split", h("section", "stage", banner, arena.element), roster),
  ];
  const element = h("div", "fight", top, split, nothing);

  const explainWhyNot = (/** @type {string} */ title, /** @type {(string | HTMLElement)[]} */ ...advice) => {
    [top.hidden, split.hidden, nothing.hidden, looks] = [true, true, false, 0];
    refill(nothing, [title, advice], () => [empty(title, ...advice)]);
    return RETRY_MS;
  };

  const drawRoster = (/** @type {RoomSnapshot} */ { scene: { bodies }, players: links }) => {
    const { colours, selected } = room;
    const own = bodies
      .filter((body) => body.enemy === null)
      .map((body, at) => [body.name, health(body), body.master === null ? "absent" : `${links[at][1] ?? "?"} ms`]);
    refill(players, own, () =>
      own.map(([name, life, link]) => h("div", "fact", colours.label(name), h("b", {}, life), h("b", {}, link))),
    );
    const all = bodies.filter((body) => body.enemy !== null);
    const line = (/** @type {Body} */ { enemy, name, master }) => {
      const pressed = { class: "quiet name", "aria-pressed": String(enemy === selected) };
      const chooser = button(`${name} #${enemy}`, () => select(enemy), pressed);
      return h("div", "fact", chooser, healths.set(enemy, h("b")).get(enemy), colours.label(master));
    };
    refill(
      enemies,
      [all.map((it) => [it.enemy, it.name, it.master]), selected],
      () => (healths.clear(), all.map(line)),
    );
    for (const body of all)
      refill(/** @type {HTMLElement} */ (healths.get(body.enemy)), health(body), () => [health(body)]);
  };

  const draw = () => {
    const { name, last, plan, colours, events, selected, ended, result, earlier } = room;
    if (!last || !plan) return;
    [top.hidden, split.hidden, nothing.hidden] = [false, false, true];
    const own = /** @type {[string, string]} */ ([name, ended ? `${name} (ended)` : name]);
    const options = [own, ...names.filter((other) => other !== name)];
    refill(chooser, options, () => [
      picker("Room", options, name, (other) => (room = fresh(other))),
      h("span", "muted", address),
    ]);
    about.textContent = `${last.identity.encounter}, ${last.identity.difficulty} · ${clock(last.scene.tick)}`;
    const state = ended ? "This room has ended." : trouble && `${trouble}. This is the last that was seen.`;
    const outcome = result || (ended ? "No win or wipe was seen." : earlier);
    refill(banner, [state, outcome], () => [
      (state || outcome) && h("div", `banner ${state ? "" : "calm"}`, `${state} ${outcome}`.trim()),
    ]);
    drawRoster(last);
    refill(log, events, () => story(events));
    refill(note, last.note, () => [last.note && h("span", {}, last.note)]);
    arena.draw({ plan, scene: last.scene, insight: null, selected, colours, events: room.shown });
  };

  const take = (/** @type {Sighting} */ { room: now, events }) => {
    const decisive = events.findLast((event) => Object.hasOwn(RESULTS, event.type));
    Object.assign(room, {
      last: now ?? room.last,
      plan: now?.plan ?? room.plan,
      ended: now === null,
      after: events.at(-1)?.id ?? room.after,
      events: remember(room.events, events),
      shown: now ? stillShown([...room.shown, ...events], now.scene.tick) : [],
      result: decisive ? `${RESULTS[decisive.type]} at ${clock(decisive.tick)}.` : room.result,
    });
  };

  const look = async () => {
    if (looks++ % LOOKS_PER_LIST === 0 || room.ended) {
      address = await call("server");
      if (!address)
        return explainWhyNot(
          "No server to watch",
          "Start the studio with ",
          h("code", {}, "--admin 127.0.0.1:4480"),
          ", the address of a running server's admin API.",
        );
      names = /** @type {{ name: string }[]} */ (await call("server/rooms")).map(({ name }) => name);
      if (!room.last && names.length === 0)
        return explainWhyNot(
          "No rooms yet",
          `The server at ${address} has none. One appears here when a player joins.`,
        );
      // A room that has ended stays on show, unless a new one takes its name.
      if (!room.last) room = fresh(names.includes(room.name) ? room.name : names[0], room.earlier);
      else if (room.ended && names.includes(room.name))
        room = fresh(
          room.name,
          `This is a new room. The last of its name has ended${room.result ? `: ${room.result.replace(/^T/, "t")}` : "."}`,
        );
    }
    const asked = room;
    if (!asked.ended) {
      const seen = asked.last && [asked.last.identity, asked.last.scene.tick];
      const sighting = await call("server/room", { room: asked.name, after: asked.after, seen });
      if (asked === room) take(sighting);
    }
    trouble = "";
    draw();
    return room.ended ? RETRY_MS : LOOK_MS;
  };
  const fail = (/** @type {unknown} */ error) => {
    trouble = reason(error).replace(/\.$/, "");
    if (!room.last) return explainWhyNot("The server cannot be watched", `${trouble}.`);
    draw();
    return RETRY_MS;
  };
  const loop = new Loop(() => look().catch(fail));
  return { element, show: (shown) => loop.run(shown) };
}
