// Adding groups, and giving them goals and paths.

import { computed } from "@preact/signals";
import { notice, notify } from "../project/notice";
import {
  bearing,
  corners,
  displacement,
  distance,
  offset,
  roundPoint,
  translated,
} from "../scene/areas";
import { addGroup, moveSpawnPoint, SPAWN_LEAD_SECONDS, spawnPointOf } from "../scene/groups";
import { waypoints } from "../scene/landmarks";
import { interrupts, isDue, type Order, type Point } from "../scene/model";
import {
  giveOrder,
  isReadable,
  moveOrder,
  ordersOf,
  queueOrder,
  UPRIGHT_FACING,
} from "../scene/orders";
import { cornersOf, lengthOf, loopOf } from "../scene/strokes";
import { set } from "../scene/toml";
import { centroidOf } from "../sim/agents";
import { isPlaying, now, scene, seek } from "../sim/playback";
import { type Handle, type PressHandler, pressedGround } from "./drag";
import { apply } from "./editing";
import {
  activeGroup,
  editTime,
  newGroup,
  orderStartTimes,
  preview,
  selection,
  tool,
} from "./state";

const ARROW_LENGTH_METRES = 5;
/** A drawn way starts at the group if its first point is within this share of its length. */
const NEAR_START_SHARE = 0.15;

const ring = (at: Point, radius: number) => closed(corners({ circle: { at, radius } }));
const closed = (points: Point[]) => [...points, ...points.slice(0, 1)];

function goalMarker(at: Point, facing?: number): Point[][] {
  if (facing === undefined) return [ring(at, 1.2)];
  const arrow = (...points: Point[]) => points.map((by) => offset(at, by, facing));
  return [
    ring(at, 1.2),
    arrow([1.2, 0], [ARROW_LENGTH_METRES, 0]),
    arrow(
      [ARROW_LENGTH_METRES - 1.2, 0.9],
      [ARROW_LENGTH_METRES, 0],
      [ARROW_LENGTH_METRES - 1.2, -0.9],
    ),
  ];
}

/** The index of the selected order, or else of the selected group's current order. */
const shownOrder = computed(() => {
  const [item, group] = [selection.value, activeGroup.value];
  if (item?.list === "order") return item.index;
  if (item?.list !== "group" || !group) return undefined;
  const timed = ordersOf(scene.value, group.name)
    .filter(({ order }) => interrupts(order))
    .map(({ index }) => ({ index, time: orderStartTimes.value[index] ?? Infinity }));
  return timed
    .filter(({ time }) => time <= now.value + 0.01)
    .sort((a, b) => a.time - b.time)
    .at(-1)?.index;
});

function linesOf(order: Order): Point[][] {
  const { go, drive, wander } = order;
  const markers = go?.to ? goalMarker(go.to, go.facing) : [];
  return [waypoints(order), closed(corners(drive?.into ?? wander ?? {})), ...markers];
}

export const orderLines = computed(() => {
  const order = scene.value.order?.[shownOrder.value ?? -1];
  return order ? linesOf(order) : [];
});

export const orderHandles = computed((): Handle[] => {
  const [index = -1, order] = [shownOrder.value, scene.value.order?.[shownOrder.value ?? -1]];
  if (!order || preview.value) return [];
  const handle = (at: Point, path: (string | number)[], icon: Handle["icon"]): Handle => {
    const press: PressHandler = (view) => {
      let to: Point | undefined;
      return {
        move(pointer) {
          const flat = view.planeAt(pointer, at[2] ?? 0) ?? at;
          to = roundPoint(
            (scene.value.ground?.level && view.groundAt(pointer)) || [...flat, ...at.slice(2)],
          );
          const draft: Order = JSON.parse(
            JSON.stringify(order, (_, value) => (value === at ? to : value)),
          );
          preview.value = { lines: linesOf(draft) };
        },
        release: () => to && apply((text) => set(text, ["order", index, ...path], to)),
      };
    };
    return {
      label: icon === "goal" ? "Drag to move the goal" : "Drag to move this point",
      icon,
      at,
      press,
    };
  };
  const { go, patrol } = order;
  return [
    ...(go?.via ?? []).map((at, position) => handle(at, ["go", "via", position], "waypoint")),
    ...(patrol?.points ?? []).map((at, position) =>
      handle(at, ["patrol", "points", position], "waypoint"),
    ),
    ...(go?.to ? [handle(go.to, ["go", "to"], "goal")] : []),
  ];
});

