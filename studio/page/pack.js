// The open pack as the server last described it, and what the designer has selected in it.

/** @import { Edit, Node, Palette, View, WorkbenchStatus } from "./types.js" */
import { Loop, call, complain, reason, toast } from "./api.js";

const POLL_MS = 300;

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

  /** @param {string} [id] @param {string} [key] */
  async #fetch(id = this.open, key = this.selected) {
    const was = this.view.index.entries.find((entry) => entry.id === id);
    /** @type {View} */
    let view = await call("view", { name: id });
    // A declaration that has been renamed is still in its place. One that has gone leaves its file.
    const isNew = (/** @type {string} */ other) => !this.view.index.entries.some((entry) => entry.id === other);
    const { entries } = view.index;
    const heir =
      entries.find((entry) => entry.key === was?.key && isNew(entry.id)) ??
      entries.find((entry) => entry.key === was?.key.replace(/\d+$/, ""));
    if (!view.document && heir) view = await call("view", { name: (id = heir.id) });
    [this.view, this.open, this.selected] = [view, id, key];
    this.#changed();
  }

  /** @param {string} id @param {string | null} [key] @param {string[]} [trail] */
  show(id, key, trail = []) {
    return this.#enqueue(() => ((this.trail = trail), this.#fetch(id, key ?? "")));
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
    this.#changed();
  }

  /** @param {object} order */
  order(order) {
    return this.#enqueue(() => this.#order(order).then(() => void (this.layout += 1)));
  }

  /** Sends a command, and says whether it was carried out. @param {object} order @param {boolean} [follow] */
  async #order(order, follow = false) {
    const outcome = await call("order", order).catch(complain);
    if (outcome?.message) toast(outcome.message);
    const key = follow ? outcome?.select : null;
    await this.#fetch(this.open, key ?? this.selected);
    return outcome !== undefined;
  }

  /**
   * Sends an edit, and says whether it was made. The selection follows any edit but one that only sets a value.
   * @param {Edit} edit
   */
  async edit(edit) {
    const isValue = ["set", "cell", "text", "rename"].includes(edit.op);
    const [layout, seen] = [this.layout, this.view.status.revision];
    let done = false;
    await this.#enqueue(async () => {
      // An edit may follow others that the designer has not yet seen only if those moved nothing.
      const revision = layout === this.layout || edit.op === "text" ? this.view.status.revision : seen;
      done = await this.#order({ do: "edit", revision, edit }, !isValue);
      if (!isValue || edit.op === "text") this.layout += 1;
    });
    return done;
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
