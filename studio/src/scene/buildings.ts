// Obstacles over time, and the changes that build, move and remove them.

import { areaOf } from "./areas";
import { KEYS } from "./keys.generated";
import {
  type Area,
  existsAt,
  isDue,
  type Obstacle,
  type Scene,
  type SceneChange,
  unusedName,
} from "./model";
import { append, patch, read, removeAll, set } from "./toml";

export interface Building {
  index: number;
  area: Area;
  base: number;
  height: number;
}

/** An obstacle's edits, earliest first. */
function editsOf(scene: Scene, obstacle: number) {
  const indexed = (scene.edit ?? []).map((edit, index) => ({ edit, index }));
  const edits = indexed.filter(({ edit }) => edit.obstacle === scene.obstacle?.[obstacle]?.name);
  return edits.sort((a, b) => a.edit.time - b.edit.time);
}

/** `bases` is the engine's, as in `SceneInfo`. */
export function buildingsAt(scene: Scene, bases: number[], time: number): Building[] {
  const { obstacle: obstacles = [], edit: edits = [] } = scene;
  const earliestFirst = edits.toSorted((a, b) => a.time - b.time);
  return obstacles.flatMap((obstacle, index) => {
    if (!existsAt(obstacle, time)) return [];
    const latest = earliestFirst.findLastIndex(
      (edit) => edit.obstacle === obstacle.name && isDue(edit.time, time),
    );
    const base = bases[latest < 0 ? index : obstacles.length + latest] ?? 0;
    const height = obstacle.height ?? KEYS.Obstacle.height.default;
    return [{ index, area: areaOf(earliestFirst[latest] ?? obstacle), base, height }];
  });
}

export const addBuilding =
  (baseName: string, obstacle: Obstacle): SceneChange =>
  (text, time) => {
    const name = unusedName(baseName, (read(text) as Scene).obstacle);
    return append(text, "obstacle", { name, ...obstacle, from: time || undefined });
  };

/** The new area holds from `time` until after `seenAt`, so it replaces the edits between those. */
export const reshapeBuilding =
  (index: number, area: Area, seenAt: number): SceneChange =>
  (original, time) => {
    const replaced = editsOf(read(original) as Scene, index).filter(
      ({ edit }) => edit.time > time && isDue(edit.time, seenAt),
    );
    const text = removeEdits(original, replaced);
    const scene = read(text) as Scene;
    const obstacle = scene.obstacle?.[index] ?? {};
    const simultaneous = editsOf(scene, index).findLast(
      ({ edit }) => edit.time === Math.max(time, obstacle.from ?? 0),
    );
    if (simultaneous) return patch(text, ["edit", simultaneous.index], area);
    if (time <= (obstacle.from ?? 0)) return patch(text, ["obstacle", index], area);
    const name = obstacle.name ?? unusedName("building", scene.obstacle);
    const withName = set(text, ["obstacle", index, "name"], name);
    return append(withName, "edit", { time, obstacle: name, ...area });
  };

/** A building that does not stand before `time` is removed from the whole shot. */
export const removeBuilding =
  (index: number): SceneChange =>
  (text, time) => {
    const scene = read(text) as Scene;
    const obstacle = scene.obstacle?.[index] ?? {};
    const edits = editsOf(scene, index);
    if (time <= (obstacle.from ?? 0) || !existsAt(obstacle, time))
      return set(removeEdits(text, edits), ["obstacle", index], undefined);
    const later = edits.filter(({ edit }) => edit.time >= time);
    return set(removeEdits(text, later), ["obstacle", index, "until"], time);
  };

const removeEdits = (text: string, edits: { index: number }[]) =>
  removeAll(
    text,
    "edit",
    edits.map(({ index }) => index),
  );
