// The level view: a navmesh, with what the level and one of its encounters put on it.

/** @import { Point } from "../../types.js" */
/** @import { Pack } from "../../pack.js" */
/** @import { Drawn, Grip, LevelPicture, Pen, Place } from "../types.js" */
import { button, h, picker, refill } from "../../dom.js";
import { Picture } from "../picture.js";
import { asPoint, rounded } from "../space.js";
import { Floor } from "./floor.js";
import { middleOf, paintLevel, paintScale, pointsOf, titleOf } from "./places.js";
import { Placing } from "./placing.js";

/** Metres above a storey, and above the highest floor, at which the picture is cut off. */
const [STOREY_ROOM, TOP_ROOM] = [1.7, 3];
/** The islands that are listed, and the edges that are drawn where there is no WebGL. */
const [MOST_ISLANDS, MOST_EDGES] = [100, 20_000];
/** Pixels between grips that are at one point. */
const STACKING = 17;

const ADVICE = new Map([
  ["", "Drag a dot to move it. Drag to pan, right-drag to turn, wheel to zoom."],
  ["spawn", "Click the floor, or a marker."],
  ["entrance", "Click the floor, or a marker."],
  ["marker", "Click the floor."],
  ["area", "Drag from one corner to the opposite one."],
  ["gate", "Click in a doorway, or drag across a passage. The gate finds the walls."],
]);

/** @param {Point[]} box Its least and greatest corners. @returns {Point[]} */
const cornersOf = (box) => [0, 1, 2, 3, 4, 5, 6, 7].map((n) => [box[n & 1][0], box[(n >> 1) & 1][1], box[n >> 2][2]]);

export class LevelView {
  /** @type {Floor | null} */
  #floor = null;
  #stamp = "";
  /** What the designer has chosen to see. An empty one is all, or the first. */
  #chosen = { encounter: "", beat: "", storey: "", island: "" };
  #hasBlockers = true;
  /** The enemy that a new spawn is of. */
  #kind = "";
  #facts = h("div", "picture-bar");

