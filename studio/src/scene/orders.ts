// The changes that give a group its orders, and move those in time.

import {
  interrupts,
  isDue,
  isForSome,
  type Order,
  rounded,
  type Scene,
  type SceneChange,
  verbOf,
} from "./model";
import { append, patch, read, set } from "./toml";

type Verb = Omit<Order, "group" | "time">;

/** When each order starts in the shot, by the order's index, as far as that is known. */
export type StartTimes = (number | undefined)[];

/** Words and pictures read along the formation's front, so this facing shows them upright. */
export const UPRIGHT_FACING = 0;

export const isReadable = (shape?: { kind: string }) =>
  ["text", "svg", "image"].includes(shape?.kind ?? "");

export function ordersOf(scene: Scene, group: string) {
  const indexed = (scene.order ?? []).map((order, index) => ({ order, index }));
  return indexed.filter(({ order }) => order.group === group);
}

/** The group's orders that replace each other, in the file's sequence, with the times in the text. */
function interruptingOrders(text: string, group: string) {
  const found = ordersOf(read(text) as Scene, group).filter(({ order }) => interrupts(order));
  return found.map((entry, position) => ({
    ...entry,
    time: entry.order.time ?? (position ? undefined : 0),
  }));
}

/** Adds an order, or replaces the group's order that would start at the same time. */
export const giveOrder =
  (group: string, verb: Verb): SceneChange =>
  (text, time) => {
    const orders = interruptingOrders(text, group);
    const replaced = orders.findLast((entry) => entry.time === time && !isForSome(entry.order));
    if (!replaced)
      return append(text, "order", {
        group,
        time: time || (orders.length ? 0 : undefined),
        ...verb,
      });
    const { order, index } = replaced;
    if (order.form) {
      // The new shape is taken on the march.
      const marching = { marching: true, facing: undefined, duration: undefined };
      const draft = patch(text, ["order", index, "form"], marching);
      return append(draft, "order", { group, time: order.time, ...verb }, index);
    }
    const go = verb.go && { ...verb.go, leave: order.go?.leave };
    return patch(text, ["order", index], {
      [verbOf(order)]: undefined,
      ...verb,
      ...(go && { go }),
    });
  };

/** Adds an order that starts when the group's latest order, and those queued behind it, are done. */
export const queueOrder =
  (group: string, verb: Verb): SceneChange =>
  (text) => {
    const timed = interruptingOrders(text, group).filter(({ order }) => order.time !== undefined);
    const latest = timed.toSorted((a, b) => (a.time ?? 0) - (b.time ?? 0)).at(-1);
    const below = timed.find(({ index }) => latest && index > latest.index);
    return append(text, "order", { group, ...verb }, below && below.index - 1);
  };

/** Makes the order start in sequence. */
export const queueInTurn =
  (index: number): SceneChange =>
  (text) =>
    set(text, ["order", index, "time"], undefined);

/** Moves an order that now starts at `from`. A track's keyframes move too, and a pause ends at `to`. */
export const moveOrder =
  (index: number, from: number, to: number): SceneChange =>
  (text) => {
    const order = read(text, ["order", index]) as Order;
    const shifted = (time = 0) => rounded(time + rounded(to - from, 2), 6);
    if (verbOf(order) === "wait")
      return set(text, ["order", index, "wait"], Math.max(0, shifted(order.wait)));
    const track = Array.isArray(order.track)
      ? order.track.map(([time, ...point]) => [shifted(time), ...point])
      : order.track;
    return patch(text, ["order", index], { time: to, wait: undefined, after: undefined, track });
  };

/** What playing has shown of a group at the time of a change. */
export interface Situation {
  startTimes: StartTimes;
  isBusy: boolean;
}

/** Changes a formation's shape, and cancels none of its orders. Words and pictures end upright. */
export const setFormationShape =
  (index: number, shape: { kind: string }, { startTimes, isBusy }: Situation): SceneChange =>
  (original, time) => {
    const scene = read(original) as Scene;
    const { name: group = "", facing = 0 } = scene.group?.[index] ?? {};
    const orders = ordersOf(scene, group).map((entry) => ({
      ...entry,
      start: entry.order.time ?? startTimes[entry.index] ?? Infinity,
    }));
    const started = orders.filter(({ order, start }) => interrupts(order) && isDue(start, time));
    const current = started.toSorted((a, b) => a.start - b.start).at(-1);
    const isUnderWay = (entry: (typeof orders)[number]) =>
      entry.start >= time || (isBusy && entry === current);
    const ahead = orders.filter(isUnderWay);
    const reshaped = orders.filter(({ order, start }) => order.form?.shape && start > time);
    const until = Math.min(...reshaped.map(({ start }) => start));
    const unaimed = ahead.filter(
      ({ order: { go }, start }) => go?.to && go.facing === undefined && start <= until,
    );
    const text = (isReadable(shape) ? unaimed : []).reduce(
      (draft, entry) => set(draft, ["order", entry.index, "go", "facing"], UPRIGHT_FACING),
      original,
    );
    const upright = isReadable(shape) ? UPRIGHT_FACING : undefined;
    const simultaneous = orders.findLast(({ order }) => order.form && order.time === time);
    if (simultaneous) {
      const { marching, facing = marching ? undefined : upright } = simultaneous.order.form ?? {};
      return patch(text, ["order", simultaneous.index, "form"], { shape, facing });
    }
    if (time === 0) {
      const isUpsideDown = isReadable(shape) && Math.cos((facing * Math.PI) / 180) < -1e-9;
      return patch(text, ["group", index], { shape, ...(isUpsideDown && { facing: upright }) });
    }
    // A `form` on the spot would replace the current order, and skip the queued ones.
    const marching = ahead.some(
      ({ order, start }) => interrupts(order) && (order.time === undefined || isDue(start, time)),
    );
    const form = marching ? { shape, marching } : { shape, facing: upright };
    return append(text, "order", { group, time, form });
  };
