// What the user has chosen, and how a control changes the scene.

import { computed, effect, signal } from "@preact/signals";
import { commit, project } from "../project/history";
import { notify } from "../project/notice";
import type { Building } from "../scene/buildings";
import { type Kind, keysAt, ordersOf } from "../scene/groups";
import type { Change, Item, Point } from "../scene/model";
import { members } from "../sim/agents";
import { good, now, outlook, refusal, scene } from "../sim/playback";
import type { Spot } from "../view/viewport";

export type ToolName = "select" | "house" | "tower" | "group" | "send" | "way" | "shepherd";

/** What a tool does from a press of the pointer until its release. */
export interface Drag {
  move(spot: Spot): void;
  release(): void;
  cancel?(): void;
}

export const tool = signal<ToolName>("select");
export const selection = signal<Item | null>(null);
/** What a drag would make, until the scene has it. */
export const sketch = signal<{ building?: Building; lines?: Point[][]; isDone?: true } | null>(
  null,
);
export const newGroup = signal<{ kind: Kind; count: number; shape: { kind: string } }>({
  kind: "formation",
  count: 100,
  shape: { kind: "block" },
});

/** Whether a change holds from the playhead on, or from the shot's start. */
export const isFromNow = signal(true);
/** Rounded down to hundredths, which leaves it after the last step that was taken. */
export const editTime = computed(() =>
  isFromNow.value ? Math.floor(now.value * 100 + 1e-4) / 100 : 0,
);

export const chosenObstacle = computed(() => {
  const item = selection.value;
  if (item?.list !== "edit") return item?.list === "obstacle" ? item.index : undefined;
  const name = scene.value.edit?.[item.index]?.obstacle;
  return scene.value.obstacle?.findIndex((obstacle) => obstacle.name === name);
});

/** The group that orders go to: the chosen one, that of the chosen order, or the only one. */
export const activeGroup = computed(() => {
  const [item, names] = [selection.value, good.value?.stage.groups ?? []];
  const ordered = item?.list === "order" ? scene.value.order?.[item.index]?.group : undefined;
  const name =
    item?.list === "group"
      ? names[item.index]
      : (ordered ?? (names.length === 1 ? names[0] : undefined));
  if (name === undefined) return undefined;
  // A group that a split makes has no table.
  const [index, table] = [names.indexOf(name), scene.value.group?.[names.indexOf(name)]];
  return { name, index, keys: table && keysAt(scene.value, table, editTime.value) };
});

/** By an order's index, when it starts, if that is known. */
export const starts = computed(() => {
  const found = (scene.value.order ?? []).map((order) => order.time);
  good.value?.stage.groups.forEach((name, group) => {
    ordersOf(scene.value, name).forEach(({ index }, rank) => {
      found[index] ??= outlook.value?.starts[group]?.[rank] ?? undefined;
    });
  });
  return found;
});

/** Whether most of the active group are moving. */
export const isBusy = computed(() => {
  const own = members.value[activeGroup.value?.index ?? -1] ?? [];
  return 2 * own.filter(({ gait }) => gait > 0).length > own.length;
});

/** Changes the scene's text. Changes with the same `gesture` are undone together. */
export function apply(change: Change, gesture?: unknown, time = editTime.value): boolean {
  const text = changed(change, time);
  if (text === undefined || text === project.value.text) {
    sketch.value = null;
    return false;
  }
  sketch.value &&= { ...sketch.value, isDone: true };
  commit({ text, origin: "control" }, gesture);
  return true;
}

function changed(change: Change, time: number): string | undefined {
  try {
    if (refusal.value?.project !== project.value) return change(project.value.text, time);
  } catch {}
  notify("First mend the scene's text, or undo.");
  return undefined;
}

effect(() => {
  if (good.value && sketch.peek()?.isDone) sketch.value = null;
});