  /** @param {Pack} pack */
  constructor(pack) {
    this.pack = pack;
    /** @type {Picture<LevelPicture>} */
    this.picture = new Picture(
      pack,
      {
        route: "picture/level",
        request: () => ({ encounter: this.#chosen.encounter }),
        held: () => ({ stamp: this.#stamp }),
        take: (/** @type {LevelPicture} */ data, isNew) => this.#take(data, isNew),
        refresh: () => this.#refresh(),
        selected: () => this.#selected,
        remove: (line) => this.#remove(line),
        key: () => false,
        views: [
          ["3D", 20, 56],
          ["Top", 0, 90],
        ],
        plainDrag: "pan",
        staleness: "The floor is the last that compiled.",
      },
      {
        batches: () => this.#batches(),
        ceiling: () => this.#ceiling,
        paint: (pen) => this.#paint(pen),
        grips: () => this.#grips(),
        press: (down) => this.#add(down),
        fit: () => this.#fit(),
      },
      [this.#facts],
      [],
    );
  }

  /** @param {LevelPicture} data @param {boolean} isNew */
  #take({ mesh, stamp, beats }, isNew) {
    if (mesh) [this.#floor, this.#stamp] = [new Floor(mesh), stamp];
    const chosen = this.#chosen;
    if (isNew || !beats[Number(chosen.beat)]) chosen.beat = "";
    if (isNew || !this.#floor?.storeys.includes(Number(chosen.storey))) chosen.storey = "";
    if (isNew || mesh) chosen.island = "";
  }

  get #ceiling() {
    const { storey } = this.#chosen;
    return storey ? Number(storey) + STOREY_ROOM : (this.#floor?.heights[1] ?? 0) + TOP_ROOM;
  }

  /** The places of the chosen beat that are below the ceiling. One that is off the floor is always shown. */
  get #places() {
    const [{ beat, storey }, ceiling] = [this.#chosen, this.#ceiling];
    const isShown = (/** @type {Place} */ place) =>
      (!beat || place.beat === null || place.beat === Number(beat)) &&
      (!storey || place.handles[0]?.numbers[1] <= ceiling);
    return this.picture.data?.places.filter((place) => place.handles[0]?.numbers.length === 3 && isShown(place)) ?? [];
  }

  /** A marker that is an empty of the model has no line, so it is selected by its name. @param {Place} place */
  #idOf(place) {
    return place.key ?? `${place.word} ${place.name}`;
  }

  get #selected() {
    const { selected } = this.pack;
    return this.#places.find((place) => `${selected}.`.startsWith(`${this.#idOf(place)}.`));
  }

  get #placing() {
    const { picture } = this;
    return picture.data && this.#floor && new Placing(picture, picture.data, this.#floor, this.#ceiling);
  }

  #fit() {
    const islands = this.#floor?.islands ?? [];
    const one = this.#chosen.island ? islands[Number(this.#chosen.island)] : undefined;
    const corners = (one ? [one] : islands).flatMap(({ box }) => cornersOf(box));
    if (corners.length) this.picture.stage.camera.fit(corners);
  }

  #batches() {
    const floor = this.picture.data && this.#floor;
    return floor ? [floor.surface, floor.edge, ...(this.#hasBlockers ? [floor.blockers] : [])] : [];
  }

  /** @param {Pen} pen */
  #paint(pen) {
    const { picture } = this;
    const [{ data, stage }, rim] = [picture, this.#floor?.rim];
    if (!data || !rim) return;
    for (let at = 0; !stage.hasSolids && at < Math.min(rim.length, 6 * MOST_EDGES); at += 6) {
      const ends = [at, at + 3].map((start) => asPoint([...rim.subarray(start, start + 3)]));
      if (ends[0][1] <= this.#ceiling) stage.camera.trace(pen, ends, { stroke: "#b8c7e0", width: 1 });
    }
    paintLevel(pen, picture, data, this.#places, this.#ceiling);
    paintScale(pen, stage.camera);
  }

  /** @returns {Grip[]} */
  #grips() {
    const [{ picture, pack }, placing, selected] = [this, this.#placing, this.#selected];
    if (!placing) return [];
    const faults = pack.view.index.problems.filter((problem) => problem.severity === "error");
    /** How many grips are at each point. @type {Map<string, number>} */
    const stacks = new Map();
    const grips = this.#places.map((place) => {
      const at = middleOf(pointsOf(picture, place));
      const spot = at.map((axis) => rounded(axis, 0.05)).join();
      const below = stacks.get(spot) ?? 0;
      stacks.set(spot, below + 1);
      const isFaulty = faults.some(({ key }) => `${key}.`.startsWith(`${place.key}.`));
      const classes = [place.word, place.lock && "locked", place === selected && "chosen", isFaulty && "faulty"];
      /** @type {Grip} */
      const grip = {
        label: this.#labelOf(place),
        text: ["waypoint", "entrance"].includes(place.word) ? "" : titleOf(place),
        at,
        shift: [0, STACKING * below],
        classes: classes.filter(Boolean).join(" "),
        press: (down) => this.#add(down) || (pack.select(this.#idOf(place)), placing.move(down, place)),
      };
      return grip;
    });
    return [...grips, ...(selected && !selected.lock && !picture.tool ? placing.grips(selected) : [])];
  }

  /** @param {Place} place */
  #labelOf({ word, name, beat }) {
    const when = beat ? `, ${this.picture.data?.beats[beat][0]}` : "";
    return `${word} ${name}`.trim() + when;
  }

  /** Where a tool's line goes. @param {string} tool */
  #endFor(tool) {
    const { data } = this.picture;
    return ["spawn", "entrance"].includes(tool) ? data?.beats[Number(this.#chosen.beat)]?.[1] : data?.end;
  }

  get #kinds() {
    return this.pack.view.index.entries.filter((entry) => entry.sort === "enemy").map((entry) => entry.name);
  }

  /** Uses the tool in hand, and says whether there is one. @param {PointerEvent} down */
  #add(down) {
    const [end, kinds] = [this.picture.tool ? this.#endFor(this.picture.tool) : null, this.#kinds];
    if (end) this.#placing?.add(down, end, kinds.includes(this.#kind) ? this.#kind : kinds[0]);
    return Boolean(end);
  }

  /** @param {Drawn} line */
  async #remove({ key }) {
    await this.picture.commit([{ op: "remove", key }]);
    this.pack.select("");
  }

  #refresh() {
    const [{ picture }, selected, kinds] = [this, this.#selected, this.#kinds];
    const marker = selected?.marker && !picture.changes.size ? ` at ${selected.marker}` : "";
    picture.describe(ADVICE.get(picture.tool) ?? "", selected ? this.#labelOf(selected) + marker : "");
    this.#drawFacts();
    const isUsable = (/** @type {string} */ tool) =>
      Boolean(this.#endFor(tool)) && (tool !== "spawn" || kinds.length > 0);
    const tools = [...ADVICE.keys()].filter(Boolean);
    refill(picture.tools, [picture.tool, tools.map(isUsable), kinds], () => [
      h(
        "div",
        "tool-group",
        h("h3", {}, "+ place"),
        tools.map((tool) => picture.toolButton(tool, tool, isUsable(tool))),
      ),
      picture.tool === "spawn" && picker("Of", kinds, this.#kind, (kind) => (this.#kind = kind)),
    ]);
  }

  #drawFacts() {
    const [{ picture, pack }, chosen, floor] = [this, this.#chosen, this.#floor];
    const { data } = picture;
    /** @type {(label: string, name: keyof typeof chosen, options: [string, string][], value?: string | null) => HTMLElement} */
    const choice = (label, name, options, value = chosen[name]) => {
      const element = picker(label, options, value, (picked) => {
        chosen[name] = picked;
        if (name === "encounter") chosen.beat = "";
        picture.update();
        if (name === "island") picture.stage.look(picture.stage.camera.yaw, picture.stage.camera.pitch);
      });
      return Object.assign(element, { title: label });
    };
    /** @type {(first: string, names: string[]) => [string, string][]} */
    const numbered = (first, names) => [
      ["", first],
      ...names.map((name, at) => /** @type {[string, string]} */ ([`${at}`, name])),
    ];
    const toggle = () => ((this.#hasBlockers = !this.#hasBlockers), picture.draw());
    const beats = data?.beats.map(([name]) => name) ?? [];
    const state = [pack.open, data?.encounters, data?.encounter, beats, data?.stamp, chosen, this.#hasBlockers];
    refill(this.#facts, state, () => {
      if (!data || !floor) return [];
      const { islands, storeys } = floor;
      const sizes = islands
        .slice(0, MOST_ISLANDS)
        .map(({ area }, at) => `island ${at + 1}: ${rounded(area, area < 10 ? 0.1 : 1)} m²`);
      return [
        pack.open.startsWith("level ")
          ? data.encounters.length > 0 &&
            choice(
              "Encounter shown",
              "encounter",
              data.encounters.map((name) => [name, name]),
              data.encounter,
            )
          : button(`${data.level} ↗`, () => pack.descend(`level ${data.level}`), { title: "Open its level" }),
        beats.length > 1 && choice("Beat shown", "beat", numbered("all beats", beats)),
        storeys.length > 1 &&
          choice("Storeys shown", "storey", [
            ["", "all storeys"],
            ...storeys.map((y) => /** @type {[string, string]} */ ([`${y}`, `up to ${y} m`])),
          ]),
        choice(
          "Go to an island",
          "island",
          numbered(islands.length === 1 ? "1 island" : `${islands.length} islands`, sizes),
        ),
        floor.blockers.positions.length > 0 &&
          button("Sight blockers", toggle, { "aria-pressed": String(this.#hasBlockers) }),
        h("span", "grow name muted", `${(floor.corners.length / 3).toLocaleString("en")} triangles`),
      ];
    });
  }
}
