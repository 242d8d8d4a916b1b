// Adding groups, and giving them goals and paths.

import { computed } from "@preact/signals";
import { notify } from "../project/notice";
import {
  bearing,
  corners,
  displacement,
  distance,
  offset,
  roundPoint,
  simplified,
} from "../scene/areas";
import {
  addGroup,
  giveOrder,
  moveSpawnPoint,
  ordersOf,
  queueOrder,
  spawnPointOf,
} from "../scene/groups";
import { waypoints } from "../scene/landmarks";
import { interrupts, type Order, type Point } from "../scene/model";
import { set } from "../scene/toml";
import { centroidOf } from "../sim/agents";
import { isPlaying, now, scene } from "../sim/playback";
import type { Handle, PressHandler } from "./drag";
import { activeGroup, apply, newGroup, orderStartTimes, preview, selection, tool } from "./state";

const ARROW_LENGTH_METRES = 5;
/** How far a simplified path may deviate from the drawn line, as a share of the line's length. */
const SIMPLIFY_TOLERANCE_SHARE = 0.012;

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
    const at = view.groundAt(pointer);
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
    const give = (verb: Partial<Order>) => {
      if (!apply((event.shiftKey ? queueOrder : giveOrder)(group.name, verb))) return;
      selection.value = { list: "group", index: group.index };
      if (!isPlaying.value) notify("Press Space to play.");
    };
    return act(give, centroidOf(group.index) ?? [0, 0])(view, event);
  };
}

export const sendGroup = orderTool((give) =>
  pickPointAndFacing((to, facing) => give({ go: { to, facing } })),
);

export const drawPath = orderTool((give, from) => (view, pointer) => {
  const line = [view.groundAt(pointer) ?? from];
  return {
    move(pointer) {
      const point = view.groundAt(pointer);
      if (point) line.push(point);
      preview.value = { lines: [line] };
    },
    release() {
      const length = line.reduce(
        (sum, point, index) => sum + distance(line[index - 1] ?? point, point),
        0,
      );
      const points = simplified(line, SIMPLIFY_TOLERANCE_SHARE * length).map(roundPoint);
      const to = points.pop() ?? from;
      if (points.length > 2 && distance(to, points[0] ?? to) < 0.08 * length)
        return give({ patrol: { points } });
      // Drops the first point if it is near the group, so that the group does not walk back to it.
      const via = points.filter(
        (point, position) => position > 0 || distance(point, from) > 0.15 * length,
      );
      give({ go: { to, via: via.length > 0 ? via : undefined } });
    },
  };
});

/** Drags a group's spawn point. */
export const moveGroup =
  (index: number): PressHandler =>
  (view, pointer) => {
    const [from, group] = [view.planeAt(pointer, 0), scene.value.group?.[index]];
    const spawnPoint = group && spawnPointOf(group);
    let by: Point | undefined;
    return {
      move(pointer) {
        if (!from || !spawnPoint) return;
        by = displacement(from, view.planeAt(pointer, 0) ?? from);
        preview.value = {
          lines: [[spawnPoint, offset(spawnPoint, by)], ring(offset(spawnPoint, by), 3)],
        };
      },
      release: () => by && apply(moveSpawnPoint(index, by)),
    };
  };
