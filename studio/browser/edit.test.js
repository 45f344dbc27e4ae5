import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { dragTo, folder, node, openStudio, picture, press, run, settled, show, type } from "./rig.js";

const read = (...path) => readFileSync(join(...path), "utf8");

async function add(page, to, way, search) {
  await node(page, to).locator("b").first().click();
  await press(page, "+ Add");
  await press(page, way);
  await page.getByLabel("Search nodes").fill(search);
  await page.keyboard.press("Enter");
  await settled(page);
}

async function assertApart(page) {
  const boxes = await page
    .locator(".node")
    .evaluateAll((all) => all.map((element) => element.getBoundingClientRect().toJSON()));
  const meet = (a, b) => a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom;
  assert.ok(boxes.length > 3);
  assert.deepEqual(
    boxes.filter((box, at) => boxes.slice(at + 1).some((other) => meet(box, other))),
    [],
  );
}

test("a tree is built from nothing, broken, mended, saved and played", async (t) => {
  const pack = folder(t);
  writeFileSync(join(pack, "player.kdl"), read(folder(t, "starter"), "player.kdl"));
  const cast =
    'enemy wolf health=9000 {\n    sensors hearing=0 sight=60\n}\nencounter den {\n    entrance 0 0\n    spawn wolf at="0 12"\n}\n';
  writeFileSync(join(pack, "pack.kdl"), `pack format=1\nlevel yard size=30\n${cast}`);
  const page = await openStudio(t, pack);

  await press(page, "New");
  await page.getByLabel("Name", { exact: true }).fill("hunter");
  await page.getByLabel("Give it to").selectOption("wolf");
  await press(page, "Create");
  await add(page, "brain", "Inside", "first");
  await add(page, "first", "Inside", "wander");
  await add(page, "wander", "Before", "seen-player");
  await add(page, "pick", "Inside", "chase");
  await type(page, "within", "2");
  assert.match(await node(page, "pick").innerText(), /Out: Player/);
  assert.match(await node(page, "chase").innerText(), /In: Player/);
  assert.equal(await page.locator(".node.error").count(), 0);

  await node(page, "pick").locator("b").click();
  await press(page, "Remove, keep children");
  assert.match(await node(page, "chase").innerText(), /chase needs a player, and nothing above it supplies one/);
  const [red, green] = await node(page, "chase").evaluate((element) =>
    getComputedStyle(element).borderTopColor.match(/\d+/g).map(Number),
  );
  assert.ok(red > 2 * green);
  await picture(page, "error");
  await press(page, /^Save/);
  await assert.rejects(run("aggro", "check", pack));

  await add(page, "chase", "Around", "seen-player");
  assert.equal(await page.locator(".node.error").count(), 0);
  await node(page, "wander").locator("b").click();
  await type(page, "for", "20");
  await press(page, /^Save/);
  const tree =
    "    first {\n        pick seen-player {\n            chase within=2\n        }\n        wander for=20\n    }\n";
  assert.equal(read(pack, "brains/hunter.kdl"), `brain hunter {\n${tree}}\n`);
  await run("aggro", "check", pack);

  await page.getByRole("link", { name: "Play", exact: true }).click();
  await press(page, "Autopilot");
  await page.getByLabel("Bots").selectOption("0");
  await page.getByRole("button", { name: "Drop bot-1" }).waitFor({ state: "detached" });
  await page.getByLabel("Inspect").selectOption("wolf #0");
  const master = (name) => page.getByLabel("Master").getByText(name, { exact: true }).waitFor();
  await page.locator('.step.lit[data-word="chase"]').waitFor();
  await master("you");
  await press(page, "Break on wander");
  await press(page, "Drop you");
  await page.getByText("Stopped at a breakpoint").waitFor();
  await master("server");
  await page.locator('.step.lit[data-word="wander"]').waitFor();
  await page.locator('.step[data-word="pick"]').getByText("nothing was found").waitFor();
  await press(page, "Break on wander");
  await press(page, "Resume");
  await master("you");

  await page.getByRole("link", { name: "Edit" }).click();
  await page.locator('.node.lit[data-word="chase"]').waitFor();
  await picture(page, "preview");
});

