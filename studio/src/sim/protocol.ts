// The messages between the page and its workers.

import type { Fault, Files, Format } from "muster-crowd";
import type { BakedPoses, OverlayKind, PlayState, SceneInfo } from "muster-crowd/editing";

export type Overlay = OverlayKind | "trails";

export interface SceneSource {
  text: string;
  files: Files;
}

export type SimRequest =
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
}

/** How far the shot has been simulated. */
export interface SimProgress {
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
  | { revision: number; rejection: Fault }
  | { frame: Frame }
  | { progress: SimProgress }
  | { failure: string };

export type ExportRequest = SceneSource & { format: Format };
export type ExportReply =
  { progress: number } | { warning: Fault } | { file: Blob } | { failure: string };
