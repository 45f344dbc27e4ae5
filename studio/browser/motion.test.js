// The motion editor, by pointer.

import assert from "node:assert/strict";
import { test } from "node:test";
import { ask, assertNear, choose, colourAt, drawn, grip, numbersIn, packOf, pull, saved } from "./pictures.js";
import { spot, stroke, tap } from "./pictures.js";
import { openStudio, picture, show } from "./rig.js";

const SMITHY = `pack format=2
class hero
level yard size=20
encounter duel { spawn smith at="0 5" }

enemy smith model="smith.glb" stance=Idle radius=0.6 height=2.6 brain=smith {
    part head { sphere bone=head at="0 0.25 0" radius=0.3 }
}
enemy rat brain=rat
brain smith { play hammer }
brain rat { if has-target { attack bite } }

motion hammer model="smith.glb" clip=Hammer {
    tracking 0 27
}

motion bite 60 {
    travel 0 9 forward=1
    hitbox 20 24 damage=5 { sphere at="0 1 1" radius=0.25 }
    hitbox 40 44 damage=5 { sphere at="0 1 2" radius=0.25 }
}
`;

async function open(t, document) {
  const pack = packOf(t, SMITHY, "smith.glb");
  const page = await openStudio(t, pack);
  await show(page, document);
  await drawn(page);
  return [page, pack];
}

async function scrub(page, frame, frames) {
  const ruler = page.getByRole("slider", { name: "Playhead" });
  const { x, y, width } = await ruler.boundingBox();
  await stroke(page, [x + 2, y + 5], [x + (width * (frame + 0.5)) / frames, y + 5]);
  assert.equal(await ruler.getAttribute("aria-valuenow"), `${frame}`);
}

