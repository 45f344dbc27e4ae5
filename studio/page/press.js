// Keeps each press of the pointer to exactly one action.

let isDown = false;
/** Those who wait for the press to end. @type {(() => void)[]} */
const waiting = [];
const LIST_POLL_MS = 50;

function release() {
  isDown = false;
  // The click follows the release in the same task, and must find the page as it was pressed.
  setTimeout(() => isDown || waiting.splice(0).forEach((go) => go()));
}

addEventListener("pointerdown", () => (isDown = true), true);
for (const name of ["pointerup", "pointercancel", "contextmenu", "change"])
  addEventListener(
    name,
    (event) => (name !== "change" || event.target instanceof HTMLSelectElement) && release(),
    true,
  );
addEventListener("blur", release);
// A list that the browser opens keeps the release to itself.
addEventListener("pointermove", (event) => isDown && event.buttons === 0 && release(), true);
addEventListener("keydown", (event) => event.target instanceof HTMLSelectElement && release(), true);

// The second click of a double-click would fall on whatever the first has put there.
addEventListener(
  "click",
  (event) => {
    const target = event.target instanceof Element ? event.target.closest("button, [role=option]") : null;
    if (event.detail < 2 || !target || target.hasAttribute("data-repeats")) return;
    event.preventDefault();
    event.stopPropagation();
  },
  true,
);

/** Whether drawing the page again would take something from under the pointer. */
export function isPressing() {
  return isDown || (CSS.supports("selector(:open)") && document.querySelector(".edit select:open") !== null);
}

/** Waits until the page may be drawn again. */
export async function released() {
  while (isPressing())
    await new Promise((go) => (isDown ? waiting.push(() => go(null)) : setTimeout(go, LIST_POLL_MS)));
}
