// A file's own text, for what no other view can mend, such as a fault of syntax.

/** @import { Pack } from "../pack.js" */
import { button, h, refill } from "../dom.js";
import { markRefused } from "./typing.js";

const LINE_HEIGHT = 19;
const PAUSE_MS = 500;

export class SourceView {
  /** Its `defaultValue` is the text that the server is known to have. */
  #area = h("textarea", { spellcheck: "false", wrap: "off", "aria-label": "Source text" });
  #gutter = h("div", "gutter");
  #banner = h("div");
  element = h("div", "source", this.#banner, h("div", "text", this.#gutter, this.#area));
  /** The document that is shown, and its file. */
  #shown = { id: "", file: "" };
  /** By file, the typing that was refused, and the text that it began from. @type {Map<string, { was: string, value: string, why: string }>} */
  #refused = new Map();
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

  /** @param {string} [was] The text to which the typing is a change. The server merges it with any other. */
  async #send(was = this.#refused.get(this.#shown.file)?.was) {
    const [{ file }, { value, defaultValue }] = [this.#shown, this.#area];
    if (value === defaultValue && was === this.#refused.get(file)?.was) return;
    was ??= defaultValue;
    this.#area.defaultValue = value;
    this.#sending += 1;
    const why = await this.pack.attempt({ op: "text", file, value, was });
    this.#sending -= 1;
    if (why) this.#refused.set(file, { was: this.#refused.get(file)?.was ?? was, value, why });
    else this.#refused.delete(file);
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

  /** Shows another text, with the caret among the same words. @param {string} text */
  #replace(text) {
    const { value, selectionStart } = this.#area;
    let same = 0;
    while (same < selectionStart && value[same] === text[same]) same += 1;
    const caret = Math.max(same, same < selectionStart ? selectionStart + text.length - value.length : 0);
    this.#area.defaultValue = text;
    if (value === text) return;
    this.#area.value = text;
    if (this.isFocused) this.#area.setSelectionRange(caret, caret);
  }

  draw() {
    const source = this.pack.view.document?.source;
    if (!source) return;
    const [{ file }, isAnother] = [source, this.#shown.id !== this.pack.open];
    const refused = this.#refused.get(file);
    if (this.#shown.file !== file || (this.#sending === 0 && this.#area.value === this.#area.defaultValue))
      this.#replace(refused?.value ?? source.text);
    this.#shown = { id: this.pack.open, file };
    markRefused(this.#area, refused?.why ?? "");
    refill(this.#banner, [file, refused?.why], () => [
      refused &&
        h(
          "div",
          "banner error",
          h("span", {}, `${refused.why.replaceAll("`", "")}. Your typing is kept here, and is not in the pack.`),
          button("Use my text", () => this.#send(this.pack.view.document?.source?.text)),
          button("Drop my typing", () => (this.#refused.delete(file), this.draw())),
        ),
    ]);
    this.#number();
    if (isAnother && !this.isFocused) this.scrollTo(source.line);
  }
}
