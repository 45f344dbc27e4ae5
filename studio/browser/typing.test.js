// Typing, clicking and undoing while the pack changes underneath.

import assert from "node:assert/strict";
import { cpSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { folder, node, openStudio, picture, press, settled, show, type } from "./rig.js";

/** A studio on the starter pack, with ways to read and change its files. */
async function starter(t) {
  const pack = folder(t, "starter");
  const page = await openStudio(t, pack);
  const read = (file) => readFileSync(join(pack, file), "utf8");
  const write = (file, text) => writeFileSync(join(pack, file), text);
  return { page, read, write };
}

const field = (page, label) => page.getByLabel(label, { exact: true });
const toast = (page, text) => page.locator(".toast").getByText(text).waitFor();

async function key(page, name) {
  await page.keyboard.press(name);
  await settled(page);
}

test("typing stays with its row or node when another is put above it on disk", async (t) => {
  const { page, read, write } = await starter(t);
  await show(page, "table ogre");
  await field(page, "frequency of slam").fill("40");
  const sheet = read("enemies/ogre.csv").replace("swipe,", "rest,4,idle,,100,0\nswipe,");
  write("enemies/ogre.csv", sheet);
  await field(page, "frequency of rest").waitFor();
  await key(page, "Enter");
  await press(page, /^Save/);
  assert.equal(read("enemies/ogre.csv"), sheet.replace(",25,", ",40,"));

  await field(page, "recast of slam").fill("200");
  write("enemies/ogre.csv", sheet.replace(",300", ",500"));
  await page.getByText("This became “500” while you were typing").waitFor();
  await picture(page, "clash");
  await key(page, "Escape");
  assert.equal(await field(page, "recast of slam").inputValue(), "500");
  await field(page, "recast of rest").fill("77");
  write("enemies/ogre.csv", sheet.replace(/rest.*\n/, ""));
  await toast(page, "“77” was not put in");

  await show(page, "brain rat");
  await node(page, "if").locator("b").click();
  await field(page, "when").fill("distance < 9");
  const brain = read("enemies/rat.kdl").replace("        if has-target", "        if dead { idle }\n$&");
  write("enemies/rat.kdl", brain);
  await node(page, "idle").waitFor();
  await key(page, "Enter");
  await press(page, /^Save/);
  assert.equal(read("enemies/rat.kdl"), brain.replace("if has-target", 'if "distance < 9"'));
});

test("typing in Text is merged with a change on disk, or else kept", async (t) => {
  const { page, read, write } = await starter(t);
  await show(page, "file player.kdl");
  const [area, before] = [field(page, "Source text"), read("player.kdl")];
  /** Types at the end, and holds that back until the studio has taken up a change on disk. */
  const race = async (typed, theirs) => {
    const changed = async (route) => {
      write("player.kdl", theirs);
      const asked = { data: { name: "file player.kdl" } };
      const text = async () =>
        (await (await page.request.post(new URL("view", route.request().url()).href, asked)).json()).ok.document.source
          .text;
      while ((await text()) !== theirs);
      await route.continue();
    };
    await page.route("**/api/order", changed, { times: 1 });
    await area.press("Control+End");
    await page.keyboard.insertText(typed);
    await key(page, "Control+s");
  };
  await race("// mine", `// theirs\n${before}`);
  assert.equal(read("player.kdl"), `// theirs\n${before}// mine`);
  assert.equal(await area.inputValue(), read("player.kdl"));

  await race(" too", `// theirs\n${before}// taken`);
  await toast(page, "What you typed is not saved");
  await picture(page, "text-clash");
  await show(page, "file pack.kdl");
  await show(page, "file player.kdl");
  await press(page, "Use my text");
  await press(page, /^Save/);
  assert.equal(read("player.kdl"), `// theirs\n${before}// mine too`);
});

test("the first click after typing acts, and a double-click acts once", async (t) => {
  const { page, read } = await starter(t);
  const [sheet, brain] = [read("enemies/ogre.csv"), read("enemies/rat.kdl")];
  /** A click that lasts until the studio has answered the edit that its press began. */
  const slowClick = async (name) => {
    await page.getByRole("button", { name }).hover();
    await Promise.all([page.waitForResponse("**/api/view"), page.mouse.down()]);
    await page.evaluate(() => new Promise(requestAnimationFrame));
    await page.mouse.up();
    await settled(page);
  };
  await show(page, "table ogre");
  await field(page, "frequency of slam").fill("40");
  await slowClick(/^Save/);
  assert.equal(read("enemies/ogre.csv"), sheet.replace(",25,", ",40,"));
  await field(page, "frequency of slam").fill("25");
  await slowClick("+ Add row");
  assert.equal(await field(page, "name of row-1").count(), 1);

  /** Its second click comes once the page shows the result of its first. */
  const doubleClick = async (name) => {
    await press(page, name);
    await page.mouse.down({ clickCount: 2 });
    await page.mouse.up({ clickCount: 2 });
    await settled(page);
  };
  await doubleClick("Remove wait");
  await show(page, "brain rat");
  await node(page, "chase").locator("b").click();
  await field(page, "within").fill("1");
  await node(page, "attack").locator("b").click();
  await doubleClick("Delete");
  await press(page, /^Save/);
  assert.equal(read("enemies/ogre.csv"), sheet.replace(/wait.*/, "row-1,99,idle,,,"));
  assert.equal(read("enemies/rat.kdl"), brain.replace(/ +attack.*\n/, "").replace("within=1.2", "within=1"));
});

test("a refusal outlasts saving, and a rename reaches tests or is refused", async (t) => {
  const { page, read, write } = await starter(t);
  await show(page, "enemy rat");
  await field(page, "enemy name").fill("ogre");
  await key(page, "Control+s");
  await toast(page, /not saved.*already an enemy/);
  await page.locator(".field").getByText("There is already an enemy called ogre").waitFor();
  await picture(page, "refused");
  await field(page, "enemy name").press("Escape");
  assert.equal(await field(page, "enemy name").inputValue(), "rat");

  await show(page, "table ogre");
  await type(page, "name of swipe", "swat");
  await press(page, /^Save/);
  assert.match(read("enemies/ogre.kdl"), /expect row swat /);

  const machine = "brain imp { machine { state calm { to wild after=1 }; state wild { to calm after=1 } } }\n";
  write("imp.kdl", `${machine}enemy imp health=0 { brain imp }\ntest t { enemy imp at="0 2"; expect state calm }\n`);
  await show(page, "brain imp");
  await page.locator("[data-state=calm] b").click();
  await type(page, "name", "still");
  await page.locator(".refusal").getByText("could hide a use of calm").waitFor();
  await type(page, "name", "wild");
  await page.locator(".refusal").getByText("already a state called wild").waitFor();
  assert.equal(await page.getByRole("button", { name: "Save", exact: true }).count(), 1);
});

test("Ctrl+Z undoes an edit in a grid, and outlasts a change to another file", async (t) => {
  const { page, read, write } = await starter(t);
  await show(page, "table ogre");
  await type(page, "frequency of swipe", "60");
  await key(page, "Control+z");
  assert.equal(await field(page, "frequency of swipe").inputValue(), "75");
  await key(page, "Control+Shift+z");
  await show(page, "enemy rat");
  await type(page, "enemy radius", "0.5");
  await press(page, /^Save/);
  write("enemies/rat.kdl", `${read("enemies/rat.kdl")}enemy mouse\n`);
  await page.getByRole("button", { name: "enemy mouse" }).waitFor();
  await key(page, "Control+z");
  await press(page, /^Save/);
  assert.match(read("enemies/ogre.csv"), /,75,30/);
  assert.match(read("enemies/rat.kdl"), /radius=0.5[^]*enemy mouse/);
});

test("a sheet from LibreOffice is unharmed by going through its cells", async (t) => {
  const pack = folder(t, "starter");
  const saved = (when) => new URL(`../tests/studio/fixtures/libreoffice/comma-${when}.csv`, import.meta.url);
  cpSync(saved("before"), join(pack, "enemies/ogre.csv"));
  const page = await openStudio(t, pack);
  await show(page, "table ogre");
  await page.locator("td :is(input, textarea)").evaluateAll((cells) => cells.forEach((cell) => cell.focus()));
  await type(page, "Frequency of swipe", "55");
  for (const row of ["swipe", "slam"]) {
    await field(page, `Notes of ${row}`).press("Control+End");
    await page.keyboard.type("!\n");
    await settled(page);
  }
  await picture(page, "libreoffice");
  await press(page, "Remove wait");
  await press(page, "+ Add row");
  await press(page, /^Save/);
  assert.equal(readFileSync(join(pack, "enemies/ogre.csv"), "utf8"), readFileSync(saved("after"), "utf8"));
});
