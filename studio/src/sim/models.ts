// The meshes of a scene's models, which the worker rebuilds only when the models change.

import type { World } from "muster-crowd";
import { bakedPoses, type SceneInfo } from "muster-crowd/editing";
import type { ModelLods } from "./protocol";

let lastKeys = "";

/** Returns undefined if the models are the same as in the last call. */
export function modelsIfChanged(scene: World, { models }: SceneInfo): ModelLods[] | undefined {
  const keys = models.map(({ key }) => key).join();
  if (keys === lastKeys) return undefined;
  lastKeys = keys;
  return models.map(({ figure, hasCharacter }, model) => {
    const details = (["character", "figure", "lod"] as const).slice(hasCharacter ? 0 : 1);
    return { figure, lods: details.map((detail) => bakedPoses(scene, model, detail)) };
  });
}
