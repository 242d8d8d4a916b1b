// What the page and its workers tell each other.

import type { Fault, Files, Format } from "muster-crowd";
import type { Moment, Stage, Stills, Working } from "muster-crowd/editing";

export type Overlay = Working | "trails";

export interface Source {
  text: string;
  files: Files;
}

export type Request =
  { load: Source; revision: number } | { show: number; overlays: Overlay[]; request: number };

/** One of a scene's models, from its finest shape to its roughest. */
export interface Look {
  figure: Stage["models"][number]["figure"];
  shapes: Stills[];
}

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
  | { revision: number; stage: Stage; looks?: Look[]; end: number; step: number }
  | { revision: number; refusal: Fault }
  | { frame: Frame }
  | { outlook: Outlook }
  | { failure: string };

export type ExportRequest = Source & { format: Format };
export type ExportReply =
  { progress: number } | { warning: Fault } | { file: Blob } | { failure: string };
