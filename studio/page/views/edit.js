// The Edit tab: the library, the open document in one of its forms, and the inspector.

/** @import { Document, Located, Node, Tab } from "../types.js" */
/** @import { Session } from "../fight/session.js" */
/** @import { Pack } from "../pack.js" */
/** @import { Box } from "../edit/viewport.js" */
import { button, empty, fill, h, isTyping, refill } from "../dom.js";
import { prose } from "../edit/field.js";
import { gridView } from "../edit/grid.js";
import { inspector, reorder } from "../edit/inspector.js";
import { library } from "../edit/library.js";
import { drawMachine } from "../edit/machine.js";
import { openPalette } from "../edit/palette.js";
import { preview } from "../edit/preview.js";
import { settingsView } from "../edit/settings.js";
import { SourceView } from "../edit/source.js";
import { Tree } from "../edit/tree.js";
import { keepingFocus } from "../edit/typing.js";
import { Viewport } from "../edit/viewport.js";
import { family } from "../pack.js";
import { Pictures } from "../picture/index.js";

/** The forms in which a document can be shown, the best first. @param {Document | null} document */
function formsOf(document) {
  const root = document?.node;
  const nodes = root?.sort === "root" ? family(root) : [];
  const forms = [
    document?.grid && "Grid",
    root?.children.some((node) => node.word === "machine") && "Diagram",
    nodes.length > Number(Boolean(document?.grid)) && "Tree",
    nodes.some((node) => node.word === "machine") && "Diagram",
    nodes.some((node) => node.grid) && "Grid",
    Pictures.leads(root?.word) && "Picture",
    (root?.sort === "setting" || (document?.grid && root?.children.length === 0)) && "Settings",
    Pictures.has(root?.word) && "Picture",
    root?.children.some((node) => node.sort === "root") && "Tree",
    document?.source && "Text",
  ];
  return [...new Set(forms.filter((form) => typeof form === "string"))];
}

