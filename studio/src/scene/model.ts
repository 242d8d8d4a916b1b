// A scene file's content, as the engine has accepted it.

import type { Group as GroupSpec, Settings, Shape } from "muster-crowd";
import { VERBS } from "./keys.generated";

export type Point = number[];

export interface Area {
  circle?: { at: Point; radius: number };
  box?: { at: Point; size: number[]; angle?: number };
  polygon?: Point[];
}

interface Timed {
  from?: number;
  until?: number;
}

export interface Obstacle extends Area, Timed {
  name?: string;
  base?: number;
  height?: number;
}

export interface Edit extends Area {
  time: number;
  obstacle: string;
}

export interface Group extends Omit<GroupSpec, "at" | "area" | "positions"> {
  name: string;
  at?: Point;
  area?: Area;
  positions?: Point[] | string;
  model?: unknown;
}

export interface Order {
  group: string;
  time?: number;
  wait?: number;
  go?: {
    to?: Point;
    via?: Point[];
    facing?: number;
    leave?: number;
    each?: Point[];
    along?: Point[] | string;
    nearest?: Point[];
  };
  wander?: Area;
  form?: { shape?: Shape; marching?: boolean; facing?: number };
  patrol?: { points: Point[] };
  drive?: { herd: string; into: Area };
  track?: number[][] | string;
  set?: Settings;
  halt?: true;
  act?: { action: string };
  fight?: { group: string };
  split?: { into: string };
  merge?: { into: string };
  role?: object;
}

export interface Camera {
  name?: string;
  at?: Point;
  follow?: string;
  offset?: Point;
  look_at?: Point | string;
  keys?: { time: number; at?: Point; offset?: Point; look_at?: Point }[];
  lens?: number;
}

export interface Retouch {
  group: string;
  members?: number | number[];
  hide?: boolean;
  offset?: Point;
  delay?: number;
  colour?: string;
  color?: string;
  scale?: number;
}

export interface Ground {
  size?: number[];
  outline?: Point[];
  map?: string;
  tile?: number;
  level?: string;
  up?: string;
  scale?: number;
  leave_out?: string[];
  ceiling?: number;
}

export interface Scene {
  duration: number;
  seed?: number;
  ground?: Ground;
  obstacle?: Obstacle[];
  edit?: Edit[];
  zone?: (Area & Timed & { cost?: number })[];
  link?: (Timed & { ends: Point[] })[];
  group?: Group[];
  order?: Order[];
  camera?: Camera[];
  retouch?: Retouch[];
}

export const SELECTABLE_LISTS = [
  "obstacle",
  "edit",
  "group",
  "order",
  "camera",
  "retouch",
] as const;

/** Identifies one table of the scene file, by its top-level list and its index. */
export interface TableRef {
  list: (typeof SELECTABLE_LISTS)[number];
  index: number;
}

/** A change to the scene's text, made at a time of the shot. */
export type SceneChange = (text: string, time: number) => string;

/** Absorbs the rounding error of a step count times the step length. */
const TIME_EPSILON_SECONDS = 1e-6;

export const verbOf = (order: Order) => VERBS.find((verb) => verb in order) ?? "wait";

/** Whether the order replaces the group's current order. */
export const interrupts = (order: Order) =>
  !["set", "role", "split", "wait"].includes(verbOf(order)) && !order.form?.marching;

/** Whether the order sets the group moving. */
export const moves = (order: Order) =>
  interrupts(order) && !order.form && !order.halt && !order.act;

/** Whether the order may leave some of the group's members to their earlier orders. */
export const isForSome = (order: Order) =>
  ["members", "share", "within", "when"].some((key) => key in order);

export const isDue = (moment: number, time: number) => moment <= time + TIME_EPSILON_SECONDS;

export const existsAt = ({ from = 0, until = Infinity }: Timed, time: number) =>
  isDue(from, time) && !isDue(until, time);

export const flies = (group: Group) => group.kind === "flock" && "altitude" in group;

export const rounded = (value: number, places = 1) => Number(value.toFixed(places));

/** `baseName`, with the lowest number appended that makes the name unique, if one is needed. */
export function unusedName(baseName: string, taken: { name?: string }[] = []): string {
  for (let number = 1; ; number++) {
    const name = number > 1 ? `${baseName}${number}` : baseName;
    if (!taken.some((item) => item.name === name)) return name;
  }
}