test("hitboxes are moved, sized, added and removed by pointer, and each drag is one step of undo", async (t) => {
  const [page, pack] = await open(t, "motion bite");
  await page.getByText("reach 3.64 m").waitFor();
  await grip(page, "target at 3.6 m: hit on frame 40").waitFor();
  await choose(page, "Side view");
  const [near, far] = [await spot(page, "hitbox 20–24"), await spot(page, "hitbox 40–44")];
  const metre = far[0] - near[0];

  await pull(page, "hitbox 40–44", metre / 2, -metre / 4);
  await pull(page, "Drag along z", -metre / 4, -40);
  await pull(page, "Drag the radius", -metre / 5 / Math.SQRT2, metre / 5 / Math.SQRT2);
  const sphere = /hitbox 40 44 damage=5 { sphere at="(.*)" radius=(.*) }/;
  assertNear(numbersIn(await saved(page, pack), sphere), [0, 1.25, 2.25, 0.45], 0.02);
  const { hitboxes, reach } = await ask(page, "picture/body", { document: "motion bite" });
  assertNear([...hitboxes[1].shapes[0].from, hitboxes[1].shapes[0].radius, reach], [0, 1.25, 2.25, 0.45, 4.1], 0.03);
  await pull(page, /^target/, metre / 4, 0);
  await grip(page, /^target at 4\.\d+ m: missed$/).waitFor();

  await scrub(page, 30, 60);
  await choose(page, "Place capsule hitbox");
  await stroke(page, [near[0], near[1] - metre / 2], [far[0], far[1] - metre / 2]);
  await pull(page, 'Drag the end "to"', 0, metre / 2);
  await pull(page, "hitbox 30–34", metre / 2, 0);
  const capsule = /hitbox 30 34 damage=10 {\s+capsule from="(.*)" to="(.*)" radius=0.2\s/;
  assertNear(numbersIn(await saved(page, pack), capsule), [0, 1.5, 1.5, 0, 1, 2.5], 0.03);
  await page.keyboard.press("Control+z");
  await drawn(page);
  assertNear(numbersIn(await saved(page, pack), capsule), [0, 1.5, 1, 0, 1, 2], 0.03);

  await tap(page, await spot(page, "hitbox 30–34"));
  await page.keyboard.press("Delete");
  await drawn(page);
  await choose(page, "Top view");
  const [one, target] = [await spot(page, "hitbox 20–24"), await spot(page, /^target/)];
  await choose(page, "Place arc hitbox");
  await tap(page, one);
  const [base, edge] = [await spot(page, "hitbox 30–34"), await spot(page, "Drag the width")];
  await stroke(page, edge, [base[0] + base[1] - target[1], base[1]]);
  const text = await saved(page, pack);
  assertNear(numbersIn(text, /hitbox 30 34 damage=10 {\s+arc radius=(\S+) width=(\S+)\s/), [1, 180], 2);
  assert.doesNotMatch(text, /capsule/);
  await choose(page, "3D view");
  await picture(page, "motion-body");

  // Escape gives a drag up.
  await page.mouse.move(...(await spot(page, "hitbox 20–24")));
  await page.mouse.down();
  await page.mouse.move(600, 200, { steps: 2 });
  await page.keyboard.press("Escape");
  await page.mouse.up();
  await drawn(page);
  assert.deepEqual((await ask(page, "status", {})).unsaved, []);
});

test("a shape on a bone is written in that bone's space, and compiles to where it was dropped", async (t) => {
  const [page, pack] = await open(t, "motion hammer");
  await choose(page, "Side view");
  await scrub(page, 46, 110);
  await choose(page, "Place sphere hitbox");
  const joint = await spot(page, "bone hammer");
  await stroke(page, joint, [joint[0] + 20, joint[1]]);
  assertNear(await spot(page, "hitbox 46–50"), joint, 1);
  const compiled = async () => (await ask(page, "picture/body", { document: "motion hammer" })).hitboxes[0].shapes;
  const [before] = await compiled();
  const metre = 20 / before.radius;

  await pull(page, "hitbox 46–50", 60, -30);
  const after = await compiled();
  const [x, y, z] = before.from;
  assertNear(after[0].from, [x, y + 30 / metre, z + 60 / metre], 0.03);
  assert.notDeepEqual(after[4].from, after[0].from);
  const offset = numbersIn(await saved(page, pack), /sphere bone=hammer radius=\S+ at="(.*)"/);
  assertNear([Math.hypot(...offset)], [Math.hypot(60, 30) / metre], 0.03);

  // The model is drawn where its bones are: the head's part is on something solid.
  const head = await spot(page, "part head");
  assert.ok((await colourAt(page, [head[0] - 10, head[1]]))[0] > 70);
  await pull(page, "part head", 0, -metre / 4);
  const part = numbersIn(await saved(page, pack), /part head { sphere bone=head at="(.*)" radius=0.3 }/);
  assertNear([Math.hypot(part[0], part[1] - 0.25, part[2])], [0.25], 0.02);
  await choose(page, "Pose it here");
  await choose(page, "Front view");
  await choose(page, "Place capsule part");
  await stroke(page, await spot(page, "bone arm.l"), await spot(page, "bone hand.l"));
  const text = await saved(page, pack);
  assert.match(text, /pose head 46 55 {\s+sphere at="\S+ \S+ \S+" radius=0.3\s/);
  assert.match(text, /part part-1 {\s+capsule bone=arm.l to-bone=hand.l radius=/);

  await choose(page, "3D view");
  await tap(page, await spot(page, "hitbox 46–50"));
  await picture(page, "motion-model");
  await page.setViewportSize({ width: 1024, height: 640 });
  await drawn(page);
  await picture(page, "motion-model-small");
  await page.getByRole("button", { name: "Play the motion" }).click();
  await page.locator(".ruler:not([aria-valuenow='46'])").waitFor();
  await page.getByRole("button", { name: "Pause the motion" }).click();
});

test("each keyframe of a sweep is dragged at its own frame, and an inherited shape is not", async (t) => {
  const sweep =
    "motion sweep 60 {\n    hitbox 20 30 damage=5 { arc radius=2 width=40 heading=-90; arc radius=2 width=40 heading=90 }\n}\n";
  const pack = packOf(t, `${SMITHY}${sweep}motion slow extends=sweep\n`, "smith.glb");
  const page = await openStudio(t, pack);
  await show(page, "motion sweep");
  await choose(page, "Top view");
  const [base, edge] = [await spot(page, "hitbox 20–30, frame 20"), await spot(page, "hitbox 20–30, frame 30")];
  await tap(page, edge);
  await stroke(page, await spot(page, "Drag the heading"), [base[0] + 60, base[1] - 60]);
  const text = await saved(page, pack);
  assert.match(text, /heading=-90; arc radius=2 width=40 heading=45 }/);
  const { shapes } = (await ask(page, "picture/body", { document: "motion slow" })).hitboxes[0];
  assertNear([shapes[10].heading], [Math.PI / 4], 0.001);

  await show(page, "motion slow");
  await pull(page, "hitbox 20–30, frame 20", 30, 0);
  await page.getByRole("alert").getByText("This is written in motion sweep.").waitFor();
  assert.deepEqual((await ask(page, "status", {})).unsaved, []);
});

test("only a hit window with a fault is red, and the last good shapes stay meanwhile", async (t) => {
  const [page] = await open(t, "motion bite");
  const bar = page.locator(".bar[data-word=hitbox]").first();
  const isRed = async () => {
    const { x, y, width } = await bar.boundingBox();
    const [red, green] = await colourAt(page, [x + width / 2, y + 8]);
    return red > 2 * green;
  };
  assert.equal(await isRed(), false);
  const { x, y, width } = await bar.boundingBox();
  await stroke(page, [x + width / 2, y + 5], [x - width * 2.5, y + 5]);
  await page.getByText("Solid shapes are the last that compiled.").waitFor();
  assert.equal(await isRed(), true);
  await choose(page, "Undo the last edit");
  assert.equal(await isRed(), false);
});

test("an attack that is an error for want of a hitbox can be given one", async (t) => {
  const [page, pack] = await open(t, "motion bite");
  for (const name of ["hitbox 20–24", "hitbox 40–44"]) {
    await tap(page, await spot(page, name));
    await choose(page, "Remove");
  }
  await page.getByText("The pack has errors.").waitFor();
  const target = await spot(page, /^target/);
  await choose(page, "Place arc hitbox");
  await tap(page, target);
  assert.match(await saved(page, pack), /travel 0 9 forward=1\s+hitbox 40 44 damage=10 {\s+arc radius=/);
});

test("without WebGL the picture says so, and its outlines can still be dragged", async (t) => {
  const pack = packOf(t, SMITHY, "smith.glb");
  const page = await openStudio(t, pack);
  await page.evaluate(() => {
    const real = HTMLCanvasElement.prototype.getContext;
    HTMLCanvasElement.prototype.getContext = function (sort) {
      return sort === "2d" ? real.call(this, sort) : null;
    };
  });
  await show(page, "motion hammer");
  await page.getByText("This browser has no WebGL 2").waitFor();
  await pull(page, "part head", 0, -20);
  await picture(page, "motion-no-webgl");
  assert.doesNotMatch(await saved(page, pack), /at="0 0.25 0"/);
});
