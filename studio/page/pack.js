// The open pack as the server last described it, and what the designer has selected in it.

/** @import { Edit, Node, Palette, View, WorkbenchStatus } from "./types.js" */
import { Loop, call, complain, reason, toast } from "./api.js";
import { isPressing, released } from "./press.js";

const POLL_MS = 300;
/** The edits that move no node. */
const SETTERS = ["set", "set-values", "cell", "rename"];

/** The field that has the focus. Its `data-owner` is the key of its node or row. */
function focused() {
  const element = document.activeElement;
  return element instanceof HTMLElement && "owner" in element.dataset ? element : null;
}

export class Pack extends EventTarget {
  /** The open document's id. */
  open = "";
  /** The selected node's key. */
  selected = "";
  /** Why the server cannot be reached. */
  lost = "";
  /** Documents that were left by opening another from within them. @type {string[]} */
  trail = [];
  /** Calls go one at a time, so that each edit is made to what the last one left. */
  #queue = Promise.resolve();
  #pending = 0;
  /** Rises whenever the designer selects something. */
  #choices = 0;
  /** Rises whenever keys may have come to mean other nodes. */
  layout = 0;

  /** @param {View} view @param {Palette} palette */
  constructor(view, palette) {
    super();
    this.view = view;
    this.palette = palette;
    new Loop(() => this.#enqueue(() => this.#poll(), 0).then(() => POLL_MS)).run(true);
  }

  static async load() {
    const [view, palette] = await Promise.all([call("view", { name: "" }), call("palette")]);
    return new Pack(view, palette);
  }

  /** Calls `draw` now, and after each change. @param {() => void} draw */
  watch(draw) {
    this.addEventListener("change", draw);
    draw();
  }

  #changed() {
    this.dispatchEvent(new Event("change"));
  }

  /** @param {() => Promise<void>} work @param {number} [weight] Zero if no one is waiting for it. */
  #enqueue(work, weight = 1) {
    const count = (/** @type {number} */ by) =>
      document.body.setAttribute("aria-busy", String((this.#pending += by) > 0));
    count(weight);
    this.#queue = this.#queue
      .then(work)
      .catch(complain)
      .catch(reportError)
      .finally(() => count(-weight));
    return this.#queue;
  }

  async #poll() {
    const lost = this.lost;
    try {
      /** @type {WorkbenchStatus} */
      const status = await call("status");
      this.lost = "";
      if (status.revision !== this.view.status.revision) this.layout += 1;
      if (lost || JSON.stringify(status) !== JSON.stringify(this.view.status)) await this.#fetch();
    } catch (error) {
      this.lost = reason(error);
      if (!lost) this.#changed();
    }
  }

  /**
   * Takes up the server's view of a document. The selection and the focus stay with their nodes, wherever those have
   * moved to. Nothing changes during a press, so that it ends on what it began on.
   * @param {string} [id]
   * @param {() => string | null | undefined} [chosen] Gives a key of the new view to select instead.
   */
  async #fetch(id = this.open, chosen) {
    const since = this.view.status.revision;
    const held = () => [this.selected, focused()?.dataset.owner ?? ""];
    /** @type {View} */
    let view;
    for (let keys = held(); ; keys = held()) {
      view = await call("view", { name: id, since, keys });
      if (!view.document) view = await call("view", { name: (id = this.#heir(id, view)), since, keys });
      await released();
      if (!isPressing() && held().every((key, at) => key === keys[at])) break;
    }
    focused()?.setAttribute("data-owner", view.keys[1] ?? "");
    [this.view, this.open, this.selected] = [view, id, chosen?.() ?? view.keys[0] ?? ""];
    this.#changed();
  }

  /** A declaration that has been renamed is still in its place. One that has gone leaves its file. @param {string} id @param {View} view @returns {string} */
  #heir(id, { index: { entries } }) {
    const was = this.view.index.entries.find((entry) => entry.id === id);
    const isNew = (/** @type {string} */ other) => !this.view.index.entries.some((entry) => entry.id === other);
    const heir =
      entries.find((entry) => entry.key === was?.key && isNew(entry.id)) ??
      entries.find((entry) => entry.key === was?.key.replace(/\d+$/, ""));
    return heir?.id ?? id;
  }

  /** @param {string} id @param {string | null} [key] @param {string[]} [trail] */
  show(id, key, trail = []) {
    return this.#enqueue(() => ((this.trail = trail), this.#fetch(id, () => key ?? "")));
  }

  /** Opens a document that the open one refers to. @param {string} id */
  descend(id) {
    return this.show(id, null, [...this.trail, this.open]);
  }

  /** Opens whatever holds a node or a sheet's row. @param {string} key */
  reveal(key) {
    const { entries } = this.view.index;
    const holder = entries.find((entry) => `${key}.`.startsWith(`${entry.key}.`));
    return this.show(holder?.id ?? `file ${key.replace(/@\d+$/, "")}`, key);
  }

  /** @param {string} key */
  select(key) {
    this.selected = key;
    this.#choices += 1;
    this.#changed();
  }

  /** Sends a command, and says whether it was carried out. @param {object} order */
  async order(order) {
    const why = await this.#order(order, true);
    if (why) toast(why, "error");
    return !why;
  }

  /** Sends a command, and gives the reason if it was refused. @param {object} order @param {boolean} moves Whether it may move nodes. */
  async #order(order, moves) {
    const choices = this.#choices;
    let why = "";
    await this.#enqueue(async () => {
      const outcome = await call("order", order).catch((error) => void (why = reason(error)));
      if (outcome?.message) toast(outcome.message);
      await this.#fetch(this.open, () => (moves && choices === this.#choices ? outcome?.select : null));
      if (moves) this.layout += 1;
    });
    return why;
  }

  /**
   * Sends an edit, and gives the reason if it was refused. The server follows its keys through whatever has changed
   * since they were drawn. The selection follows any edit but one that only sets a value.
   * @param {Edit} edit
   * @param {number} [revision] The one that its keys are from, if that is not the one on show.
   */
  attempt(edit, revision = this.view.status.revision) {
    return this.#order({ do: "edit", revision, edit }, !SETTERS.includes(edit.op));
  }

  /** As `attempt`, but shows any refusal, and says whether the edit was made. @param {Edit} edit @param {number} [revision] */
  async edit(edit, revision) {
    const why = await this.attempt(edit, revision);
    if (why) toast(why, "error");
    return !why;
  }

  /** The selected node and its ancestors, outermost first; failing that, the root alone. */
  get lineage() {
    /** @type {Node[]} */
    const line = [];
    const leads = (/** @type {Node} */ child) => `${this.selected}.`.startsWith(`${child.key}.`);
    for (let node = this.view.document?.node ?? undefined; node; node = node.children.find(leads)) line.push(node);
    return line;
  }
}

/** A node's parent and its place there. @param {string} key */
export function placeOf(key) {
  const dot = key.lastIndexOf(".");
  return { parent: key.slice(0, dot), index: Number(key.slice(dot + 1)) };
}

/** A node and all beneath it. @param {Node} node @returns {Node[]} */
export function family(node) {
  return [node, ...node.children.flatMap(family)];
}
