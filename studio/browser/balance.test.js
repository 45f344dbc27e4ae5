import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { folder, openStudio, picture, press } from "./rig.js";
import { fitsSmallWindow, packOf, view, visit } from "./running.js";

const chart = (page, name) => page.getByRole("region", { name, exact: true });
const about = (page) => chart(page, "What produced these");

async function prepare(page, settings) {
  await visit(page, "Balance");
  for (const [label, value] of Object.entries(settings)) await page.getByLabel(label, { exact: true }).fill(value);
}

async function finished(page, run) {
  await page.getByRole("group", { name: `Run ${run}` }).waitFor();
  await page.getByRole("button", { name: "Run", exact: true, disabled: false }).waitFor();
}

test("a double click starts one run, in which the bots beat the starter pack although its foes respawn", async (t) => {
  const page = await openStudio(t, folder(t, "starter"));
  await prepare(page, { Seeds: "1" });
  await page.getByRole("button", { name: "Run", exact: true }).dblclick();
  await finished(page, 1);
  await page.getByText("3 of 3 fights in skirmish").waitFor();
  assert.deepEqual([await page.locator(".run").count(), await page.getByRole("alert").count()], [1, 0]);
  assert.equal(await chart(page, "Win rate").locator("[data-difficulty=easy] .plotted").innerText(), "100%");
  await chart(page, "Win rate").getByText("once each foe has died once").waitFor();
  await picture(page, "balance-starter");
});

test("a run that is stopped before its first fight ends shows no rate", async (t) => {
  const page = await openStudio(
    t,
    packOf(t, `class idler; enemy post; level ring size=40\nencounter wait { spawn post count=400 radius=15 }`),
  );
  await prepare(page, { Seeds: "1001" });
  await press(page, "Run");
  assert.equal(await view(page).locator("input:invalid").count(), 1);
  await prepare(page, { Seeds: "9", "Seconds each": "600" });
  await press(page, "Run");
  await press(page, "Stop");
  await about(page).getByText("Stopped after 0 of 9 fights").waitFor();
  assert.doesNotMatch(await chart(page, "Win rate").innerText(), /%/);
});

const DUEL = `
motion jab 20 { hitbox 4 6 damage=10 { arc radius=2.5 width=120 } }
class boxer health=1000 { move strike jab }
motion bite 30 { tracking 0 9; hitbox 15 17 damage=1 { arc radius=2 width=120 } }
brain wolf { first { if has-target { first { attack bite range=2; chase } }; go-home } }
enemy "=wolf" health=20 { brain wolf; sensors hearing=5 sight=0 }
level ring size=40
encounter duel { entrance 0 0; spawn "=wolf" at="0 9" }
`;

test("two runs are compared on shared axes, count only the fight, and export with names as text", async (t) => {
  const pack = packOf(t, DUEL);
  const page = await openStudio(t, pack);
  await prepare(page, { Bots: "1", Seeds: "8" });
  await press(page, "Run");
  await finished(page, 1);
  const actions = await chart(page, "Actions of =wolf").locator("h4").allInnerTexts();
  assert.deepEqual(actions.sort(), ["attack(bite)", "chase"]);

  const file = join(pack, "pack.kdl");
  writeFileSync(file, readFileSync(file, "utf8").replace("health=20", "health=90"));
  await about(page).getByText("The pack has changed since run 1").waitFor();
  await press(page, "Run");
  await finished(page, 2);
  await page.reload();
  await about(page).locator("del", { hasText: "health=20" }).waitFor();
  assert.equal(await view(page).getByLabel("Seeds").inputValue(), "8");
  await about(page).locator("ins", { hasText: "health=90" }).waitFor();
  assert.match(await about(page).innerText(), /Before, run 1: duel, 1 bot, 8 seeds of 120\ss, pack\s[0-9a-f]{7}/);

  const kills = chart(page, "Time to kill");
  const metre = async (side) => {
    const { width } = await kills.locator(`.${side} i`).boundingBox();
    return width / parseFloat(await kills.locator(`.${side}`).innerText());
  };
  assert.ok(Math.abs((await metre("before")) / (await metre("after")) - 1) < 0.15);
  assert.match(await kills.locator(".difference.clear").innerText(), /^\+[\d.]+ s\s+\+[\d.]+ to \+[\d.]+$/);
  assert.match(await chart(page, "Win rate").locator(".difference:not(.clear)").innerText(), /^0 pts\s+−32 to \+32$/);
  await picture(page, "balance-compared");

  const [download] = await Promise.all([page.waitForEvent("download"), press(page, "Export CSV")]);
  assert.equal(download.suggestedFilename(), "balance-run-1-to-2.csv");
  const lines = readFileSync(await download.path(), "utf8").split("\r\n");
  assert.match(lines[0], /^\ufeffmeasure,enemy,item,difficulty,unit,difference,difference low,difference high,before,/);
  assert.ok(lines.some((line) => line.startsWith(`"time to kill","'=wolf","","normal","seconds",`)));
  assert.ok(lines[1].startsWith(`"win rate","","","normal","percent",0,-32.442,32.442,100,`), lines[1]);

  await fitsSmallWindow(page);
  await picture(page, "balance-small");
  await page.getByRole("group", { name: "Run 1" }).getByRole("button", { name: "Before" }).click();
  await kills.locator(".difference").waitFor({ state: "detached" });
  await page.getByRole("button", { name: "Remove run 2" }).dblclick();
  await about(page).getByText("Run 1:").waitFor();
  await page.waitForResponse("**/balance/results");
  assert.equal(await page.locator(".run").count(), 1);
});
