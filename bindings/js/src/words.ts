// The scene file's words, as types. Units are metres, seconds and degrees.

/** `y_up` is right-handed, as in three.js; `y_up_left` is as in Babylon.js and Unity. */
export type Axes = "z_up" | "y_up" | "y_up_left";

/** Two numbers on the ground, or three in space. */
export type Point = ArrayLike<number>;
export type Vector = [number, number, number];

/** A group's id or name. */
export type GroupName = number | string;
/** A group, or a list of agents' ids. */
export type Who = GroupName | ArrayLike<number>;

export type Area =
  | { circle: { at: Point; radius: number } }
  | { box: { at: Point; size: ArrayLike<number>; angle?: number } }
  | { polygon: Point[] };

/** `ceiling` bounds flyers from above. */
export type Ground = Floor & { ceiling?: number };

type Floor =
  | { size: ArrayLike<number> }
  | { outline: Point[] }
  | { map: string; tile?: number }
  | { level: string; up?: "y" | "z"; scale?: number; leave_out?: string[] }
  | { triangles: [Point, Point, Point][] };

export type Obstacle = Area & { base?: number; height?: number };
export type Zone = Area & { cost?: number; closed_to?: GroupName[] };
export type Link = { ends: [Point, Point]; one_way?: boolean; cost?: number };

/** In the group's own frame under any axes: x forward and y left. */
export type Shape =
  | { kind: "block" | "column"; files?: number }
  | { kind: "line" | "square"; ranks?: number }
  | { kind: "wedge" | "ring" | "disc" }
  | { kind: "points"; points: Point[] }
  | { kind: "outline"; outline: Point[]; holes?: Point[][] }
  | { kind: "text"; text: string; font?: string }
  | { kind: "svg" | "image"; file: string };

/** One number for all, or the range from which each member draws its own. */
export type Spread = number | [number, number];

/** One of a flock's three rules. */
export type Rule = { radius?: number; weight?: number };

/** The keys of a group that can change at any time. */
export interface Settings {
  radius?: Spread;
  height?: number;
  climb?: number;
  slope?: number;
  speed?: Spread;
  max_speed?: number;
  acceleration?: number;
  turn_rate?: number;
  priority?: number;
  yields?: boolean;
  spacing?: number;
  stiffness?: number;
  looseness?: number;
  recovery?: "lloyd" | "slots";
  tiles?: boolean;
  altitude?: [number, number];
  view?: number;
  separation?: Rule;
  alignment?: Rule;
  cohesion?: Rule;
  neighbours?: number;
  mass?: number;
  think?: number;
  leader?: boolean;
  jostle?: number;
  fears?: GroupName | GroupName[];
  fear?: number;
}

export interface Group extends Settings {
  kind: "crowd" | "formation" | "flock" | "herd";
  name?: string;
  count?: number;
  positions?: Point[] | string;
  area?: Area;
  at?: Point;
  facing?: number;
  shape?: Shape;
  seed?: number;
  /** When it enters, in seconds. */
  from?: number;
  /** Members a second, for a stream that lasts `until` a time. */
  rate?: number;
  until?: number;
}

export type Part = "front" | "rear" | "left" | "right" | "flanks" | "centre" | "edge";
export type Go = (
  | { to: Point }
  | { each: Point[] }
  | { nearest: Point[] }
  | { along: Point[] | string; width?: number }
) & {
  via?: Point[];
  facing?: number;
  leave?: number;
};
export interface Form {
  shape?: Shape;
  spacing?: number;
  facing?: number;
  duration?: number;
  marching?: boolean;
}

/** `speed` is the pace for this order alone. */
export type Order = Verb & { speed?: number };

type Verb =
  | { go: Go }
  | { form: Form }
  | { patrol: { points: Point[]; tiles?: boolean; normalised?: boolean } }
  | { wander: Area }
  | { chase: GroupName }
  | { drive: { herd: GroupName; into: Area } }
  | { track: [time: number, ...point: number[]][] }
  | { set: Settings }
  | { halt: true }
  | { role: { part?: Part; first?: number; count: number } }
  | { split: { into: GroupName; count: number; part: Part } }
  | { merge: { into: GroupName } }
  | { steer: Point }
  | { follow: { agent: number; distance: number } }
  | { follow: { group: GroupName; member?: number; distance?: number } };

/** Who a way is for: a group's members, or a body of this radius, which is 0.3 unless given. */
export type Body = { group: GroupName } | { radius?: number };

export interface Route {
  points: Vector[];
  length: number;
}

export interface WorldEvent {
  kind: "arrived" | "blocked" | "left" | "entered_link" | "left_link" | "late" | (string & {});
  agent: number;
  group: number;
  at: Vector;
  link: number | null;
  /** For `late`, the least duration that would have done. */
  seconds: number | null;
}

/** The names of the numbers in `World.gaits`. */
export const GAITS = ["stand", "walk", "run", "flap", "glide"] as const;
