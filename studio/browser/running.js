// What the tests of Play, Replay, Watch and Balance share.

import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { folder, programs } from "./rig.js";

/** A pack of one file. */
export function packOf(t, text) {
  const pack = folder(t);
  writeFileSync(join(pack, "pack.kdl"), `pack format=2\n${text}`);
  return pack;
}

export const visit = (page, tab) => page.getByRole("link", { name: tab, exact: true }).click();
/** The view that is on show. */
export const view = (page) => page.locator(".fight:not([hidden])");

/** From now on, gathers the words that the arena writes, and the colours of the lines that it draws. */
export function spy(page) {
  return page.evaluate(() => {
    const [pen, seen] = [CanvasRenderingContext2D.prototype, (window.seen = new Set())];
    const { fillText, stroke } = pen;
    pen.fillText = function (text, ...rest) {
      seen.add(text);
      fillText.call(this, text, ...rest);
    };
    pen.stroke = function (path) {
      seen.add(this.strokeStyle);
      seen.add(`${this.strokeStyle} ${this.getLineDash().length ? "dashed" : "solid"}`);
      stroke.call(this, path);
    };
  });
}

export const drawn = (page, what) => page.waitForFunction((it) => window.seen.has(it), what);
export const told = (page, text) => page.locator(".fight:not([hidden]) .log").getByText(text).first().waitFor();

/** Asserts that at 1024 by 640 no control of the view is cut off, squeezed or covered. */
export async function fitsSmallWindow(page) {
  await page.setViewportSize({ width: 1024, height: 640 });
  const faults = await view(page).evaluate((root) => {
    const controls = [...root.querySelectorAll(".toolbar :is(button, select, input, output, .who), .overlay")];
    const isCut = (control) => {
      const { left, right, top, bottom } = control.getBoundingClientRect();
      if (right > innerWidth || bottom > innerHeight || control.scrollWidth > control.clientWidth + 1) return true;
      if (control.matches("select") && right - left < 40) return true;
      const isCovered = (x) => !control.contains(document.elementFromPoint(x, (top + bottom) / 2));
      return !control.matches(":disabled, .overlay") && [left + 2, right - 2].some(isCovered);
    };
    return controls.filter((it) => it.checkVisibility() && isCut(it)).map((it) => it.ariaLabel ?? it.textContent);
  });
  assert.deepEqual(faults, []);
}

/** Runs a program until the test ends, or until `stop`. */
function start(t, program, args, cwd) {
  const child = spawn(join(programs, program), args, { cwd, stdio: ["ignore", "ignore", "pipe"] });
  const exited = once(child, "exit");
  const stop = () => (child.kill("SIGKILL"), exited);
  t.after(stop);
  return { stop, exited, log: createInterface(child.stderr) };
}

/** Runs `aggro serve` on loopback, with the means to command it, to send bots to it and to kill it. */
export async function server(t, ...options) {
  const local = ["--listen", "127.0.0.1:0", "--admin", "127.0.0.1:0", "--log-format", "json"];
  const state = {};
  // The server must end before its folder is removed, and hooks run in the order of their adding.
  t.after(() => state.stop());
  const cwd = folder(t);
  const { stop, exited, log } = Object.assign(state, start(t, "aggro", ["serve", ...local, ...options], cwd));
  const serving = new Promise((resolve) => log.on("line", (line) => line.includes('"serving"') && resolve(line)));
  const { admin, listen } = JSON.parse(await Promise.race([serving, exited.then(() => "the server ended")]));
  const rooms = async (method, path, body) => {
    const response = await fetch(`http://${admin}/v1/rooms${path}`, { method, body: JSON.stringify(body) });
    assert.ok(response.ok, await response.text());
  };
  const bots = (room, count) =>
    start(t, "aggro-bots", ["run", "--server", listen, "--room", room, "--players", count, "--seconds", "120"], cwd);
  return { admin, rooms, bots, stop };
}
