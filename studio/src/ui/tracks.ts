// The timeline's tracks and their events.

import { computed } from "@preact/signals";
import { ordersOf } from "../scene/groups";
import { interrupts, type Order, type TableRef, verbOf } from "../scene/model";

import { accepted, scene } from "../sim/playback";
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
  if (order.go?.to) return `go to ${order.go.to.slice(0, 2).map(Math.round).join(", ")}`;
  return `${verbOf(order)} ${Object.keys(order.set ?? {}).join(", ")}${order.drive?.herd ?? ""}`.trim();
}

function orderEvents(group: string, end: number): TimelineEvent[] {
  // An order whose start time is not yet known is drawn at the end.
  const timed = ordersOf(scene.value, group).map((entry) => ({
    ...entry,
    time: Math.min(Math.max(orderStartTimes.value[entry.index] ?? end, 0), end),
  }));
  const interrupting = timed
    .filter(({ order }) => interrupts(order))
    .sort((a, b) => a.time - b.time);
  return timed.map((entry) => ({
    item: { list: "order", index: entry.index },
    timeKey: "time",
    label: describe(entry.order),
    time: entry.time,
    until: interrupts(entry.order)
      ? (interrupting[interrupting.indexOf(entry) + 1]?.time ?? end)
      : undefined,
  }));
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
