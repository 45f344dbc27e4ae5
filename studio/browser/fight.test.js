import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { folder, frame, launch, openStudio, picture, press, run } from "./rig.js";

const time = (page) => page.locator(".fight:not([hidden])").getByLabel("Time");
const tick = async (page) => Number(/tick (\d+)/.exec(await time(page).innerText())[1]);
const reach = (page, wanted) =>
  time(page)
    .filter({ hasText: new RegExp(`tick ${wanted}\\b`) })
    .waitFor();

test("the keyboard and mouse fight, and a breakpoint stops the fight for stepping", async (t) => {
  const page = await openStudio(t, folder(t, "default"));
  await page.getByRole("link", { name: "Play", exact: true }).click();
  await frame(page, ({ live }) => live);
  await page.keyboard.down("d");
  await frame(page, ({ scene }) => scene.bodies[0].position[0] > 0);
  await page.keyboard.up("d");
  for (const [motion, act] of [
    ["knight-dodge", () => page.keyboard.press("Space")],
    ["knight-strike", () => page.mouse.click(400, 300)],
  ]) {
    // A press is lost if the player is staggered just then, as in any fight.
    let seen = false;
    const watching = frame(page, ({ scene }) => scene.bodies[0].motion === motion).finally(() => (seen = true));
    while (!seen) await act().then(() => frame(page, () => true));
    await watching;
  }

  await press(page, "Autopilot");
  await page.getByLabel("Bots", { exact: true }).selectOption("3");
  await page.getByRole("button", { name: "Drop bot-3" }).waitFor();
  const grunt = page.getByLabel("Inspect").locator("option", { hasText: "grunt" }).first();
  await grunt.waitFor({ state: "attached" });
  await press(page, "Pause");
  await page.getByRole("button", { name: "Resume" }).waitFor();
  await page.getByLabel("Inspect").selectOption(await grunt.getAttribute("value"));
  await page.getByRole("button", { name: /^Break on attack\(grunt-swing/ }).click();
  await press(page, "Resume");
  await page.getByText("Stopped at a breakpoint").waitFor();
  assert.equal(await page.locator(".step.stopped.lit").getAttribute("data-word"), "attack");
  const stopped = await tick(page);
  await press(page, "Step");
  await reach(page, stopped + 1);
  await picture(page, "play");

  await page.getByLabel("Authority").selectOption("Server");
  await press(page, "Resume");
  const { players } = await frame(page, ({ scene, report }) => scene.tick > 90 && report.handoffs === 0);
  assert.ok(players.every(({ masters }) => masters === 0));

  await page.getByRole("link", { name: "Balance" }).click();
  await page.getByLabel("Seeds").fill("1");
  await page.getByLabel("Seconds each").fill("12");
  await press(page, "Run");
  await page.getByText("3 of 3 fights in").waitFor();
  assert.equal(await page.getByRole("region", { name: "Win rate" }).locator(".plotted").count(), 3);
  await page.getByRole("region", { name: "Actions of grunt" }).getByText("chase").waitFor();
  await picture(page, "balance");
});

test("a recording is scrubbed forward and back", async (t) => {
  const recordings = folder(t);
  await run(
    "aggro-bots",
    "simulate",
    "--players",
    "4",
    "--seconds",
    "30",
    "--dropouts",
    "1",
    "--record",
    join(recordings, "fight.aggrorec"),
  );
  const page = await openStudio(t, folder(t, "starter"), "--recordings", recordings);
  await page.getByRole("link", { name: "Replay" }).click();
  await page
    .getByRole("button", { name: /^brawler #/ })
    .first()
    .click();
  assert.ok((await page.locator(".lane .handoff").count()) > 0 && (await page.locator(".lane .verdict").count()) > 0);

  const ruler = await page.locator(".lane .ruler").boundingBox();
  const mark = await page.locator(".lane .ruler").getByText("0:15").boundingBox();
  assert.ok(Math.abs(mark.x - (ruler.x + ruler.width / 2)) < 5, "half way through is labelled half way along");
  const scrub = async (share) => {
    const from = await tick(page);
    await page.mouse.click(ruler.x + ruler.width * share, ruler.y + 5);
    await time(page)
      .filter({ hasNotText: new RegExp(`tick ${from}\\b`) })
      .waitFor();
    await page.locator(".fight:not([hidden]) .step.leaf").waitFor();
    const canvas = page.locator(".fight:not([hidden]) canvas");
    return {
      tick: await tick(page),
      drawn: await canvas.evaluate((it) => it.toDataURL()),
      brain: await page.locator(".fight:not([hidden]) .debugger").innerText(),
    };
  };
  const [early, late] = [await scrub(0.05), await scrub(0.15)];
  await picture(page, "replay");
  assert.ok(Math.abs(early.tick - 90) < 6 && Math.abs(late.tick - 270) < 6);
  assert.ok(early.drawn !== late.drawn && early.brain !== late.brain);
  const again = await scrub(0.05);
  assert.deepEqual([again.tick, again.brain], [early.tick, early.brain]);
});

test("the demo prints its studio, which watches the demo's room", async (t) => {
  const page = await launch(t, "demo", "--seconds", "300");
  await page
    .locator(".roster .fact", { hasText: /#\d+/ })
    .getByText(/Red|Blue|Green|Gold/)
    .first()
    .waitFor();
  await picture(page, "watch");
  await press(page, "Save");
  await page.getByRole("alert").getByText("aggro new").waitFor();
});

test("the debugger shows each option's score, and both children of a parallel", async (t) => {
  const pack = folder(t, "gauntlet");
  const wolf = `
    brain wolf {
      utility {
        option hunt { consider distance from=90 to=60; parallel { aim for="9min"; strafe for="9min" } }
        option rest weight=5 { idle }
      }
    }
    enemy wolf health=100000 { brain wolf; sensors hearing=60 }
    encounter den level=pit { entrance 0 0; spawn wolf at="0 8" }`;
  writeFileSync(join(pack, "wolf.kdl"), wolf);
  const page = await openStudio(t, pack);
  await page.getByRole("link", { name: "Play", exact: true }).click();
  await page.getByRole("combobox", { name: "Encounter" }).selectOption("den");
  const option = page.getByLabel("Inspect").locator("option", { hasText: "wolf" });
  await option.waitFor({ state: "attached" });
  await page.getByLabel("Inspect").selectOption(await option.getAttribute("value"));
  await page.locator(".step.lit .score", { hasText: "125" }).waitFor();
  await page.locator(".terms", { hasText: "inertia" }).waitFor();
  await page.locator('.step.leaf[data-word="aim"]').waitFor();
  await page.locator('.step.leaf[data-word="strafe"]').waitFor();
});
