// The agents of the displayed frame, for tools and labels.

import { computed } from "@preact/signals";
import { AGENT_SAMPLE, AGENT_SAMPLE_LENGTH } from "muster-crowd/editing";
import { mean } from "../scene/areas";
import type { Point } from "../scene/model";
import { accepted, frame } from "./playback";

export const agents = computed(() => {
  const agentSamples = frame.value?.agentSamples ?? [];
  const figures = Array.from({ length: agentSamples.length / AGENT_SAMPLE_LENGTH }, (_, row) => {
    const field = (key: keyof typeof AGENT_SAMPLE) =>
      agentSamples[row * AGENT_SAMPLE_LENGTH + AGENT_SAMPLE[key]] ?? 0;
    return {
      at: [field("x"), field("y"), field("z")],
      group: field("group"),
      gait: field("gait"),
      size: field("size"),
      colour: field("colour"),
      homeGroup: field("homeGroup"),
      member: field("member"),
      isRider: field("isRider") > 0,
    };
  });
  return figures.filter(({ isRider }) => !isRider);
});

export const membersByGroup = computed(() =>
  (accepted.value?.sceneInfo.groups ?? []).map((_, index) =>
    agents.value.filter(({ group }) => group === index),
  ),
);

/** The mean height of the group's members. */
export function heightOf(group: number): number {
  const members = membersByGroup.value[group] ?? [];
  return members.reduce((sum, { at }) => sum + (at[2] ?? 0) / members.length, 0);
}

/** The group's centroid on the ground plane. Undefined if the group has no members. */
export function centroidOf(group: number): Point | undefined {
  const members = membersByGroup.value[group] ?? [];
  return members.length > 0 ? mean(members.map(({ at }) => at)) : undefined;
}
