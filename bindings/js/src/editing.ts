// What the studio needs beyond a game, in the scene file's axes. It may change in any release.

import { ask } from "./engine.js";
import type { Fault } from "./error.js";
import { SESSION } from "./state.js";
import { opened, type World } from "./world.js";

export { memoryUsed } from "./engine.js";

/** What is known of a scene before its first frame. */
export interface SceneInfo {
  /** Rings whose even-odd fill is the ground; none if it is endless or a level. */
  ground: [number, number][][];
  /** Nine numbers for each of a level's triangles. */
  level: number[];
  /** The height of the foot of each obstacle, and then after each edit, earliest first. */
  bases: number[];
  groups: string[];
  /** By group, as 0xRRGGBB. */
  colours: number[];
  /** A lens is in millimetres, on a film 36 mm wide. */
  cameras: { name: string; lens: number; aspect: number }[];
  /** A `key` changes when the model does. `hasCharacter` tells that its own mesh can be drawn. */
  models: {
    key: string;
    figure: "walker" | "soldier" | "animal" | "bird" | "fish";
    hasCharacter: boolean;
  }[];
}

/** What is known only by playing. */
export interface PlayState {
  /** By group and then in the file's order, when each order was given. */
  starts: (number | null)[][];
  /** By camera. */
  views: { eye: number[]; target: number[] }[];
  /** By group, whether it has an order that is not done. */
  busy: boolean[];
}

/**
 * A model of size 1 that faces +x with z up, in `beats` poses for each of the `cycles` blends of its
 * gaits, and then in the poses of its actions.
 */
export interface BakedPoses {
  beats: number;
  /** From one clip to the next. */
  blends: number;
  cycles: number;
  vertices: number;
  /** Three vertices for each triangle. */
  corners: Uint32Array;
  /** For each pose and then each vertex: x, y, z, and 1 if it is dark. */
  points: Float32Array;
}

/**
 * The numbers of one agent among `agentSamples`. A `blend` is 0 at rest and 1 more for each gait, and a
 * `beat` runs from 0 to 1 over a stride. Two baked poses of actions are laid over that, and `held` is the
 * part of their weights that replaces the walk. The agent is a `member` of its `homeGroup`, in which it
 * spawned. Riders follow the agents.
 */
export const AGENT_SAMPLE = {
  x: 0,
  y: 1,
  z: 2,
  size: 3,
  heading: 4,
  pitch: 5,
  roll: 6,
  blend: 7,
  beat: 8,
  firstPose: 9,
  firstWeight: 10,
  secondPose: 11,
  secondWeight: 12,
  held: 13,
  colour: 14,
  group: 15,
  gait: 16,
  model: 17,
  homeGroup: 18,
  member: 19,
  isRider: 20,
} as const;
export const AGENT_SAMPLE_LENGTH = Object.keys(AGENT_SAMPLE).length;

export type OverlayKind = "mesh" | "routes" | "slots" | "cells" | "springs" | "views" | "feelers";

export function sceneInfo(scene: World): SceneInfo {
  return ask(scene[SESSION], "sceneInfo");
}

export function playState(run: World): PlayState {
  return ask(run[SESSION], "playState");
}

/** The warnings that would remain if the shot ended here. */
export function finalWarnings(run: World): Fault[] {
  return ask(run[SESSION], "finalWarnings");
}

export function bakedPoses(
  scene: World,
  model: number,
  detail: "character" | "figure" | "lod",
): BakedPoses {
  const all = floats(scene, { bakedPoses: { model, detail } });
  const [beats = 1, blends = 1, cycles = 1, vertices = 0, length = 0] = all;
  const corners = Uint32Array.from(all.subarray(5, 5 + length));
  return { beats, blends, cycles, vertices, corners, points: all.subarray(5 + length) };
}

export function agentSamples(run: World): Float32Array<ArrayBuffer> {
  return floats(run, "agentSamples");
}

/** Seven numbers for each line: its group, or -1, and its two ends. */
export function overlayLines(run: World, kind: OverlayKind): Float32Array {
  return floats(run, { overlayLines: kind });
}

/** A file's text as the engine reads it, in any encoding, with `\n` between its lines. */
export function decodeText(bytes: Uint8Array): string {
  return ask(0, "decodeText", bytes);
}

function floats(world: World, request: unknown): Float32Array<ArrayBuffer> {
  return new Float32Array(ask<Uint8Array<ArrayBuffer>>(world[SESSION], request).buffer);
}

/** A copy of the run as one of the edited scene, if that would have gone just the same so far. */
export function revised(run: World, edited: World): World | null {
  let isSame = false;
  const revision = opened((session) => {
    isSame = ask(session, { revise: { run: run[SESSION], edited: edited[SESSION] } });
  });
  return isSame ? revision : null;
}
