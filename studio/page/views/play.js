// The Play tab: fight the pack as a real client, spoil the network, and look inside an enemy.

/** @import { Frame, Tab } from "../types.js" */
/** @import { Session } from "../fight/session.js" */
/** @import { Pack } from "../pack.js" */
import { button, empty, h, isTyping, picker, refill } from "../dom.js";
import { Arena } from "../fight/arena.js";
import { Controls, bindings, buttonOf } from "../fight/controls.js";
import { Debugger } from "../fight/debugger.js";
import { clock, story } from "../fight/story.js";

/** @param {string} label @param {number} most @param {number} value @param {string} unit @param {(value: number) => void} set */
function slider(label, most, value, unit, set) {
  const shown = h("output", {}, value + unit);
  const oninput = () => (set(input.valueAsNumber), (shown.textContent = input.value + unit));
  const input = h("input", { type: "range", min: 0, max: most, step: most / 50, value, "aria-label": label, oninput });
  return h("label", "control", h("span", {}, label), input, shown);
}

/** @param {Pack} pack @param {Session} session */
function setupControls({ view }, { setup, link }) {
  const authority = [
    ["target", "Targeted player"],
    ["server", "Server"],
  ].map(([value, text]) => /** @type {[string, string]} */ ([value, text]));
  const hasClasses = view.classes.length > 1;
  return [
    picker("Encounter", view.encounters, setup.encounter, (name) => (setup.encounter = name)),
    picker("Difficulty", view.difficulties, setup.difficulty, (name) => (setup.difficulty = name)),
    hasClasses && picker("Class", view.classes, setup.class, (name) => (setup.class = name)),
    picker("Bots", [..."01234567"], String(setup.bots), (count) => (setup.bots = Number(count))),
    hasClasses &&
      picker(
        "Party",
        ["alike", "mixed"],
        setup.mixed ? "mixed" : "alike",
        (party) => (setup.mixed = party === "mixed"),
      ),
    picker(
      "Authority",
      authority,
      setup.server_authority ? "server" : "target",
      (who) => (setup.server_authority = who === "server"),
    ),
    slider("Latency", 500, link.round_trip_ms, " ms", (ms) => (link.round_trip_ms = ms)),
    slider("Loss", 50, link.loss * 100, "%", (percent) => (link.loss = percent / 100)),
  ];
}

/** @param {Session} session @param {Frame} frame */
function vitals({ me }, { meters, report }) {
  const all = me ? [/** @type {const} */ (["health", Math.max(0, me.health), me.max_health]), ...meters] : [];
  const counts = `${report.hits} hit · ${report.evades} evaded · ${report.guards} guarded · ${report.parries} parried`;
  const unfair = h(
    "span",
    { class: report.unfair_hits ? "error" : "", title: "Hits that your screen showed you avoiding" },
    `${report.unfair_hits} unfair`,
  );
  return [
    ...all.map(([name, value, max]) =>
      h("label", "meter", h("span", {}, name), h("meter", { value, max, class: name === "health" ? "life" : "" })),
    ),
    h("div", "row muted", h("span", "grow", "Attacks on you"), unfair),
    h("div", "muted", counts),
  ];
}

