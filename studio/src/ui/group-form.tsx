// The forms for a group's keys. A slider's default is the scene file's default for that key.

import { Fragment } from "preact";
import {
  type GroupKind,
  renameGroup,
  resizeGroup,
  setFormationShape,
  setGroupKeys,
} from "../scene/groups";
import type { Group } from "../scene/model";
import { set } from "../scene/toml";
import { activeGroup, apply, isActiveGroupMoving, newGroup } from "../tools/state";
import {
  NumberField,
  SegmentedControl,
  SelectField,
  Slider,
  type SliderRange,
  TextField,
} from "./controls";

const SHAPES = ["block", "wedge", "line", "column", "ring", "disc", "square"];
const KIND_DESCRIPTIONS: Record<GroupKind, string> = {
  formation: "They keep a shape, and narrow or wheel where they must.",
  crowd: "Each finds its own way.",
  flock: "Birds, who keep together and circle their goal.",
  herd: "Animals that graze, and run from a shepherd.",
};

type SliderSpec = [key: keyof Group, label: string, defaultValue: number, range: SliderRange];

const SPEED_SLIDER: SliderSpec = ["speed", "Speed", 1.4, [0.2, 12, 0.1, "m/s"]];
const SLIDERS: Record<GroupKind, SliderSpec[]> = {
  formation: [
    ["spacing", "Spacing", 1.2, [0.7, 4, 0.1, "m"]],
    ["stiffness", "Stiffness", 1, [0, 10, 0.1]],
    ["looseness", "Looseness", 0, [0, 1, 0.05]],
  ],
  crowd: [["priority", "Priority", 0, [-10, 10, 1]]],
  flock: [["view", "View", 270, [10, 360, 5, "°"]]],
  herd: [
    ["jostle", "Jostle", 1, [0, 5, 0.1]],
    ["fear", "Fear", 10, [1, 30, 1, "m"]],
  ],
};
const FLOCK_RULES = [
  ["separation", "Separation", 3],
  ["alignment", "Alignment", 6],
  ["cohesion", "Cohesion", 6],
] as const;

function ShapeFields({
  shape,
  onChange,
}: {
  shape: { kind: string; text?: string };
  onChange(shape: { kind: string }): void;
}) {
  return (
    <>
      <SelectField
        label="Shape"
        value={shape.kind}
        options={SHAPES}
        onChange={(kind) => onChange({ kind })}
      />
      <TextField
        label="Or a word"
        value={shape.text ?? ""}
        placeholder="HELLO"
        onChange={(text) => onChange({ kind: "text", text } as typeof shape)}
      />
    </>
  );
}

export function NewGroupForm() {
  const { kind, count, shape } = newGroup.value;
  const change = (part: Partial<typeof newGroup.value>) => {
    newGroup.value = { ...newGroup.value, ...part };
  };
  return (
    <>
      <SegmentedControl
        label="Kind"
        value={kind}
        options={Object.keys(KIND_DESCRIPTIONS).map((name) => [name as GroupKind, name])}
        onChange={(kind) => change({ kind })}
      />
      <p>{KIND_DESCRIPTIONS[kind]}</p>
      <NumberField label="Members" value={count} onChange={(count) => change({ count })} />
      {kind === "formation" && (
        <ShapeFields shape={shape} onChange={(shape) => change({ shape })} />
      )}
      <p>Now click the ground where it starts.</p>
    </>
  );
}

export function GroupForm({ index }: { index: number }) {
  const keys = activeGroup.value?.keys;
  if (!keys) return null;
  const slider = ([key, label, defaultValue, range]: SliderSpec) => {
    const value = keys[key] ?? defaultValue;
    // A key that holds a spread of values gets no slider, and can only be edited in the text.
    return (
      typeof value === "number" && (
        <Slider
          key={key}
          label={label}
          value={value}
          range={range}
          onChange={(value) => apply(setGroupKeys(index, { [key]: value }))}
        />
      )
    );
  };
  return (
    <>
      <TextField
        label="Name"
        value={keys.name}
        onChange={(name) => apply(renameGroup(index, name))}
      />
      {!keys.positions && (
        <NumberField
          label="Members"
          value={keys.count ?? ""}
          onChange={(count) => apply(resizeGroup(index, count))}
        />
      )}
      {keys.kind === "formation" && (
        <>
          <NumberField
            label="First faces"
            unit="°"
            value={keys.facing ?? 0}
            onChange={(facing) => apply((text) => set(text, ["group", index, "facing"], facing))}
          />
          <ShapeFields
            shape={keys.shape ?? { kind: "block" }}
            onChange={(shape) => apply(setFormationShape(index, shape, isActiveGroupMoving.value))}
          />
        </>
      )}
      {[SPEED_SLIDER, ...SLIDERS[keys.kind]].map(slider)}
      {keys.kind === "flock" &&
        FLOCK_RULES.map(([rule, label, radius]) => {
          const change = (part: object) =>
            apply(setGroupKeys(index, { [rule]: { ...keys[rule], ...part } }));
          return (
            <Fragment key={rule}>
              <Slider
                label={label}
                value={keys[rule]?.weight ?? 1}
                range={[0, 5, 0.1, "×"]}
                onChange={(weight) => change({ weight })}
              />
              <Slider
                label="… within"
                value={keys[rule]?.radius ?? radius}
                range={[1, 20, 0.5, "m"]}
                onChange={(radius) => change({ radius })}
              />
            </Fragment>
          );
        })}
    </>
  );
}
