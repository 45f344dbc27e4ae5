// Adds a node, found by searching all that the registry, the language and the pack offer.

/** @import { Offer } from "../types.js" */
/** @import { Pack } from "../pack.js" */
import { button, clamp, dialog, fill, h } from "../dom.js";
import { placeOf } from "../pack.js";
import { chips } from "./card.js";
import { prose } from "./field.js";

/** @param {Pack} pack @returns {Offer[]} */
function offers(pack) {
  const { subtree = [], table = [], condition = [] } = pack.view.index.names;
  const own = (/** @type {string[]} */ words, /** @type {string} */ doc) => ({
    words,
    doc,
    group: "This pack",
    needs: null,
    supplies: null,
    parents: [],
    holds: words[0] === "if",
  });
  return [
    ...pack.palette.nodes,
    ...subtree.flatMap((name) => [
      own([name], "Uses this subtree."),
      own(["delegate", name], "Stays in this subtree until an `exit`."),
    ]),
    ...table.map((name) => own(["table", name], "Uses this priority table.")),
    ...condition.map((name) => own(["if", name], "Asks its child when this condition holds.")),
  ];
}

/** Lower is a better match, and -1 is none. @param {Offer} offer @param {string} query */
function rank(offer, query) {
  const [name, last] = [offer.words.join(" "), offer.words.at(-1) ?? ""];
  const about = `${name} ${offer.group} ${offer.doc}`.toLowerCase();
  return [
    name === query,
    name.startsWith(query),
    last.startsWith(query),
    name.includes(query),
    query.split(" ").every((word) => about.includes(word)),
  ].indexOf(true);
}

/** @param {Pack} pack */
export function openPalette(pack) {
  const [[node, above], { revision }] = [pack.lineage.reverse(), pack.view.status];
  if (!node) return;
  // A brain within a difficulty has no tree round it.
  const parent = node.sort === "root" ? undefined : above;
  const all = offers(pack);
  const takesParts = all.some((offer) => offer.parents.includes(node.word)) && node.sort !== "root";
  const isLeaf = node.room === 0 && !takesParts && node.children.length === 0;
  const ways = parent ? ["Inside", "Before", "After", "Around"].slice(Number(isLeaf)) : ["Inside"];
  let way =
    !parent || node.room !== 0 || takesParts
      ? "Inside"
      : parent.room === 0 && node.sort !== "part"
        ? "Around"
        : "After";
  let [shown, at] = [all, 0];
  const [modes, list] = [h("div", "joined"), h("div", { class: "offers", role: "listbox" })];
  const search = h("input", {
    type: "search",
    placeholder: "Search actions, conditions and structures",
    "aria-label": "Search nodes",
    autofocus: true,
    oninput: () => ((at = 0), draw()),
  });
  const element = dialog(
    "Add a node",
    h("div", "row", modes, h("span", "muted", h("code", {}, [node.word, ...node.args].join(" ")))),
    search,
    list,
  );

  const add = (/** @type {Offer} */ { words }) => {
    element.close();
    const beside = placeOf(node.key);
    if (way === "Around") pack.edit({ op: "wrap", key: node.key, words }, revision);
    else if (way === "Inside")
      pack.edit({ op: "insert", parent: node.key, index: node.children.length, words }, revision);
    else
      pack.edit(
        { op: "insert", parent: beside.parent, index: beside.index + Number(way === "After"), words },
        revision,
      );
  };
  const draw = () => {
    const [holder, query] = [way === "Inside" ? node : above, search.value.trim().toLowerCase()];
    const partsOnly =
      holder.room === 0 && holder.sort === "structure" && all.some((offer) => offer.parents.includes(holder.word));
    const fits = (/** @type {Offer} */ offer) =>
      (offer.parents.length ? offer.parents.includes(holder.word) : !partsOnly) && (way !== "Around" || offer.holds);
    shown = all
      .filter((offer) => fits(offer) && rank(offer, query) >= 0)
      .sort((a, b) => rank(a, query) - rank(b, query));
    at = clamp(at, 0, shown.length - 1);
    fill(
      modes,
      ways.map((name) =>
        button(name, () => ((way = name), draw(), search.focus()), { "aria-pressed": String(name === way) }),
      ),
    );
    const row = (/** @type {Offer} */ offer, /** @type {number} */ index) =>
      h(
        "div",
        { role: "option", "aria-selected": String(index === at), onclick: () => add(offer) },
        h(
          "div",
          "row",
          h("b", {}, offer.words.join(" ")),
          chips(offer.needs, offer.supplies),
          h("span", "group", offer.group),
        ),
        h("div", "muted", prose(offer.doc)),
      );
    fill(list, shown.length ? shown.map(row) : h("p", "muted", "Nothing that can stand here matches."));
    list.children[at]?.scrollIntoView({ block: "nearest" });
  };
  search.addEventListener("keydown", (event) => {
    const by = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (by) at += by;
    else if (event.key === "Tab") way = ways[(ways.indexOf(way) + 1) % ways.length];
    else if (event.key === "Escape") element.close();
    else if (event.key === "Enter" && shown[at]) add(shown[at]);
    else return;
    event.preventDefault();
    draw();
  });
  draw();
}
