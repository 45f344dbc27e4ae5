import assert from "node:assert/strict";
import { utimesSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { folder, frame, openStudio, picture, press, run } from "./rig.js";
import { drawn, fitsSmallWindow, packOf, spy, view, visit } from "./running.js";

/** Two guards share one attack slot. The sentinel is a machine that never leaves its first state. */
const YARD = `
motion block 600 { guard 0 599 absorb=100 }
motion turn 600 { parry 0 599 }
class knight health=9000 { move guard block; move parry turn }
motion swing 50 { tracking 0 19; parryable 25 27; hitbox 25 27 damage=1 { arc radius=4 } }
brain guard { first { if has-target { first { attack swing range=3; chase within=2 for=10 } }; idle for=1 } }
enemy guard { brain guard }
brain sentinel {
    machine {
        state watching { first { if has-target { first { attack swing range=1; face } }; idle for=1 }; to angry when="health < 50" }
        state angry { idle; to spent when="health < 10" }
        state spent { idle }
    }
}
enemy sentinel { brain sentinel; meter poise 40; sensors hearing=30 }
level yard size=40
encounter yard attack-slots=1 { entrance 0 0; spawn sentinel at="0 -7"; spawn guard count=2 at="0 3" radius=0.5 }
`;

async function play(t, text = YARD) {
  const page = await openStudio(t, packOf(t, text));
  await spy(page);
  await visit(page, "Play");
  await page.getByLabel("Bots", { exact: true }).selectOption("0");
  await frame(page, ({ live, players, scene }) => live && players.length === 1 && scene.bodies.length > 1);
  return page;
}

async function inspect(page, name) {
  await page.getByLabel("Inspect").selectOption({ label: name });
  await view(page).getByRole("heading", { name }).waitFor();
}

const reason = (page, text) => view(page).locator(".why").getByText(text).first().waitFor();
const fact = (page, list, text) => view(page).getByRole("region", { name: list }).getByText(text).first().waitFor();

test("the debugger says why a state or an attack waits, whom the enemy sees, and which attack began", async (t) => {
  const page = await play(t);
  await press(page, "Autopilot");
  await inspect(page, "sentinel #0");
  await reason(page, "waits for health < 50");
  await reason(page, "no transition from watching");
  await reason(page, /out of range: [\d.]+ m, and its range is 1 m/);
  await fact(page, "Senses and tactics", "seen, heard");
  await fact(page, "Body", "40 of 40");
  await picture(page, "play-reasons");
  await inspect(page, "guard #1");
  await reason(page, "no attack slot was free");
  await fact(page, "Decisions", "attack(swing) began");
  await fitsSmallWindow(page);
  await picture(page, "play-small");
});

test("guards and parries are drawn and counted, and arrow keys on a slider leave the autopilot on", async (t) => {
  const page = await play(t);
  await page.getByLabel("Latency").press("ArrowRight");
  await page.getByText("90 ms").waitFor();
  await frame(page, () => true);
  assert.equal(await page.getByRole("button", { name: "Autopilot" }).getAttribute("aria-pressed"), "true");

  await press(page, "Autopilot");
  const { x, y, width } = await view(page).locator("canvas").boundingBox();
  for (const [act, colour, count] of [
    [() => page.mouse.click(x + width / 2, y + 130, { button: "right" }), "#9ecbff", /[1-9]\d* guarded/],
    [() => page.keyboard.press("q"), "#ffe082", /[1-9]\d* parried/],
  ]) {
    await press(page, "Restart");
    await page.mouse.move(x + width / 2, y + 130);
    while (!(await page.locator(".vitals").getByText(count).count())) await act().then(() => frame(page, () => true));
    await drawn(page, colour);
  }
});

test("the server's count rises when you drop yourself", async (t) => {
  const page = await play(t);
  const count = (who, runs) => page.locator(".seat", { hasText: who }).getByText(`runs ${runs}`).waitFor();
  await count("server", 0);
  await press(page, "Drop you");
  await count("server", 3);
  await count("you", 0);
});

test("a fight that a breakpoint has stopped stays at its tick while Edit is open", async (t) => {
  const page = await play(t);
  await inspect(page, "guard #1");
  await page.getByRole("button", { name: /^Break on attack/ }).click();
  await page.getByText("Stopped at a breakpoint").waitFor();
  const stopped = await view(page).getByLabel("Time").innerText();
  await visit(page, "Edit");
  await page.locator(".preview").getByText("Paused").waitFor();
  for (let looks = 0; looks < 5; looks++) await frame(page, () => true);
  await visit(page, "Play");
  await frame(page, () => true);
  assert.equal(await view(page).getByLabel("Time").innerText(), stopped);
  await page.locator(".step.stopped").waitFor();

  await visit(page, "Edit");
  await press(page, "Resume the preview");
  await frame(page, ({ scene }) => scene.tick > Number(/tick (\d+)/.exec(stopped)[1]));
});

test("a fifth page waits for a place, and the other four play on", async (t) => {
  const page = await openStudio(t, packOf(t, YARD));
  const [open, runs] = [new Set("abcd"), new Set()];
  const ask = async (id) => {
    const setup = { bots: 0, server_authority: false, seed: 1, attempt: 0 };
    const pad = { autopilot: true, travel: [0, 0] };
    const still = { round_trip_ms: 0, loss: 0, speed: 0, steps: 0, breakpoints: [], has_run: 0 };
    const response = await page.request.post(new URL("api/frame", page.url()).href, {
      data: { page: id, setup, pad, ...still },
    });
    runs.add((await response.json()).ok.run);
  };
  const askAll = () => Promise.all([...open].map(ask));
  await askAll();
  // The other pages ask again each time that this one does.
  await page.route("**/api/frame", (route) => askAll().then(() => route.continue()));
  await visit(page, "Play");
  await page.getByText("4 other pages have a fight").waitFor();
  open.delete("a");
  await frame(page, (it) => it?.live);
  await page.unrouteAll({ behavior: "ignoreErrors" });
  assert.deepEqual([...runs].sort(), [1, 2, 3, 4]);
});

const TACTICS = `
class idler health=9000
level fort size=40 { route rounds { waypoint -8 8; waypoint 0 12; waypoint 8 8 }; area keep "-3 -9" "3 -5" }
squad watch { role chief }
modifier fury damage-dealt=150
projectile dart speed=6 damage=1
motion horn 40 noise=25 { shoot 10 dart }
brain warder { first { once { power-up fury }; patrol rounds } }
enemy warder squad=watch { brain warder; targeting none leash=15 }
brain caller { first { if has-target { steps { keep-distance 6; shoot horn } }; idle for=1 } }
enemy caller { brain caller; sensors hearing=30 }
brain page { first { follow; idle for=1 } }
enemy page faction=players { brain page; targeting none }
encounter fort { entrance 0 0; spawn warder at="-8 8"; spawn caller at="5 -3"; spawn page at="-2 -2" }
`;

test("Play and Replay draw routes, roles, modifiers, noises, shots, allies and the places in an enemy's mind", async (t) => {
  const [pack, tapes] = [packOf(t, TACTICS), folder(t)];
  const tape = (name) => join(tapes, `${name}.aggrorec`);
  for (const name of ["attic", "zoo"])
    await run("aggro-bots", "simulate", "--pack", pack, "--players", "1", "--seconds", "8", "--record", tape(name));
  utimesSync(tape("zoo"), 1e9, 1e9);
  const page = await openStudio(t, pack, "--recordings", tapes);
  await spy(page);
  const sights = [
    "rounds",
    "#b48cf2",
    "#f5e6b8",
    "#ff8a65",
    "#6ee7a8 solid",
    "#8ee8dc dashed",
    "warder #0 · chief · fury",
  ];

  await visit(page, "Play");
  await inspect(page, "warder #0");
  for (const sight of sights) await drawn(page, sight);
  await fact(page, "Senses and tactics", "watch, chief, one of 1");
  await picture(page, "play-tactics");
  await inspect(page, "page #2");
  await fact(page, "Senses and tactics", /^(you|bot-\d)$/);
  await inspect(page, "caller #1");
  await drawn(page, "chosen");

  await visit(page, "Replay");
  await press(page, "warder #0");
  assert.equal(await page.getByLabel("Recording", { exact: true }).inputValue(), "attic.aggrorec");
  await page.evaluate(() => window.seen.clear());
  await view(page).getByRole("button", { name: "Play", exact: true }).click();
  for (const sight of sights) await drawn(page, sight);
  await picture(page, "replay-tactics");
  await fitsSmallWindow(page);
  await picture(page, "replay-small");
});
