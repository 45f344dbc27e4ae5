// The plots of one run, or of two on shared axes with their difference beside them.

/** @import { Estimate, Results, Row, RunInfo } from "../types.js" */
import { h } from "../dom.js";
import { fights, settings } from "./runs.js";

const COLOURS = ["#5aa9ff", "#6ee7a8", "#ff8a65", "#c79bff", "#ffd54f", "#4dd0e1", "#f48fb1", "#aed581"];
const GOALS = {
  declared: "",
  "kill-each-once": "The encounter never ends by itself, so the bots win once each foe has died once.",
  survive: "The encounter has no win, so the bots win by lasting the time.",
};

/** How a measure is written: its factor, its decimals, and the units of a figure and of a difference. */
const PERCENT = { scale: 100, digits: 0, unit: "%", step: " pts" };
const SECONDS = { scale: 1, digits: 1, unit: " s", step: " s" };

/** @typedef {typeof PERCENT} Unit */
/** @typedef {{ from: number, to: number }} Axis */

/** The least round number that is at least `value`. @param {number} value */
function roundUp(value) {
  const power = 10 ** Math.floor(Math.log10(value));
  return power * ([1, 2, 3, 4, 6, 8].find((step) => step * power >= value - 1e-9) ?? 10);
}

/** How far from zero an axis must go to hold these. @param {(Estimate | null)[]} estimates @param {number} least */
function extent(estimates, least) {
  const ends = estimates.flatMap((it) => (it ? [it.value, ...(it.interval ?? [])] : []));
  return roundUp(ends.reduce((most, end) => Math.max(most, Math.abs(end)), least));
}

/** @param {number} value @param {Unit} unit */
const plain = (value, { scale, digits }) => (value * scale).toFixed(digits);

/** A figure with its unit. One that is only rounded to nothing says so. @param {number} value @param {Unit} unit */
function amount(value, unit) {
  const text = plain(value, unit);
  return (value > 0 && Number(text) === 0 ? `<${10 ** -unit.digits}` : text) + unit.unit;
}

/** @param {number} value @param {Unit} unit */
function signed(value, unit) {
  const size = plain(Math.abs(value), unit);
  return Number(size) === 0 ? size : (value < 0 ? "−" : "+") + size;
}

/** @param {Axis} axis @param {number} from @param {number} to */
function span(axis, from, to) {
  const percent = (/** @type {number} */ length) => `${(100 * length) / (axis.to - axis.from)}%`;
  return { left: percent(from - axis.from), width: percent(to - from) };
}

/** @param {Estimate | null} estimate @param {Axis} axis */
function whisker(estimate, axis) {
  return estimate?.interval && h("u", { style: span(axis, ...estimate.interval) });
}

/** All that is known of a figure, for its tooltip. @param {Estimate} estimate @param {Unit} unit */
function details({ count, interval, quartiles }, unit) {
  const range = (/** @type {number[]} */ ends) => ends.map((end) => plain(end, unit)).join(" to ") + unit.unit;
  const lines = [
    interval ? `95% interval: ${range(interval)}` : "Too few fights for an interval",
    quartiles && `Middle half: ${range(quartiles)}`,
    `Counted: ${count}`,
  ];
  return lines.filter(Boolean).join("\n");
}

/** @param {Estimate | null} estimate @param {Axis} axis @param {Unit} unit @param {string} [colour] Without it, the run before. */
function bar(estimate, axis, unit, colour) {
  const length = estimate && h("i", { style: { ...span(axis, 0, estimate.value), background: colour ?? "" } });
  return h(
    "div",
    { class: `plotted ${colour ? "after" : "before"}`, title: estimate && details(estimate, unit) },
    h("div", "scale", length, whisker(estimate, axis)),
    h("span", {}, estimate ? amount(estimate.value, unit) : "none"),
  );
}

/** A difference is bright only if its interval leaves out zero. @param {Estimate | null} change @param {Axis} axis @param {Unit} unit */
function difference(change, axis, unit) {
  const { interval } = change ?? {};
  const isClear = interval && (interval[0] > 0 || interval[1] < 0);
  const range = interval ? interval.map((end) => signed(end, unit)).join(" to ") : "too few fights";
  const dot = change && h("i", { style: { left: span(axis, change.value, 0).left } });
  return h(
    "div",
    `difference ${isClear ? "clear" : ""}`,
    h("div", "scale", whisker(change, axis), dot),
    change && [h("b", {}, signed(change.value, unit) + unit.step), h("span", {}, range)],
  );
}

