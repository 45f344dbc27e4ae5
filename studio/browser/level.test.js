// The level view, by pointer.

import assert from "node:assert/strict";
import { test } from "node:test";
import { ask, assertNear, choose, colourAt, drawn, grip, numbersIn, packOf, saved } from "./pictures.js";
import { spot, stroke, tap } from "./pictures.js";
import { openStudio, picture, show } from "./rig.js";

const CRYPT = `pack format=2
class hero
enemy ghoul
enemy rat

level crypt {
    floor "-12 -12" "12 12" walls=3
    wall "-12 2" "-2 2"
    wall "2 2" "12 2"
    floor "-11 4 -11" "-3 4 -3"
    jump from="-4 4 -4" to="-1 0 -2"
    marker altar 0 8
    marker east 10 8
    marker south 0 -8
    marker loft -10 4 -10
    route rounds { waypoint 4 -3; waypoint 10 -3; waypoint 10 -10 }
}

encounter vigil {
    entrance 0 -11
    spawn ghoul at=altar
    wave { spawn rat count=3 at="-7 7" }
}
`;

async function open(t, document, text = CRYPT, ...models) {
  const pack = packOf(t, text, ...models);
  const page = await openStudio(t, pack);
  await show(page, document);
  await drawn(page);
  return [page, pack];
}

/** Gives the pixel of any point, from those of four markers. The camera has no perspective. */
async function survey(page) {
  const pixels = [];
  for (const name of ["altar", "east", "south", "loft"]) pixels.push(await spot(page, `marker ${name}`));
  return (x, y, z) =>
    [0, 1].map((axis) => {
      const [altar, east, south, loft] = pixels.map((pixel) => pixel[axis]);
      const flat = (x, z) => altar + ((east - altar) * x) / 10 + ((altar - south) * (z - 8)) / 16;
      return flat(x, z) + ((loft - flat(-10, -10)) * y) / 4;
    });
}

test("an encounter's spawns and entrances are placed, moved and removed on the floor under the pointer", async (t) => {
  const [page, pack] = await open(t, "encounter vigil");
  const at = await survey(page);
  assert.match(await page.getByLabel("Go to an island").innerText(), /2 islands\s+island 1: 568 m²\s+island 2: 64 m²/);
  const [ground, loft] = [await colourAt(page, at(6, 0, -7)), await colourAt(page, at(-7, 4, -6))];
  assert.ok(ground[2] > ground[0] + 20 && loft[0] > loft[2] + 20, `${ground} and ${loft} are not two islands`);

  await stroke(page, await spot(page, "spawn ghoul"), at(-7, 4, -6));
  await stroke(page, await spot(page, "spawn rat, wave 1"), at(10, 0, 8));
  await stroke(page, await spot(page, "entrance"), at(6, 0, -7));
  let text = await saved(page, pack);
  assertNear(numbersIn(text, /spawn ghoul at="(.*)"/), [-7, 4, -6], 0.11);
  assertNear(numbersIn(text, /entrance (.*)/), [6, -7], 0.11);
  assert.match(text, /wave { spawn rat count=3 at=east }/);

  // With the loft cut away, the same pixel is on the ground beneath it.
  await page.getByLabel("Storeys shown").selectOption("up to 0 m");
  await page.getByLabel("Beat shown").selectOption("wave 1");
  await choose(page, "Place spawn");
  await page.locator(".tools select").selectOption("ghoul");
  await tap(page, at(-7, 0, -5));
  await choose(page, "Place entrance");
  await tap(page, at(0, 0, -8));
  await tap(page, await spot(page, "spawn rat, wave 1"));
  await choose(page, "Remove");
  text = await saved(page, pack);
  assertNear(numbersIn(text, /wave {\s+spawn ghoul at="(.*)"\s+entrance south\s+}/), [-7, -5], 0.11);

  await choose(page, "Place spawn");
  await tap(page, at(16, 0, 0));
  await page.getByText("There is no floor there").waitFor();
  assert.deepEqual((await ask(page, "status", {})).unsaved, []);
});