/** @param {Pack} pack @param {Session} session @returns {Tab} */
export function playTab(pack, session) {
  const controls = new Controls(() => !element.hidden);
  const arena = new Arena({
    pick(enemy, event) {
      if (controls.autopilot || session.paused || event.shiftKey) session.select(enemy);
      else controls.press(buttonOf(event));
    },
  });
  const brain = new Debugger({
    breakpoints: session.breakpoints,
    reveal: (key) => ((location.hash = "#edit"), pack.reveal(key)),
  });
  const [setup, transport, choices, help] = [h("div", "row grow"), h("div", "row"), h("div", "row"), h("div", "help")];
  const [time, notice] = [h("output", { class: "clock grow", "aria-label": "Time" }), h("div", "notice")];
  const [party, own, log] = [h("div", "overlay party"), h("div", "overlay vitals"), h("div", "overlay log")];
  const seats = /** @type {Map<string, HTMLElement>} */ (new Map());
  arena.element.append(party, own, log, notice);
  const stage = h("section", "stage", arena.element, help, h("div", "toolbar", transport, time, choices));
  const restart = (/** @type {number} */ by) => () => ((session.setup.attempt += 1), (session.setup.seed += by));
  const top = h("div", "toolbar", setup, button("Restart", restart(0)), button("New seed", restart(1)));
  const element = h("div", "fight", top, h("div", "split", stage, brain.element));

  const step = () => (session.pause(true), (session.once.steps += 1));
  const spawn = (/** @type {string} */ kind) => {
    const {
      position: [x, y, z],
      facing,
    } = session.me ?? { position: [0, 0, 0], facing: 0 };
    session.once.spawn = [kind, [x + Math.sin(facing) * 6, y, z + Math.cos(facing) * 6]];
    spawned += 1;
  };
  let spawned = 0;

  const drawParty = (/** @type {Frame} */ { players, on_server }) => {
    const seat = (/** @type {string | null} */ name, /** @type {boolean} */ dropped) => {
      const count = h("span", "muted");
      seats.set(name ?? "", count);
      const drop =
        name &&
        button(dropped ? "Dropped" : "Drop", () => (session.once.drop = name), {
          disabled: dropped,
          "aria-label": `Drop ${name}`,
          title: "Cut this player's link for four seconds",
        });
      return h("div", "seat", session.colours.label(name), count, drop);
    };
    refill(
      party,
      players.map(({ name, dropped }) => [name, dropped]),
      () => [...players.map(({ name, dropped }) => seat(name, dropped)), seat(null, false)],
    );
    for (const { name, masters } of [...players, { name: "", masters: on_server }])
      refill(/** @type {HTMLElement} */ (seats.get(name)), masters, () => [`runs ${masters}`]);
  };

  const drawChoices = (/** @type {Frame} */ { scene, kinds }) => {
    // A list that is open must not be drawn again under the pointer.
    if (choices.contains(document.activeElement)) return;
    const enemies = scene.bodies
      .filter((body) => body.enemy !== null)
      .map((body) => /** @type {[string, string]} */ ([String(body.enemy), `${body.name} #${body.enemy}`]));
    refill(choices, [enemies, session.selected, kinds, spawned], () => [
      picker("Spawn", [["", "…"], ...kinds.map(([kind]) => kind)], "", (kind) => kind && spawn(kind)),
      picker("Inspect", [["", "no one"], ...enemies], String(session.selected), (enemy) =>
        session.select(enemy ? Number(enemy) : null),
      ),
    ]);
  };

  const draw = () => {
    const { frame, paused, trouble } = session;
    refill(setup, [pack.view.encounters, pack.view.difficulties, pack.view.classes], () =>
      setupControls(pack, session),
    );
    refill(transport, [paused, controls.autopilot], () => [
      button(paused ? "Resume" : "Pause", () => session.pause(!paused), { class: paused ? "primary" : "", title: "P" }),
      button("Step", step, { title: "One tick: .", "data-repeats": true }),
      picker(
        "Speed",
        [
          ["0.1", "0.1×"],
          ["0.25", "¼×"],
          ["0.5", "½×"],
          ["1", "1×"],
          ["4", "4×"],
        ],
        String(session.speed),
        (speed) => (session.speed = Number(speed)),
      ),
      button("Autopilot", () => (controls.autopilot = !controls.autopilot), {
        "aria-pressed": String(controls.autopilot),
        title: "A bot plays for you",
      }),
    ]);
    const remark = frame?.stale
      ? "The pack has errors, so this is the last version that had none"
      : session.stoppedAt !== null
        ? "Stopped at a breakpoint"
        : frame && !frame.live && frame.scene.tick > 90
          ? "Your link has stalled. Nothing can hurt you."
          : "";
    refill(notice, [trouble, remark], () => [
      trouble ? empty("Nothing to play", trouble) : remark && h("span", {}, remark),
    ]);
    if (frame?.insight) brain.draw(frame.insight, session.brain.nodes, session.colours, session.stoppedAt);
    else
      brain.idle(
        "Look inside an enemy",
        "Click one in the arena, or choose it under Inspect. Its active path lights up here, with the reason why each other branch lost.",
      );
    if (!frame) return;
    session.paint(arena, !controls.autopilot);
    time.textContent = `${clock(frame.scene.tick)} · tick ${frame.scene.tick}`;
    const keys = [
      ["WASD", controls.autopilot ? "take control" : "move"],
      ...bindings(frame.moves),
      [controls.autopilot ? "Wheel" : "Shift-click", controls.autopilot ? "zoom" : "inspect"],
    ];
    refill(help, keys, () => keys.map(([key, what]) => h("span", {}, h("kbd", {}, key), what)));
    const { hits, evades, guards, parries, unfair_hits } = frame.report;
    refill(own, [session.me?.health, frame.meters, hits, evades, guards, parries, unfair_hits], () =>
      vitals(session, frame),
    );
    refill(log, session.events, () => story(session.events));
    drawParty(frame);
    drawChoices(frame);
  };

  addEventListener("keydown", (event) => {
    if (element.hidden || isTyping(event) || event.ctrlKey || event.metaKey) return;
    if (event.key === "p") session.pause(!session.paused);
    if (event.key === ".") step();
  });
  const show = (/** @type {boolean} */ shown) => {
    session.pad = shown ? () => controls.read(session.frame?.moves ?? [], session.me?.position, arena.pointed) : null;
    session.attend(draw, shown);
  };
  return { element, show };
}
