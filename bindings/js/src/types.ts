// The types that are not made from the declared keys. Units are metres, seconds and degrees.

/** `y_up` is right-handed, as in three.js; `y_up_left` is as in Babylon.js and Unity. */
export type Axes = "z_up" | "y_up" | "y_up_left";

/** Two numbers on the ground, or three in space. */
export type Point = ArrayLike<number>;
export type Vector = [number, number, number];

/** A group's id or name. */
export type GroupName = number | string;
/** A group, or a list of agents' ids. */
export type Who = GroupName | ArrayLike<number>;

/** One number for all members, or the range from which each member draws its own. */
export type Spread = number | [number, number];

/** Whom a path is for: a group's members, or a body of this radius or the default one. */
export type Body = { group: GroupName } | { radius?: number };

export interface Route {
  points: Vector[];
  length: number;
}

export interface WorldEvent {
  kind:
    | "arrived"
    | "blocked"
    | "left"
    | "entered_link"
    | "left_link"
    | "late"
    | "sighted"
    | (string & {});
  agent: number;
  group: number;
  at: Vector;
  link: number | null;
  /** For `late`, the least duration that would have done. */
  seconds: number | null;
  /** For `sighted`, the agent that has come within range. */
  other: number | null;
}

/** The names of the numbers in `World.gaits`. */
export const GAITS = ["stand", "walk", "run", "flap", "glide"] as const;

/** Its corners are wound as is usual for the axes. */
export type Triangle = [Point, Point, Point];