test("nodes are dragged, opened, renamed and brought back", async (t) => {
  const pack = folder(t, "default");
  const [page, before] = [await openStudio(t, pack), read(pack, "brains/archer.kdl")];
  await show(page, "brain archer");
  await dragTo(page, node(page, "face"), node(page, "wander"), 0.05);
  await dragTo(page, node(page, "wander"), node(page, "first"));
  await press(page, /^Save/);
  const moved = before.replace(/ {12}(wander.*\n)( {12}face\n {8}}\n)/, "$2        $1");
  assert.notEqual(moved, before);
  assert.equal(read(pack, "brains/archer.kdl"), moved);
  await page.keyboard.press("Control+z");
  await page.keyboard.press("Control+z");
  await settled(page);

  await press(page, "Open subtree archer-fight");
  await assertApart(page);
  await type(page, "name", "skirmisher");
  await page.getByRole("heading", { name: "skirmisher" }).waitFor();
  await press(page, /^Save/);
  assert.equal(read(pack, "brains/archer.kdl"), before.replaceAll("archer-fight", "skirmisher"));
  await press(page, "Undo");
  await press(page, /^Save/);
  assert.equal(read(pack, "brains/archer.kdl"), before);

  await show(page, "brain grunt");
  await node(page, "attack").first().locator("b").click();
  await picture(page, "tree");
  await press(page, "+ Add");
  await picture(page, "palette");
});

