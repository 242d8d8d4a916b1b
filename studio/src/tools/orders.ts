// Adding groups, and giving them goals and ways.

import { computed } from "@preact/signals";
import { notify } from "../project/notice";
import { apart, bearing, between, corners, offset, simplified, tidy } from "../scene/areas";
import { command, homeOf, moveHome, ordersOf, queue, recruit } from "../scene/groups";
import { interrupts, type Order, type Point } from "../scene/model";
import { stops } from "../scene/plan";
import { set } from "../scene/toml";
import { middleOf } from "../sim/agents";
import { isPlaying, now, scene } from "../sim/playback";
import type { Handle, Press } from "./handles";
import { activeGroup, apply, newGroup, selection, sketch, starts, tool } from "./state";

/** In metres. */
const ARROW = 5;
/** The share of a drawn way's length by which its points may cut it short. */
const TOLERANCE = 0.012;

const ring = (at: Point, radius: number) => closed(corners({ circle: { at, radius } }));
const closed = (points: Point[]) => [...points, ...points.slice(0, 1)];

function goalMark(at: Point, facing?: number): Point[][] {
  if (facing === undefined) return [ring(at, 1.2)];
  const arrow = (...points: Point[]) => points.map((by) => offset(at, by, facing));
  return [
    ring(at, 1.2),
    arrow([1.2, 0], [ARROW, 0]),
    arrow([ARROW - 1.2, 0.9], [ARROW, 0], [ARROW - 1.2, -0.9]),
  ];
}

/** The chosen order, or else that which the chosen group is carrying out. */
const shownOrder = computed(() => {
  const [item, group] = [selection.value, activeGroup.value];
  if (item?.list === "order") return item.index;
  if (item?.list !== "group" || !group) return undefined;
  const begun = ordersOf(scene.value, group.name)
    .filter(({ order }) => interrupts(order))
    .map(({ index }) => ({ index, time: starts.value[index] ?? Infinity }));
  return begun
    .filter(({ time }) => time <= now.value + 0.01)
    .sort((a, b) => a.time - b.time)
    .at(-1)?.index;
});

function linesOf(order: Order): Point[][] {
  const { go, drive, wander } = order;
  const marks = go?.to ? goalMark(go.to, go.facing) : [];
  return [stops(order), closed(corners(drive?.into ?? wander ?? {})), ...marks];
}

export const plannedLines = computed(() => {
  const order = scene.value.order?.[shownOrder.value ?? -1];
  return order ? linesOf(order) : [];
});

export const orderHandles = computed((): Handle[] => {
  const [index = -1, order] = [shownOrder.value, scene.value.order?.[shownOrder.value ?? -1]];
  if (!order || sketch.value) return [];
  const handle = (at: Point, path: (string | number)[], icon: Handle["icon"]): Handle => {
    const press: Press = (view) => {
      let to: Point | undefined;
      return {
        move(spot) {
          const flat = view.planeAt(spot, at[2] ?? 0) ?? at;
          to = tidy(
            (scene.value.ground?.level && view.groundAt(spot)) || [...flat, ...at.slice(2)],
          );
          const draft: Order = JSON.parse(
            JSON.stringify(order, (_, value) => (value === at ? to : value)),
          );
          sketch.value = { lines: linesOf(draft) };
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
    ...(go?.via ?? []).map((at, rank) => handle(at, ["go", "via", rank], "stop")),
    ...(patrol?.points ?? []).map((at, rank) => handle(at, ["patrol", "points", rank], "stop")),
    ...(go?.to ? [handle(go.to, ["go", "to"], "goal")] : []),
  ];
});

/** A press picks a point, and a drag from it a direction. */
function aiming(finish: (at: Point, facing?: number) => void): Press {
  return (view, spot) => {
    const at = view.groundAt(spot);
    if (!at) return undefined;
    let facing: number | undefined;
    sketch.value = { lines: goalMark(at) };
    return {
      move(spot) {
        facing = 5 * Math.round(bearing(at, view.planeAt(spot, at[2] ?? 0) ?? at) / 5);
        sketch.value = { lines: goalMark(at, facing) };
      },
      release: () => finish(tidy(at), facing),
    };
  };
}

export const addGroup = aiming((at, facing) => {
  const [{ kind, count, shape }, index] = [newGroup.value, scene.value.group?.length ?? 0];
  const more = { facing: facing || undefined, shape: kind === "formation" ? shape : undefined };
  if (apply(recruit(kind, count, at, more)))
    [selection.value, tool.value] = [{ list: "group", index }, "send"];
});

/** Lets a tool act for the active group, which with Shift first ends its other orders. */
function directing(act: (give: (verb: Partial<Order>) => void, from: Point) => Press): Press {
  return (view, event) => {
    const group = activeGroup.value;
    if (!group) {
      notify("First choose a group: click its name.");
      return undefined;
    }
    const give = (verb: Partial<Order>) => {
      if (!apply((event.shiftKey ? queue : command)(group.name, verb))) return;
      selection.value = { list: "group", index: group.index };
      if (!isPlaying.value) notify("Press Space to play.");
    };
    return act(give, middleOf(group.index) ?? [0, 0])(view, event);
  };
}

export const send = directing((give) => aiming((to, facing) => give({ go: { to, facing } })));

export const drawWay = directing((give, from) => (view, spot) => {
  const line = [view.groundAt(spot) ?? from];
  return {
    move(spot) {
      const point = view.groundAt(spot);
      if (point) line.push(point);
      sketch.value = { lines: [line] };
    },
    release() {
      const length = line.reduce(
        (sum, point, index) => sum + apart(line[index - 1] ?? point, point),
        0,
      );
      const points = simplified(line, TOLERANCE * length).map(tidy);
      const to = points.pop() ?? from;
      if (points.length > 2 && apart(to, points[0] ?? to) < 0.08 * length)
        return give({ patrol: { points } });
      // A line that is drawn from the group itself need not be walked from its very start.
      const via = points.filter((point, rank) => rank > 0 || apart(point, from) > 0.15 * length);
      give({ go: { to, via: via.length > 0 ? via : undefined } });
    },
  };
});

/** Drags the place where a group starts. */
export const moveGroup =
  (index: number): Press =>
  (view, spot) => {
    const [from, group] = [view.planeAt(spot, 0), scene.value.group?.[index]];
    const home = group && homeOf(group);
    let by: Point | undefined;
    return {
      move(spot) {
        if (!from || !home) return;
        by = between(from, view.planeAt(spot, 0) ?? from);
        sketch.value = { lines: [[home, offset(home, by)], ring(offset(home, by), 3)] };
      },
      release: () => by && apply(moveHome(index, by)),
    };
  };
