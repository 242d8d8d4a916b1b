// One scene in the worker: the run that is on view, and a scout that runs ahead to the end.

import { type Fault, MusterError, type World } from "muster-crowd";
import { figures, memoryUsed, moment, workings } from "muster-crowd/editing";
import type { Frame, Outlook, Overlay } from "./protocol";
import { Reel, type Run } from "./reel";
import { TRAIL_LENGTH, Trails } from "./trails";

export const faultOf = ({ cause, remedy, file, line, column }: Fault): Fault => ({
  cause,
  remedy,
  file,
  line,
  column,
});

export class Shot {
  step = 0;
  /** The tick of the last frame, or of a fault. */
  last = 0;
  readonly #reel: Reel;
  readonly #trails = new Trails();
  #viewer: Run;
  #scout: Run;
  #resumed = 0;
  #hadTrails = false;
  #fault: Fault | null = null;

  /** Takes over a scene that stands at its first frame. */
  constructor(scene: World) {
    this.#reel = new Reel(scene);
    this.#viewer = this.#reel.approach(0);
    this.#scout = this.#reel.approach(0);
    this.#measure(scene);
  }

  edit(scene: World): void {
    this.#reel.edit(scene);
    this.#measure(scene);
    this.#scout = this.#reel.approach(this.last, this.#scout, this.#viewer);
    [this.#resumed, this.#fault] = [this.#scout.tick, null];
  }

  /** Winds the view to a time, until `shouldPause`. Tells whether it is there. */
  seek(time: number, hasTrails: boolean, shouldPause: () => boolean): boolean {
    const tick = Math.min(this.last, Math.round(time / this.step));
    const lead = hasTrails ? Math.max(0, tick - TRAIL_LENGTH) : tick;
    const isNear =
      hasTrails === this.#hadTrails && this.#viewer.tick >= lead && this.#viewer.tick <= tick;
    this.#hadTrails = hasTrails;
    const before = this.#viewer;
    this.#viewer = this.#reel.approach(isNear ? before.tick : lead, before, this.#scout);
    if (this.#viewer !== before || !hasTrails) this.#trails.clear();
    while (this.#viewer.tick < Math.min(tick, this.last)) {
      if (shouldPause()) return false;
      this.#advance(this.#viewer);
      if (hasTrails) this.#trails.record(this.#viewer.world, this.#viewer.tick);
    }
    return true;
  }

  /** Works ahead, until `shouldPause`. Tells whether the end is reached. */
  scout(shouldPause: () => boolean): boolean {
    this.#scout = this.#reel.approach(this.last, this.#scout, this.#viewer);
    while (this.#scout.tick < this.last && !shouldPause()) this.#advance(this.#scout);
    return this.#scout.tick >= this.last;
  }

  frame(overlays: Overlay[], request: number): Frame {
    const { world, tick } = this.#viewer;
    const parts = overlays.map((kind) =>
      kind === "trails" ? this.#trails.lines(world) : workings(world, kind),
    );
    const lines = new Float32Array(parts.reduce((sum, part) => sum + part.length, 0));
    let filled = 0;
    for (const part of parts) {
      lines.set(part, filled);
      filled += part.length;
    }
    return {
      request,
      time: tick * this.step,
      figures: figures(world),
      lines,
      views: moment(world).views,
    };
  }

  outlook(): Outlook {
    const { world, tick } =
      this.#viewer.scene === this.#scout.scene && this.#viewer.tick > this.#scout.tick
        ? this.#viewer
        : this.#scout;
    return {
      until: tick * this.step,
      from: this.#resumed * this.step,
      starts: moment(world).starts,
      warnings: world.warnings(),
      fault: this.#fault,
      hash: tick >= this.last && !this.#fault ? world.stateHash() : null,
      memory: memoryUsed(),
    };
  }

  #measure(scene: World): void {
    const { fps, frames, step } = scene.scene() ?? { fps: 1, frames: 1, step: 1 };
    [this.step, this.last] = [step, Math.ceil((frames - 1) / fps / step - 1e-6)];
  }

  #advance(run: Run): void {
    try {
      this.#reel.advance(run);
    } catch (error) {
      if (!(error instanceof MusterError) || error.line === null) throw error;
      [this.#fault, this.last] = [faultOf(error), run.tick];
    }
  }
}
