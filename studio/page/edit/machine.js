// A state machine as a diagram. States stand in a column; a transition to a later state leaves on
// the right and one to an earlier state on the left, each in a lane of its own.

/** @import { Node } from "../types.js" */
/** @import { Pack } from "../pack.js" */
/** @import { Box, Viewport } from "./viewport.js" */
import { clamp, drag, h, svg } from "../dom.js";
import { family } from "../pack.js";
import { measure } from "./card.js";
import { worst } from "./field.js";

const [WIDTH, ROW, LANE, GAP, HEAD] = [210, 30, 14, 30, 34];

/** @typedef {{ node: Node, from: number, to: number, side: number, label: string, width: number, y: number, lane: number }} Link */

/** @param {Node} node @param {string} name */
function value(node, name) {
  return node.fields.find((field) => field.name === name)?.value ?? "";
}

/** @param {Node[]} states @returns {Link[]} */
function linksOf(states) {
  return states.flatMap((state, from) =>
    state.children
      .filter((node) => node.word === "to")
      .map((node) => {
        const to = states.findIndex((other) => other.word === "state" && other.args[0] === value(node, "state"));
        const extras = ["after", "margin"].map(
          (name) => value(node, name) && `${name === "margin" ? "±" : "after "}${value(node, name)}`,
        );
        const label = [value(node, "when"), ...extras].filter(Boolean).join("  ") || "when?";
        return {
          node,
          from,
          to,
          side: to >= 0 && to < from ? -1 : 1,
          label,
          width: clamp(measure(label, 11.5) + 22, 50, 220),
          y: 0,
          lane: 0,
        };
      }),
  );
}

/** Short links take the inner lanes, and two share one only if they do not overlap. @param {Link[]} links */
function assignLanes(links) {
  const span = (/** @type {Link} */ link) => [Math.min(link.from, link.to), Math.max(link.from, link.to)];
  const sorted = links.filter((link) => link.to >= 0).sort((a, b) => Math.abs(a.to - a.from) - Math.abs(b.to - b.from));
  sorted.forEach((link, at) => {
    const meets = (/** @type {Link} */ other) =>
      other.side === link.side && span(other)[0] <= span(link)[1] && span(link)[0] <= span(other)[1];
    while (sorted.slice(0, at).some((other) => other.lane === link.lane && meets(other))) link.lane += 1;
  });
}

/** @param {Pack} pack @param {Node} node @param {Box} box @param {string} sort */
function shape(pack, node, box, sort) {
  const problems = (
    sort === "transition" ? [node] : [node, ...node.children.filter((child) => child.word !== "to").flatMap(family)]
  ).flatMap((it) => it.problems);
  return h("div", {
    class: `node ${sort} ${worst(problems)}`,
    style: { left: `${box.x}px`, top: `${box.y}px`, width: `${box.width}px`, height: `${box.height}px` },
    "data-key": node.key,
    "data-word": node.word,
    title: problems.map((problem) => problem.message).join("\n") || null,
    onpointerdown: () => pack.select(node.key),
  });
}

/** A handle from which a new transition is dragged. @param {Pack} pack @param {Viewport} viewport @param {Node} state */
function handle(pack, viewport, state) {
  const onpointerdown = (/** @type {PointerEvent} */ down) => {
    const [start, line] = [viewport.locate(down), svg("path", { class: "new" })];
    viewport.surface.querySelector(".wires")?.append(line);
    drag(
      down,
      (event) => line.setAttribute("d", `M${start.x} ${start.y}L${Object.values(viewport.locate(event)).join(" ")}`),
      (moved, event) => {
        line.remove();
        const name = document
          .elementFromPoint(event.clientX, event.clientY)
          ?.closest("[data-state]")
          ?.getAttribute("data-state");
        const index = state.children.findLastIndex((child) => child.word === "to") + 1;
        if (moved && name) pack.edit({ op: "insert", parent: state.key, index, words: ["to", name] });
      },
    );
  };
  return h("button", {
    class: "handle",
    title: "Drag to another state to add a transition",
    "aria-label": `Transition from ${state.args[0] ?? "any"}`,
    onpointerdown,
  });
}

/**
 * @param {Pack} pack @param {Viewport} viewport @param {Node} machine
 * @param {(key: string) => void} openInTree
 * @returns {Map<string, Box>}
 */
export function drawMachine(pack, viewport, machine, openInTree) {
  const states = machine.children.filter((node) => ["state", "any"].includes(node.word));
  const links = linksOf(states);
  assignLanes(links);
  const on = (/** @type {number} */ side) => links.filter((link) => link.side === side);
  const reach = (/** @type {number} */ side) => Math.max(0, ...on(side).map((link) => link.width)) + 30;
  const lanes = (/** @type {number} */ side) => Math.max(0, ...on(side).map((link) => link.lane + 1)) * LANE;
  const left = on(-1).length ? reach(-1) + lanes(-1) : 0;
  /** @type {Map<string, Box>} */
  const boxes = new Map();
  /** @type {Element[]} */
  const content = [];
  const wires = svg("svg", { class: "wires" });
  let y = 0;

  const places = states.map((state, at) => {
    const leaving = [1, -1].map((side) => on(side).filter((link) => link.from === at));
    const body = state.children.filter((child) => child.word !== "to").flatMap(family);
    const lines = body.slice(0, 4).map((node) => h("div", "detail", h("b", {}, node.word), ` ${node.args.join(" ")}`));
    if (body.length > 4) lines.push(h("div", "detail", `and ${body.length - 4} more`));
    const box = {
      x: left,
      y,
      width: WIDTH,
      height: HEAD + Math.max(lines.length * 17 + 12, ...leaving.map((own) => own.length * ROW + 4)),
    };
    for (const own of leaving) own.forEach((link, row) => (link.y = y + HEAD + row * ROW + ROW / 2));
    const isFirst = state === states.find((other) => other.word === "state");
    const element = shape(pack, state, box, `state ${state.word}`);
    if (state.word === "state") element.dataset.state = state.args[0];
    element.append(
      h(
        "div",
        "title",
        h("b", {}, state.word === "any" ? "Any state" : state.args[0]),
        isFirst && h("span", "chip out", "Start"),
      ),
      ...lines,
      handle(pack, viewport, state),
    );
    element.addEventListener("dblclick", () => openInTree(state.key));
    content.push(element);
    boxes.set(state.key, box);
    y += box.height + GAP;
    return box;
  });

  for (const link of links) {
    const { side, node } = link;
    const edge = side > 0 ? left + WIDTH : left;
    const box = { x: side > 0 ? edge + 16 : edge - 16 - link.width, y: link.y - 11, width: link.width, height: 22 };
    const label = shape(pack, node, box, "transition");
    label.append(link.label);
    label.title ||= link.label;
    content.push(label);
    boxes.set(node.key, box);
    let d = `M${edge} ${link.y}h${side * 16}`;
    if (link.to >= 0) {
      const [lane, end] = [edge + side * (reach(side) + link.lane * LANE), places[link.to].y + HEAD / 2];
      const down = Math.sign(end - link.y) * 8;
      d += `H${lane}q${side * 8} 0 ${side * 8} ${down}V${end - down}q0 ${down} ${-side * 8} ${down}H${edge + side}m${side * 7} -5l${-side * 7} 5l${side * 7} 5`;
    }
    wires.append(svg("path", { d, "data-key": node.key }));
  }
  const extent = { x: left + WIDTH + reach(1) + lanes(1), y: 0, width: 1, height: 1 };
  viewport.draw(`machine ${pack.open} ${machine.key}`, [...boxes.values(), extent], [wires, ...content]);
  return boxes;
}
