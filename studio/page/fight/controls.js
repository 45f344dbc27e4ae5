// Keyboard and mouse, as the player's gamepad.

/** @import { Point } from "../types.js" */
import { isTyping } from "../dom.js";

/**
 * The movement keys, by their place on the keyboard, so that any layout has them under the left hand.
 * @type {Record<string, number[]>}
 */
const TRAVEL = {
  KeyW: [0, 1],
  KeyA: [-1, 0],
  KeyS: [0, -1],
  KeyD: [1, 0],
  ArrowUp: [0, 1],
  ArrowLeft: [-1, 0],
  ArrowDown: [0, -1],
  ArrowRight: [1, 0],
};
/** The class's other moves are on the number keys. @type {Record<string, string>} */
const USUAL = { strike: "Click", dodge: "Space", guard: "Right-click", parry: "Q" };

/** Each move with what begins it. @param {string[]} moves */
export function bindings(moves) {
  const others = moves.filter((move) => !Object.hasOwn(USUAL, move));
  return moves.map((move) => [others.includes(move) ? String(others.indexOf(move) + 1) : USUAL[move], move]);
}

/** The input that a key is, if it can begin a move. @param {KeyboardEvent} event */
function inputOf({ code }) {
  return /^(Space|KeyQ|Digit\d)$/.exec(code)?.[0].replace(/^(Key|Digit)/, "");
}

/** @param {PointerEvent} event */
export function buttonOf({ button }) {
  return button === 2 ? "Right-click" : "Click";
}

export class Controls {
  /** A bot plays until a key is pressed. */
  autopilot = true;
  /** @type {Set<string>} */
  #held = new Set();
  /** @type {string | null} */
  #pressed = null;
  /** The input that was last pressed, while it is still down. @type {string | null} */
  #down = null;

  /** @param {() => boolean} isShown */
  constructor(isShown) {
    addEventListener("keydown", (event) => {
      if (!isShown() || isTyping(event) || event.ctrlKey || event.metaKey || event.altKey) return;
      if (event.code.startsWith("Arrow") && event.target instanceof HTMLInputElement) return;
      const pressed = inputOf(event);
      if (event.code in TRAVEL) this.#held.add(event.code);
      else if (!pressed) return;
      else if (!event.repeat) this.press(pressed);
      this.autopilot = false;
      event.preventDefault();
      // Space would otherwise press whichever button was clicked last.
      if (document.activeElement instanceof HTMLElement) document.activeElement.blur();
    });
    addEventListener("keyup", (event) => (this.#held.delete(event.code), this.#release(inputOf(event))));
    addEventListener("pointerup", (event) => this.#release(buttonOf(event)));
    addEventListener("blur", () => (this.#held.clear(), (this.#down = null)));
  }

  /** @param {string} input */
  press(input) {
    this.#pressed = this.#down = input;
  }

  /** @param {string | undefined} input */
  #release(input) {
    if (input === this.#down) this.#down = null;
  }

  /** @param {string[]} moves @param {Point | undefined} from @param {Point | null} toward */
  read(moves, from, toward) {
    if (this.autopilot) return null;
    const [x, z] = [0, 1].map((axis) => [...this.#held].reduce((sum, code) => sum + TRAVEL[code][axis], 0));
    const length = Math.hypot(x, z) || 1;
    const press = bindings(moves).find(([input]) => input === this.#pressed)?.[1] ?? null;
    this.#pressed = null;
    return {
      autopilot: false,
      travel: [x / length, z / length],
      face: from && toward ? Math.atan2(toward[0] - from[0], toward[2] - from[2]) : null,
      press,
      holding: this.#down !== null,
      pointer: toward && [toward[0], toward[2]],
    };
  }
}
