// A node as a card, and how large that is.

/** @import { Node } from "../types.js" */
/** @import { Pack } from "../pack.js" */
/** @import { Box } from "./viewport.js" */
import { clamp, h } from "../dom.js";
import { prose, worst } from "./field.js";

const MAX_WIDTH = 290;
const [TITLE, LINE, PADDING] = [28, 16, 24];
const ruler = /** @type {CanvasRenderingContext2D} */ (h("canvas").getContext("2d"));

/** @param {string} text @param {number} size @param {number} [weight] */
export function measure(text, size, weight = 400) {
  ruler.font = `${weight} ${size}px ${getComputedStyle(document.body).fontFamily}`;
  return ruler.measureText(text).width;
}

/** @param {string | null} needs @param {string | null} supplies */
export function chips(needs, supplies) {
  return [needs && h("span", "chip in", `In: ${needs}`), supplies && h("span", "chip out", `Out: ${supplies}`)];
}

/** A node's settings in a line. @param {Node} node */
export function settings(node) {
  return node.props.map(([key, value]) => `${key} ${value}`).join(" · ");
}

/** @param {Node} node */
export function cardSize(node) {
  const [args, detail, problem] = [node.args.join(" "), settings(node), node.problems[0]?.message ?? ""];
  const badges = [node.needs && `In: ${node.needs}`, node.supplies && `Out: ${node.supplies}`, node.opens && "↗"];
  const badgeWidth = badges.reduce((sum, text) => sum + (text ? measure(text, 10, 600) + 18 : 0), 0);
  const title = measure(node.word, 13, 600) + (args ? measure(args, 12) + 7 : 0) + badgeWidth;
  // A long condition moves to a line of its own, so that it is not cut short by the badges.
  const stacked = title + PADDING > MAX_WIDTH && args !== "";
  const widest = Math.max(
    stacked ? Math.max(measure(args, 12), title - measure(args, 12)) : title,
    measure(detail, 11),
    problem ? 210 : 0,
  );
  const width = Math.ceil(clamp(widest + PADDING + 2, 84, MAX_WIDTH));
  const rows = (/** @type {string} */ text, /** @type {number} */ size) =>
    Math.min(4, Math.ceil((measure(text, size) * 1.12) / (width - PADDING)));
  const wrapped = (/** @type {string} */ text, /** @type {number} */ size) =>
    measure(text, size) <= width - PADDING ? Number(text !== "") : rows(text, size);
  const lines = { args: stacked ? wrapped(args, 12) : 0, detail: wrapped(detail, 11), problem: rows(problem, 11.5) };
  const extra = lines.args + lines.detail + lines.problem;
  return { width, height: TITLE + extra * LINE + (extra ? 3 : 0), lines };
}

/** @param {Pack} pack @param {Node} node @param {Box} box */
export function card(pack, node, box) {
  const { lines } = cardSize(node);
  const { opens } = node;
  const within = pack.view.index.entries.find((entry) => entry.id === opens)?.severity;
  const text = (
    /** @type {string} */ sort,
    /** @type {number} */ count,
    /** @type {(string | HTMLElement)[]} */ ...content
  ) =>
    count > 0 &&
    h(
      "div",
      { class: `text ${sort}`, style: { "-webkit-line-clamp": String(count), height: `${count * LINE}px` } },
      content,
    );
  const args = node.args.join(" ");
  return h(
    "div",
    {
      class: `node ${node.sort} ${worst(node.problems)}`,
      style: { left: `${box.x}px`, top: `${box.y}px`, width: `${box.width}px`, height: `${box.height}px` },
      "data-key": node.key,
      "data-word": node.word,
      title: [
        [node.word, args, settings(node)].join(" "),
        node.comment,
        ...node.problems.map((problem) => problem.message),
      ]
        .filter(Boolean)
        .join("\n"),
    },
    h(
      "div",
      "title",
      h("b", {}, node.word),
      h("span", "args", lines.args ? "" : args),
      chips(node.needs, node.supplies),
      opens &&
        h(
          "button",
          {
            class: `chip open ${within ?? ""}`,
            "aria-label": `Open ${opens}`,
            title: `Open ${opens}`,
            onclick: () => pack.descend(opens),
          },
          "↗",
        ),
    ),
    text("args", lines.args, args),
    text("detail", lines.detail, settings(node)),
    text("fault", lines.problem, ...prose(node.problems[0]?.message ?? "")),
  );
}
