// What both pictures do: keep up with the pack, and turn one drag into one edit.

/** @import { Edit } from "../types.js" */
/** @import { Pack } from "../pack.js" */
/** @import { Child } from "../dom.js" */
/** @import { Scene } from "./stage.js" */
/** @import { Changes, Drawn, End, Handle, Revised } from "./types.js" */
import { call, reason, toast } from "../api.js";
import { button, drag, h, isTyping, refill } from "../dom.js";
import { DEGREE, rounded } from "./space.js";
import { Stage } from "./stage.js";

/**
 * @template T
 * @typedef {object} Subject What makes a picture one of a body or of a level.
 * @property {string} route
 * @property {() => object} request The picture is asked for again when this changes.
 * @property {() => object} [held] What the page has already, and need not be sent.
 * @property {(data: T, isNew: boolean) => void} take Hears of each answer, and whether it is for another document.
 * @property {() => void} refresh Draws the controls.
 * @property {() => Drawn | undefined} selected
 * @property {(line: Drawn) => void} remove
 * @property {(event: KeyboardEvent) => boolean} key
 * @property {[string, number, number][]} views Each one's name, yaw and pitch in degrees. The first is the default.
 * @property {"turn" | "pan"} plainDrag
 * @property {string} staleness What is shown while the pack has errors.
 */

/** The edit that adds a line. @param {End} end @param {(string | number | false | undefined)[]} words @returns {Edit} */
export function insertion({ parent, index }, ...words) {
  return { op: "insert", parent, index, words: words.filter((word) => word || word === 0).map(String) };
}

/** The first of `stem-1`, `stem-2`, … that is not taken. @param {string} stem @param {string[]} taken */
export function freeName(stem, taken) {
  let number = 1;
  while (taken.includes(`${stem}-${number}`)) number += 1;
  return `${stem}-${number}`;
}

/** @param {Drawn} line @param {string} name */
export function handleOf(line, name) {
  return /** @type {Handle} */ (line.handles.find((handle) => handle.name === name));
}

/** Says why a press can change nothing, if it turns out to be a drag. @param {PointerEvent} down @param {string} why */
function refuse(down, why) {
  drag(
    down,
    () => {},
    (moved) => moved && toast(why),
  );
}

/** @template {Revised} T */
export class Picture {
  /** @type {T | null} */
  data = null;
  /** The tool that the next press uses, if any. */
  tool = "";
  /** What the drag in hand has changed. It stays until the pack that has it arrives. @type {Changes} */
  changes = new Map();
  /** Draws what the drag in hand would add. @type {((pen: CanvasRenderingContext2D) => void) | null} */
  sketch = null;
  tools = h("div", "tools");
  #banner = h("div", "banner");
  #status = h("div", "picture-status");
  #absence = h("p", "absence");
  /** The document that `data` is of, and the question that it answers. */
  #shown = "";
  #asked = "";
  #isAsking = false;
  #isEditing = false;
  #isDragging = false;