class Editor {
  #viewport = new Viewport();
  #heading = h("div", "row grow");
  #tools = h("div", "row");
  #canvas = h("div", "canvas");
  #scroller = h("div", "scroller");
  #problems = h("div", "problems");
  #inspector = h("div", "inspector");
  #find = h("input", {
    type: "search",
    placeholder: "Find",
    "aria-label": "Find a node",
    onkeydown: (/** @type {KeyboardEvent} */ event) => event.key === "Enter" && this.#findNext(),
  });
  /** The form last chosen for each document. @type {Map<string, string>} */
  #chosen = new Map();
  /** @type {Map<string, Box>} */
  #boxes = new Map();
  #drawn = "";
  #revealed = "";
  /** The document to which the scroller's position belongs. */
  #scrolled = "";

  /** @param {Pack} pack @param {Session} session */
  constructor(pack, session) {
    this.pack = pack;
    this.tree = new Tree(pack, this.#viewport, () => ((this.#drawn = ""), this.draw()));
    this.source = new SourceView(pack);
    this.pictures = new Pictures(pack);
    this.preview = preview(pack, session, this.#canvas);
    this.side = h("aside", "side", this.#inspector);
    const list = library(pack);
    list.append(this.preview.element);
    const middle = h(
      "section",
      "document",
      h("div", "toolbar", this.#heading, this.#find, this.#tools),
      this.#canvas,
      this.#problems,
    );
    this.element = h("div", "edit", list, middle, this.side);
    addEventListener("keydown", (event) => !this.element.hidden && !isTyping(event) && this.#press(event));
  }

  get #form() {
    // Typing can rename the open declaration or break it, and the text must stay through that.
    if (this.source.isFocused) this.#chosen.set(this.pack.open, "Text");
    const [forms, chosen] = [formsOf(this.pack.view.document), this.#chosen.get(this.pack.open)];
    return forms.find((form) => form === chosen) ?? forms[0];
  }

  /** The nearest node to the selection for which `wanted` holds. @param {(node: Node) => unknown} wanted */
  #nearest(wanted) {
    const { lineage } = this.pack;
    return lineage.findLast(wanted) ?? (lineage[0] && family(lineage[0]).find(wanted));
  }

  /** @param {string} form */
  #choose(form) {
    this.#chosen.set(this.pack.open, form);
    this.#revealed = "";
    this.draw();
  }

  draw() {
    const [{ pack }, form] = [this, this.#form];
    const { document, status } = pack.view;
    const inner = this.#nearest((node) =>
      form === "Diagram"
        ? node.word === "machine"
        : form === "Tree"
          ? node.sort === "root"
          : form === "Grid" && node.grid,
    );
    const isNewSelection = this.#revealed !== (this.#revealed = `${pack.open} ${pack.selected}`);
    const state = `${status.revision} ${pack.open} ${form} ${inner?.key}`;
    this.side.hidden = !document?.node || form === "Text" || (form === "Grid" && !document.node.children.length);
    keepingFocus(() => {
      if ((isNewSelection && form === "Tree" && this.tree.unfoldSelection()) || state !== this.#drawn)
        this.#drawCanvas(form, inner);
      this.#drawn = state;
      refill(this.#inspector, [status.revision, pack.open, pack.lineage.at(-1)?.key], () => inspector(pack));
    });
    const selected = pack.view.document?.grid ? pack.selected : pack.lineage.at(-1)?.key;
    for (const element of this.#canvas.querySelectorAll("[data-key]"))
      element.classList.toggle("selected", element.getAttribute("data-key") === selected);
    const box = this.#boxes.get(pack.selected);
    if (isNewSelection && box) this.#viewport.reveal(box);
    this.#drawToolbar(form, inner);
    this.#drawProblems();
    this.preview.light();
  }

  /** @param {string | undefined} form @param {Node | undefined} inner */
  #drawCanvas(form, inner) {
    const { pack } = this;
    const { node, grid } = pack.view.document ?? {};
    const isGraph = form === "Tree" || form === "Diagram";
    const holder = isGraph ? this.#viewport.element : form === "Text" ? this.source.element : this.#scroller;
    if (this.#canvas.firstChild !== holder) fill(this.#canvas, holder);
    if (this.#scrolled !== pack.open) this.#scroller.scrollTop = 0;
    this.#scrolled = pack.open;
    const table = grid ?? inner?.grid;
    this.#boxes = new Map();
    if (form === "Text") this.source.draw();
    else if (form === "Grid" && table) fill(holder, gridView(pack, table));
    else if (form === "Diagram" && inner)
      this.#boxes = drawMachine(pack, this.#viewport, inner, (key) => (pack.select(key), this.#choose("Tree")));
    else if (form === "Tree" && inner) {
      this.tree.draw(inner);
      this.#boxes = this.tree.boxes;
    } else if (node)
      fill(
        holder,
        form === "Picture" && this.pictures.element,
        settingsView(pack, node, () => this.#choose("Tree")),
      );
    else if (pack.view.document)
      fill(
        holder,
        empty("This file cannot be shown here", "Edit it in its own program. The studio reloads it when you save."),
      );
    else fill(holder, empty("Nothing is open", "Choose something on the left, or press New to make a brain."));
  }

  /** @param {string | undefined} form @param {Node | undefined} machine */
  #drawToolbar(form, machine) {
    const { pack } = this;
    const { document, index } = pack.view;
    const [entry, forms] = [index.entries.find((it) => it.id === pack.open), formsOf(document)];
    const crumb = (/** @type {string} */ id, /** @type {number} */ at) => [
      button(id.slice(id.indexOf(" ") + 1), () => pack.show(id, null, pack.trail.slice(0, at)), { class: "quiet" }),
      h("span", "muted", "›"),
    ];
    const file = document?.node && document.source && `${document.source.file}:${document.source.line}`;
    refill(this.#heading, [entry?.id, pack.trail, file], () => [
      ...pack.trail.flatMap(crumb),
      h("h1", {}, entry?.name || entry?.sort),
      h("span", "muted name", file),
    ]);
    this.#find.hidden = form !== "Tree";
    refill(this.#tools, [forms, form, pack.open, machine?.key], () => [
      form === "Tree" &&
        button("Fold", () => this.tree.toggleAll(pack.lineage[0]), { title: "Fold or unfold every branch" }),
      form === "Diagram" &&
        button("+ State", () =>
          pack.edit({
            op: "insert",
            parent: machine?.key,
            index: this.#nearest((node) => node.word === "machine")?.children.length,
            words: ["state"],
          }),
        ),
      forms.length > 1 &&
        h(
          "div",
          "joined",
          forms.map((name) => button(name, () => this.#choose(name), { "aria-pressed": String(name === form) })),
        ),
    ]);
  }

  #drawProblems() {
    const { problems } = this.pack.view.index;
    const go = async (/** @type {Located} */ problem) => {
      if (!problem.document) return;
      await this.pack.show(problem.document, problem.key);
      if (this.#form === "Text") this.source.scrollTo(problem.line);
    };
    const row = (/** @type {Located} */ problem) =>
      h(
        "button",
        { class: problem.severity, onclick: () => go(problem), title: problem.hint },
        h("span", "grow", prose(problem.message), problem.hint && h("span", "muted", " — ", prose(problem.hint))),
        h("span", "muted", problem.line ? `${problem.file}:${problem.line}` : problem.file),
      );
    refill(this.#problems, problems, () => problems.map(row));
  }

  #findNext() {
    const [{ lineage }, query] = [this.pack, this.#find.value.toLowerCase()];
    const all = family(lineage[0]);
    const from = all.indexOf(lineage[lineage.length - 1]) + 1;
    const found = [...all.slice(from), ...all.slice(0, from)].find((node) =>
      [node.word, ...node.args, ...node.props.flat()].join(" ").toLowerCase().includes(query),
    );
    if (found) this.pack.select(found.key);
  }

  /** @param {KeyboardEvent} event */
  #press(event) {
    const { pack } = this;
    const [node, parent] = pack.lineage.reverse();
    if (!node || !["Tree", "Diagram"].includes(this.#form)) return;
    const [by, command] = [{ ArrowDown: 1, ArrowUp: -1 }[event.key], event.ctrlKey || event.metaKey];
    const select = (/** @type {Node | undefined} */ other) => other && pack.select(other.key);
    const { key } = node;
    // A key that is held would go on to delete the parent.
    if (event.repeat && !by) return;
    if (event.key === "a" && !command && node.sort !== "setting") openPalette(pack);
    else if (event.key === "f" && command) this.#find.focus();
    else if (event.key === "d" && command && parent) pack.edit({ op: "duplicate", key });
    else if (["Delete", "Backspace"].includes(event.key) && parent)
      pack.edit({ op: event.shiftKey ? "unwrap" : "remove", key });
    else if (by && event.altKey && parent) reorder(pack, node, by);
    else if (by) select(parent?.children[parent.children.indexOf(node) + by] ?? (by > 0 ? node.children[0] : parent));
    else if (event.key === "ArrowLeft") select(parent);
    else if (event.key === "ArrowRight") select(node.children[0]);
    else return;
    event.preventDefault();
  }
}

/** @param {Pack} pack @param {Session} session @returns {Tab} */
export function editTab(pack, session) {
  const editor = new Editor(pack, session);
  pack.watch(() => editor.draw());
  const { entries, problems } = pack.view.index;
  const fault = problems.find((problem) => problem.severity === "error" && problem.document);
  pack.show(fault?.document ?? entries.find((entry) => entry.sort === "brain")?.id ?? "", fault?.key);
  return { element: editor.element, show: editor.preview.show };
}
