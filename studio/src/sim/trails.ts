// The recent positions of a sample of the agents.

import type { World } from "muster-crowd";

const MAX_TRAILS = 600;
const SAMPLE_INTERVAL_STEPS = 6;
export const TRAIL_STEPS = 30 * SAMPLE_INTERVAL_STEPS;

type TrailSample = Map<number, [group: number, ...point: number[]]>;

export class Trails {
  #samples: TrailSample[] = [];

  clear(): void {
    this.#samples = [];
  }

  record(world: World, tick: number): void {
    if (tick % SAMPLE_INTERVAL_STEPS) return;
    this.#samples = [
      ...this.#samples.slice(1 - TRAIL_STEPS / SAMPLE_INTERVAL_STEPS),
      sample(world),
    ];
  }

  /** Seven numbers for each line: its group's index, then its two end points. */
  lines(world: World): Float32Array {
    const [samples, numbers] = [[...this.#samples, sample(world)], [] as number[]];
    for (const [index, current] of samples.entries()) {
      for (const [id, [, ...before]] of samples[index - 1] ?? []) {
        const after = current.get(id);
        if (after) numbers.push(...after, ...before);
      }
    }
    return new Float32Array(numbers);
  }
}

function sample({ ids, positions, memberships }: World): TrailSample {
  const [found, idStride] = [
    new Map() as TrailSample,
    2 ** Math.ceil(Math.log2(1 + ids.length / MAX_TRAILS) - 1),
  ];
  ids.forEach((id, row) => {
    if (id % idStride === 0)
      found.set(id, [memberships[row] ?? 0, ...positions.subarray(3 * row, 3 * row + 3)]);
  });
  return found;
}