test("a table's cell, a difficulty's number, a transition and a window are edited", async (t) => {
  const pack = folder(t, "default");
  const files = ["tables/brawler.csv", "pack.kdl", "brains/tank.kdl", "enemies/grunt.kdl"];
  const [page, before] = [await openStudio(t, pack), files.map((file) => read(pack, file))];

  await show(page, "table brawler");
  await type(page, "frequency of hook", "lots");
  assert.match(await page.locator("input.error").getAttribute("title"), /lots/);
  await type(page, "frequency of hook", "55");
  await picture(page, "table");
  await show(page, "numbers by difficulty");
  await type(page, "hard of $duelist-dodge", "95%");
  await picture(page, "difficulties");

  await show(page, "brain tank");
  await dragTo(page, page.getByLabel("Transition from attack"), page.locator("[data-state=wander]"));
  await type(page, "after", "9s");
  await assertApart(page);
  await picture(page, "machine");

  await show(page, "motion grunt-swing");
  const [bar, track] = [
    await page.locator(".bar[data-word=hitbox]").boundingBox(),
    await page.locator(".track").first().boundingBox(),
  ];
  await page.mouse.move(bar.x + bar.width - 2, bar.y + 5);
  await page.mouse.down();
  await page.mouse.move(
    bar.x + bar.width - 2 + (track.width * 3) / /motion grunt-swing (\d+)/.exec(before[3])[1],
    bar.y + 5,
  );
  await page.mouse.up();
  await settled(page);
  await picture(page, "motion");

  await press(page, "Save 4 files");
  const expected = [
    before[0].replace(/^(hook,(?:[^,]*,){3})\d+,/m, "$155,"),
    before[1].replace(/(difficulty hard[^]*?duelist-dodge) \S+/, '$1 "95%"'),
    before[2].replace(/to pursuit when="distance \* distance > .*\n/, '$&            to wander after="9s"\n'),
    before[3].replace(/(hitbox \d+) (\d+)/, (_, start, last) => `${start} ${Number(last) + 3}`),
  ];
  assert.deepEqual(
    files.map((file) => read(pack, file)),
    expected,
  );
});

test("an enemy and its attack are made from the forms alone", async (t) => {
  const pack = folder(t);
  writeFileSync(join(pack, "pack.kdl"), "pack format=1\nclass hero\nlevel yard size=30\nencounter den\n");
  writeFileSync(join(pack, "wolf.kdl"), "enemy wolf\nmotion bite 40\n");
  const page = await openStudio(t, pack);

  await show(page, "enemy wolf");
  const health = page.getByLabel("enemy health", { exact: true });
  assert.equal(await health.getAttribute("placeholder"), "100");
  assert.match(await page.locator(".field", { has: health }).innerText(), /whole number, 1 to 10000000[^]*starts with/);
  await type(page, "enemy health", "0");
  await page.locator(".problems").getByText("out of range").waitFor();
  await type(page, "enemy health", "40");
  await press(page, "Add sensors to enemy");
  await type(page, "sensors hearing", "12");
  assert.equal(await page.getByRole("button", { name: "Add sensors to enemy" }).count(), 0);
  await picture(page, "enemy");

  await show(page, "motion bite");
  await press(page, "Add hitbox to motion");
  await type(page, "hitbox first frame", "15");
  await type(page, "hitbox last frame", "19");
  await press(page, "Add arc to hitbox");
  await type(page, "arc radius", "1.5");
  await press(page, "Add damage to hitbox");
  await type(page, "damage amount", "12");
  await picture(page, "attack");
  await show(page, "encounter den");
  await press(page, "Add entrance to encounter");
  await type(page, "entrance place", "0 -5");
  await press(page, "Add wave to encounter");
  await picture(page, "encounter");

  await press(page, /^Save/);
  assert.equal(
    read(pack, "wolf.kdl"),
    "enemy wolf health=40 {\n    sensors hearing=12\n}\n" +
      "motion bite 40 {\n    hitbox 15 19 {\n        arc radius=1.5\n        damage 12\n    }\n}\n",
  );
  assert.match(read(pack, "pack.kdl"), /entrance 0 -5\n/);
  await run("aggro", "check", "--strict", pack);
});

test("a broken pack opens, names stay text, and a change on disk is not overwritten", async (t) => {
  const [pack, markup] = [folder(t, "starter"), "<img src=x onerror=alert(1)>"];
  writeFileSync(join(pack, "odd.kdl"), `brain odd { idle name="${markup}"\n`);
  const page = await openStudio(t, pack);
  await page.locator(".problems").getByText("never closed").waitFor();
  await picture(page, "text");
  await page.getByLabel("Source text").press("Control+End");
  await page.keyboard.type("}");
  await show(page, "brain odd");
  assert.ok((await node(page, "idle").innerText()).includes(markup));
  assert.equal(await page.locator("main img").count(), 0);

  await press(page, "Text");
  await page.getByLabel("Source text").press("Control+End");
  await page.keyboard.type("{");
  await page.getByRole("link", { name: "1 error" }).waitFor();
  await page.keyboard.press("Backspace");
  await page.getByRole("link", { name: "No errors" }).waitFor();

  writeFileSync(join(pack, "odd.kdl"), "brain odd { wander }\n");
  await page.getByText("odd.kdl has changed on disk").waitFor();
  await press(page, /^Save/);
  assert.equal(read(pack, "odd.kdl"), "brain odd { wander }\n");
  await picture(page, "conflict");
  await press(page, "Reload it, and keep mine as a copy");
  assert.equal(await page.getByLabel("Source text").inputValue(), "brain odd { wander }\n");
  assert.ok(read(pack, "odd.kdl.mine-1").includes(markup));
});

test("a tree of 200 nodes can be read, searched and folded", async (t) => {
  const pack = folder(t, "starter");
  const branch = (at) =>
    `if "distance < ${at + 2}" { random { steps { face; attack rat-bite range=2 }; strafe distance=${at + 3}; chance "30%" { retreat name=flee-${at} } } }`;
  writeFileSync(
    join(pack, "big.kdl"),
    `brain big {\nfirst {\n${Array.from({ length: 25 }, (_, at) => branch(at)).join("\n")}\n}\n}\n`,
  );
  const page = await openStudio(t, pack);
  await show(page, "brain big");
  assert.equal(await page.locator(".node").count(), 202);
  await assertApart(page);
  await picture(page, "large");
  await press(page, "Fold");
  assert.equal(await page.locator(".node").count(), 27);
  await type(page, "Find a node", "flee-21");
  const [found, view] = [
    await page.locator(".node.selected").boundingBox(),
    await page.locator(".viewport").boundingBox(),
  ];
  assert.match(await page.locator(".node.selected").innerText(), /flee-21/);
  assert.ok(found.height > 25 && found.y > view.y && found.y + found.height < view.y + view.height);
  await picture(page, "folded");
});
