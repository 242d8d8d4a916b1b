// The changes that add and aim the scene's cameras.

import { roundPoint } from "./areas";
import { type Camera, type Point, type Scene, type SceneChange, unusedName } from "./model";
import { append, patch, read } from "./toml";

export const addCamera =
  ({ eye, target, lens }: { eye: Point; target: Point; lens: number }): SceneChange =>
  (text) =>
    append(text, "camera", {
      name: unusedName("camera", (read(text) as Scene).camera),
      at: roundPoint(eye),
      look_at: roundPoint(target),
      lens: Math.round(lens),
    });

/** Makes a camera that is now at `eye` move with a group, or without one stand there. */
export const setCameraMount =
  (index: number, eye: Point, group?: { name: string; at: Point }): SceneChange =>
  (text) => {
    const { follow, look_at = follow } = read(text, ["camera", index]) as Camera;
    return patch(text, ["camera", index], {
      at: group ? undefined : roundPoint(eye),
      follow: group?.name,
      offset: group && roundPoint(eye.map((value, axis) => value - (group.at[axis] ?? 0))),
      look_at: group ? undefined : look_at,
    });
  };