test("a level's markers, areas and gates are placed and moved, and a fault leaves the last good floor", async (t) => {
  const [page, pack] = await open(t, "level crypt");
  const at = await survey(page);
  await choose(page, "Place marker");
  await tap(page, at(7, 0, -6));
  await stroke(page, await spot(page, "marker marker-1"), at(-6, 4, -8));
  await stroke(page, await spot(page, "Drag the facing"), at(-1, 4, -8));
  await choose(page, "Place area");
  await stroke(page, at(3, 0, 4), at(7, 0, 10));
  await stroke(page, await spot(page, "Drag corner 2"), at(9, 0, 10));
  await stroke(page, await spot(page, "area area-1"), at(5, 0, 7));
  await choose(page, "Place gate");
  await stroke(page, at(2, 0, -1), at(6, 0, -1));
  await stroke(page, await spot(page, "gate gate-1"), at(0.5, 0, 2));
  const text = await saved(page, pack);
  assertNear(numbersIn(text, /marker marker-1 (.*) facing=(.*)/), [-6, 4, -8, 90], 0.11);
  assertNear(numbersIn(text, /area area-1 "(.*)" "(.*)"/), [2, 4, 8, 10], 0.21);
  assertNear(numbersIn(text, /gate gate-1 from="(.*)" to="(.*)"/), [-2.05, 2, 2.05, 2], 0.11);
  await picture(page, "level");

  await stroke(page, await spot(page, "Drag corner 2"), at(0.5, 0, 2));
  await page.getByText("The floor is the last that compiled.").waitFor();
  assert.match(await grip(page, "gate gate-1").getAttribute("class"), /faulty/);
  await page.setViewportSize({ width: 1024, height: 640 });
  await drawn(page);
  await picture(page, "level-fault-small");
  await stroke(page, await spot(page, "Drag corner 2"), (await survey(page))(3, 0, 2));
  await page.locator(".picture .banner").waitFor({ state: "hidden" });
  await page.keyboard.press("Delete");
  await grip(page, "gate gate-1").waitFor({ state: "detached" });
  await choose(page, "Place gate");
  await tap(page, (await survey(page))(0.5, 0, 2));
  const gates = await saved(page, pack);
  assertNear(numbersIn(gates, /"\n {4}gate gate-1 from="(.*)" to="(.*)"\n}/), [-2.05, 2, 2.05, 2], 0.21);
});

test("a baked level shows the markers of its model, which cannot be moved", async (t) => {
  const text = `pack format=2\nclass hero\nlevel forge { mesh "forge.glb" bake=yes }\nencounter visit\n`;
  const [page, pack] = await open(t, "level forge", text, "forge.glb");
  const [marker] = (await ask(page, "picture/level", { document: "level forge" })).places;
  const [x, y] = await spot(page, `marker ${marker.name}`);
  await stroke(page, [x, y], [x + 30, y + 10]);
  await page.getByRole("alert").getByText("an empty in the level's model").waitFor();
  assertNear(await spot(page, `marker ${marker.name}`), [x, y], 0);
  await choose(page, "Place entrance");
  await tap(page, [x, y]);
  assert.equal(await saved(page, pack), text.replace("visit", `visit {\n    entrance ${marker.name}\n}`));
  await picture(page, "level-baked");
});

test("a point is dropped at the height of a floor of 250,000 triangles", async (t) => {
  // The compiler takes too long over such a floor in a debug build, so only the page is given it.
  const [cells, vertices, triangles] = [355, [], []];
  for (let corner = 0; corner < (cells + 1) ** 2; corner++) {
    const [column, row] = [corner % (cells + 1), Math.floor(corner / (cells + 1))];
    vertices.push((24 * column) / cells - 12, (0.6 * column) / cells, (24 * row) / cells - 12);
    const [right, above] = [corner + 1, corner + cells + 1];
    if (column < cells && row < cells && row !== 200)
      triangles.push(corner, right, above + 1, corner, above + 1, above);
  }
  const packed = (array) => Buffer.from(array.buffer).toString("base64");
  const mesh = {
    vertices: packed(new Float32Array(vertices)),
    triangles: packed(new Uint32Array(triangles)),
    blockers: "",
  };
  const pack = packOf(t, CRYPT);
  const page = await openStudio(t, pack);
  await page.route("**/api/picture/level", async (route) => {
    const { ok } = await (await route.fetch()).json();
    await route.fulfill({ json: { ok: { ...ok, mesh: ok.mesh && mesh } } });
  });
  await show(page, "encounter vigil");
  await page.getByText("251,340 triangles").waitFor();
  assert.match(await page.getByLabel("Go to an island").innerText(), /2 islands/);
  await stroke(page, await spot(page, "entrance"), (await survey(page))(8, 0.5, -6));
  assertNear(numbersIn(await saved(page, pack), /entrance (.*)/), [8, 0.5, -6], 0.01);
});