  /** @param {Pack} pack @param {Subject<T>} subject @param {Omit<Scene, "click">} scene @param {HTMLElement[]} above @param {HTMLElement[]} below */
  constructor(pack, subject, scene, above, below) {
    this.pack = pack;
    this.subject = subject;
    const paint = (/** @type {CanvasRenderingContext2D} */ pen) => (scene.paint(pen), this.sketch?.(pen));
    this.stage = new Stage({ ...scene, paint, click: () => pack.select("") }, subject.plainDrag);
    const views = subject.views.map(([name, yaw, pitch]) =>
      button(name, () => this.stage.look(yaw * DEGREE, pitch * DEGREE), { "aria-label": `${name} view` }),
    );
    this.stage.element.append(this.tools, h("div", "views joined", views), this.#absence);
    this.element = h("div", "picture", this.#banner, above, this.stage.element, this.#status, below);
    addEventListener("keydown", (event) => this.isVisible && !isTyping(event) && this.#key(event));
    pack.addEventListener("change", () => queueMicrotask(() => this.element.isConnected && this.update()));
  }

  get isVisible() {
    return this.element.offsetParent !== null;
  }

  get #question() {
    return JSON.stringify([this.pack.view.status.revision, this.pack.open, this.pack.lost, this.subject.request()]);
  }

  /** Whether what is drawn is what the pack now says, so that its keys can be used. */
  get isCurrent() {
    return !this.#isAsking && !this.#isEditing && this.data?.revision === this.pack.view.status.revision;
  }

  /** Asks for the picture if it may have changed, and draws what there is. */
  update() {
    if (this.#shown !== this.pack.open) [this.data, this.tool, this.#absence.textContent] = [null, "", ""];
    if (!this.#isAsking && this.#asked !== this.#question) this.#ask();
    this.draw();
  }

  async #ask() {
    const { pack, subject } = this;
    const document = pack.open;
    [this.#asked, this.#isAsking] = [this.#question, true];
    const answer = await call(subject.route, { document, ...subject.request(), ...subject.held?.() }).catch(reason);
    this.#isAsking = false;
    if (document === pack.open) {
      const isNew = !this.data;
      [this.#shown, this.data] = [document, typeof answer === "string" ? null : answer];
      this.#absence.textContent = this.data ? "" : `${answer}.`;
      if (!this.#isDragging) this.#forgetDrag();
      if (this.data) subject.take(this.data, isNew);
      this.#drawControls();
      if (isNew) this.stage.look(subject.views[0][1] * DEGREE, subject.views[0][2] * DEGREE);
    } else this.#asked = "";
    if (this.element.isConnected) this.update();
  }

  #forgetDrag() {
    [this.changes, this.sketch] = [new Map(), null];
  }

  draw() {
    this.#drawControls();
    this.stage.draw();
  }

  #drawControls() {
    const { pack, data } = this;
    this.element.ariaBusy = String(this.#isAsking || this.#isEditing);
    this.element.classList.toggle("placing", this.tool !== "");
    this.element.classList.toggle("blank", !data);
    this.#banner.hidden = !data?.is_stale;
    const { can_undo: canUndo } = pack.view.status;
    refill(this.#banner, canUndo, () => [
      h("span", {}, `The pack has errors. ${this.subject.staleness}`),
      canUndo && button("Undo the last edit", () => pack.order({ do: "undo" })),
    ]);
    this.subject.refresh();
  }

  /** A handle's numbers, as the drag in hand has them. @param {Handle} handle */
  numbers(handle) {
    return this.changes.get(handle)?.numbers ?? handle.numbers;
  }

  /**
   * Fills the line under the picture: what is selected and what can be done to it, or else some advice.
   * @param {string} advice @param {string} title The selected line's. @param {[string, () => unknown][]} [commands]
   */
  describe(advice, title, commands = []) {
    const line = this.tool ? undefined : this.subject.selected();
    const value = (/** @type {Handle} */ it) =>
      `${it.name} ${
        this.changes.get(it)?.text ??
        this.numbers(it)
          .map((number) => rounded(number, 0.01))
          .join(" ")
      }`;
    const lock = line?.handles.find((handle) => handle.lock)?.lock;
    const words = line ? (lock ?? line.handles.map(value).join(" · ")) : advice;
    const { lineage } = this.pack;
    const elsewhere = line?.key && !line.key.startsWith(`${lineage[0]?.key}.`) && line.key;
    this.element.classList.toggle("elsewhere", Boolean(line && (elsewhere || !line.key)));
    const act = (/** @type {(line: Drawn) => unknown} */ work) => () => {
      const now = this.subject.selected();
      if (now && this.isCurrent) work(now);
    };
    refill(this.#status, [title, words, elsewhere, line?.key, commands.map(([name]) => name)], () => [
      line && h("b", "name", title),
      h("span", { class: "grow name muted", title: words }, words),
      h("span", "working", "Compiling…"),
      ...(line ? commands : []).map(([name, work]) => button(name, act(work))),
      elsewhere && button("Open its line", () => this.pack.reveal(elsewhere)),
      line && !line.lock && button("Remove", act(this.subject.remove), { class: "danger", title: "Delete" }),
    ]);
  }

  /** A button that takes up a tool, or puts it down. @param {Child} label @param {string} tool @param {boolean} isUsable @param {() => void} [prepare] */
  toolButton(label, tool, isUsable, prepare) {
    const toggle = () => ((this.tool = this.tool === tool ? "" : tool), prepare?.(), this.draw());
    const attributes = {
      "aria-label": `Place ${tool}`,
      "aria-pressed": String(this.tool === tool),
      disabled: !isUsable,
    };
    return button(label, toggle, attributes);
  }

  /**
   * Follows a press, and makes what `finish` gives as one edit. Escape gives it up.
   * @param {PointerEvent} down
   * @param {(pixel: [number, number]) => void} move
   * @param {(moved: boolean) => Edit[]} finish
   */
  gesture(down, move, finish) {
    if (!this.isCurrent) return refuse(down, "The last edit is still being compiled. Drag again in a moment.");
    const { data } = this;
    this.#isDragging = true;
    const follow = (/** @type {PointerEvent} */ event) => {
      if (!this.#isDragging || data !== this.data) return;
      move(this.stage.pixel(event));
      this.subject.refresh();
      this.stage.redraw();
    };
    drag(down, follow, (moved) => {
      const isWanted = this.#isDragging;
      const isOvertaken = data !== this.data || !this.isCurrent;
      this.#isDragging = false;
      if (isWanted && moved && isOvertaken) toast("The pack changed during that drag, so it was not made.", "error");
      this.commit(isWanted && !isOvertaken ? finish(moved) : []);
    });
  }

  /**
   * Follows a drag that changes some of a line's handles.
   * @param {PointerEvent} down
   * @param {Handle[]} handles
   * @param {(pixel: [number, number]) => ({ numbers: number[], text?: string } | undefined)[] | null} change One for each handle, or `null` where the pointer can do nothing.
   */
  alter(down, handles, change) {
    const lock = handles.find((handle) => handle.lock)?.lock;
    if (lock) return refuse(down, lock);
    const move = (/** @type {[number, number]} */ pixel) => {
      const values = change(pixel);
      if (!values?.every((it) => it?.numbers.every(Number.isFinite) ?? true)) return;
      this.changes = new Map(handles.flatMap((handle, at) => (values[at] ? [[handle, values[at]]] : [])));
    };
    const edits = () =>
      [...this.changes].flatMap(([{ edit }, { numbers, text }]) =>
        edit ? { ...edit, value: text ?? numbers.join(" ") } : [],
      );
    this.gesture(down, move, edits);
  }

  /** Makes edits as one step of undo. @param {Edit[]} edits */
  async commit(edits) {
    if (edits.length) {
      [this.tool, this.#isEditing] = ["", true];
      this.draw();
      await this.pack.edit(edits.length === 1 ? edits[0] : { op: "several", edits }, this.data?.revision);
      this.#isEditing = false;
    }
    if (!this.#isAsking && this.#asked === this.#question) this.#forgetDrag();
    if (this.element.isConnected) this.update();
  }

  /** @param {KeyboardEvent} event */
  #key(event) {
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    const line = this.subject.selected();
    if (event.key === "Escape" && (this.tool || this.#isDragging)) {
      [this.tool, this.#isDragging] = ["", false];
      this.#forgetDrag();
      this.draw();
    } else if (["Delete", "Backspace"].includes(event.key) && line) {
      if (line.lock) toast(line.lock);
      else if (this.isCurrent && !event.repeat) this.subject.remove(line);
    } else if (!this.subject.key(event)) return;
    event.preventDefault();
  }
}
