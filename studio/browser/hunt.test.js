import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { folder, frame, openStudio, picture, press, serve, settled, show } from "./rig.js";
import { drawn, spy, told } from "./running.js";

/** The drake stands still. The wisp flies, and keeps lighting a fire beneath it and firing a ray. */
const HUNT = `pack format=1
zone embers radius=1.5 lasts="60s" every=30 damage=1
motion shot 20 { ray 2 damage=10 }
motion aim 600 { release 0 39 shot; release 40 599 pierce }
motion pierce 20 { ray 2 damage=70 }
motion burn 20 { place 2 embers aimed=20 }
motion mend 20 { hitbox 2 4 affects=allies heal=5 shield=9 { arc radius=40 } }
motion flare 60 {
    pose tail 10 40 { capsule from="0 1 -1" to="2 1 -3" radius=0.4 }
    ray 20 range=9 damage=1
    place 30 embers
}
class bystander
class gunner { move strike shot; move aim aim; move burn burn; move mend mend }
enemy drake health=100000 radius=1 solid=yes {
    part head damage-taken=200 { sphere at="0 4 2" radius=0.6 }
    part tail health=60 severs=yes { capsule from="0 3 -1.5" to="0 3 -5" radius=0.5 }
}
brain wisp { sequence { take-off; play flare } }
enemy wisp {
    flight altitude=4
    part tail { capsule from="0 1 -1" to="0 1 -3" radius=0.4 }
    brain wisp
}
level yard size=24 { platform lift width=3 length=3 { stop 8 0 8; stop 8 2 8 } }
encounter hunt { entrance 0 -8; entrance -8 -8; spawn drake at="0 1" }
encounter lights { entrance 0 -8; spawn wisp at="0 0" }
`;

function huntPack(t) {
  const pack = folder(t);
  writeFileSync(join(pack, "pack.kdl"), HUNT);
  return pack;
}

/** Moves the mouse until the page says that it is over this point of the level. */
async function pointAt(page, [x, , z]) {
  for (let [left, top] = [400, 350]; ;) {
    await page.mouse.move(left, top);
    const request = await page.waitForRequest((it) => it.url().endsWith("/api/frame"));
    const { pointer } = request.postDataJSON().pad;
    if (!pointer) continue;
    const [dx, dz] = [x - pointer[0], z - pointer[1]];
    if (Math.hypot(dx, dz) < 0.1) return;
    [left, top] = [left + dx * 10, top - dz * 10];
  }
}

test("a person aims at a part, charges a shot that severs it, lays a zone and aids an ally", async (t) => {
  const page = await openStudio(t, huntPack(t));
  await spy(page);
  await page.getByRole("link", { name: "Play", exact: true }).click();
  await page.getByLabel("Bots", { exact: true }).selectOption("0");
  await page.getByLabel("Class", { exact: true }).selectOption("gunner");
  // A player is live a moment before the first snapshot shows them the drake.
  const { scene } = await frame(
    page,
    ({ live, moves, players, scene }) => live && moves.length > 0 && players.length === 1 && scene.bodies.length === 2,
  );
  const [head, tail] = scene.bodies.at(-1).parts;
  await press(page, "Autopilot");

  await pointAt(page, head.patch.from);
  await drawn(page, "head");
  await drawn(page, "lift · y 2.0");
  await page.mouse.down();
  await page.mouse.up();
  await drawn(page, "−20");
  await drawn(page, "#ffe9a8");

  await pointAt(page, tail.patch.to);
  await page.keyboard.down("1");
  const held = await frame(page, ({ scene }) => scene.bodies[0].motion === "aim");
  await frame(page, ({ scene }) => scene.tick > held.scene.tick + 45);
  await page.keyboard.up("1");
  await told(page, "you broke the tail of drake #0");
  await drawn(page, "tail broke");

  await frame(page, ({ scene }) => scene.bodies[0].motion === null);
  await page.keyboard.press("2");
  await drawn(page, "embers");
  await picture(page, "hunt");

  await page.getByLabel("Bots", { exact: true }).selectOption("1");
  await frame(page, ({ live, scene }) => live && scene.bodies.length === 3);
  await page.keyboard.press("3");
  await told(page, /you aided (bot-1|you)/);
  await drawn(page, "#9ecbff");
});

test("Watch and Replay draw height, platforms, rays and zones, and a message stays text", async (t) => {
  const [pack, tapes] = [huntPack(t), folder(t)];
  const admin = await serve(t, "--pack", pack, "--record", tapes);
  const call = async (method, path, body) => {
    const response = await fetch(`http://${admin}/v1/rooms${path}`, { method, body: JSON.stringify(body) });
    assert.ok(response.ok, await response.text());
  };
  await call("POST", "", { name: "keep", encounter: "lights" });
  const page = await openStudio(t, pack, "--admin", admin, "--recordings", tapes);
  await spy(page);
  await page.getByRole("link", { name: "Watch" }).click();
  const sights = ["wisp · 4.0 m up", "embers", "#ff7043", "lift · y 2.0"];
  for (const sight of sights) await drawn(page, sight);
  await page.waitForResponse(
    async (it) => it.url().endsWith("/server/room") && (await it.json()).ok.room.scene.rays.length > 0,
  );

  const markup = `<img src=x onerror="document.title='run'">`;
  await call("POST", "/keep/commands", { type: "message", text: `${markup}\n\u202e` });
  await told(page, `The backend to everyone: “${markup}\ufffd\ufffd”`);
  assert.equal(await page.locator(".log img").count(), 0);
  await picture(page, "watch-hunt");

  await call("DELETE", "/keep");
  await page.getByRole("link", { name: "Replay" }).click();
  await page.locator(".lane .ruler").waitFor();
  await page.evaluate(() => window.seen.clear());
  await page.locator(".fight:not([hidden])").getByRole("button", { name: "Play", exact: true }).click();
  for (const sight of sights) await drawn(page, sight);
});

test("dragging a pose on the time bar moves its frames and keeps its part", async (t) => {
  const pack = huntPack(t);
  const page = await openStudio(t, pack);
  await show(page, "motion flare");
  assert.deepEqual(await page.locator(".bar:not(.inherited)").evaluateAll((all) => all.map((it) => it.dataset.word)), [
    "pose",
    "ray",
    "place",
  ]);
  const track = await page.locator(".track").first().boundingBox();
  for (const word of ["pose", "ray"]) {
    const bar = await page.locator(`.bar[data-word=${word}]`).boundingBox();
    await page.mouse.move(bar.x + bar.width / 2, bar.y + 5);
    await page.mouse.down();
    await page.mouse.move(bar.x + bar.width / 2 + (track.width * 5) / 60, bar.y + 5);
    await page.mouse.up();
    await settled(page);
  }
  await picture(page, "motion-hunt");
  await show(page, "enemy drake");
  await page.getByLabel("part health").nth(1).fill("75");
  await page.keyboard.press("Enter");
  await settled(page);
  await press(page, /^Save/);
  const expected = HUNT.replace("pose tail 10 40", "pose tail 15 45").replace("ray 20", "ray 25");
  assert.equal(readFileSync(join(pack, "pack.kdl"), "utf8"), expected.replace("health=60", "health=75"));
});
