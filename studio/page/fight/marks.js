// The events that show in the arena for a moment: aid between two bodies, and a part that breaks.

/** @import { Body, FeedEvent, Point, Scene } from "../types.js" */

const SHOWN_TICKS = 54;

/** Those of `events` that the arena shows at `tick`. @param {FeedEvent[]} events @param {number} tick */
export function stillShown(events, tick) {
  return events.filter((event) => ["aided", "broke"].includes(event.type) && tick - event.tick < SHOWN_TICKS);
}

/** @param {Scene} scene @param {{ player?: string, enemy?: number }} who @returns {Body | undefined} */
function find({ bodies }, { player, enemy }) {
  return bodies.find((body) =>
    enemy === undefined ? body.enemy === null && body.name === player : body.enemy === enemy,
  );
}

/**
 * Where each event is drawn, its word, and how much of its time has passed. Aid also has its giver's place.
 * @param {FeedEvent[]} events
 * @param {Scene} scene
 * @returns {{ at: Point, from?: Point, text: string, isAid: boolean, age: number }[]}
 */
export function marks(events, scene) {
  return stillShown(events, scene.tick).flatMap((event) => {
    const isAid = event.type === "aided";
    const body = find(scene, isAid ? event.receiver : { enemy: event.enemy });
    if (!body) return [];
    const text = !isAid ? `${event.part} broke` : event.healed > 0 ? `+${event.healed}` : "";
    const from = isAid ? find(scene, event.giver)?.position : undefined;
    return [{ at: body.position, from, text, isAid, age: Math.max(0, scene.tick - event.tick) / SHOWN_TICKS }];
  });
}
