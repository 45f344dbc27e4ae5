// A tree as a graph. An only child hangs beneath its parent, and several fan out to the right.

/** @import { Edit, Node } from "../types.js" */
/** @import { Pack } from "../pack.js" */
/** @import { Box, Viewport } from "./viewport.js" */
import { button, drag, h, svg } from "../dom.js";
import { family, placeOf } from "../pack.js";
import { card, cardSize } from "./card.js";
import { openPalette } from "./palette.js";

const GAP = { across: 44, between: 14, beneath: 6, indent: 18 };
/** How far down a card its wires meet it. */
const PORT = 14;

/** @typedef {Box & { node: Node, parent: Placed | null, hangs: boolean }} Placed */

/** @param {Node} root @param {Set<string>} folded */
function layOut(root, folded) {
  /** @type {Placed[]} */
  const all = [];
  /**
   * Places a node and all beneath it, and gives their lowest edge.
   * @type {(node: Node, x: number, y: number, parent: Placed | null, hangs: boolean) => number}
   */
  const place = (node, x, y, parent, hangs) => {
    const placed = { node, x, y, parent, hangs, ...cardSize(node) };
    all.push(placed);
    const children = folded.has(node.key) ? [] : node.children;
    let bottom = y + placed.height;
    if (children.length === 1) return place(children[0], x + GAP.indent, bottom + GAP.beneath, placed, true);
    let top = y;
    for (const child of children) {
      const end = place(child, x + placed.width + GAP.across, top, placed, false);
      [bottom, top] = [Math.max(bottom, end), end + GAP.between];
    }
    return bottom;
  };
  place(root, 0, 0, null, false);
  return all;
}

/** @param {Placed} from @param {Placed} to */
function wire(from, to) {
  const end = to.y + PORT;
  if (to.hangs) return `M${from.x + 8} ${from.y + from.height}V${end - 6}q0 6 6 6H${to.x}`;
  const [start, spine] = [from.y + PORT, from.x + from.width + GAP.across / 2];
  return (
    `M${from.x + from.width} ${start}` +
    (end === start ? `H${to.x}` : `H${spine - 8}q8 0 8 8V${end - 8}q0 8 8 8H${to.x}`)
  );
}

/**
 * What dropping a node at a point would do: near a card's top or bottom it goes beside that, and
 * otherwise into it.
 * @param {Placed[]} all @param {Node} node @param {{ x: number, y: number }} at
 * @returns {{ key: string, zone: string, edit: Edit } | null}
 */
function landing(all, node, at) {
  const over = all.find(
    (box) => at.x >= box.x && at.x <= box.x + box.width && at.y >= box.y - 5 && at.y <= box.y + box.height + 5,
  );
  if (!over || `${over.node.key}.`.startsWith(`${node.key}.`)) return null;
  const [share, { key, room, children }] = [(at.y - over.y) / over.height, over.node];
  const holds = room !== 0 || node.sort === "part" || children.length > 0;
  const zone = !over.parent || (holds && share > 0.25 && share < 0.75) ? "into" : share < 0.5 ? "before" : "after";
  const { parent, index } = zone === "into" ? { parent: key, index: children.length } : placeOf(key);
  return { key, zone, edit: { op: "move", key: node.key, parent, index: index + Number(zone === "after") } };
}

export class Tree {
  /** @type {Set<string>} */
  #folded = new Set();
  /** @type {Map<string, Placed>} */
  boxes = new Map();

  /** @param {Pack} pack @param {Viewport} viewport @param {() => void} redraw */
  constructor(pack, viewport, redraw) {
    this.pack = pack;
    this.viewport = viewport;
    this.redraw = redraw;
  }

  /** Opens whatever hides the selected node, and says whether anything did. */
  unfoldSelection() {
    return this.pack.lineage.slice(0, -1).filter((node) => this.#folded.delete(node.key)).length > 0;
  }

  /** @param {Node} node */
  toggle(node) {
    if (!this.#folded.delete(node.key) && node.children.length) this.#folded.add(node.key);
    this.pack.select(node.key);
    this.redraw();
  }

  /** Folds each branch of the first fork, or opens everything. @param {Node} root */
  toggleAll(root) {
    const wasFolded = family(root).filter((node) => this.#folded.delete(node.key)).length > 0;
    const fork = family(root).find((node) => node.children.length > 1);
    if (!wasFolded) for (const branch of fork?.children ?? []) if (branch.children.length) this.#folded.add(branch.key);
    this.pack.select(root.key);
    this.redraw();
  }

  /** @param {Node} root */
  draw(root) {
    const all = layOut(root, this.#folded);
    this.boxes = new Map(all.map((box) => [box.node.key, box]));
    const wires = all.map((box) => box.parent && svg("path", { d: wire(box.parent, box), "data-key": box.node.key }));
    this.viewport.draw(`tree ${this.pack.open}`, all, [
      svg("svg", { class: "wires" }, wires),
      ...all.map((box) => this.#card(box, all)),
    ]);
  }

  /** @param {Placed} box @param {Placed[]} all */
  #card(box, all) {
    const { node } = box;
    const element = card(this.pack, node, box);
    const hidden = this.#folded.has(node.key) ? family(node).slice(1) : [];
    const fault = hidden.some((inner) => inner.problems.length) ? "error" : "";
    if (hidden.length)
      element.append(
        button(`+${hidden.length}`, () => this.toggle(node), {
          class: `knob folded ${fault}`,
          "aria-label": `Unfold ${node.word}`,
        }),
      );
    else if (node.children.length > 1)
      element.append(button("−", () => this.toggle(node), { class: "knob", "aria-label": `Fold ${node.word}` }));
    else if (node.room !== 0 && node.children.length === 0) {
      element.append(
        button("+", () => (this.pack.select(node.key), openPalette(this.pack)), {
          class: "knob vacant",
          "aria-label": `Add to ${node.word}`,
        }),
      );
    }
    element.addEventListener("dblclick", () => (node.opens ? this.pack.descend(node.opens) : this.toggle(node)));
    element.addEventListener("pointerdown", (down) => {
      if (down.target instanceof HTMLButtonElement) return;
      this.pack.select(node.key);
      if (box.parent) this.#carry(down, element, node, all);
    });
    return element;
  }

  /** @param {PointerEvent} down @param {HTMLElement} element @param {Node} node @param {Placed[]} all */
  #carry(down, element, node, all) {
    const { surface } = this.viewport;
    const ghost = h("div", "ghost", node.word);
    const mark = (/** @type {ReturnType<typeof landing>} */ target) => {
      surface.querySelector("[data-drop]")?.removeAttribute("data-drop");
      if (target)
        surface.querySelector(`.node[data-key="${CSS.escape(target.key)}"]`)?.setAttribute("data-drop", target.zone);
    };
    drag(
      down,
      (event) => {
        const at = this.viewport.locate(event);
        element.classList.add("carried");
        Object.assign(ghost.style, { left: `${at.x + 12}px`, top: `${at.y + 10}px` });
        surface.append(ghost);
        mark(landing(all, node, at));
      },
      (moved, event) => {
        element.classList.remove("carried");
        ghost.remove();
        mark(null);
        const target = moved && landing(all, node, this.viewport.locate(event));
        if (target) this.pack.edit(target.edit);
      },
    );
  }
}
