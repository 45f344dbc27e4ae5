import assert from "node:assert/strict";
import { readdirSync, statSync, utimesSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { folder, openStudio, picture, press } from "./rig.js";
import { drawn, fitsSmallWindow, packOf, server, spy, told, view, visit } from "./running.js";

const KEEP = `
class idler
enemy boss health=1000 radius=1 { targeting none }
enemy mole
level hall size=20 { gate portcullis from="-10 -4" to="10 -4"; marker throne 0 5 }
level cellar size=12 { marker burrow 3 3 }
encounter siege level=hall { entrance 0 -7; spawn boss at="4 4"; per-player health=100 }
encounter vermin level=cellar { spawn mole at="-3 0" }
`;

const status = (page, text) => view(page).getByRole("status").getByText(text).waitFor();

test("Watch shows a scaled boss and a closed gate, keeps a room's result, and starts afresh with its namesake", async (t) => {
  const pack = packOf(t, KEEP);
  const { admin, rooms, bots, stop } = await server(t, "--pack", pack);
  await rooms("POST", "", { name: "keep", encounter: "siege" });
  const page = await openStudio(t, pack, "--admin", admin);
  await spy(page);
  await visit(page, "Watch");
  await drawn(page, "throne");
  const sighting = (holds) =>
    page.waitForResponse(async (it) => it.url().endsWith("/server/room") && holds((await it.json()).ok.room.scene));
  await sighting(({ gates }) => gates.length === 0);
  await rooms("POST", "/keep/commands", { type: "close_gate", gate: "portcullis" });
  await sighting(({ gates }) => gates.length === 1);

  const party = bots("keep", "2");
  await page.locator(".roster").getByText("2000/2000").waitFor();
  await rooms("POST", "/keep/commands", { type: "damage", enemy: 0, amount: 1000 });
  await page.locator(".roster").getByText("1000/2000").waitFor();
  await picture(page, "watch-boss");
  await rooms("POST", "/keep/commands", { type: "damage", enemy: 0, amount: 1000 });
  await status(page, "The players won at");
  await party.stop();
  await rooms("DELETE", "/keep");
  await status(page, /This room has ended\. The players won at/);
  await fitsSmallWindow(page);
  await picture(page, "watch-ended");

  await rooms("POST", "", { name: "keep", encounter: "vermin" });
  await status(page, /This is a new room.*the players won at/);
  await drawn(page, "burrow");
  assert.doesNotMatch(await view(page).locator(".log").innerText(), /won|portcullis/);

  // The room is replaced unseen, and the new one is older than the last was when it was seen.
  await rooms("POST", "/keep/commands", { type: "message", text: "old news" });
  await told(page, "old news");
  const [seen] = /\d+:\d+\.\d/.exec(await view(page).locator(".toolbar").innerText());
  await visit(page, "Edit");
  await rooms("DELETE", "/keep");
  await rooms("POST", "", { name: "keep", encounter: "siege" });
  const tick = async () => (await (await fetch(`http://${admin}/v1/rooms/keep`)).json()).tick;
  while ((await tick()) < 60 * (seen.split(":")[0] * 60 + Number(seen.split(":")[1]) + 1))
    await page.waitForResponse("**/api/status");
  await page.evaluate(() => window.seen.clear());
  await visit(page, "Watch");
  await drawn(page, "throne");
  assert.doesNotMatch(await view(page).locator(".log").innerText(), /old news/);

  await stop();
  await status(page, /does not answer\. This is the last that was seen/);
});

test("Watch says that a token is missing or wrong", async (t) => {
  const [pack, secrets] = [packOf(t, KEEP), folder(t)];
  const [right, wrong] = ["right", "wrong"].map((name) => join(secrets, name));
  for (const file of [right, wrong]) writeFileSync(file, file.slice(-5).repeat(8));
  const { admin } = await server(t, "--pack", pack, "--set", `admin_token_file=${right}`);
  for (const [options, words] of [
    [[], "needs a token. Start the studio with --admin-token-file"],
    [["--admin-token-file", wrong], "refuses the token"],
    [["--admin-token-file", right], "No rooms yet"],
  ]) {
    const page = await openStudio(t, pack, "--admin", admin, ...options);
    await visit(page, "Watch");
    await view(page).getByText(words).waitFor();
  }
});

test("Replay tells a recording in progress from one that was cut short", async (t) => {
  const [pack, tapes] = [packOf(t, KEEP), folder(t)];
  const { rooms, stop } = await server(t, "--pack", pack, "--record", tapes);
  await rooms("POST", "", { name: "keep", encounter: "siege" });
  const page = await openStudio(t, pack, "--recordings", tapes);
  const tape = () => readdirSync(tapes).map((name) => join(tapes, name))[0];
  while (!tape() || statSync(tape()).size === 0) await page.waitForResponse("**/api/status");
  await visit(page, "Replay");
  await view(page).getByText("It was still being recorded").waitFor();
  await stop();
  utimesSync(tape(), 1e9, 1e9);
  await press(page, "Reload");
  await view(page).getByText("cut short").waitFor();
});
