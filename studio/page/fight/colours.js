// Each player's colour, which is also that of every enemy that they master.

import { h } from "../dom.js";

const PLAYERS = ["#4fc3f7", "#ffb74d", "#81c784", "#f47c8c", "#b39ddb", "#fff176", "#4db6ac", "#bcaaa4"];
/** A player who is called after one of those colours has it. */
const NAMED = ["blue", "gold", "green", "red"];
const SERVER = "#8a93a3";

export const OUTCOMES = /** @type {Record<string, string>} */ ({
  hit: "#ff5d5d",
  evaded: "#6ee7a8",
  guarded: "#9ecbff",
  parried: "#ffe082",
  missed: "#aab2c0",
});

/** Gives out colours in the order in which players are first met, so none changes when one leaves. */
export class Colours {
  /** @type {Map<string, string>} */
  #given = new Map();

  /** @param {string | null} master `null` is the server. */
  of(master) {
    if (master === null) return SERVER;
    if (!this.#given.has(master)) {
      const used = [...this.#given.values()];
      const free = [PLAYERS[NAMED.indexOf(master.toLowerCase())], ...PLAYERS].find((it) => it && !used.includes(it));
      this.#given.set(master, free ?? PLAYERS[used.length % PLAYERS.length]);
    }
    return /** @type {string} */ (this.#given.get(master));
  }

  /** @param {string | null} master */
  label(master) {
    return h(
      "span",
      "who",
      h("i", { class: "dot", style: { background: this.of(master) } }),
      h("span", {}, master ?? "server"),
    );
  }
}

/** Rays and zones, by whose they are. */
export const SIDES = { enemy: "#ff7043", player: "#ffe9a8", aid: "#6ee7a8" };

/** Patrol routes, and the places that an enemy has in mind. */
export const TACTICS = { route: "#b48cf2", landmark: "#8ee8dc" };
