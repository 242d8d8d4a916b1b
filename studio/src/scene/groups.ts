// Groups over time, and the changes that add, direct and remove them.

import { areaOf, centre, mean, moved, offset, tidy } from "./areas";
import {
  type Change,
  freeName,
  type Group,
  hasCome,
  interrupts,
  type Order,
  type Point,
  rounded,
  type Scene,
  verbOf,
} from "./model";
import { append, type Path, patch, read, removeAll, set } from "./toml";

export type Kind = Group["kind"];
type Verb = Omit<Order, "group" | "time">;

/** What a new group of each kind starts with, and the ground that each member gets, in m². */
const RECRUITS = {
  formation: { name: "legion", room: 0, keys: {} },
  crowd: { name: "town", room: 1.6, keys: {} },
  flock: { name: "birds", room: 2, keys: { speed: 6, altitude: [6, 14] } },
  herd: { name: "sheep", room: 5, keys: { radius: 0.45, speed: 1 } },
} as const;

/** In seconds. */
const MOMENT = 0.1;

export function recruit(kind: Kind, count: number, at: Point, more: object = {}): Change {
  return (text, time) => {
    // It enters a moment ago, so that it is on view at once.
    const from = time > MOMENT ? rounded(time - MOMENT, 2) : undefined;
    const { name, room, keys } = RECRUITS[kind];
    const radius = rounded(1 + Math.sqrt((count * room) / Math.PI));
    const place = room ? { area: { circle: { at, radius } } } : { at };
    const own = freeName(name, (read(text) as Scene).group);
    return append(text, "group", { name: own, kind, count, ...place, from, ...keys, ...more });
  };
}

/** Where it starts, unless a file says. */
export function homeOf({ at, area, positions }: Group): Point | undefined {
  return at ?? (area && centre(area)) ?? (Array.isArray(positions) ? mean(positions) : undefined);
}

export const moveHome =
  (index: number, by: Point): Change =>
  (text) => {
    const { at, area, positions } = read(text, ["group", index]) as Group;
    return patch(text, ["group", index], {
      at: at && tidy(offset(at, by)),
      area: area && moved(areaOf(area), by),
      positions: Array.isArray(positions)
        ? positions.map((point) => tidy(offset(point, by)))
        : positions,
    });
  };

/** A new number of members, with as much ground for each as before. */
export const resize =
  (index: number, count: number): Change =>
  (text) => {
    const { area, count: before = count } = read(text, ["group", index]) as Group;
    const grown = (length: number) => Math.max(1, rounded(length * Math.sqrt(count / before)));
    const [circle, box] = [area?.circle, area?.box];
    const roomy = {
      ...area,
      circle: circle && { ...circle, radius: grown(circle.radius) },
      box: box && { ...box, size: box.size.map(grown) },
    };
    return patch(text, ["group", index], { count, area: area && roomy });
  };

export function ordersOf(scene: Scene, group: string) {
  const all = (scene.order ?? []).map((order, index) => ({ order, index }));
  return all.filter(({ order }) => order.group === group);
}

/** The order takes the place of one that would start at the same time. */
export const command =
  (group: string, verb: Verb): Change =>
  (text, time) => {
    const own = ordersOf(read(text) as Scene, group).filter(({ order }) => interrupts(order));
    const rival = own.findLast(({ order }, rank) => (order.time ?? (rank ? -1 : 0)) === time);
    if (!rival)
      return append(text, "order", { group, time: time || (own.length ? 0 : undefined), ...verb });
    const old = verbOf(rival.order);
    return patch(text, ["order", rival.index], old in verb ? verb : { ...verb, [old]: undefined });
  };

/** The order starts once the group's last is done. */
export const queue =
  (group: string, verb: Verb): Change =>
  (text) =>
    append(text, "order", { group, ...verb });

/** Gives an order a time, or with none its turn. A time leaves nothing to wait for. */
export const retime =
  (index: number, time?: number): Change =>
  (text) =>
    patch(text, ["order", index], { time, wait: undefined, after: undefined });

/** A group's keys, with what its `set` orders have changed by this time. */
export function keysAt(scene: Scene, group: Group, time: number): Group {
  const timed = ordersOf(scene, group.name).map(({ order }) => ({
    ...order,
    time: order.time ?? Infinity,
  }));
  const past = timed.filter((order) => hasCome(order.time, time)).sort((a, b) => a.time - b.time);
  const shapes = past.map(({ form }) => form?.shape && { shape: form.shape });
  return Object.assign({}, group, ...past.map((order) => order.set), ...shapes);
}

export const tune =
  (index: number, keys: object): Change =>
  (text, time) => {
    if (time === 0) return patch(text, ["group", index], keys);
    const scene = read(text) as Scene;
    const group = scene.group?.[index]?.name ?? "";
    const same = ordersOf(scene, group).findLast(({ order }) => order.set && order.time === time);
    if (same) return patch(text, ["order", same.index, "set"], keys);
    return append(text, "order", { group, time, set: keys });
  };

/** A formation that is under way marches on while it changes. */
export const reform =
  (index: number, shape: object, marching: boolean): Change =>
  (text, time) => {
    if (time === 0) return set(text, ["group", index, "shape"], shape);
    const scene = read(text) as Scene;
    const group = scene.group?.[index]?.name ?? "";
    const same = ordersOf(scene, group).findLast(({ order }) => order.form && order.time === time);
    if (same) return set(text, ["order", same.index, "form", "shape"], shape);
    return append(text, "order", { group, time, form: { shape, marching: marching || undefined } });
  };

/** The paths of all that names a group, but for its own `name`. */
function mentions(value: unknown, name: string, path: Path = []): Path[] {
  const key = path.findLast((step) => typeof step === "string");
  const naming = ["group", "herd", "into", "chase", "fears", "closed_to", "follow", "look_at"];
  if (value === name) return naming.includes(`${key}`) ? [path] : [];
  if (typeof value !== "object" || !value) return [];
  const entries = Array.isArray(value) ? [...value.entries()] : Object.entries(value);
  return entries.flatMap(([step, item]) => mentions(item, name, [...path, step]));
}

export const rename =
  (index: number, name: string): Change =>
  (text) => {
    const own = ["group", index, "name"];
    const paths = [own, ...mentions(read(text), read(text, own) as string)];
    return paths.reduce((draft, path) => set(draft, path, name), text);
  };

/** The orders and cameras that name it go with it. */
export const disband =
  (index: number): Change =>
  (text) => {
    const name = read(text, ["group", index, "name"]) as string;
    let draft = removeAll(text, "group", [index]);
    for (;;) {
      const [path] = mentions(read(draft), name);
      if (!path) return draft;
      const isOneOfMany = typeof path.at(-1) === "number" || path.at(-1) === "fears";
      draft = set(draft, isOneOfMany ? path : path.slice(0, 2), undefined);
    }
  };
