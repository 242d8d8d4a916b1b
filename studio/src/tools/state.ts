// The selected tool and item, and when a change applies.

import { computed, effect, signal } from "@preact/signals";
import { project } from "../project/history";
import type { Building } from "../scene/buildings";
import { type GroupKind, keysAt } from "../scene/groups";
import type { Point, TableRef } from "../scene/model";
import { ordersOf, type Situation, type StartTimes } from "../scene/orders";
import type { Figure } from "../scene/retouches";
import { agents } from "../sim/agents";
import { accepted, frame, now, progress, scene } from "../sim/playback";
import type { ScreenPoint } from "../view/viewport";

export type ToolName = "select" | "house" | "tower" | "group" | "send" | "path" | "shepherd";

/** What a tool does from a press of the pointer until its release. */
export interface Drag {
  move(pointer: ScreenPoint): void;
  release(): void;
  cancel?(): void;
}

export const tool = signal<ToolName>("select");
export const selection = signal<TableRef | null>(null);
/** The last click on a figure, and the selection that the click made. */
export const lastPick = signal<{ figure: Figure; selection: TableRef } | null>(null);
/** The figure that was clicked, until something else is selected. */
export const pickedFigure = computed(() =>
  lastPick.value?.selection === selection.value ? lastPick.value?.figure : undefined,
);
/** That figure in the displayed frame, unless it is hidden or not in the scene. */
export const pickedAgent = computed(() => {
  const figure = pickedFigure.value;
  if (!figure) return undefined;
  const group = accepted.value?.sceneInfo.groups.indexOf(figure.group);
  return agents.value.find((it) => it.homeGroup === group && it.member === figure.member);
});
/** A preview of a drag's result, shown until the engine has accepted the changed scene. */
export const preview = signal<{
  building?: Building;
  lines?: Point[][];
  isCommitted?: true;
} | null>(null);
export const newGroup = signal<{ kind: GroupKind; count: number; shape: { kind: string } }>({
  kind: "formation",
  count: 100,
  shape: { kind: "block" },
});

/** True if a change applies from the playhead on, false if from the shot's start. */
export const editsFromPlayhead = signal(true);
/** When a change applies. Rounded down to 0.01 s, which is still after the previous step. */
export const editTime = computed(() =>
  editsFromPlayhead.value ? Math.floor(now.value * 100 + 1e-4) / 100 : 0,
);

export const selectedObstacle = computed(() => {
  const item = selection.value;
  if (item?.list !== "edit") return item?.list === "obstacle" ? item.index : undefined;
  const name = scene.value.edit?.[item.index]?.obstacle;
  return scene.value.obstacle?.findIndex((obstacle) => obstacle.name === name);
});

/** The group that new orders go to: the selected group, the selected order's, or the only group. */
export const activeGroup = computed(() => {
  const [item, names] = [selection.value, accepted.value?.sceneInfo.groups ?? []];
  const orderGroup = item?.list === "order" ? scene.value.order?.[item.index]?.group : undefined;
  const name =
    item?.list === "group"
      ? names[item.index]
      : (orderGroup ?? (names.length === 1 ? names[0] : undefined));
  if (name === undefined) return undefined;
  // A group created by a `split` order has no table in the scene file.
  const [index, table] = [names.indexOf(name), scene.value.group?.[names.indexOf(name)]];
  return { name, index, keys: table && keysAt(scene.value, table, editTime.value) };
});

/** Each order's start time, by the order's index. Undefined while the time is unknown. */
export const orderStartTimes = computed((): StartTimes => {
  const found = (scene.value.order ?? []).map((order) => order.time);
  accepted.value?.sceneInfo.groups.forEach((name, group) => {
    ordersOf(scene.value, name).forEach(({ index }, position) => {
      found[index] ??= progress.value?.starts[group]?.[position] ?? undefined;
    });
  });
  return found;
});

/** What playing has shown of the active group. */
export const situation = computed(
  (): Situation => ({
    startTimes: orderStartTimes.value,
    isBusy: editsFromPlayhead.value && (frame.value?.busy[activeGroup.value?.index ?? -1] ?? false),
  }),
);

effect(() => {
  if (accepted.value && preview.peek()?.isCommitted) preview.value = null;
});

// A new group that was refused or undone cannot be sent, so the next click places one again.
effect(() => {
  const [groups, item] = [accepted.value?.sceneInfo.groups, selection.peek()];
  if (accepted.value?.project !== project.peek()) return;
  if (groups && item?.list === "group" && item.index >= groups.length && tool.peek() === "send")
    [selection.value, tool.value] = [null, "group"];
});
