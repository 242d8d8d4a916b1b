// The messages between the page and its workers.

import type { Fault, Files, Format } from "muster-crowd";
import type { BakedPoses, OverlayKind, PlayState, SceneInfo } from "muster-crowd/editing";

export type Overlay = OverlayKind | "trails";

export interface SceneSource {
  text: string;
  files: Files;
}

/** Why the engine refuses a scene. `file` is null if the fault is in the scene's own text. */
export interface Rejection extends Fault {
  /** The name of a file that the scene needs and lacks. */
  missing: string | null;
}

/** What reading a scene has shown. */
export interface Check {
  fault?: Rejection;
  warningCount: number;
  /** The longer side of the level as seen from above, in metres. */
  levelWidth?: number;
}

/** A place for a new group, and roughly how many square metres are open round it. */
export interface OpenGround {
  at: number[];
  area: number;
}

/** Questions that leave the shot as it is. `openGround` has the scene's landmarks. */
export type Question = { check: SceneSource } | { openGround: number[][] } | { decode: Uint8Array };

export type SimRequest =
  | { question: Question }
  | { load: SceneSource; revision: number }
  | { showTime: number; overlays: Overlay[]; requestId: number };

/** One of a scene's models, with its levels of detail from finest to coarsest. */
export interface ModelLods {
  figure: SceneInfo["models"][number]["figure"];
  lods: BakedPoses[];
}

export interface Frame {
  requestId: number;
  time: number;
  agentSamples: Float32Array<ArrayBuffer>;
  /** Seven numbers for each line: its group's index or -1, then its two end points. */
  lines: Float32Array<ArrayBuffer>;
  views: PlayState["views"];
  busy: PlayState["busy"];
}

/** How far the shot has been simulated. */
export interface SimProgress {
  /** Below 0 during a pre-roll. */
  simulatedUntil: number;
  /** The time from which the latest edit had to be recomputed. */
  resumedFrom: number;
  starts: PlayState["starts"];
  warnings: Fault[];
  /** The error that stops the shot before its end, if any. */
  fault: Fault | null;
  /** The hash of the shot's final state, once the simulation has reached it. */
  hash: string | null;
  memoryBytes: number;
}

export type SimReply =
  | { revision: number; sceneInfo: SceneInfo; models?: ModelLods[]; end: number; step: number }
  | { revision: number; rejection: Rejection }
  | { answer: Check | OpenGround | string }
  | { frame: Frame }
  | { progress: SimProgress }
  | { failure: string };

export type ExportRequest = SceneSource & { format: Format };
export type ExportReply =
  { progress: number } | { warning: Fault } | { file: Blob } | { failure: string };
