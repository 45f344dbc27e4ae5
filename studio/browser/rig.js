// Starts the real program on a pack of its own, and opens its page in headless Chromium.

import assert from "node:assert/strict";
import { execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { cpSync, existsSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, join } from "node:path";
import { createInterface } from "node:readline";
import { after, before } from "node:test";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";
import { chromium } from "playwright-core";

const root = fileURLToPath(new URL("../..", import.meta.url));
export const programs = join(process.env.CARGO_TARGET_DIR ?? join(root, "target"), "debug");
/** Only a failure waits this long. */
const PATIENCE_MS = 90_000;
/** What Chromium says of its own copying of a WebGL canvas, when it has no graphics card. */
const SOFTWARE_WEBGL = "GPU stall due to ReadPixels";

function findChromium() {
  const names = ["chromium", "chromium-browser", "google-chrome"];
  const found = process.env.PATH.split(delimiter).flatMap((folder) => names.map((name) => join(folder, name)));
  return process.env.CHROMIUM ?? found.find(existsSync) ?? assert.fail("put chromium on PATH, or name it in CHROMIUM");
}

let browser;
before(async () => {
  browser = await chromium.launch({
    executablePath: findChromium(),
    chromiumSandbox: false,
    args: ["--disable-gpu", "--disable-quic"],
  });
});
after(() => browser?.close());

/** Runs a program to its end, and gives what it printed. It throws if that fails. */
export async function run(program, ...args) {
  return (await promisify(execFile)(join(programs, program), args, { timeout: PATIENCE_MS })).stdout;
}

/** A folder that lasts as long as the test, with a copy of a shipped pack in it if one is named. */
export function folder(t, shipped) {
  const path = mkdtempSync(join(tmpdir(), "aggro-studio-"));
  t.after(() => rmSync(path, { recursive: true, force: true }));
  if (shipped) cpSync(join(root, "packs", shipped), path, { recursive: true });
  return path;
}

/**
 * Makes each click on a page last 30 to 150 ms, as a person's does. An instant click hides a button that is drawn
 * again between the press and the release. The lengths are the same in every run with one CLICK_SEED.
 */
export function clickAsAPerson(page) {
  let state = Number(process.env.CLICK_SEED ?? 1);
  const length = () => 30 + ((state = (state * 48271) % 0x7fffffff) % 121);
  // Every locator's click goes through its frame.
  for (const [target, optionsAt] of [
    [page.mainFrame(), 1],
    [page.mouse, 2],
  ]) {
    for (const name of ["click", "dblclick"]) {
      const instant = target[name].bind(target);
      target[name] = (...args) => instant(...args.slice(0, optionsAt), { delay: length(), ...args[optionsAt] });
    }
  }
}

/** Runs `aggro` for as long as the test, and opens the studio whose address it prints. Any error in the page's console fails the test. */
export async function launch(t, ...args) {
  const child = spawn(join(programs, "aggro"), args, { stdio: ["ignore", "pipe", "inherit"] });
  const [errors, exited] = [[], once(child, "exit")];
  const page = await browser.newPage({ viewport: { width: 1280, height: 800 } });
  t.after(async () => {
    await page.close();
    child.kill("SIGKILL");
    await exited;
    assert.deepEqual(errors, []);
  });
  page.setDefaultTimeout(PATIENCE_MS);
  clickAsAPerson(page);
  page.on("console", (message) => {
    const isFault = ["error", "warning"].includes(message.type()) && !message.text().includes(SOFTWARE_WEBGL);
    if (isFault) errors.push(message.text());
  });
  page.on("pageerror", (error) => errors.push(error.stack));
  const printed = new Promise((resolve) =>
    createInterface(child.stdout).on(
      "line",
      (line) => /http:\S+\/(#\w+)?$/.test(line) && resolve(/http:\S+$/.exec(line)[0]),
    ),
  );
  await page.goto(
    await Promise.race([printed, exited.then(() => assert.fail("aggro ended without printing an address"))]),
  );
  await settled(page);
  return page;
}

/** Runs `aggro serve` for as long as the test, and gives the address of its admin API. */
export async function serve(t, ...options) {
  const local = ["--listen", "127.0.0.1:0", "--admin", "127.0.0.1:0", "--log-format", "json"];
  const cwd = mkdtempSync(join(tmpdir(), "aggro-server-"));
  const child = spawn(join(programs, "aggro"), ["serve", ...local, ...options], { cwd, stdio: "pipe" });
  const exited = once(child, "exit");
  t.after(async () => {
    child.kill("SIGKILL");
    await exited;
    rmSync(cwd, { recursive: true, force: true });
  });
  const printed = new Promise((resolve) =>
    createInterface(child.stderr).on("line", (line) => line.includes('"serving"') && resolve(JSON.parse(line).admin)),
  );
  return Promise.race([printed, exited.then(() => assert.fail("the server ended before it was serving"))]);
}

export function openStudio(t, pack, ...options) {
  return launch(t, "studio", pack, "--listen", "127.0.0.1:0", ...options);
}

/** Waits until the page shows the result of all that has been asked of it. */
export function settled(page) {
  return page.locator("body[aria-busy=false]").waitFor();
}

/** Waits for a frame of the fight for which `holds` does, and gives it. */
export async function frame(page, holds) {
  const matches = async (response) =>
    response.url().endsWith("/api/frame") && Boolean(holds((await response.json()).ok));
  return (await (await page.waitForResponse(matches)).json()).ok;
}

export async function press(page, name) {
  await page.getByRole("button", { name, exact: typeof name === "string" }).click();
  await settled(page);
}

export async function type(page, label, value) {
  await page.getByLabel(label, { exact: true }).fill(value);
  await page.getByLabel(label, { exact: true }).press("Enter");
  await settled(page);
}

/** Opens a part of the pack, even in a group that is closed. */
export async function show(page, id) {
  await page.getByLabel("Filter the pack").fill(id);
  await press(page, id);
  await page.getByLabel("Filter the pack").fill("");
}

export function node(page, word) {
  return page.locator(`.node[data-word="${word}"]`);
}

/** Drags from the middle of one thing to a share of the way down another. */
export async function dragTo(page, from, to, share = 0.5) {
  const [start, end] = [await from.boundingBox(), await to.boundingBox()];
  await page.mouse.move(start.x + Math.min(20, start.width / 2), start.y + start.height / 2);
  await page.mouse.down();
  await page.mouse.move(end.x + end.width / 2, end.y + end.height * share, { steps: 3 });
  await page.mouse.up();
  await settled(page);
}

/** Keeps a picture of the page, if SCREENSHOTS names a folder. */
export async function picture(page, name) {
  if (process.env.SCREENSHOTS) await page.screenshot({ path: join(process.env.SCREENSHOTS, `${name}.png`) });
}
