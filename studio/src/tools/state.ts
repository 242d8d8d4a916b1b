// The selected tool and item, and how a control changes the scene.

import { computed, effect, signal } from "@preact/signals";
import { commit, project } from "../project/history";
import { notify } from "../project/notice";
import type { Building } from "../scene/buildings";
import { type GroupKind, keysAt, ordersOf } from "../scene/groups";
import type { Point, SceneChange, TableRef } from "../scene/model";
import { membersByGroup } from "../sim/agents";
import { accepted, now, progress, rejection, scene } from "../sim/playback";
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
export const orderStartTimes = computed(() => {
  const found = (scene.value.order ?? []).map((order) => order.time);
  accepted.value?.sceneInfo.groups.forEach((name, group) => {
    ordersOf(scene.value, name).forEach(({ index }, position) => {
      found[index] ??= progress.value?.starts[group]?.[position] ?? undefined;
    });
  });
  return found;
});

/** Whether most members of the active group are moving. */
export const isActiveGroupMoving = computed(() => {
  const members = membersByGroup.value[activeGroup.value?.index ?? -1] ?? [];
  return 2 * members.filter(({ gait }) => gait > 0).length > members.length;
});

/** Changes the scene's text. Changes with the same `gesture` are undone together. */
export function apply(change: SceneChange, gesture?: unknown, time = editTime.value): boolean {
  const text = tryChange(change, time);
  if (text === undefined || text === project.value.text) {
    preview.value = null;
    return false;
  }
  preview.value &&= { ...preview.value, isCommitted: true };
  commit({ text, origin: "control" }, gesture);
  return true;
}

function tryChange(change: SceneChange, time: number): string | undefined {
  try {
    if (rejection.value?.project !== project.value) return change(project.value.text, time);
  } catch {}
  notify("First mend the scene's text, or undo.");
  return undefined;
}

effect(() => {
  if (accepted.value && preview.peek()?.isCommitted) preview.value = null;
});
