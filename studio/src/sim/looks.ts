// The shapes of a scene's models, which the worker makes only when they change.

import type { World } from "muster-crowd";
import { type Stage, stills } from "muster-crowd/editing";
import type { Look } from "./protocol";

let known = "";

/** None if they are those of the last call. */
export function newLooks(scene: World, { models }: Stage): Look[] | undefined {
  const keys = models.map(({ key }) => key).join();
  if (keys === known) return undefined;
  known = keys;
  return models.map(({ figure, hasOwn }, model) => {
    const details = (["own", "figure", "rough"] as const).slice(hasOwn ? 0 : 1);
    return { figure, shapes: details.map((detail) => stills(scene, model, detail)) };
  });
}
