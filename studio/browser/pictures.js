// What the tests of the two pictures share.

import assert from "node:assert/strict";
import { cpSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { folder, press, run, settled } from "./rig.js";

/** A pack of one text, with these models of the smithy. */
export function packOf(t, text, ...models) {
  const pack = folder(t);
  writeFileSync(join(pack, "pack.kdl"), text);
  for (const model of models) cpSync(new URL(`../../examples/smithy/${model}`, import.meta.url), join(pack, model));
  return pack;
}

/** Waits until the picture shows all that has been asked of it. */
export async function drawn(page) {
  await settled(page);
  await page.locator(".picture[aria-busy=false]").waitFor();
  await page.evaluate(() => new Promise(requestAnimationFrame));
}

export async function choose(page, name) {
  await press(page, name);
  await drawn(page);
}

export function grip(page, name) {
  return page.getByRole("img", { name, exact: typeof name === "string" });
}

/** The pixel in the middle of a grip. */
export async function spot(page, name) {
  await drawn(page);
  const { x, y, width, height } = await grip(page, name).boundingBox();
  return [x + width / 2, y + height / 2];
}

export async function stroke(page, from, to) {
  await page.mouse.move(...from);
  await page.mouse.down();
  await page.mouse.move(...to, { steps: 3 });
  await page.mouse.up();
  await drawn(page);
}

/** Drags a grip by some pixels. */
export async function pull(page, name, right, down) {
  const [x, y] = await spot(page, name);
  await stroke(page, [x, y], [x + right, y + down]);
}

export async function tap(page, at) {
  await page.mouse.click(...at);
  await drawn(page);
}

/** Saves, has the checker pass what was saved, and gives that text. */
export async function saved(page, pack) {
  await choose(page, /^Save/);
  await run("aggro", "check", pack);
  return readFileSync(join(pack, "pack.kdl"), "utf8");
}

/** Asks the studio's server, as the page does. */
export async function ask(page, name, data) {
  return (await (await page.request.post(new URL(`api/${name}`, page.url()).href, { data })).json()).ok;
}

/** The numbers in what a pattern's group matches. */
export function numbersIn(text, pattern) {
  const found = pattern.exec(text) ?? assert.fail(`${pattern} is not in\n${text}`);
  return found.slice(1).flatMap((group) => group.split(" ").map(Number));
}

export function assertNear(actual, expected, slack) {
  const isNear = actual.length === expected.length && actual.every((it, at) => Math.abs(it - expected[at]) <= slack);
  assert.ok(isNear, `${actual} is not within ${slack} of ${expected}`);
}

/** The red, green and blue that are seen at a pixel. */
export async function colourAt(page, [x, y]) {
  const png = await page.screenshot({ clip: { x, y, width: 1, height: 1 } });
  return page.evaluate(async (bytes) => {
    const pen = new OffscreenCanvas(1, 1).getContext("2d");
    pen.drawImage(await createImageBitmap(new Blob([new Uint8Array(bytes)])), 0, 0);
    return [...pen.getImageData(0, 0, 1, 1).data.slice(0, 3)];
  }, Array.from(png));
}