/** A press picks a point, and a drag from it a direction. */
function pickPointAndFacing(finish: (at: Point, facing?: number) => void): PressHandler {
  return (view, pointer) => {
    const at = pressedGround(view, pointer);
    if (!at) return undefined;
    let facing: number | undefined;
    preview.value = { lines: goalMarker(at) };
    return {
      move(pointer) {
        facing = 5 * Math.round(bearing(at, view.planeAt(pointer, at[2] ?? 0) ?? at) / 5);
        preview.value = { lines: goalMarker(at, facing) };
      },
      release: () => finish(roundPoint(at), facing),
    };
  };
}

export const placeGroup = pickPointAndFacing((at, facing) => {
  const [{ kind, count, shape }, index] = [newGroup.value, scene.value.group?.length ?? 0];
  const extraKeys = {
    facing: facing || undefined,
    shape: kind === "formation" ? shape : undefined,
  };
  if (apply(addGroup(kind, count, at, extraKeys)))
    [selection.value, tool.value] = [{ list: "group", index }, "send"];
});

/** Gives the active group an order. A formation that spells a word ends with it upright. */
function direct({ go, ...verb }: Partial<Order>, isQueued = false): void {
  const group = activeGroup.value;
  if (!group) return;
  const facing = go?.facing ?? (isReadable(group.keys?.shape) ? UPRIGHT_FACING : undefined);
  const change = (isQueued ? queueOrder : giveOrder)(
    group.name,
    go ? { go: { ...go, facing } } : verb,
  );
  if (!apply(change)) return;
  selection.value = { list: "group", index: group.index };
  if (!isPlaying.value && !notice.value) notify("Press Space to play.");
}

/** Makes a tool that gives the active group an order. With Shift, the order is queued. */
function orderTool(
  act: (give: (verb: Partial<Order>) => void, from: Point) => PressHandler,
): PressHandler {
  return (view, event) => {
    const group = activeGroup.value;
    if (!group) {
      notify("First choose a group: click its name.");
      return undefined;
    }
    const give = (verb: Partial<Order>) => direct(verb, event.shiftKey);
    return act(give, centroidOf(group.index) ?? [0, 0])(view, event);
  };
}

export const sendGroup = orderTool((give) =>
  pickPointAndFacing((to, facing) => give({ go: { to, facing } })),
);

export const drawPath = orderTool((give, from) => (view, pointer) => {
  const line = [view.groundAt(pointer)].filter((point) => point !== undefined);
  return {
    move(pointer) {
      const point = view.groundAt(pointer);
      if (point) line.push(point);
      preview.value = { lines: [line] };
    },
    release() {
      const [loop, points] = [loopOf(line), cornersOf(line)];
      if (loop) return give({ patrol: { points: loop } });
      const to = points.pop();
      // Drops the first point if it is near the group, so that the group does not walk back to it.
      const via = points.filter(
        (point, position) =>
          position > 0 || distance(point, from) > NEAR_START_SHARE * lengthOf(line),
      );
      if (to) give({ go: { to, via: via.length > 0 ? via : undefined } });
    },
  };
});

/** At the group's start, a drag moves its spawn point. Later, it sends the group to where it ends. */
export const dragGroup =
  (index: number): PressHandler =>
  (view, pointer) => {
    const group = scene.value.group?.[index];
    const spawnTime = group?.from ? group.from + SPAWN_LEAD_SECONDS : 0;
    const movesStart = group !== undefined && isDue(editTime.value, spawnTime);
    const isStartShown = isDue(now.value, spawnTime + SPAWN_LEAD_SECONDS);
    const [grip, origin] = [
      view.groundAt(pointer),
      movesStart ? spawnPointOf(group) : centroidOf(index),
    ];
    if (!grip || !origin) return undefined;
    // Away from its start, the pointer itself is the new start.
    const from = movesStart && !isStartShown ? origin : grip;
    let by: Point | undefined;
    return {
      move(pointer) {
        const to = view.groundAt(pointer);
        if (!to) return;
        by = [...displacement(from, to), ...to.slice(2)];
        const target = translated(origin, by);
        preview.value = {
          lines: [[grip, to], ...(movesStart ? [ring(target, 3)] : goalMarker(target))],
        };
      },
      release() {
        if (!by) return;
        const to = translated(origin, by);
        if (!movesStart) direct({ go: { to } });
        else if (apply(moveSpawnPoint(index, by)) && !isStartShown) seek(spawnTime);
      },
    };
  };

/** Moves an order that starts at `from` along the timeline. */
export function moveOrderTo(index: number, from: number, to: number): void {
  const { track } = scene.value.order?.[index] ?? {};
  if (typeof track === "string") notify(`This track's times are in ${track}: change them there.`);
  else apply(moveOrder(index, from, to));
}
