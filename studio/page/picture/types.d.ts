// What the server sends for the pictures, and what the page draws them with.

import type { Edit, Point } from "../types.js";

/** A space within another: its x, y and z axes, and then its origin. */
export type Space = [Point, Point, Point, Point];
/** Red, green, blue and opacity, each up to 255. */
export type Colour = [number, number, number, number];
export type Pen = CanvasRenderingContext2D;

/** Triangles or lines, as corners that each have a colour. */
export interface Batch {
  sort: "solid" | "glass" | "lines";
  positions: Float32Array;
  colours: Uint8Array;
  /** Whether the edges of each triangle are drawn. */
  hasEdges?: boolean;
  /** How many metres higher it is drawn, to settle what lies on top. */
  lift?: number;
}

/** Something in the picture that can be pressed. */
export interface Grip {
  /** Its accessible name. */
  label: string;
  at: Point;
  classes: string;
  /** Words to show beside it. */
  text?: string;
  /** Pixels to the right and down. */
  shift?: [number, number];
  press: (down: PointerEvent) => void;
}

export interface End {
  parent: string;
  index: number;
}

export interface Handle {
  name: string;
  numbers: number[];
  edit?: Edit;
  lock?: string;
}

export interface Drawn {
  word: string;
  key: string | null;
  lock: string | null;
  handles: Handle[];
}

/** What a drag makes of some of a line's handles: their numbers, and the text if that is not those numbers. */
export type Changes = Map<Handle, { numbers: number[]; text?: string }>;

export type Solid =
  | { shape: "capsule"; from: Point; to: Point; radius: number }
  | { shape: "arc"; base: Point; radius: number; height: number; heading: number; half_width: number };

export interface Run {
  name: string;
  first: number;
  last: number;
  shapes: Solid[];
}

export interface Track {
  word: "hitbox" | "pose" | "part";
  name: string;
  key: string | null;
  first: number;
  last: number;
  bones: [string, string] | null;
  keyframes: [number, Drawn][];
}

export interface PackedFigure {
  path: string;
  lack: string | null;
  frames: number;
  bones: [name: string, parent: number | null, isSkeletal: boolean][];
  bone_spaces: string;
  positions: string;
  joints: string;
  weights: string;
  triangles: string;
  joint_spaces: string;
}

export interface Revised {
  revision: number;
  is_stale: boolean;
}

export interface BodyPicture extends Revised {
  performers: string[];
  performer: string | null;
  size: [number, number];
  target_size: [number, number];
  stands: [Point, number][];
  stretches: boolean;
  reach: number | null;
  earliest: number;
  hitboxes: Run[];
  poses: Run[];
  parts: Run[];
  launches: { frame: number; at: Point; radius: number | null }[];
  tracks: Track[];
  figure: PackedFigure | null;
  motion: { end: End; is_rigged: boolean } | null;
  enemy: { end: End; is_rigged: boolean } | null;
}

export interface Place extends Drawn {
  name: string;
  marker: string | null;
  beat: number | null;
  count: number | null;
  outline: Point[];
  is_closed: boolean;
  loops: boolean;
}

export interface Mesh {
  vertices: string;
  triangles: string;
  blockers: string;
}

export interface LevelPicture extends Revised {
  level: string;
  encounters: string[];
  encounter: string | null;
  stamp: string;
  mesh: Mesh | null;
  inset: number;
  links: [Point, Point, number][];
  platforms: [string, [number, number], Point[]][];
  places: Place[];
  end: End | null;
  beats: [string, End | null][];
}
