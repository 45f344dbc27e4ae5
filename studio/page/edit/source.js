// A file's own text, for what no other view can mend, such as a fault of syntax.

/** @import { Pack } from "../pack.js" */
import { h, refill } from "../dom.js";

const LINE_HEIGHT = 19;
const PAUSE_MS = 500;

export class SourceView {
  #area = h("textarea", { spellcheck: "false", wrap: "off", "aria-label": "Source text" });
  #gutter = h("div", "gutter");
  element = h("div", "source", this.#gutter, this.#area);
  /** The document shown, its file, and the text that the server is known to have. */
  #shown = { id: "", file: "", text: "" };
  #timer = 0;
  #sending = 0;

  /** @param {Pack} pack */
  constructor(pack) {
    this.pack = pack;
    this.#area.addEventListener("scroll", () => (this.#gutter.scrollTop = this.#area.scrollTop));
    this.#area.addEventListener("blur", () => this.#send());
    this.#area.addEventListener("input", () => {
      clearTimeout(this.#timer);
      this.#timer = setTimeout(() => this.#send(), PAUSE_MS);
      this.#number();
    });
  }

  get isFocused() {
    return document.activeElement === this.#area;
  }

  async #send() {
    const [{ file, text }, value] = [this.#shown, this.#area.value];
    if (value === text) return;
    this.#shown.text = value;
    this.#sending += 1;
    // `was` lets the server refuse, if another program has changed the file since.
    await this.pack.edit({ op: "text", file, value, was: text });
    this.#sending -= 1;
    this.draw();
  }

  #number() {
    const count = this.#area.value.split("\n").length;
    const problems = this.pack.view.index.problems.filter((problem) => problem.file === this.#shown.file);
    const number = (/** @type {number} */ line) => {
      const problem = problems.find((found) => found.line === line);
      return h("div", { class: problem?.severity, title: problem?.message }, line);
    };
    refill(this.#gutter, [count, problems], () => Array.from({ length: count }, (_, at) => number(at + 1)));
  }

  /** @param {number} line */
  scrollTo(line) {
    this.#area.scrollTop = (line - 3) * LINE_HEIGHT;
  }

  draw() {
    const source = this.pack.view.document?.source;
    if (!source) return;
    const isAnother = this.#shown.id !== this.pack.open;
    if (this.#shown.file !== source.file || (this.#sending === 0 && this.#area.value === this.#shown.text)) {
      this.#shown = { id: this.pack.open, ...source };
      if (this.#area.value !== source.text) this.#area.value = source.text;
    }
    this.#number();
    this.#shown.id = this.pack.open;
    if (isAnother && !this.isFocused) this.scrollTo(source.line);
  }
}
