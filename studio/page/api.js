// Calls to the studio's server, which does all checking, editing and simulation.

import { h } from "./dom.js";

/** The server said no, in words for the designer. */
export class Refusal extends Error {}

/**
 * @param {string} name
 * @param {object} [body]
 * @returns {Promise<any>}
 */
export async function call(name, body = {}) {
  const request = { method: "POST", headers: { "content-type": "application/json" }, body: JSON.stringify(body) };
  const response = await fetch(`api/${name}`, request).catch(() => {
    throw new Refusal("The studio is not running. Start it again, and this page will carry on.");
  });
  if (!response.ok) throw new Refusal(await response.text());
  const reply = await response.json();
  if ("refused" in reply) throw new Refusal(reply.refused);
  return reply.ok;
}

/** The words of a refusal. Anything else is a fault in the page. @param {unknown} error */
export function reason(error) {
  if (error instanceof Refusal)
    return error.message.replace(/^[a-z]+(?= )/, (word) => word[0].toUpperCase() + word.slice(1));
  throw error;
}

/** @param {string} message @param {"error" | "note"} [sort] */
export function toast(message, sort = "note") {
  document.querySelector(".toast")?.remove();
  const element = h("div", { class: `toast ${sort}`, role: "alert", onclick: () => element.remove() }, message);
  document.body.append(element);
  setTimeout(() => element.remove(), sort === "error" ? 8000 : 3000);
}

/** Shows a caught error to the designer. @param {unknown} error */
export function complain(error) {
  toast(reason(error), "error");
}

/** Repeats some work while it is wanted, never twice at once. */
export class Loop {
  #wanted = false;
  #running = false;

  /** @param {() => Promise<number>} work Gives the milliseconds to rest; zero is until the next frame. */
  constructor(work) {
    this.work = work;
  }

  /** @param {boolean} wanted */
  async run(wanted) {
    this.#wanted = wanted;
    if (this.#running) return;
    this.#running = true;
    try {
      while (this.#wanted) {
        const rest = await this.work();
        await new Promise((go) => (rest ? setTimeout(go, rest) : requestAnimationFrame(go)));
      }
    } finally {
      this.#running = false;
    }
  }
}
