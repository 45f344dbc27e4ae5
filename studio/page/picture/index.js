// Chooses the picture of a document.

/** @import { Pack } from "../pack.js" */
import { LevelView } from "./level/view.js";
import { MotionEditor } from "./motion/editor.js";

const BODIES = ["motion", "enemy"];
const LEVELS = ["level", "encounter"];

export class Pictures {
  /** @type {MotionEditor | undefined} */
  #motion;
  /** @type {LevelView | undefined} */
  #level;

  /** @param {Pack} pack */
  constructor(pack) {
    this.pack = pack;
  }

  /** Whether a declaration of this word has a picture. @param {string | undefined} word */
  static has(word = "") {
    return [...BODIES, ...LEVELS].includes(word);
  }

  /** Whether it opens on its picture. An enemy is mostly numbers, and opens on those. @param {string | undefined} word */
  static leads(word) {
    return Pictures.has(word) && word !== "enemy";
  }

  /** The open document's picture. Each is made when it is first wanted, since it holds a WebGL context. */
  get element() {
    const isBody = BODIES.includes(this.pack.view.document?.node?.word ?? "");
    const { picture } = isBody
      ? (this.#motion ??= new MotionEditor(this.pack))
      : (this.#level ??= new LevelView(this.pack));
    picture.update();
    return picture.element;
  }
}
