// The Watch tab: a room of a running server, as its admin API tells of it.

/** @import { FeedEvent, Plan, RoomSnapshot, Tab } from "../types.js" */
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

/** What is kept from one look at a room to the next. @param {string} name */
function fresh(name) {
  return {
    name,
    after: /** @type {number | null} */ (null),
    plan: /** @type {Plan | null} */ (null),
    tick: 0,
    events: /** @type {FeedEvent[]} */ ([]),
    shown: /** @type {FeedEvent[]} */ ([]),
    colours: new Colours(),
  };
}

/** @returns {Tab} */
export function watchTab() {
  let [room, looks] = [fresh(""), 0];
  /** @type {number | null} */
  let selected = null;
  const arena = new Arena({ pick: (enemy) => (selected = enemy) });
  const [chooser, about, log, note, nothing] = [
    h("div", "row"),
    h("span", "muted"),
    h("div", "overlay log"),
    h("div", "notice"),
    h("div", "grow"),
  ];
  const [players, enemies] = [h("div"), h("div")];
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
    h("div", "split", h("section", "stage", arena.element), roster),
  ];
  const element = h("div", "fight", top, split, nothing);

  const explainWhyNot = (/** @type {string} */ title, /** @type {(string | HTMLElement)[]} */ ...advice) => {
    [top.hidden, split.hidden, nothing.hidden, looks] = [true, true, false, 0];
    refill(nothing, [title, advice], () => [empty(title, ...advice)]);
    return RETRY_MS;
  };

  const draw = (/** @type {RoomSnapshot} */ sight, /** @type {Plan} */ plan) => {
    const [{ colours, events }, { bodies, tick }] = [room, sight.scene];
    [top.hidden, split.hidden, nothing.hidden] = [false, false, true];
    about.textContent = `${sight.title} · ${clock(tick)}`;
    const own = bodies
      .filter((body) => body.enemy === null)
      .map((body, at) => ({
        name: body.name,
        state: body.master === null ? "absent" : `${sight.players[at][1] ?? "?"} ms`,
      }));
    refill(players, own, () => own.map(({ name, state }) => h("div", "fact", colours.label(name), h("b", {}, state))));
    const all = bodies
      .filter((body) => body.enemy !== null)
      .map(({ enemy, name, master }) => ({ enemy, name, master }));
    refill(enemies, [all, selected], () =>
      all.map(({ enemy, name, master }) =>
        h(
          "div",
          "fact",
          button(`${name} #${enemy}`, () => (selected = enemy), {
            class: "quiet",
            "aria-pressed": String(enemy === selected),
          }),
          colours.label(master),
        ),
      ),
    );
    refill(log, events, () => story(events));
    refill(note, sight.note, () => [sight.note && h("span", {}, sight.note)]);
    arena.draw({ plan, scene: sight.scene, insight: null, selected, colours, events: room.shown });
  };

  const look = async () => {
    if (looks++ % LOOKS_PER_LIST === 0) {
      const address = await call("server");
      if (!address)
        return explainWhyNot(
          "No server to watch",
          "Start the studio with ",
          h("code", {}, "--admin 127.0.0.1:4480"),
          ", the address of a running server's admin API.",
        );
      /** @type {{ name: string }[]} */
      const rooms = await call("server/rooms");
      const names = rooms.map(({ name }) => name);
      if (names.length === 0)
        return explainWhyNot(
          "No rooms yet",
          `The server at ${address} has none. One appears here when a player joins.`,
        );
      if (!names.includes(room.name)) room = fresh(names[0]);
      refill(chooser, names, () => [
        picker("Room", names, room.name, (name) => (room = fresh(name))),
        h("span", "muted", address),
      ]);
    }
    const asked = room;
    /** @type {RoomSnapshot} */
    const sight = await call("server/room", { room: asked.name, after: asked.after, has_plan: asked.plan !== null });
    // A tick that has gone back is another room of the same name.
    if (asked === room && sight.scene.tick < room.tick) room = fresh(room.name);
    if (asked !== room) return 1;
    Object.assign(room, {
      plan: sight.plan ?? room.plan,
      tick: sight.scene.tick,
      after: sight.events.at(-1)?.id ?? room.after,
      events: remember(room.events, sight.events),
      shown: stillShown([...room.shown, ...sight.events], sight.scene.tick),
    });
    if (room.plan) draw(sight, room.plan);
    return LOOK_MS;
  };
  const loop = new Loop(() => look().catch((error) => explainWhyNot("The server does not answer", reason(error))));
  return { element, show: (shown) => loop.run(shown) };
}
