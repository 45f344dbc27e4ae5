// The Balance tab: many seeds against bots, plotted by difficulty, and one run against another.

/** @import { Results, RunInfo, Tab } from "../types.js" */
/** @import { Pack } from "../pack.js" */
import { Loop, call, complain, reason } from "../api.js";
import { charts } from "../balance/charts.js";
import { entry, fights, planned, provenance } from "../balance/runs.js";
import { button, empty, h, picker, refill } from "../dom.js";

const POLL_MS = 300;

/** Hands the designer a file. @param {string} name @param {string} text */
function download(name, text) {
  const href = URL.createObjectURL(new Blob([text], { type: "text/csv" }));
  h("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/** @param {string} label @param {number} value @param {number} max */
function wholeNumber(label, value, max) {
  const input = h("input", { type: "number", required: true, min: 1, max, value });
  return { input, element: h("label", "control", h("span", {}, label), input) };
}

/** @param {Pack} pack @returns {Tab} */
export function balanceTab(pack) {
  /** The runs that the designer has picked. The server picks any that they have not. */
  const choice = {
    before: /** @type {number | null} */ (null),
    after: /** @type {number | null} */ (null),
    alone: false,
  };
  /** @type {Results | null} */
  let shown = null;
  let [encounter, asked, hasAnswered] = ["", 0, false];

  /** A page that has been reloaded goes on with the last run's settings, so that the next can be compared with it. */
  const recall = (/** @type {RunInfo} */ { trial }) => {
    encounter = trial.encounter;
    [trial.bots, trial.seeds, trial.seconds].forEach((value, at) => (numbers[at].input.valueAsNumber = value));
  };

  /** Only the answer to the latest question is drawn. */
  const refresh = async () => {
    const own = (asked += 1);
    const results = await call("balance/results", choice);
    if (own !== asked) return;
    if (results && !hasAnswered) recall(results.runs[0]);
    hasAnswered = true;
    draw((shown = results));
  };
  const order = (/** @type {string} */ name, body = {}) => call(name, body).then(refresh).catch(complain);
  const choose = (/** @type {Partial<typeof choice>} */ change) => {
    Object.assign(choice, change);
    refresh().catch(complain);
  };
  const start = (/** @type {Event} */ event) => {
    event.preventDefault();
    const [bots, seeds, seconds] = numbers.map(({ input }) => input.valueAsNumber);
    choice.after = null;
    order("balance/start", { encounter, bots, seeds, seconds });
  };
  const save = async () => {
    const { before, after } = /** @type {Results} */ (shown);
    const text = await call("balance/csv", { before: before?.number, after: after.number, alone: !before });
    if (text) download(`balance-run-${before ? `${before.number}-to-` : ""}${after.number}.csv`, text);
  };

  const numbers = [wholeNumber("Bots", 4, 8), wholeNumber("Seeds", 20, 1000), wholeNumber("Seconds each", 120, 600)];
  const [inputs, progress, list, plots] = [h("div", "row"), h("span", "muted"), h("aside", "runs"), h("div", "charts")];
  const about = h("section", { class: "chart about", "aria-label": "What produced these" });
  const run = h("button", "primary", "Run");
  const stop = button("Stop", () => order("balance/stop"));
  const exporter = button("Export CSV", () => save().catch(complain));
  const fields = numbers.map((it) => it.element);
  const form = h(
    "form",
    { class: "toolbar", onsubmit: start },
    inputs,
    run,
    stop,
    progress,
    h("span", "grow"),
    exporter,
  );
  const split = h("div", "split", list, h("div", "scroller", about, plots));
  const nothing = empty(
    "How hard is it?",
    "Run plays the encounter against bots, once for each seed at every difficulty, and plots who wins, how long each enemy lasts, and what it does. Each run is kept, to compare with the next.",
  );
  const element = h("div", "fight", form, split, nothing);

  const actions = (/** @type {RunInfo} */ { number }) => ({
    before: () => choose(shown?.before?.number === number ? { alone: true } : { before: number, alone: false }),
    after: () => choose({ after: number }),
    remove: () => order("balance/remove", { number }),
  });
  const draw = (/** @type {Results | null} */ results) => {
    const names = pack.view.encounters;
    if (!names.includes(encounter)) encounter = names[0] ?? "";
    refill(inputs, [names, encounter], () => [
      picker("Encounter", names, encounter, (name) => (encounter = name)),
      ...fields,
    ]);
    const latest = results?.runs[0];
    [run.disabled, stop.disabled, exporter.disabled] = [Boolean(latest?.running), !latest?.running, !results];
    [split.hidden, nothing.hidden] = [!results, Boolean(results)];
    progress.textContent = latest ? `${fights(latest)} of ${planned(latest)} fights in ${latest.trial.encounter}` : "";
    if (!results) return;
    const { runs, before, after } = results;
    // The list leaves each run's progress out, so that its buttons stay put under the pointer.
    refill(list, [runs.map((it) => [it.number, it.running]), before?.number, after.number], () =>
      runs.map((it) => entry(it, results, actions(it))),
    );
    refill(about, [before, after, results.outdated], () => provenance(results));
    plots.classList.toggle("compared", before !== null);
    refill(plots, [before, after], () => charts(results));
  };
  // The frame round the views says when the studio cannot be reached.
  const loop = new Loop(() =>
    refresh()
      .catch(reason)
      .then(() => POLL_MS),
  );
  const show = (/** @type {boolean} */ isShown) => {
    if (isShown) draw(shown);
    loop.run(isShown);
  };
  return { element, show };
}
