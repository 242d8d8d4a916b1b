// What the studio needs beyond a game, in the scene file's axes. It may change in any release.

import { ask } from "./engine.js";
import { SESSION } from "./state.js";
import { opened, type World } from "./world.js";

export { memoryUsed } from "./engine.js";

/** All that is known of a scene before its first frame. */
export interface Stage {
  /** Rings whose even-odd fill is the ground; none if it is endless or a level. */
  ground: [number, number][][];
  /** Nine numbers for each of a level's triangles. */
  level: number[];
  groups: string[];
  /** By group, as 0xRRGGBB. */
  colours: number[];
  /** A lens is in millimetres, on a film 36 mm wide. */
  cameras: { name: string; lens: number; aspect: number }[];
}

/** What is known only by playing. */
export interface Moment {
  /** By group and then in the file's order, when each order was given. */
  starts: (number | null)[][];
  /** By camera. */
  views: { eye: number[]; target: number[] }[];
}

export type Working = "mesh" | "routes" | "slots" | "cells" | "springs" | "views" | "feelers";

export function stage(scene: World): Stage {
  return ask(scene[SESSION], "stage");
}

export function moment(run: World): Moment {
  return ask(run[SESSION], "moment");
}

/**
 * Eleven numbers for each agent: x, y, z, heading, pitch, roll, group, phase, gait, its
 * figure's size, and its body, which is 0 for a walker, 1 for an animal and 2 for a bird.
 */
export function figures(run: World): Float32Array<ArrayBuffer> {
  return new Float32Array(ask<Uint8Array<ArrayBuffer>>(run[SESSION], "figures").buffer);
}

/** Seven numbers for each line: its group, or -1, and its two ends. */
export function workings(run: World, kind: Working): Float32Array {
  return new Float32Array(ask<Uint8Array>(run[SESSION], { workings: kind }).buffer);
}

/** A copy of the run as one of the edited scene, if that would have gone just the same so far. */
export function revised(run: World, edited: World): World | null {
  let isSame = false;
  const revision = opened((session) => {
    isSame = ask(session, { revise: { run: run[SESSION], edited: edited[SESSION] } });
  });
  return isSame ? revision : null;
}
