import { ask } from "./engine.js";
import type { Fault } from "./error.js";
import { SESSION } from "./state.js";
import type { World } from "./world.js";

export type Format = "glb" | "usda" | "csv";

/**
 * Plays a copy of a scene that is at its start, and yields the file's bytes: a piece, perhaps
 * empty, for each frame, and a last one. Leaving the loop cancels the export. `onWarning` is
 * called once, as soon as the shot proves not to suit the format.
 */
export function* exportShot(
  scene: World,
  format: Format,
  { onWarning }: { onWarning?: (warning: Fault) => void } = {},
): Generator<Uint8Array<ArrayBuffer>> {
  const run = scene.clone();
  try {
    ask(run[SESSION], { startExport: format });
    for (;;) {
      const piece = ask<Uint8Array<ArrayBuffer> | null>(run[SESSION], "exportFrame");
      if (!piece) return;
      const warning = onWarning && ask<Fault | null>(run[SESSION], "exportWarning");
      if (warning) {
        onWarning?.(warning);
        onWarning = undefined;
      }
      yield piece;
    }
  } finally {
    run.free();
  }
}
