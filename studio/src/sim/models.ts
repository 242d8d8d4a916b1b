// The meshes of a scene's models, which the worker rebuilds only when the models change.

import type { World } from "muster-crowd";
import { type Stage, stills } from "muster-crowd/editing";
import type { ModelLods } from "./protocol";

let lastKeys = "";

/** Returns undefined if the models are the same as in the last call. */
export function modelsIfChanged(scene: World, { models }: Stage): ModelLods[] | undefined {
  const keys = models.map(({ key }) => key).join();
  if (keys === lastKeys) return undefined;
  lastKeys = keys;
  return models.map(({ figure, hasOwn }, model) => {
    const details = (["own", "figure", "rough"] as const).slice(hasOwn ? 0 : 1);
    return { figure, lods: details.map((detail) => stills(scene, model, detail)) };
  });
}
