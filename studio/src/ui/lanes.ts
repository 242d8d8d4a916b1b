// What lies on the timeline.

import { computed } from "@preact/signals";
import { ordersOf } from "../scene/groups";
import { type Item, interrupts, type Order, verbOf } from "../scene/model";

import { good, scene } from "../sim/playback";
import { starts } from "../tools/state";
import { cssColour } from "./controls";

export interface Cue {
  item: Item;
  /** The key of its time. */
  key: string;
  label: string;
  time: number;
  /** For one that lasts, when the next takes its place. */
  until?: number;
}

export interface Lane {
  name: string;
  colour: string;
  item: Item | null;
  cues: Cue[];
}

function describe(order: Order): string {
  const shape = order.form?.shape;
  if (shape) return `form ${shape.kind === "text" ? `“${shape.text}”` : shape.kind}`;
  if (order.go?.to) return `go to ${order.go.to.slice(0, 2).map(Math.round).join(", ")}`;
  return `${verbOf(order)} ${Object.keys(order.set ?? {}).join(", ")}${order.drive?.herd ?? ""}`.trim();
}

function orderCues(group: string, end: number): Cue[] {
  // One whose turn has not come yet waits at the end.
  const timed = ordersOf(scene.value, group).map((it) => ({
    ...it,
    time: Math.min(Math.max(starts.value[it.index] ?? end, 0), end),
  }));
  const lasting = timed.filter(({ order }) => interrupts(order)).sort((a, b) => a.time - b.time);
  return timed.map((own) => ({
    item: { list: "order", index: own.index },
    key: "time",
    label: describe(own.order),
    time: own.time,
    until: interrupts(own.order) ? (lasting[lasting.indexOf(own) + 1]?.time ?? end) : undefined,
  }));
}

const cue = (
  list: Item["list"],
  index: number,
  key: string,
  label: string,
  time?: number,
): Cue[] => (time ? [{ item: { list, index }, key, label, time }] : []);

function buildingCues(): Cue[] {
  const { obstacle = [], edit = [] } = scene.value;
  return [
    ...obstacle.flatMap(({ name = "a building", from, until }, index) => [
      ...cue("obstacle", index, "from", `${name} is built`, from),
      ...cue("obstacle", index, "until", `${name} is removed`, until),
    ]),
    ...edit.flatMap(({ obstacle, time }, index) =>
      cue("edit", index, "time", `${obstacle} moves`, time),
    ),
  ];
}

export const lanes = computed((): Lane[] => {
  if (!good.value) return [];
  const [{ stage, end }, changes] = [good.value, buildingCues()];
  const groups = stage.groups.map(
    (name, index): Lane => ({
      name,
      colour: cssColour(stage.colours[index]),
      item: { list: "group", index },
      cues: [
        ...orderCues(name, end),
        ...cue("group", index, "from", `${name} enters`, scene.value.group?.[index]?.from),
      ],
    }),
  );
  return changes.length > 0
    ? [...groups, { name: "buildings", colour: "#c98f6b", item: null, cues: changes }]
    : groups;
});
