import { ask } from "./engine.js";
import { SESSION } from "./state.js";
import type { World } from "./world.js";

export type Format = "glb" | "usda" | "csv";

/**
 * Plays a copy of a scene that is at its start, and yields the file's bytes: a piece, perhaps
 * empty, for each frame, and a last one. Leaving the loop cancels the export.
 */
export function* exportShot(scene: World, format: Format): Generator<Uint8Array<ArrayBuffer>> {
  const run = scene.clone();
  try {
    ask(run[SESSION], { startExport: format });
    for (;;) {
      const piece = ask<Uint8Array<ArrayBuffer> | null>(run[SESSION], "exportFrame");
      if (!piece) return;
      yield piece;
    }
  } finally {
    run.free();
  }
}
