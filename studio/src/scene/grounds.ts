// The changes that make a file the ground.

import type { Ground, Scene } from "./model";
import { read, set } from "./toml";

export const EMPTY_SCENE =
  "# Add a group, and send it somewhere.\nduration = 60\n\n[ground]\nsize = [100, 60]\n";

const CENTIMETRE = 0.01;

const isMap = (file: string) => /\.map$/i.test(file);

/** The ways to read a map or a level with the keys of the ground that it replaces. */
export function inheritedReadings(file: string, { tile, up, scale, leave_out }: Ground): Ground[] {
  if (isMap(file)) return [{ map: file, tile }];
  const level = { level: file, up, scale };
  return leave_out ? [{ ...level, leave_out }, level] : [level];
}

/** The ways in which maps and levels are commonly saved, likeliest first. */
export function usualReadings(file: string): Ground[] {
  if (isMap(file)) return [{ map: file }];
  const axes = [{ level: file }, { level: file, up: "z" }];
  return [...axes, ...axes.map((ground) => ({ ...ground, scale: CENTIMETRE }))];
}

/** Replaces the ground, and keeps its `ceiling`. */
export const withGround = (text: string, ground: Ground) =>
  set(text, ["ground"], { ...ground, ceiling: (read(text) as Scene).ground?.ceiling });

/** A scene with nothing but this ground. */
export const sceneOn = (ground: Ground) => withGround(EMPTY_SCENE, ground);
