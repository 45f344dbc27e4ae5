// What the designer has typed and the pack does not have: a field's text, wherever that differs from its `defaultValue`.

import { toast } from "../api.js";
import { h, isTyping } from "../dom.js";

/** @typedef {HTMLInputElement | HTMLTextAreaElement} Box */

/** @param {unknown} element @returns {element is Box} */
function isBox(element) {
  return element instanceof HTMLInputElement || element instanceof HTMLTextAreaElement;
}

/** Whether undo belongs to the field in which a key was pressed, and not to the pack. @param {Event} event */
export function hasOwnUndo(event) {
  const { target } = event;
  if (target instanceof Element && target.closest("dialog")) return true;
  return isTyping(event) && isBox(target) && target.value !== target.defaultValue;
}

/** Shows why a field's text was not taken, until it is typed in again. An empty `why` clears that. @param {Box} box @param {string} why */
export function markRefused(box, why) {
  box.closest(".entry")?.querySelector(".refusal")?.remove();
  box.setAttribute("aria-invalid", String(why !== ""));
  box.dataset.refused = why;
  if (why) box.closest(".entry")?.append(h("span", { class: "refusal", role: "alert" }, why.replaceAll("`", "")));
}

/** Why something that is typed on the page is not in the pack, if anything is not. */
export function standingRefusal() {
  const box = document.querySelector("[aria-invalid=true]");
  return isBox(box) ? box.dataset.refused : undefined;
}

// Leaving a field makes its edit. That must come before whatever the press does, which may take the field away.
addEventListener(
  "pointerdown",
  ({ target }) => {
    const box = document.activeElement;
    if (!isBox(box) || !box.dataset.place || !(target instanceof Element)) return;
    if (target !== box && !target.closest(".suggestions")) box.blur();
  },
  true,
);

let redrawing = false;

/** Whether a field is losing the focus only because it is being drawn again. */
export function isRedrawing() {
  return redrawing;
}

/**
 * Draws again, and gives the field that had the focus both that and its unfinished text back. It is found by the
 * node or row that it belongs to, wherever that now is.
 * @param {() => void} draw
 */
export function keepingFocus(draw) {
  const [old, wasListing] = [document.activeElement, document.querySelector(".suggestions") !== null];
  redrawing = true;
  try {
    draw();
  } finally {
    redrawing = false;
  }
  if (!(old instanceof HTMLElement) || old.isConnected || !old.dataset.place) return;
  document.querySelector(".suggestions")?.remove();
  const { owner = "", place } = old.dataset;
  const fresh = document.querySelector(`[data-owner="${CSS.escape(owner)}"][data-place="${CSS.escape(place)}"]`);
  if (fresh instanceof HTMLElement) fresh.focus({ preventScroll: true });
  if (!isBox(old)) return;
  const isUnfinished = old.value !== old.defaultValue;
  if (!isBox(fresh)) {
    if (isUnfinished) toast(`What you were editing has changed on disk, so “${old.value}” was not put in.`, "error");
    return;
  }
  if (isUnfinished) {
    const theirs = fresh.defaultValue;
    const clash = `This became “${theirs}” while you were typing. Enter replaces that, and Escape keeps it.`;
    fresh.value = old.value;
    if (theirs !== old.value) markRefused(fresh, theirs === old.defaultValue ? (old.dataset.refused ?? "") : clash);
  }
  const isAllSelected = old.selectionStart === 0 && old.selectionEnd === old.value.length;
  fresh.setSelectionRange(old.selectionStart, isAllSelected ? fresh.value.length : old.selectionEnd);
  if (wasListing) fresh.click();
}
