// Obstacles over time, and the changes that build, move and remove them.

import { areaOf } from "./areas";
import {
  type Area,
  type Change,
  freeName,
  hasCome,
  type Obstacle,
  type Scene,
  standsAt,
} from "./model";
import { append, patch, read, removeAll, set } from "./toml";

export interface Building {
  index: number;
  area: Area;
  base: number;
  height: number;
}

export const USUAL_HEIGHT = 3;

/** An obstacle's edits, earliest first. */
function editsOf(scene: Scene, obstacle: Obstacle) {
  const all = (scene.edit ?? []).map((edit, index) => ({ edit, index }));
  const own = all.filter(({ edit }) => edit.obstacle === obstacle.name);
  return own.sort((a, b) => a.edit.time - b.edit.time);
}

export function buildingsAt(scene: Scene, time: number): Building[] {
  return (scene.obstacle ?? []).flatMap((obstacle, index) => {
    if (!standsAt(obstacle, time)) return [];
    const latest = editsOf(scene, obstacle).findLast(({ edit }) => hasCome(edit.time, time));
    const { base = 0, height = USUAL_HEIGHT } = obstacle;
    return [{ index, area: areaOf(latest?.edit ?? obstacle), base, height }];
  });
}

export const build =
  (stem: string, obstacle: Obstacle): Change =>
  (text, time) => {
    const name = freeName(stem, (read(text) as Scene).obstacle);
    return append(text, "obstacle", { name, ...obstacle, from: time || undefined });
  };

export const reshape =
  (index: number, area: Area): Change =>
  (text, time) => {
    const scene = read(text) as Scene;
    const obstacle = scene.obstacle?.[index] ?? {};
    const edits = editsOf(scene, obstacle);
    const same = edits.findLast(({ edit }) => edit.time === time);
    if (same) return patch(text, ["edit", same.index], area);
    if (time <= (obstacle.from ?? 0)) return patch(text, ["obstacle", index], area);
    const name = obstacle.name ?? freeName("building", scene.obstacle);
    const named = set(text, ["obstacle", index, "name"], name);
    return append(named, "edit", { time, obstacle: name, ...area });
  };

export const demolish =
  (index: number): Change =>
  (text, time) => {
    const scene = read(text) as Scene;
    const obstacle = scene.obstacle?.[index] ?? {};
    const later = editsOf(scene, obstacle).filter(({ edit }) => edit.time >= time);
    const rest = removeAll(
      text,
      "edit",
      later.map((edit) => edit.index),
    );
    return time <= (obstacle.from ?? 0)
      ? set(rest, ["obstacle", index], undefined)
      : set(rest, ["obstacle", index, "until"], time);
  };
