// Which storey of a level is on view.

import { computed, effect, signal, untracked } from "@preact/signals";
import { GAITS } from "muster-crowd";
import type { Point } from "../scene/model";
import { agents, membersByGroup } from "../sim/agents";
import { accepted } from "../sim/playback";
import { selection } from "../tools/state";
import { storeysOf, visibilities } from "./storeys";

/** Changes only when the ground does. */
export const groundKey = computed(() => {
  const { scene: { ground } = {}, project } = accepted.value ?? {};
  return project && JSON.stringify([ground, Object.values(project.files)]);
});

const level = computed(() => (groundKey.value && accepted.peek()?.sceneInfo.level) || []);

/** Highest first. */
export const storeys = computed(() => storeysOf(level.value));

/** The height of the chosen storey's floor. Undefined for the whole level. */
export const chosenFloor = signal<number | undefined>(undefined);

export const storey = computed(() =>
  storeys.value.find(({ floor }) => floor === chosenFloor.value),
);

/** All that is above this height is hidden, but for flyers. */
export const cutHeight = computed(() => storey.value?.cut ?? Infinity);

const isFlying = (gait: number) => gait >= GAITS.indexOf("flap");

export const isCutAway = (z: number, gait: number) => z > cutHeight.value && !isFlying(gait);

/** The whole level, and then its storeys. */
const choices = computed(() => [undefined, ...storeys.value]);

export function changeStorey(by: 1 | -1): void {
  const index = choices.value.indexOf(storey.value) - by;
  if (index in choices.value) chosenFloor.value = choices.value[index]?.floor;
}

function showBest(scores: number[]): void {
  chosenFloor.value = choices.value[scores.indexOf(Math.max(...scores))]?.floor;
}

const visibilitiesOf = (figures: { at: Point }[]) =>
  visibilities(
    level.value,
    storeys.value,
    figures.map(({ at }) => at),
  );

/** Chooses the cutaway that shows the most agents, or without any, the most floor. */
export const showMostAgents = () => showBest(visibilitiesOf(agents.value));

/** Selecting a group that cannot be seen brings it on view. */
export function followSelection(): void {
  effect(() => {
    const item = selection.value;
    if (item?.list !== "group") return;
    untracked(() => {
      const walkers = (membersByGroup.value[item.index] ?? []).filter(
        ({ gait }) => !isFlying(gait),
      );
      if (walkers.length === 0) return;
      const scores = visibilitiesOf(walkers);
      if (scores[choices.value.indexOf(storey.value)] === 0) showBest(scores);
    });
  });
}
