// A room's events, in words.

/** @import { FeedEvent } from "../types.js" */
import { h } from "../dom.js";

const KEPT = 5;
const EXCERPT = 120;

/** @param {number} tick */
export function clock(tick) {
  return `${Math.floor(tick / 3600)}:${(Math.floor((tick % 3600) / 6) / 10).toFixed(1).padStart(4, "0")}`;
}

/** The start of a game's own message, quoted, with nothing in it that could reorder or break the line. @param {FeedEvent} event */
function excerpt({ text, base64 }) {
  if (text === null) return `${atob(base64).length} bytes`;
  const letters = [...text.replace(/[\p{Cc}\p{Bidi_Control}\p{Zl}\p{Zp}]/gu, "\ufffd")];
  return `“${letters.slice(0, EXCERPT).join("")}${letters.length > EXCERPT ? "…" : ""}”`;
}

/** A body as the feed names it. @param {{ player?: string, enemy?: number, kind?: string }} body */
function named({ player, enemy, kind }) {
  return enemy === undefined ? (player ?? "someone who left") : `${kind ?? "enemy"} #${enemy}`;
}

/** An event in words, or nothing if it is too common to tell. @param {FeedEvent} event */
function words(event) {
  const { player, enemy, body } = event;
  /** @type {Record<string, () => string>} */
  const tellers = {
    handoff: () => `#${enemy} handed from ${event.from ?? "server"} to ${event.to ?? "server"}`,
    absent: () =>
      `${player} stalled; the server took over ${event.enemies} ${event.enemies === 1 ? "enemy" : "enemies"}`,
    present: () => `${player} entered play`,
    revived: () => `${player} lives again`,
    left: () => `${player} left`,
    died: () => `${named(body)} died`,
    broke: () => `${named(event.by)} broke the ${event.part} of ${event.kind} #${enemy}`,
    aided: () =>
      event.healed > 0
        ? `${named(event.giver)} healed ${named(event.receiver)} for ${event.healed}`
        : `${named(event.giver)} aided ${named(event.receiver)}`,
    phase: () => `${event.kind} #${enemy} entered phase ${event.phase}`,
    custom: () => `#${enemy} emitted ${event.name}`,
    restored: () => `#${enemy} is whole again`,
    resumed: () => "The room went on from a save",
    pace: () => (event.resting ? `The party rests, at a pressure of ${event.pressure}` : "The rest is over"),
    stuck: () => `${event.kind} #${enemy} found no way`,
    limit: () => `${named(body)} reached the limit ${event.limit}`,
    gate: () => `${event.gate} ${event.closed ? "closed" : "opened"}`,
    wave: () => `Wave ${event.wave}`,
    message: () => `${player ?? event.spectator ?? "The backend"} to ${event.recipient ?? event.to}: ${excerpt(event)}`,
    undelivered: () => `${player ?? event.spectator} missed ${event.messages.length} of the backend's messages`,
    spectator_joined: () => `${event.spectator} is watching`,
    spectator_left: () => `${event.spectator} stopped watching`,
    reset: () => "The encounter was set up again",
    won: () => "The players won",
    wiped: () => "The players were wiped out",
  };
  return Object.hasOwn(tellers, event.type) ? tellers[event.type]() : "";
}

/**
 * The latest that are worth telling. A takeover outlasts the handoffs that it causes. Only the latest aid is told,
 * and one that healed before one that did not, since a healing zone gives several a second.
 * @param {FeedEvent[]} kept
 * @param {FeedEvent[]} fresh
 */
export function remember(kept, fresh) {
  const told = [...kept, ...fresh.filter(words)];
  const aids = told.filter((event) => event.type === "aided");
  const aid = aids.findLast((event) => event.healed > 0) ?? aids.at(-1);
  const all = told.filter((event) => event.type !== "aided" || event === aid);
  const takeover = all.findLast((event) => event.type === "absent" && all[all.length - 1].tick - event.tick < 300);
  const last = all.slice(-KEPT);
  return takeover && !last.includes(takeover) ? [takeover, ...last.slice(1)] : last;
}

/** @param {FeedEvent[]} events */
export function story(events) {
  return events.map((event) =>
    h("div", event.type === "absent" ? "warning" : "", h("span", "muted", clock(event.tick)), words(event)),
  );
}
