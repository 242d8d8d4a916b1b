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
function editsOf(scene: Scene, obstacle: Obstacle) {
  const indexed = (scene.edit ?? []).map((edit, index) => ({ edit, index }));
  const edits = indexed.filter(({ edit }) => edit.obstacle === obstacle.name);
  return edits.sort((a, b) => a.edit.time - b.edit.time);
}

export function buildingsAt(scene: Scene, time: number): Building[] {
  return (scene.obstacle ?? []).flatMap((obstacle, index) => {
    if (!existsAt(obstacle, time)) return [];
    const latest = editsOf(scene, obstacle).findLast(({ edit }) => isDue(edit.time, time));
    const { base = KEYS.Obstacle.base.default, height = KEYS.Obstacle.height.default } = obstacle;
    return [{ index, area: areaOf(latest?.edit ?? obstacle), base, height }];
  });
}

export const addBuilding =
  (baseName: string, obstacle: Obstacle): SceneChange =>
  (text, time) => {
    const name = unusedName(baseName, (read(text) as Scene).obstacle);
    return append(text, "obstacle", { name, ...obstacle, from: time || undefined });
  };

export const reshapeBuilding =
  (index: number, area: Area): SceneChange =>
  (text, time) => {
    const scene = read(text) as Scene;
    const obstacle = scene.obstacle?.[index] ?? {};
    const edits = editsOf(scene, obstacle);
    const simultaneous = edits.findLast(({ edit }) => edit.time === time);
    if (simultaneous) return patch(text, ["edit", simultaneous.index], area);
    if (time <= (obstacle.from ?? 0)) return patch(text, ["obstacle", index], area);
    const name = obstacle.name ?? unusedName("building", scene.obstacle);
    const withName = set(text, ["obstacle", index, "name"], name);
    return append(withName, "edit", { time, obstacle: name, ...area });
  };

export const removeBuilding =
  (index: number): SceneChange =>
  (text, time) => {
    const scene = read(text) as Scene;
    const obstacle = scene.obstacle?.[index] ?? {};
    const later = editsOf(scene, obstacle).filter(({ edit }) => edit.time >= time);
    const withoutEdits = removeAll(
      text,
      "edit",
      later.map((edit) => edit.index),
    );
    return time <= (obstacle.from ?? 0)
      ? set(withoutEdits, ["obstacle", index], undefined)
      : set(withoutEdits, ["obstacle", index, "until"], time);
  };
