// The Balance tab: many seeds against bots, plotted by difficulty.

/** @import { Results, Spread, Summary, Tab } from "../types.js" */
/** @import { Pack } from "../pack.js" */
import { Loop, call, complain } from "../api.js";
import { button, empty, h, picker, refill } from "../dom.js";

const COLOURS = ["#5aa9ff", "#6ee7a8", "#ff8a65", "#c79bff", "#ffd54f", "#4dd0e1", "#f48fb1", "#aed581"];
const POLL_MS = 300;

/** @typedef {{ share: number, text: string, range?: number[] }} Mark */

const sum = (/** @type {number[]} */ numbers) => numbers.reduce((total, number) => total + number, 0);
const fights = (/** @type {Summary} */ summary) => summary.wins + summary.losses + summary.out_of_time;
const percent = (/** @type {number} */ share) => `${Math.round(share * 100)}%`;

/** A bar for each difficulty, with a whisker where there is a range. @param {string} label @param {(Mark | null)[]} marks */
function bars(label, marks) {
  const bar = (/** @type {Mark | null} */ mark, /** @type {number} */ at) => {
    const [from, to] = mark?.range ?? [];
    const length =
      mark && h("i", { style: { width: `${mark.share * 100}%`, background: COLOURS[at % COLOURS.length] } });
    const whisker = mark?.range && h("u", { style: { left: `${from * 100}%`, width: `${(to - from) * 100}%` } });
    return mark !== null && h("div", "plotted", h("div", "scale", length, whisker), h("span", {}, mark.text));
  };
  return h("div", "series", h("span", { class: "name", title: label }, label), h("div", {}, marks.map(bar)));
}

/** @param {string} title @param {string} about @param {HTMLElement[]} series */
function chart(title, about, series) {
  return h(
    "section",
    { class: "chart", "aria-label": title },
    h("h2", {}, title),
    h("p", "muted", about),
    series.length ? series : h("p", "muted", "None yet."),
  );
}

/** @param {Spread | null | undefined} spread @param {number} longest @returns {Mark} */
function timed(spread, longest) {
  return spread
    ? {
        share: spread.median / longest,
        range: [spread.low / longest, spread.high / longest],
        text: `${spread.median.toFixed(1)} s`,
      }
    : { share: 0, text: "never" };
}

/** @param {Summary[]} all */
function charts(all) {
  const keysOf = (/** @type {(summary: Summary) => object | undefined} */ part) =>
    [...new Set(all.flatMap((summary) => Object.keys(part(summary) ?? {})))].sort();
  const longest = (/** @type {(Spread | null)[]} */ spreads) =>
    Math.max(0.1, ...spreads.map((spread) => spread?.high ?? 0));
  const alone = (/** @type {(summary: Summary) => Mark} */ mark) =>
    all.map((own) =>
      bars(
        own.name,
        all.map((other) => (other === own ? mark(own) : null)),
      ),
    );
  const winRate = alone((it) => ({
    share: it.wins / (fights(it) || 1),
    range: it.interval,
    text: percent(it.wins / (fights(it) || 1)),
  }));
  const unfinished = `${sum(all.map((it) => it.out_of_time))} of ${sum(all.map(fights))} fights ran out of time, which is not a win.`;
  const [slowestWin, slowestKill] = [
    longest(all.map((it) => it.time_to_win)),
    longest(all.flatMap((it) => Object.values(it.time_to_kill))),
  ];
  const kills = keysOf((it) => it.time_to_kill).map((kind) =>
    bars(
      kind,
      all.map((it) => timed(it.time_to_kill[kind], slowestKill)),
    ),
  );
  const uses = keysOf((it) => it.uses).map((kind) => {
    const share = (/** @type {Summary} */ it, /** @type {string} */ action) =>
      (it.uses[kind]?.[action] ?? 0) / (sum(Object.values(it.uses[kind] ?? {})) || 1);
    const actions = keysOf((it) => it.uses[kind]).sort((a, b) => share(all[0], b) - share(all[0], a));
    const most = Math.max(...all.flatMap((it) => actions.map((action) => share(it, action))));
    const series = actions.map((action) =>
      bars(
        action,
        all.map((it) => ({ share: share(it, action) / most, text: percent(share(it, action)) })),
      ),
    );
    return chart(`Actions of ${kind}`, "Each one's share of all that it began.", series);
  });
  return [
    chart("Win rate", `How often the bots won, with a 95% interval. ${unfinished}`, winRate),
    chart(
      "Time to win",
      "The median, and the middle half of wins.",
      alone((it) => timed(it.time_to_win, slowestWin)),
    ),
    chart("Time to kill", "From first wound to death: the median, and the middle half.", kills),
    ...uses,
  ];
}

/** @param {Pack} pack @returns {Tab} */
export function balanceTab(pack) {
  const trial = { encounter: "", bots: 4, seeds: 20, seconds: 120 };
  const [form, state, legend, plots] = [
    h("div", "row"),
    h("div", "row grow"),
    h("div", "row legend"),
    h("div", "charts"),
  ];
  const element = h("div", "fight", h("div", "toolbar", form, state, legend), h("div", "scroller", plots));

  const number = (/** @type {string} */ label, /** @type {"bots" | "seeds" | "seconds"} */ key) => {
    const input = h("input", {
      type: "number",
      min: 1,
      value: trial[key],
      oninput: () => (trial[key] = Math.max(0, Math.round(input.valueAsNumber) || 0)),
    });
    return h("label", "control", h("span", {}, label), input);
  };
  const draw = (/** @type {Results | null} */ results) => {
    const { encounters } = pack.view;
    if (!encounters.includes(trial.encounter)) trial.encounter = encounters[0] ?? "";
    refill(form, encounters, () => [
      picker("Encounter", encounters, trial.encounter, (name) => (trial.encounter = name)),
      number("Bots", "bots"),
      number("Seeds", "seeds"),
      number("Seconds each", "seconds"),
    ]);
    const all = results?.difficulties ?? [];
    const [done, total, running] = [sum(all.map(fights)), (results?.trial.seeds ?? 0) * all.length, results?.running];
    const progress = results && h("span", "muted", `${done} of ${total} fights in ${results.trial.encounter}`);
    const remark = results?.failure ?? (results?.outdated && "The pack has changed since");
    refill(action, [running], () => [
      button(
        running ? "Stop" : "Run",
        () => call(running ? "balance/stop" : "balance/start", trial).then(draw, complain),
        { class: "primary" },
      ),
    ]);
    refill(state, [done, total, remark], () => [action, progress, remark && h("span", "warning", remark)]);
    refill(
      legend,
      all.map((it) => it.name),
      () =>
        all.map((it, at) =>
          h("span", "who", h("i", { class: "dot", style: { background: COLOURS[at % COLOURS.length] } }), it.name),
        ),
    );
    plots.classList.toggle("none", !results);
    refill(plots, all, () =>
      results
        ? charts(all)
        : [
            empty(
              "How hard is it?",
              "Run plays the encounter against bots, once for each seed at every difficulty, and plots who wins, how long each enemy lasts, and what it does.",
            ),
          ],
    );
  };
  const action = h("span");
  const loop = new Loop(() =>
    call("balance/results")
      .then(draw, () => {})
      .then(() => POLL_MS),
  );
  return { element, show: (shown) => loop.run(shown) };
}
