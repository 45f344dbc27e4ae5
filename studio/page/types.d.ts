// What the studio's server sends. Each is the serde form of the Rust type of the same name.

export type Point = [number, number, number];
export type Severity = "error" | "warning";
export type Edit = { op: string } & Record<string, unknown>;

export interface Problem {
  severity: Severity;
  message: string;
  hint: string | null;
}

export interface WorkbenchStatus {
  revision: number;
  name: string;
  can_save: boolean;
  can_undo: boolean;
  can_redo: boolean;
  unsaved: string[];
  conflicts: string[];
  notices: string[];
}

export interface Entry {
  id: string;
  sort: string;
  name: string;
  key: string;
  severity: Severity | null;
}

export interface Located extends Problem {
  file: string;
  line: number;
  document: string | null;
  key: string | null;
}

export interface Field {
  name: string;
  value: string;
  default: string;
  doc: string;
  kind: string;
  unit: string;
  note: string;
  required: boolean;
  choices: string[];
  names: string | null;
  options: string[];
  expression: boolean;
  problems: Problem[];
  edit: Edit | null;
  clear: Edit | null;
}

export interface Grid {
  columns: string[];
  rows: { key: string; cells: Field[]; problems: Problem[]; remove: Edit | null }[];
  note: string;
  add: Edit | null;
  new_column: Field | null;
}

export interface LineOffer {
  word: string;
  doc: string;
  edit: Edit;
}

export interface Node {
  key: string;
  word: string;
  args: string[];
  props: [string, string][];
  sort: "root" | "structure" | "part" | "action" | "call" | "unknown" | "setting";
  doc: string;
  comment: string;
  needs: string | null;
  supplies: string | null;
  room: number | null;
  opens: string | null;
  renames: boolean;
  problems: Problem[];
  fields: Field[];
  offers: LineOffer[];
  in_parent_form: boolean;
  grid: Grid | null;
  children: Node[];
}

export interface Bar {
  word: string;
  first: number;
  last: number | null;
  key: string | null;
  before: string[];
}

export interface Document {
  node: Node | null;
  grid: Grid | null;
  motion: { frames: number; bars: Bar[] } | null;
  source: { file: string; text: string; encoding: string; line: number } | null;
}

export interface View {
  status: WorkbenchStatus;
  index: { entries: Entry[]; problems: Located[]; names: Record<string, string[]>; keywords: [string, string][] };
  document: Document | null;
  encounters: string[];
  difficulties: string[];
  classes: string[];
  keys: [string | null, string | null];
}

export interface Offer {
  words: string[];
  group: string;
  doc: string;
  needs: string | null;
  supplies: string | null;
  parents: string[];
  holds: boolean;
}

export interface Palette {
  nodes: Offer[];
  functions: { name: string; form: string; doc: string }[];
}

export interface Plan {
  floor: Point[][];
  walls: Point[][];
  gates: Point[][];
  jumps: Point[][];
  markers: [string, Point][];
  items: [string, Point][];
  areas: [string, Point[]][];
  routes: [string, Point[]][];
}

export type Patch =
  | { shape: "capsule"; from: Point; to: Point; radius: number }
  | { shape: "arc"; base: Point; radius: number; heading: number; half_width: number };

export interface Part {
  name: string;
  patch: Patch;
  state: "whole" | "broken" | "severed";
  damage_taken: number;
}

export type Side = "enemy" | "player" | "aid";

export interface Ray {
  tick: number;
  from: Point;
  to: Point;
  side: Side;
}

export interface Zone {
  name: string;
  centre: Point;
  radius: number;
  side: Side;
  armed: boolean;
}

export interface Platform {
  name: string;
  position: Point;
  size: [number, number];
}

export interface Mark {
  at: Point;
  part: string | null;
}

