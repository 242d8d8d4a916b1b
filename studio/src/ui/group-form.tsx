// The forms for a group's keys.

import { Fragment } from "preact";
import {
  type GroupKind,
  renameGroup,
  resizeGroup,
  setFormationShape,
  setGroupKeys,
} from "../scene/groups";
import { KEYS } from "../scene/keys.generated";
import { set } from "../scene/toml";
import { activeGroup, apply, isActiveGroupMoving, newGroup } from "../tools/state";
import {
  NumberField,
  SegmentedControl,
  SelectField,
  Slider,
  sliderRange,
  TextField,
  unitOf,
} from "./controls";

const SHAPES = ["block", "wedge", "line", "column", "ring", "disc", "square"];
const KIND_DESCRIPTIONS: Record<GroupKind, string> = {
  formation: "They keep a shape, and narrow or wheel where they must.",
  crowd: "Each finds its own way.",
  flock: "Birds, who keep together and circle their goal.",
  herd: "Animals that graze, and run from a shepherd.",
};

const { Settings: SETTINGS, Rule: RULE } = KEYS;

type SliderSpec = ReturnType<typeof sliderSpec>;

function sliderSpec(
  key: "speed" | "spacing" | "stiffness" | "looseness" | "priority" | "view" | "jostle" | "fear",
  label: string,
  step: number,
  ends?: { min?: number; max?: number },
) {
  return { key, label, range: sliderRange(SETTINGS[key], step, ends) };
}

const SPEED_SLIDER = sliderSpec("speed", "Speed", 0.1, { min: 0.2, max: 12 });
const SLIDERS: Record<GroupKind, SliderSpec[]> = {
  formation: [
    sliderSpec("spacing", "Spacing", 0.1, { min: 0.7, max: 4 }),
    sliderSpec("stiffness", "Stiffness", 0.1),
    sliderSpec("looseness", "Looseness", 0.05),
  ],
  crowd: [sliderSpec("priority", "Priority", 1)],
  flock: [sliderSpec("view", "View", 5, { min: 10 })],
  herd: [
    sliderSpec("jostle", "Jostle", 0.1, { max: 5 }),
    sliderSpec("fear", "Fear", 1, { min: 1, max: 30 }),
  ],
};
const FLOCK_RULES = [
  ["separation", "Separation"],
  ["alignment", "Alignment"],
  ["cohesion", "Cohesion"],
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
  const slider = ({ key, label, range }: SliderSpec) => {
    const value = keys[key] ?? SETTINGS[key].default;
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
            unit={unitOf(KEYS.Group.facing)}
            value={keys.facing ?? KEYS.Group.facing.default}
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
        FLOCK_RULES.map(([rule, label]) => {
          const change = (part: object) =>
            apply(setGroupKeys(index, { [rule]: { ...keys[rule], ...part } }));
          return (
            <Fragment key={rule}>
              <Slider
                label={label}
                value={keys[rule]?.weight ?? RULE.weight.default}
                range={sliderRange({ ...RULE.weight, unit: "×" }, 0.1, { max: 5 })}
                onChange={(weight) => change({ weight })}
              />
              <Slider
                label="… within"
                value={keys[rule]?.radius ?? SETTINGS[rule].default.radius}
                range={sliderRange(RULE.radius, 0.5, { min: 1, max: 20 })}
                onChange={(radius) => change({ radius })}
              />
            </Fragment>
          );
        })}
    </>
  );
}
