// The agents that are on view, for tools and labels.

import { computed } from "@preact/signals";
import { FIGURE, FIGURE_LENGTH } from "muster-crowd/editing";
import { mean } from "../scene/areas";
import type { Point } from "../scene/model";
import { frame, good } from "./playback";

export const agents = computed(() => {
  const figures = frame.value?.figures ?? [];
  return Array.from({ length: figures.length / FIGURE_LENGTH }, (_, row) => {
    const of = (key: keyof typeof FIGURE) => figures[row * FIGURE_LENGTH + FIGURE[key]] ?? 0;
    return {
      at: [of("x"), of("y"), of("z")],
      group: of("group"),
      gait: of("gait"),
      size: of("size"),
    };
  });
});

/** By group. */
export const members = computed(() =>
  (good.value?.stage.groups ?? []).map((_, index) =>
    agents.value.filter(({ group }) => group === index),
  ),
);

/** A group's middle on the ground, if it has members. */
export function middleOf(group: number): Point | undefined {
  const own = members.value[group] ?? [];
  return own.length > 0 ? mean(own.map(({ at }) => at)) : undefined;
}