export interface Body {
  enemy: number | null;
  name: string;
  position: Point;
  facing: number;
  aim: number | null;
  radius: number;
  health: number;
  max_health: number;
  shield: number;
  solid: boolean;
  altitude: number;
  parts: Part[];
  master: string | null;
  motion: string | null;
  wind_up: number | null;
  invulnerable: boolean;
  defence: "guard" | "parry" | null;
  noise: [number, number] | null;
  ally: boolean;
  tags: string[];
  hitboxes: Patch[];
  coming: Patch[];
  path: Point[];
}

export interface Scene {
  tick: number;
  bodies: Body[];
  shots: Point[][];
  gates: number[];
  rays: Ray[];
  zones: Zone[];
  platforms: Platform[];
}

export interface BrainNode {
  depth: number;
  word: string;
  text: string;
  key: string | null;
}

export interface Insight {
  enemy: number;
  kind: string;
  brain: number;
  nodes: BrainNode[] | null;
  health: [number, number];
  master: string | null;
  target: string | null;
  phase: string | null;
  active: number[];
  meanwhile: number[];
  scores: { node: number; total: string; terms: [string, string][]; age: number }[];
  reasons: [number, string, number][];
  waits: [number, string][];
  variables: [string, string][];
  sensors: [string, string][];
  body: [string, string][];
  landmarks: [string, Point][];
  leash: number | null;
  hearing: number;
  sight: number;
  sight_half_width: number;
  decisions: [number, string][];
}

export type FeedEvent = { id: number; tick: number; type: string } & Record<string, any>;

export interface Frame {
  run: number;
  stale: boolean;
  plan: Plan | null;
  scene: Scene;
  live: boolean;
  moves: string[];
  mark: Mark | null;
  kinds: [string, string][];
  meters: [string, number, number][];
  players: { name: string; present: boolean; dropped: boolean; masters: number }[];
  events: FeedEvent[];
  on_server: number;
  contacts: [number | null, string, number][];
  report: { hits: number; evades: number; guards: number; parries: number; unfair_hits: number; handoffs: number };
  insight: Insight | null;
  stopped_at: { enemy: number; node: number } | null;
}

export interface Lane {
  enemy: number;
  kind: string;
  masters: [number, string | null][];
  last_tick: number;
  died: number | null;
  verdicts: [number, string, string][];
}

export interface Overview {
  title: string;
  first_tick: number;
  last_tick: number;
  plan: Plan;
  players: string[];
  lanes: Lane[];
  notes: string[];
}

export interface Moment {
  scene: Scene;
  events: FeedEvent[];
  insight: Insight | null;
  reached: number | null;
}

export interface RoomSnapshot {
  identity: { instance: number; encounter: string; difficulty: string; pack: string };
  note: string | null;
  plan: Plan | null;
  scene: Scene;
  players: [string, number | null][];
}

export interface Sighting {
  room: RoomSnapshot | null;
  events: FeedEvent[];
}

export interface Estimate {
  value: number;
  interval: [number, number] | null;
  count: number;
  quartiles: [number, number] | null;
}

export interface Row {
  measure: "win-rate" | "time-to-win" | "time-to-kill" | "attacks" | "actions";
  kind: string;
  item: string;
  difficulty: string;
  before: Estimate | null;
  after: Estimate | null;
  difference: Estimate | null;
}

export interface RunInfo {
  number: number;
  trial: { encounter: string; bots: number; seeds: number; seconds: number };
  pack: string;
  began: number;
  round_trip_ms: number;
  goals: ("declared" | "kill-each-once" | "survive")[];
  running: boolean;
  failure: string | null;
  difficulties: { difficulty: string; wins: number; losses: number; out_of_time: number }[];
}

export interface Change {
  file: string;
  removed: string[];
  added: string[];
  more: number;
}

export interface Results {
  runs: RunInfo[];
  after: RunInfo;
  before: RunInfo | null;
  outdated: boolean;
  changes: Change[];
  rows: Row[];
}

/** One of the page's tabs. */
export interface Tab {
  element: HTMLElement;
  show(shown: boolean): void;
}
