// The runs that are kept: what produced each, and what changed between two.

/** @import { Change, Results, RunInfo } from "../types.js" */
import { button, h } from "../dom.js";

/** @param {number} count @param {string} word */
const counted = (count, word) => `${count} ${word}${count === 1 ? "" : "s"}`;

/** The fights that a run has played. @param {RunInfo} run */
export function fights({ difficulties }) {
  return difficulties.reduce((sum, it) => sum + it.wins + it.losses + it.out_of_time, 0);
}

/** The fights that a whole run has. @param {RunInfo} run */
export function planned({ trial, difficulties }) {
  return trial.seeds * difficulties.length;
}

/** @param {RunInfo} run */
export function settings({ trial: { encounter, bots, seeds, seconds }, pack }) {
  return `${encounter}, ${counted(bots, "bot")}, ${counted(seeds, "seed")} of ${seconds}\u00a0s, pack\u00a0${pack.slice(0, 7)}`;
}

/** @param {RunInfo} run */
function time({ began }) {
  return new Date(began * 1000).toLocaleTimeString([], { hour: "2-digit", minute: "2-digit" });
}

/**
 * One run in the list, with the buttons that choose it.
 * @param {RunInfo} run
 * @param {Results} results
 * @param {{ before: () => void, after: () => void, remove: () => void }} act
 */
export function entry(run, { before, after }, act) {
  const [name, isAfter] = [`run ${run.number}`, run.number === after.number];
  return h(
    "div",
    { class: "run", role: "group", "aria-label": `Run ${run.number}` },
    h(
      "div",
      "row",
      h("b", {}, `Run ${run.number}`),
      h("span", "muted grow", time(run)),
      button("×", act.remove, { class: "quiet danger", "aria-label": `Remove ${name}`, disabled: run.running }),
    ),
    h("div", "muted", settings(run)),
    h(
      "div",
      "joined",
      button("Before", act.before, { "aria-pressed": String(run.number === before?.number), disabled: isAfter }),
      button("After", act.after, { "aria-pressed": String(isAfter) }),
    ),
  );
}

/** @param {Change} change */
function lines({ file, removed, added, more }) {
  return h(
    "div",
    "change",
    h("div", "muted", removed.length + added.length ? file : `${file} has changed`),
    removed.map((line) => h("del", {}, line)),
    added.map((line) => h("ins", {}, line)),
    more > 0 && h("div", "muted", `and ${counted(more, "more line")}`),
  );
}

/** What produced the plots. @param {Results} results */
export function provenance({ before, after, changes, outdated }) {
  const describe = (/** @type {string} */ side, /** @type {RunInfo} */ run) => {
    const isShort = !run.running && fights(run) < planned(run);
    return h(
      "p",
      {},
      h("b", {}, `${side} ${run.number}: `),
      `${settings(run)}, ${run.round_trip_ms} ms round trip. `,
      isShort && h("span", "warning", `Stopped after ${fights(run)} of ${planned(run)} fights. `),
      run.failure && h("span", "error", run.failure),
    );
  };
  const differ = /** @type {const} */ (["encounter", "bots", "seconds"]).filter(
    (key) => before && before.trial[key] !== after.trial[key],
  );
  const sameness =
    before?.pack === after.pack ? "The pack is the same in both." : "The packs differ in a model or a mesh.";
  const key = before
    ? "Whiskers are 95% intervals. A difference is after minus before, and is bright if its interval leaves out zero."
    : "Whiskers are 95% intervals. Edit the pack and run again to see what changes.";
  return [
    before && describe("Before, run", before),
    describe(before ? "After, run" : "Run", after),
    differ.length > 0 && h("p", "warning", `These runs also differ in their ${differ.join(" and ")}.`),
    outdated && h("p", "warning", `The pack has changed since run ${after.number}.`),
    before && h("div", "changes", changes.length ? changes.map(lines) : sameness),
    h("p", "muted", key),
  ];
}
