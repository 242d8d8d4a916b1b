// Groups over time, and the changes that add, direct and remove them.

import { areaOf, centre, mean, moved, translated } from "./areas";
import { GROUP_NAME_KEYS } from "./keys.generated";
import {
  type Group,
  isDue,
  type Point,
  rounded,
  type Scene,
  type SceneChange,
  unusedName,
} from "./model";
import { ordersOf } from "./orders";
import { append, type KeyPath, patch, read, removeAll, set } from "./toml";

export type GroupKind = Group["kind"];

/** The name, spawn area per member (m²) and keys that a new group of each kind starts with. */
const NEW_GROUPS = {
  formation: { name: "legion", areaPerMember: 0, keys: {} },
  crowd: { name: "town", areaPerMember: 1.6, keys: {} },
  flock: { name: "birds", areaPerMember: 2, keys: { speed: 6, altitude: [6, 14] } },
  herd: { name: "sheep", areaPerMember: 5, keys: { radius: 0.45, speed: 1 } },
} as const;

export const SPAWN_LEAD_SECONDS = 0.1;

export function addGroup(
  kind: GroupKind,
  count: number,
  at: Point,
  extraKeys: object = {},
): SceneChange {
  return (text, time) => {
    // The group spawns just before the playhead, so that it is visible at once.
    const from = time > SPAWN_LEAD_SECONDS ? rounded(time - SPAWN_LEAD_SECONDS, 2) : undefined;
    const { name, areaPerMember, keys } = NEW_GROUPS[kind];
    const radius = rounded(1 + Math.sqrt((count * areaPerMember) / Math.PI));
    const placement = areaPerMember ? { area: { circle: { at, radius } } } : { at };
    const uniqueName = unusedName(name, (read(text) as Scene).group);
    return append(text, "group", {
      name: uniqueName,
      kind,
      count,
      ...placement,
      from,
      ...keys,
      ...extraKeys,
    });
  };
}

/** Where the group spawns. Undefined if its positions come from a file. */
export function spawnPointOf({ at, area, positions }: Group): Point | undefined {
  return at ?? (area && centre(area)) ?? (Array.isArray(positions) ? mean(positions) : undefined);
}

/** A third number in `by` moves the group to another storey. */
export const moveSpawnPoint =
  (index: number, by: Point): SceneChange =>
  (text) => {
    const { at, area, positions } = read(text, ["group", index]) as Group;
    return patch(text, ["group", index], {
      at: at && translated(at, by),
      area: area && moved(areaOf(area), by),
      positions: Array.isArray(positions)
        ? positions.map((point) => translated(point, by))
        : positions,
    });
  };

/** Sets the group's count, and scales its spawn area to keep the density. */
export const resizeGroup =
  (index: number, count: number): SceneChange =>
  (text) => {
    const { area, count: oldCount = count } = read(text, ["group", index]) as Group;
    const scaled = (length: number) => Math.max(1, rounded(length * Math.sqrt(count / oldCount)));
    const [circle, box] = [area?.circle, area?.box];
    const scaledArea = {
      ...area,
      circle: circle && { ...circle, radius: scaled(circle.radius) },
      box: box && { ...box, size: box.size.map(scaled) },
    };
    return patch(text, ["group", index], { count, area: area && scaledArea });
  };

/** A group's keys at `time`, with its earlier `set` and `form` orders applied. */
export function keysAt(scene: Scene, group: Group, time: number): Group {
  const timed = ordersOf(scene, group.name).map(({ order }) => ({
    ...order,
    time: order.time ?? Infinity,
  }));
  const past = timed.filter((order) => isDue(order.time, time)).sort((a, b) => a.time - b.time);
  const shapes = past.map(({ form }) => form?.shape && { shape: form.shape });
  return Object.assign({}, group, ...past.map((order) => order.set), ...shapes);
}

/** Changes the group's own keys at time 0, and writes a `set` order at any later time. */
export const setGroupKeys =
  (index: number, keys: object): SceneChange =>
  (text, time) => {
    const scene = read(text) as Scene;
    const group = scene.group?.[index]?.name ?? "";
    const simultaneous = ordersOf(scene, group).findLast(
      ({ order }) => order.set && order.time === time,
    );
    if (simultaneous) return patch(text, ["order", simultaneous.index, "set"], keys);
    if (time === 0) return patch(text, ["group", index], keys);
    return append(text, "order", { group, time, set: keys });
  };

/** The key paths of all references to a group, other than the group's own `name`. */
function referencesTo(value: unknown, name: string, path: KeyPath = []): KeyPath[] {
  const key = path.findLast((step) => typeof step === "string");
  if (value === name) return GROUP_NAME_KEYS.includes(`${key}`) ? [path] : [];
  if (typeof value !== "object" || !value) return [];
  const entries = Array.isArray(value) ? [...value.entries()] : Object.entries(value);
  return entries.flatMap(([step, item]) => referencesTo(item, name, [...path, step]));
}

export const renameGroup =
  (index: number, name: string): SceneChange =>
  (text) => {
    const namePath = ["group", index, "name"];
    const paths = [namePath, ...referencesTo(read(text), read(text, namePath) as string)];
    return paths.reduce((draft, path) => set(draft, path, name), text);
  };

/** Also removes the orders and cameras that name the group. */
export const removeGroup =
  (index: number): SceneChange =>
  (text) => {
    const name = read(text, ["group", index, "name"]) as string;
    let draft = removeAll(text, "group", [index]);
    for (;;) {
      const [path] = referencesTo(read(draft), name);
      if (!path) return draft;
      const removesOnlyReference = typeof path.at(-1) === "number" || path.at(-1) === "fears";
      draft = set(draft, removesOnlyReference ? path : path.slice(0, 2), undefined);
    }
  };
