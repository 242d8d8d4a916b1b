// What the page and its workers tell each other.

import type { Fault, Files, Format } from "muster-crowd";
import type { Moment, Stage, Working } from "muster-crowd/editing";

export type Overlay = Working | "trails";

export interface Source {
  text: string;
  files: Files;
}

export type Request =
  { load: Source; revision: number } | { show: number; overlays: Overlay[]; request: number };

/** The numbers of one agent in `Frame.figures`. */
export const FIGURE = {
  x: 0,
  y: 1,
  z: 2,
  heading: 3,
  pitch: 4,
  roll: 5,
  group: 6,
  phase: 7,
  gait: 8,
  size: 9,
  body: 10,
} as const;
export const FIGURE_LENGTH = Object.keys(FIGURE).length;

export interface Frame {
  request: number;
  time: number;
  figures: Float32Array<ArrayBuffer>;
  /** Seven numbers for each line: its group, or -1, and its two ends. */
  lines: Float32Array<ArrayBuffer>;
  views: Moment["views"];
}

/** How far the shot has been worked out. */
export interface Outlook {
  until: number;
  /** The time from which the latest edit had to be recomputed. */
  from: number;
  starts: Moment["starts"];
  warnings: Fault[];
  /** What stops the shot before its end. */
  fault: Fault | null;
  /** Of the shot's last state, once that is known. */
  hash: string | null;
  memory: number;
}

export type Reply =
  | { revision: number; stage: Stage; end: number; step: number }
  | { revision: number; refusal: Fault }
  | { frame: Frame }
  | { outlook: Outlook }
  | { failure: string };

export type ExportRequest = Source & { format: Format };
export type ExportReply = { progress: number } | { file: Blob } | { failure: string };