/** @param {Axis} axis @param {Unit} unit @param {string} suffix */
function ticks({ from, to }, { scale }, suffix) {
  const label = (/** @type {number} */ at) =>
    `${from < 0 && at ? (at < 0 ? "−" : "+") : ""}${Number(Math.abs(at * scale).toPrecision(3))}${at === to ? suffix : ""}`;
  return h(
    "div",
    "axis",
    [from, (from + to) / 2, to].map((at) => h("span", {}, label(at))),
  );
}

/**
 * @param {Results} results
 * @param {{ title: string, about: string, unit: Unit, rows: Row[], most?: number }} plot
 */
function chart({ before, after, rows: all }, { title, about, unit, rows, most }) {
  const figures = rows.flatMap((row) => [row.before, row.after]);
  const [least, changes] = [1 / unit.scale, rows.map((row) => row.difference)];
  const [axis, reach] = [{ from: 0, to: most ?? extent(figures, least) }, extent(changes, least)];
  const either = { from: -reach, to: reach };
  const difficulties = [...new Set(all.map((row) => row.difficulty))];
  const line = (/** @type {Row} */ row) =>
    h(
      "div",
      { class: "figure", "data-difficulty": row.difficulty },
      h("span", { class: "name muted", title: row.difficulty }, row.difficulty),
      h(
        "div",
        {},
        before && bar(row.before, axis, unit),
        bar(row.after, axis, unit, COLOURS[difficulties.indexOf(row.difficulty) % COLOURS.length]),
      ),
      before && difference(row.difference, either, unit),
    );
  const groups = [...new Set(rows.map((row) => row.item || row.kind))].map((name) => ({
    name,
    own: rows.filter((row) => (row.item || row.kind) === name),
  }));
  const weight = (/** @type {Row[]} */ own) => own.reduce((sum, row) => sum + (row.after?.value ?? 0), 0);
  const series = groups
    .sort((a, b) => weight(b.own) - weight(a.own))
    .map(({ name, own }) => h("div", "series", name && h("h4", { class: "name", title: name }, name), own.map(line)));
  const axes = h("div", "figure", h("span"), ticks(axis, unit, unit.unit), before && ticks(either, unit, unit.step));
  const source = before
    ? `Grey: run ${before.number}. Colour: run ${after.number}.`
    : `Run ${after.number}: ${settings(after)}.`;
  return h(
    "section",
    { class: "chart", "aria-label": title },
    h("h2", "name", title),
    h("p", "muted", about),
    figures.some(Boolean) ? [...series, axes] : h("p", {}, after.running ? "None yet." : "There were none."),
    h("p", "origin", source),
  );
}

/** How a run's fights ended, and by what rule. @param {RunInfo} run */
function endings(run) {
  const late = run.difficulties.reduce((sum, it) => sum + it.out_of_time, 0);
  const rules = new Set(run.goals.map((goal) => GOALS[goal]));
  const unfinished =
    late > 0 && `${late} of run ${run.number}'s ${fights(run)} fights ran out of time, which is no win.`;
  return ["How often the bots won.", ...rules, unfinished].filter(Boolean).join(" ");
}

/** @param {Results} results */
export function charts(results) {
  const of = (/** @type {Row["measure"]} */ measure) => results.rows.filter((row) => row.measure === measure);
  const actions = [...new Set(of("actions").map((row) => row.kind))].map((kind) => ({
    title: `Actions of ${kind}`,
    about: "Each one's share of those that it began once it was in the fight.",
    unit: PERCENT,
    rows: of("actions").filter((row) => row.kind === kind),
    most: 1,
  }));
  return [
    { title: "Win rate", about: endings(results.after), unit: PERCENT, rows: of("win-rate"), most: 1 },
    { title: "Time to win", about: "The median of the fights that were won.", unit: SECONDS, rows: of("time-to-win") },
    { title: "Time to kill", about: "The median, from first wound to death.", unit: SECONDS, rows: of("time-to-kill") },
    {
      title: "Attacks on the bots",
      about: "Each outcome's share of the attacks that reached a bot.",
      unit: PERCENT,
      rows: of("attacks"),
      most: 1,
    },
    ...actions,
  ].map((plot) => chart(results, plot));
}
