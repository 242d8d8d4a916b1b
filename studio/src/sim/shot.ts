// One scene in the worker: the displayed run, and a lookahead run that simulates to the end.

import { type Fault, MusterError, type World } from "muster-crowd";
import {
  agentSamples,
  finalWarnings,
  memoryUsed,
  overlayLines,
  playState,
} from "muster-crowd/editing";
import { FrameCache, type Run } from "./frame-cache";
import type { Frame, Overlay, SimProgress } from "./protocol";
import { TRAIL_STEPS, Trails } from "./trails";

/** What `World.fromScene` calls a scene. */
const SCENE_FILE_NAME = "scene.toml";

/** A plain copy, whose `file` is null if the fault is in the scene's own text. */
export const faultOf = ({ cause, remedy, file, line, column }: Fault): Fault => ({
  cause,
  remedy,
  file: file === SCENE_FILE_NAME ? null : file,
  line,
  column,
});

export class Shot {
  stepSeconds = 0;
  /** The tick of the last frame, or of the fault that stops the shot. */
  lastTick = 0;
  readonly #cache: FrameCache;
  readonly #trails = new Trails();
  #displayed: Run;
  #lookahead: Run;
  #resumedTick = 0;
  #hadTrails = false;
  #fault: Fault | null = null;

  /** Takes ownership of `scene`, which must not have taken a step. */
  constructor(scene: World) {
    this.#cache = new FrameCache(scene);
    this.#displayed = this.#cache.nearestRun(0);
    this.#lookahead = this.#cache.nearestRun(0);
    this.#readTiming(scene);
  }

  /** The current scene's world: at the displayed time, unless an edit has yet to be shown. */
  get world(): World {
    return (this.#displayed.scene === this.#lookahead.scene ? this.#displayed : this.#lookahead)
      .world;
  }

  edit(scene: World): void {
    this.#cache.setScene(scene);
    this.#readTiming(scene);
    this.#lookahead = this.#cache.nearestRun(this.lastTick, this.#lookahead, this.#displayed);
    [this.#resumedTick, this.#fault] = [this.#lookahead.tick, null];
  }

  /** Moves the displayed run to `time`. Returns false if `shouldPause` interrupted the seek. */
  seek(time: number, hasTrails: boolean, shouldPause: () => boolean): boolean {
    const tick = Math.min(this.lastTick, Math.round(time / this.stepSeconds));
    const startTick = hasTrails ? Math.max(0, tick - TRAIL_STEPS) : tick;
    const canContinue =
      hasTrails === this.#hadTrails &&
      this.#displayed.tick >= startTick &&
      this.#displayed.tick <= tick;
    this.#hadTrails = hasTrails;
    const previous = this.#displayed;
    this.#displayed = this.#cache.nearestRun(
      canContinue ? previous.tick : startTick,
      previous,
      this.#lookahead,
    );
    if (this.#displayed !== previous || !hasTrails) this.#trails.clear();
    while (this.#displayed.tick < Math.min(tick, this.lastTick)) {
      if (shouldPause()) return false;
      this.#advance(this.#displayed);
      if (hasTrails) this.#trails.record(this.#displayed.world, this.#displayed.tick);
    }
    return true;
  }

  /** Advances the lookahead run until `shouldPause`. Returns whether the shot's end is reached. */
  simulateAhead(shouldPause: () => boolean): boolean {
    this.#lookahead = this.#cache.nearestRun(this.lastTick, this.#lookahead, this.#displayed);
    while (this.#lookahead.tick < this.lastTick && !shouldPause()) this.#advance(this.#lookahead);
    return this.#lookahead.tick >= this.lastTick;
  }

  frame(overlays: Overlay[], requestId: number): Frame {
    const { world, tick } = this.#displayed;
    const parts = overlays.map((kind) =>
      kind === "trails" ? this.#trails.lines(world) : overlayLines(world, kind),
    );
    const lines = new Float32Array(parts.reduce((sum, part) => sum + part.length, 0));
    let filled = 0;
    for (const part of parts) {
      lines.set(part, filled);
      filled += part.length;
    }
    const { views, busy } = playState(world);
    return {
      requestId,
      time: Math.max(0, tick) * this.stepSeconds,
      agentSamples: agentSamples(world),
      lines,
      views,
      busy,
    };
  }

  progress(): SimProgress {
    const { world, tick } =
      this.#displayed.scene === this.#lookahead.scene && this.#displayed.tick > this.#lookahead.tick
        ? this.#displayed
        : this.#lookahead;
    const hasEnded = tick >= this.lastTick && !this.#fault;
    return {
      simulatedUntil: tick * this.stepSeconds,
      resumedFrom: this.#resumedTick * this.stepSeconds,
      starts: playState(world).starts,
      warnings: (hasEnded ? finalWarnings(world) : world.warnings()).map(faultOf),
      fault: this.#fault,
      hash: hasEnded ? world.stateHash() : null,
      memoryBytes: memoryUsed(),
    };
  }

  #readTiming(scene: World): void {
    const { fps, frames, step } = scene.scene() ?? { fps: 1, frames: 1, step: 1 };
    [this.stepSeconds, this.lastTick] = [step, Math.ceil((frames - 1) / fps / step - 1e-6)];
  }

  #advance(run: Run): void {
    try {
      this.#cache.advance(run);
    } catch (error) {
      if (!(error instanceof MusterError) || error.line === null) throw error;
      [this.#fault, this.lastTick, run.hasFailed] = [faultOf(error), run.tick, true];
    }
  }
}
