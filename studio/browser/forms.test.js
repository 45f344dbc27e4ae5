import assert from "node:assert/strict";
import { cpSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { folder, frame, node, openStudio, picture, press, run, settled, show } from "./rig.js";

const read = (...path) => readFileSync(join(...path), "utf8");

/** Chooses from the list beneath a field. */
async function choose(page, field, option) {
  await (typeof field === "string" ? page.getByLabel(field, { exact: true }) : field).click();
  await page.locator(".suggestions").getByRole("option", { name: option, exact: true }).click();
  await settled(page);
}

async function create(page, sort) {
  await press(page, "New");
  await page.getByLabel("Sort").selectOption(sort);
  await press(page, "Create");
  await page.getByRole("heading", { name: `${sort}-1`, exact: true }).waitFor();
}

async function addInside(page, parent, words) {
  await node(page, parent).locator("b").click();
  await press(page, "+ Add");
  await page.locator(".offers b").getByText(words, { exact: true }).click();
  await settled(page);
}

test("an enemy with a working attack is made by clicks alone, and fought", async (t) => {
  const pack = folder(t);
  cpSync(join(folder(t, "starter"), "player.kdl"), join(pack, "player.kdl"));
  writeFileSync(join(pack, "pack.kdl"), "pack format=2\nlevel yard size=20\nencounter den { entrance 0 -4 }\n");
  const page = await openStudio(t, pack);
  await page.setViewportSize({ width: 1024, height: 640 });
  await page.evaluate(() => addEventListener("keydown", () => console.error("a key was pressed")));

  await create(page, "enemy");
  await press(page, "Add brain to enemy");
  await picture(page, "clicks-enemy");
  await choose(page, "brain brain", "New brain…");
  await press(page, "Create");
  await addInside(page, "brain", "if has-target");
  await addInside(page, "if", "steps");
  await addInside(page, "steps", "chase");
  await addInside(page, "steps", "attack");
  await page.getByLabel("motion", { exact: true }).click();
  await picture(page, "clicks-list");
  await choose(page, "motion", "New motion…");
  await press(page, "Create");
  for (const line of ["tracking to motion", "hitbox to motion", "arc to hitbox", "damage to hitbox"])
    await press(page, `Add ${line}`);
  await picture(page, "clicks-attack");
  await press(page, "encounter den");
  await press(page, "Add spawn to encounter");
  await press(page, /^Save/);
  const hitbox = "    hitbox 30 33 {\n        arc radius=2\n        damage 10\n    }\n";
  assert.ok(read(pack, "brains/brain-1.kdl").endsWith(`motion motion-1 60 {\n    tracking 0 14\n${hitbox}}\n`));
  await run("aggro", "check", "--strict", pack);

  await page.getByRole("link", { name: "Play", exact: true }).click();
  await press(page, "Autopilot");
  await page.getByLabel("Bots", { exact: true }).selectOption("0");
  const hurt = (body) => body.name === "you" && body.health < body.max_health;
  await frame(page, (now) => now?.scene.bodies.some(hurt));
  await picture(page, "clicks-fight");
});

test("lists give a model's files, clips and bones, and a line goes where its button is", async (t) => {
  const pack = folder(t, "starter");
  cpSync(new URL("../../examples/smithy/smith.glb", import.meta.url), join(pack, "smith.glb"));
  writeFileSync(join(pack, "smith.kdl"), "motion chop 110\n");
  const page = await openStudio(t, pack);
  await show(page, "motion chop");
  await choose(page, "motion model", "smith.glb");
  await choose(page, "motion clip", "Hammer");
  await press(page, "Add hitbox to motion");
  await page.locator(".line").getByText("needs a shape").waitFor();
  await press(page, "Add sphere to hitbox");
  await choose(page, "sphere bone", "hammer");
  // With a line of the hitbox selected, the motion's own button still adds to the motion.
  await press(page, "Add cancel to motion");
  await picture(page, "bones");
  await press(page, /^Save/);
  const hitbox = '    hitbox 55 58 {\n        sphere radius=0.4 at="0 1 1" bone=hammer\n    }\n';
  assert.equal(
    read(pack, "smith.kdl"),
    `motion chop 110 model=smith.glb clip=Hammer {\n${hitbox}    cancel 81 109\n}\n`,
  );
});

test("the New dialog keeps its entries when it is refused", async (t) => {
  const page = await openStudio(t, folder(t, "starter"));
  await page.getByRole("button", { name: "New", exact: true }).dblclick();
  await page.getByLabel("Sort").selectOption("enemy");
  await page.getByLabel("Name", { exact: true }).fill("rat");
  await page.getByLabel("File", { exact: true }).fill("more.kdl");
  await press(page, "Create");
  await page.getByRole("dialog").getByText("There is already an enemy called rat").waitFor();
  await picture(page, "new-refused");
  await page.getByLabel("Name", { exact: true }).fill("mouse");
  await press(page, "Create");
  await page.getByText("more.kdl:1").waitFor();
});

/** The controls that cannot be brought wholly into view by scrolling down, or a grid across. */
function cutOff() {
  const hides = (element, box, holder) => {
    const [edge, { overflowX, overflowY }] = [holder.getBoundingClientRect(), getComputedStyle(holder)];
    const beside = !element.closest(".frame") && (box.left < edge.left - 1 || box.right > edge.right + 1);
    const below = box.top < edge.top - 1 || box.bottom > edge.bottom + 1;
    return (overflowX !== "visible" && beside) || (overflowY !== "visible" && below && !scrolls(element, holder));
  };
  const scrolls = (element, holder) =>
    ancestors(element).some(
      (it) => holder.contains(it) && it.tagName !== "DIALOG" && getComputedStyle(it).overflowY === "auto",
    );
  const ancestors = (element) =>
    element.parentElement ? [element.parentElement, ...ancestors(element.parentElement)] : [];
  const controls = document.querySelectorAll(":is(.top, .edit, dialog) :is(button, input, select, a, .offers)");
  return [...controls]
    .filter((element) => element.checkVisibility() && !element.closest(".surface"))
    .filter((element) => ancestors(element).some((holder) => hides(element, element.getBoundingClientRect(), holder)))
    .map((element) => element.ariaLabel ?? element.textContent.slice(0, 30));
}

test("no control of Edit is cut off at 1024 by 640", async (t) => {
  const [pack, long] = [
    folder(t, "default"),
    "the grunt walks up to a player who stands still, and swings within five seconds",
  ];
  writeFileSync(join(pack, "long.kdl"), `test "${long}" { enemy grunt at="0 5"; player at="0 0"; expect hit }\n`);
  const page = await openStudio(t, pack);
  await page.setViewportSize({ width: 1024, height: 640 });
  const look = async (name) => {
    await picture(page, `small-${name.replaceAll(" ", "-")}`);
    assert.deepEqual(await page.evaluate(cutOff), [], name);
    assert.ok(
      await page.locator(".document .toolbar > .grow").evaluate((it) => it.scrollWidth <= it.clientWidth),
      name,
    );
  };
  for (const id of [
    "enemy grunt",
    "motion grunt-swing",
    "table brawler",
    "difficulty hard",
    `test ${long}`,
    "brain tank",
    "brain archer",
  ]) {
    await show(page, id);
    await look(id);
  }
  await press(page, "Open subtree archer-fight");
  await look("subtree");
  await press(page, "+ Add");
  await look("palette");
  await page.keyboard.press("Escape");
  await press(page, "New");
  await look("new");
});
