// One enemy's brain: its active path lit, why each other branch lost, and what it knows.

/** @import { BrainNode, Insight } from "../types.js" */
/** @import { Colours } from "./colours.js" */
import { button, empty, fill, h, refill } from "../dom.js";
import { prose } from "../edit/field.js";
import { clock } from "./story.js";

/** A reason older than this many ticks is shown faintly. */
const FRESH = 60;

/** @typedef {{ breakpoints: Set<string>, reveal: (key: string) => void }} Source */

/** @param {(string | number)[]} pair */
function fact([name, value]) {
  return h("div", "fact", h("span", { title: name }, name), h("b", { title: value }, value));
}

const SECTIONS = ["Senses and tactics", "Decisions", "Body", "Variables and cooldowns"];

export class Debugger {
  #head = h("div", "toolbar");
  #outline = h("div", "outline");
  /** Each list is filled by itself, so that it stays scrolled while the others change. */
  #lists = SECTIONS.map(() => h("div"));
  #facts = h(
    "div",
    "facts",
    SECTIONS.map((title, at) => h("section", { "aria-label": title }, h("h3", {}, title), this.#lists[at])),
  );
  element = h("aside", "debugger", this.#head, this.#outline, this.#facts);
  /** @type {{ row: HTMLElement, why: HTMLElement, score: HTMLElement, terms: HTMLElement }[]} */
  #rows = [];
  #drawn = "";
  #leaf = -1;

  /** @param {Source} [source] Without it, the pack's files are not at hand. */
  constructor(source) {
    this.source = source;
  }

  /** @param {string} title @param {string} advice */
  idle(title, advice) {
    if (this.#drawn !== title + advice) fill(this.#outline, empty(title, advice));
    this.#drawn = title + advice;
    this.#head.hidden = this.#facts.hidden = true;
  }

  /** @param {BrainNode} node */
  #row({ depth, word, text, key }) {
    const [why, score, { source }] = [h("span", "why"), h("span", "score"), this];
    const terms = h("div", { class: "terms", style: { "--depth": String(depth + 1) } });
    const toggle = () => key && (source?.breakpoints.delete(key) || source?.breakpoints.add(key));
    const [, lead, rest] = /^([^ (]*)(.*)$/s.exec(text) ?? [];
    const row = h(
      "div",
      {
        class: "step",
        "data-word": word,
        style: { "--depth": String(depth) },
        title: text,
        ondblclick: () => key && source?.reveal(key),
      },
      source &&
        key &&
        button("", toggle, {
          class: "break",
          "aria-label": `Break on ${text}`,
          title: "Stop when this runs",
          ondblclick: (/** @type {Event} */ event) => event.stopPropagation(),
        }),
      h("span", "guides"),
      h("span", "says", h("span", "what", h("b", {}, lead), rest), why),
      score,
    );
    return { row, why, score, terms };
  }

  /** @param {Insight} insight @param {BrainNode[]} nodes @param {Colours} colours @param {number | null} [stoppedAt] */
  draw(insight, nodes, colours, stoppedAt = null) {
    const { kind, enemy, master, target, health, phase, active, meanwhile } = insight;
    this.#head.hidden = this.#facts.hidden = false;
    refill(this.#head, [kind, enemy, master, target, health], () => [
      h("h2", "name", `${kind} #${enemy}`),
      h("span", "muted grow", `${Math.max(0, health[0])}/${health[1]}`),
      h("span", "muted", "master"),
      h("span", { "aria-label": "Master" }, colours.label(master)),
      h("span", "muted", "target"),
      target === null ? "none" : colours.label(target),
    ]);
    const signature = JSON.stringify(nodes);
    if (this.#drawn !== signature) {
      this.#rows = nodes.map((node) => this.#row(node));
      fill(
        this.#outline,
        this.#rows.flatMap(({ row, terms }, node) => (nodes[node].word === "option" ? [row, terms] : [row])),
      );
    }
    this.#drawn = signature;
    const reasons = new Map(insight.reasons.map(([node, text, age]) => [node, { text, age }]));
    for (const [node, left] of insight.waits)
      reasons.set(node, { text: left === "spent" ? "it has run once" : `waits ${left}`, age: 0 });
    const scores = new Map(insight.scores.map((scored) => [scored.node, scored]));
    /** @type {HTMLElement[]} */
    const reworded = [];
    this.#rows.forEach(({ row, why, score, terms }, node) => {
      const [lit, scored] = [active.includes(node) || meanwhile.includes(node), scores.get(node)];
      const reason = lit ? undefined : reasons.get(node);
      const states = {
        lit,
        leaf: node === active.at(-1) || node === meanwhile.at(-1),
        stopped: node === stoppedAt,
        armed: this.source?.breakpoints.has(nodes[node].key ?? ""),
        old: (scored?.age ?? reason?.age ?? 0) > FRESH,
      };
      for (const [name, holds] of Object.entries(states)) row.classList.toggle(name, Boolean(holds));
      refill(why, reason?.text ?? "", () => (reworded.push(row), prose(reason?.text ?? "")));
      refill(score, scored?.total ?? "", () => [scored?.total ?? ""]);
      refill(terms, scored?.terms ?? [], () => (scored?.terms ?? []).map(fact));
    });
    // A row that has needed two lines keeps them, so that the rows beneath it do not jump about.
    const heights = reworded.map((row) => row.offsetHeight);
    reworded.forEach((row, at) => heights[at] > 0 && (row.style.minHeight = `${heights[at]}px`));
    if (this.#leaf !== (this.#leaf = active.at(-1) ?? -1) && !this.#outline.matches(":hover"))
      this.#rows[this.#leaf]?.row.scrollIntoView({ block: "nearest" });
    const waits = insight.waits.map(([node, left]) => [
      /\[(.*?)\]/.exec(nodes[node]?.text)?.[1] ?? nodes[node]?.word,
      left === "spent" ? left : `waits ${left}`,
    ]);
    const variables = [...(phase ? [["phase", phase]] : []), ...insight.variables];
    const decisions = insight.decisions.map(([tick, text]) => [text, clock(tick)]);
    [insight.sensors, decisions, insight.body, [...variables, ...waits]].forEach((pairs, at) =>
      refill(this.#lists[at], pairs, () => (pairs.length ? pairs.map(fact) : [h("div", "muted", "None")])),
    );
  }
}
