// The timeline's tracks and their events.

import { computed } from "@preact/signals";
import { interrupts, type Order, type TableRef, verbOf } from "../scene/model";
import { ordersOf } from "../scene/orders";
import { accepted, progress, scene } from "../sim/playback";
import { orderStartTimes } from "../tools/state";
import { cssColour } from "./controls";

export interface TimelineEvent {
  item: TableRef;
  /** The scene key that holds the event's time. */
  timeKey: string;
  label: string;
  time: number;
  /** When the next order replaces this order. Undefined for an instant event. */
  until?: number;
  /** For an order that has not been seen to start, what to say in place of its time. */
  uncertainty?: string;
}

export interface TimelineTrack {
  name: string;
  colour: string;
  item: TableRef | null;
  events: TimelineEvent[];
}

function describe(order: Order): string {
  const shape = order.form?.shape;
  if (shape) return `form ${shape.kind === "text" ? `“${shape.text}”` : shape.kind}`;
  if (verbOf(order) === "wait") return `pause of ${order.wait} s ends`;
  if (order.act) return order.act.action;
  if (order.fight) return `fight ${order.fight.group}`;
  if (order.go?.to) return `go to ${order.go.to.slice(0, 2).map(Math.round).join(", ")}`;
  return `${verbOf(order)} ${Object.keys(order.set ?? {}).join(", ")}${order.drive?.herd ?? ""}`.trim();
}

function orderEvents(group: string, end: number): TimelineEvent[] {
  const orders = ordersOf(scene.value, group).map((entry) => {
    const start = orderStartTimes.value[entry.index];
    const isBar = interrupts(entry.order) && start !== undefined && start < end;
    // An order whose start time is not known is a pin at the end.
    return { ...entry, start, isBar, time: Math.max(start ?? end, 0) };
  });
  const bars = orders.filter(({ isBar }) => isBar).sort((a, b) => a.time - b.time);
  const uncertainty = progress.value?.hash ? "never starts" : "has not started yet";
  return orders.map((entry) => ({
    item: { list: "order", index: entry.index },
    timeKey: "time",
    label: describe(entry.order),
    time: entry.time,
    until: entry.isBar ? (bars[bars.indexOf(entry) + 1]?.time ?? end) : undefined,
    uncertainty: entry.start === undefined ? uncertainty : undefined,
  }));
}

/** A row within the track for each event, so that no pin covers a pin, and no bar a bar. */
export function rowsOf(events: TimelineEvent[], end: number, minSeconds: number): number[] {
  const [rows, freeFrom] = [events.map(() => 0), { pins: [] as number[], bars: [] as number[] }];
  for (const [index, { time, until }] of [...events.entries()].sort(
    (a, b) => a[1].time - b[1].time,
  )) {
    const [taken, start] = [
      until === undefined ? freeFrom.pins : freeFrom.bars,
      Math.min(time, end),
    ];
    const row = [...taken, -Infinity].findIndex((free) => free <= start);
    [rows[index], taken[row]] = [row, Math.max(until ?? 0, start + minSeconds)];
  }
  return rows;
}

const instantEvent = (
  list: TableRef["list"],
  index: number,
  timeKey: string,
  label: string,
  time?: number,
): TimelineEvent[] => (time ? [{ item: { list, index }, timeKey, label, time }] : []);

function buildingEvents(): TimelineEvent[] {
  const { obstacle = [], edit = [] } = scene.value;
  return [
    ...obstacle.flatMap(({ name = "a building", from, until }, index) => [
      ...instantEvent("obstacle", index, "from", `${name} is built`, from),
      ...instantEvent("obstacle", index, "until", `${name} is removed`, until),
    ]),
    ...edit.flatMap(({ obstacle, time }, index) =>
      instantEvent("edit", index, "time", `${obstacle} moves`, time),
    ),
  ];
}

export const tracks = computed((): TimelineTrack[] => {
  if (!accepted.value) return [];
  const [{ sceneInfo, end }, buildingChanges] = [accepted.value, buildingEvents()];
  const groups = sceneInfo.groups.map(
    (name, index): TimelineTrack => ({
      name,
      colour: cssColour(sceneInfo.colours[index]),
      item: { list: "group", index },
      events: [
        ...orderEvents(name, end),
        ...instantEvent("group", index, "from", `${name} enters`, scene.value.group?.[index]?.from),
      ],
    }),
  );
  return buildingChanges.length > 0
    ? [...groups, { name: "buildings", colour: "#c98f6b", item: null, events: buildingChanges }]
    : groups;
});
