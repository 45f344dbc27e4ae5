// The fight in a corner of the editor, with the path of one enemy lit on the open graph.

/** @import { Session } from "../fight/session.js" */
/** @import { Pack } from "../pack.js" */
import { button, h, refill } from "../dom.js";
import { Arena } from "../fight/arena.js";
import { family } from "../pack.js";

/** @param {Pack} pack @param {Session} session @param {HTMLElement} canvas What holds the open document. */
export function preview(pack, session, canvas) {
  const arena = new Arena({ compact: true, pick: (enemy) => session.select(enemy) });
  const caption = h("div", "row");
  const element = h("div", "preview", caption, arena.element);
  let [wanted, shown] = [false, false];

  const light = () => {
    const keys = wanted ? session.activeKeys : new Set();
    const root = pack.view.document?.node;
    // A subtree is copied in where it is used, so its use is lit when its own first node is.
    for (const node of root ? family(root) : []) {
      const leads = (/** @type {string | null} */ id) => {
        const within = pack.view.index.entries.find((entry) => entry.id === id)?.key;
        return within !== undefined && [...keys].some((key) => `${key}.`.startsWith(`${within}.`));
      };
      if (node === root && leads(pack.open)) keys.add(node.key);
      if (keys.has(node.key))
        for (const child of node.children) if (child.opens && leads(child.opens)) keys.add(child.key);
    }
    for (const part of canvas.querySelectorAll("[data-key]"))
      part.classList.toggle("lit", keys.has(part.getAttribute("data-key")));
  };
  const draw = () => {
    const { insight, stale } = session.frame ?? {};
    const text = !wanted
      ? "Live preview"
      : session.trouble
        ? "Cannot play"
        : stale
          ? "Last good pack"
          : insight
            ? `${insight.kind} #${insight.enemy}`
            : "Click an enemy";
    const isPaused = wanted && session.paused;
    refill(caption, [text, wanted, isPaused], () => [
      h("span", "grow name", isPaused ? "Paused" : text),
      isPaused && button("Resume", () => session.pause(false), { "aria-label": "Resume the preview" }),
      button(wanted ? "Stop" : "Start", () => show(shown, !wanted), {
        "aria-label": `${wanted ? "Stop" : "Start"} the preview`,
      }),
    ]);
    arena.element.hidden = !wanted;
    if (wanted) session.paint(arena, false);
    light();
  };
  const show = (/** @type {boolean} */ now, wants = wanted || (now && session.frame !== null && !shown)) => {
    [shown, wanted] = [now, wants];
    session.attend(draw, shown && wanted);
    draw();
  };
  pack.watch(() => (session.follows = pack.open.startsWith("brain ") ? pack.open.slice("brain ".length) : null));
  return { element, light, show };
}
