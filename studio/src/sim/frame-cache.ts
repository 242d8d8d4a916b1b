// Caches snapshots of a shot in bounded memory, so that the playhead can move both ways.

import type { World } from "muster-crowd";
import { revised } from "muster-crowd/editing";

const MAX_SNAPSHOTS = 64;
/** The limit on the sum of agents over all snapshots. Large crowds get fewer snapshots. */
const MAX_CACHED_AGENTS = 240_000;
const MIN_SNAPSHOTS = 4;
const INITIAL_INTERVAL_STEPS = 15;

/** A world `tick` steps after time 0, and the version of the scene that the world is known to match. */
export interface Run {
  world: World;
  tick: number;
  scene: World;
  /** The latest scene that the world was found not to match, which saves checking it again. */
  incompatibleScene?: World;
  /** Whether a step has failed halfway, so that the world fits no other scene. */
  hasFailed?: boolean;
}

export class FrameCache {
  /** The steps between snapshots. Doubles whenever the cache is over capacity. */
  #intervalSteps = INITIAL_INTERVAL_STEPS;
  #snapshots = new Map<number, Run>();
  #scene: World;

  /** Takes ownership of `scene`, which must not have taken a step. */
  constructor(scene: World) {
    this.#scene = scene;
  }

  /** Keeps the snapshots: a snapshot stays valid if the edit only affects later times. */
  setScene(scene: World): void {
    this.#scene.free();
    this.#scene = scene;
  }

  /**
   * Returns the latest run of the current scene at or before `tick`: `run` itself, or a copy of
   * `other`, of a snapshot or of the start. Frees `run` unless it is returned.
   */
  nearestRun(tick: number, run?: Run, other?: Run): Run {
    const candidates = [run, other, ...this.#snapshots.values()].filter(
      (candidate) => candidate !== undefined,
    );
    const earlier = candidates
      .filter((candidate) => candidate.tick <= tick)
      .sort((a, b) => b.tick - a.tick);
    const best = earlier.find((candidate) => this.#migrate(candidate));
    if (best && best === run) return best;
    run?.world.free();
    // No snapshot is valid any more, so reset the interval, which a long shot may have widened.
    if (!best && earlier.length >= this.#snapshots.size)
      this.#intervalSteps = INITIAL_INTERVAL_STEPS;
    const { world, tick: start } = best ?? { world: this.#scene, tick: this.#firstTick };
    return { world: world.clone(), tick: start, scene: this.#scene };
  }

  /** Below 0 if the scene has a pre-roll. */
  get #firstTick(): number {
    return Math.round(this.#scene.time / (this.#scene.scene()?.step ?? 1));
  }

  /** Takes one step, and stores a snapshot if one is due. */
  advance(run: Run): void {
    run.world.step();
    // No time in a pre-roll is shown, and an edit changes all of it or none.
    if (++run.tick < 0) return;
    if (run.tick % this.#intervalSteps || this.#snapshots.get(run.tick)?.scene === this.#scene)
      return;
    this.#evict(run.tick);
    this.#snapshots.set(run.tick, { ...run, world: run.world.clone() });
    const capacity = Math.min(
      MAX_SNAPSHOTS,
      Math.max(MIN_SNAPSHOTS, MAX_CACHED_AGENTS / run.world.count),
    );
    if (this.#snapshots.size > capacity)
      this.#evictWhere((snapshot) => snapshot.scene !== this.#scene && snapshot.tick > run.tick);
    while (this.#snapshots.size > capacity) {
      this.#intervalSteps *= 2;
      this.#evictWhere((snapshot) => snapshot.tick % this.#intervalSteps !== 0);
    }
  }

  /** Converts `run` to the current scene. Returns false if the edit changes the run's past. */
  #migrate(run: Run): boolean {
    if (run.scene === this.#scene) return true;
    const world =
      run.hasFailed || run.incompatibleScene === this.#scene
        ? null
        : revised(run.world, this.#scene);
    if (!world) {
      run.incompatibleScene = this.#scene;
      return false;
    }
    run.world.free();
    [run.world, run.scene] = [world, this.#scene];
    return true;
  }

  #evict(tick: number): void {
    this.#snapshots.get(tick)?.world.free();
    this.#snapshots.delete(tick);
  }

  #evictWhere(shouldEvict: (snapshot: Run) => boolean): void {
    for (const { tick } of [...this.#snapshots.values()].filter(shouldEvict)) this.#evict(tick);
  }
}
