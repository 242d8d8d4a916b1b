// Where some of the agents have lately been.

import type { World } from "muster-crowd";

const MOST_TRAILS = 600;
/** In steps. */
const SPACING = 6;
export const TRAIL_LENGTH = 30 * SPACING;

type Sample = Map<number, [group: number, ...point: number[]]>;

export class Trails {
  #samples: Sample[] = [];

  clear(): void {
    this.#samples = [];
  }

  record(world: World, tick: number): void {
    if (tick % SPACING) return;
    this.#samples = [...this.#samples.slice(1 - TRAIL_LENGTH / SPACING), sample(world)];
  }

  /** Seven numbers for each line: its group and its two ends. */
  lines(world: World): Float32Array {
    const [samples, numbers] = [[...this.#samples, sample(world)], [] as number[]];
    for (const [index, now] of samples.entries()) {
      for (const [id, [, ...before]] of samples[index - 1] ?? []) {
        const after = now.get(id);
        if (after) numbers.push(...after, ...before);
      }
    }
    return new Float32Array(numbers);
  }
}

function sample({ ids, positions, memberships }: World): Sample {
  const [found, every] = [
    new Map() as Sample,
    2 ** Math.ceil(Math.log2(1 + ids.length / MOST_TRAILS) - 1),
  ];
  ids.forEach((id, row) => {
    if (id % every === 0)
      found.set(id, [memberships[row] ?? 0, ...positions.subarray(3 * row, 3 * row + 3)]);
  });
  return found;
}
