// How a control changes the scene.

import { commitTentatively, project } from "../project/history";
import { notify } from "../project/notice";
import { KEYS } from "../scene/keys.generated";
import type { Scene, SceneChange } from "../scene/model";
import { read, set } from "../scene/toml";
import { rejection } from "../sim/playback";
import { editTime, preview } from "./state";

export const MEND_FIRST = "First mend the scene's text, or undo.";

/** A change this near to the shot's end could not be seen to happen. */
const END_MARGIN_SECONDS = 1;
const EXTENSION_SECONDS = 20;

const durationOf = (text: string) => (read(text) as Scene).duration;

/** The same change, which also lengthens the shot if it would be written at the shot's end. */
export const withTimeToHappen =
  (change: SceneChange): SceneChange =>
  (text, time) => {
    const result = change(text, time);
    if (time <= durationOf(text) - END_MARGIN_SECONDS || result === change(text, 0)) return result;
    const duration = Math.min(Math.ceil(time) + EXTENSION_SECONDS, KEYS.Scene.duration.max);
    return set(result, ["duration"], duration);
  };

/** Changes the scene's text. Changes with the same `gesture` are undone together. */
export function apply(change: SceneChange, gesture?: unknown, time = editTime.value): boolean {
  const [old, text] = [project.value.text, tryChange(withTimeToHappen(change), time)];
  if (text === undefined || text === old) {
    preview.value = null;
    return false;
  }
  preview.value &&= { ...preview.value, isCommitted: true };
  commitTentatively({ text }, gesture);
  if (durationOf(text) !== durationOf(old) && text !== change(old, time))
    notify(`The shot now lasts ${durationOf(text)} s, so that this can happen.`);
  return true;
}

function tryChange(change: SceneChange, time: number): string | undefined {
  try {
    if (rejection.value?.project !== project.value) return change(project.value.text, time);
  } catch {}
  notify(MEND_FIRST);
  return undefined;
}
