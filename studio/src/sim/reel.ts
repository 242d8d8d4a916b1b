// A shot that can be wound both ways, through snapshots in a bounded memory.

import type { World } from "muster-crowd";
import { revised } from "muster-crowd/editing";

/** At most this many snapshots are kept, and fewer where they would hold more agents than this. */
const MOST_SNAPSHOTS = 64;
const MOST_AGENTS = 240_000;
const FEWEST_SNAPSHOTS = 4;
const FIRST_INTERVAL = 15;

/** A world, after `tick` steps of the shot, and the scene of which it is known to be a run. */
export interface Run {
  world: World;
  tick: number;
  scene: World;
  /** The latest scene of which it proved to be no run. */
  unlike?: World;
}

export class Reel {
  /** In steps. It doubles whenever the snapshots grow too many. */
  #interval = FIRST_INTERVAL;
  #snapshots = new Map<number, Run>();
  #scene: World;

  /** Takes over a scene that stands at its first frame. */
  constructor(scene: World) {
    this.#scene = scene;
  }

  /** Snapshots stay: each serves for as long as an edit lies in its future. */
  edit(scene: World): void {
    this.#scene.free();
    this.#scene = scene;
  }

  /**
   * The run of the present scene from which `tick` is soonest reached: `run` itself, a copy of
   * `other` or of a snapshot, or the start. It frees `run` unless it gives it back.
   */
  approach(tick: number, run?: Run, other?: Run): Run {
    const known = [run, other, ...this.#snapshots.values()].filter((it) => it !== undefined);
    const earlier = known.filter((it) => it.tick <= tick).sort((a, b) => b.tick - a.tick);
    const best = earlier.find((it) => this.#carryOver(it));
    if (best && best === run) return best;
    run?.world.free();
    // With nothing to go on from, a shot that follows a long one gets close snapshots again.
    if (!best && earlier.length >= this.#snapshots.size) this.#interval = FIRST_INTERVAL;
    const { world, tick: start } = best ?? { world: this.#scene, tick: 0 };
    return { world: world.clone(), tick: start, scene: this.#scene };
  }

  /** Takes one step, and leaves a snapshot if one is due. */
  advance(run: Run): void {
    run.world.step();
    run.tick++;
    if (run.tick % this.#interval || this.#snapshots.get(run.tick)?.scene === this.#scene) return;
    this.#forget(run.tick);
    this.#snapshots.set(run.tick, { ...run, world: run.world.clone() });
    const room = Math.min(
      MOST_SNAPSHOTS,
      Math.max(FEWEST_SNAPSHOTS, MOST_AGENTS / run.world.count),
    );
    if (this.#snapshots.size > room)
      this.#forgetWhere((it) => it.scene !== this.#scene && it.tick > run.tick);
    while (this.#snapshots.size > room) {
      this.#interval *= 2;
      this.#forgetWhere((it) => it.tick % this.#interval !== 0);
    }
  }

  /** Makes it a run of the present scene, if it can be. */
  #carryOver(run: Run): boolean {
    if (run.scene === this.#scene) return true;
    const world = run.unlike === this.#scene ? null : revised(run.world, this.#scene);
    if (!world) {
      run.unlike = this.#scene;
      return false;
    }
    run.world.free();
    [run.world, run.scene] = [world, this.#scene];
    return true;
  }

  #forget(tick: number): void {
    this.#snapshots.get(tick)?.world.free();
    this.#snapshots.delete(tick);
  }

  #forgetWhere(isSpare: (snapshot: Run) => boolean): void {
    for (const { tick } of [...this.#snapshots.values()].filter(isSpare)) this.#forget(tick);
  }
}
