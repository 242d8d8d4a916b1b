// The forms for a group's keys.

import { Fragment } from "preact";
import { project } from "../project/history";
import { drawingShape, isDrawing } from "../scene/drawings";
import { type GroupKind, renameGroup, resizeGroup, setGroupKeys } from "../scene/groups";
import { KEYS } from "../scene/keys.generated";
import { type Group, rounded } from "../scene/model";
import { setFormationShape } from "../scene/orders";
import { set, stringsIn } from "../scene/toml";
import { apply } from "../tools/editing";
import { activeGroup, newGroup, situation } from "../tools/state";
import {
  CountField,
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
    sliderSpec("spacing", "Spacing", 0.05, { min: 0.6, max: 4 }),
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
  shape: { kind: string; text?: string; file?: string };
  onChange(shape: { kind: string }): void;
}) {
  const { text, files } = project.value;
  const drawings = stringsIn(text).filter((name) => isDrawing(name) && name in files);
  return (
    <>
      <SelectField
        label="Shape"
        value={shape.file ?? shape.kind}
        options={[...SHAPES, ...drawings]}
        onChange={(choice) => onChange(isDrawing(choice) ? drawingShape(choice) : { kind: choice })}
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
      <CountField value={count} onChange={(count) => change({ count })} />
      {kind === "formation" && (
        <ShapeFields shape={shape} onChange={(shape) => change({ shape })} />
      )}
      <p>Now click the ground where it starts.</p>
    </>
  );
}

/** The engine's default, which follows from the size of the members. */
function defaultSpacing({ kind, radius = SETTINGS.radius.default }: Group): number {
  const largest = Math.max(...[radius].flat());
  return rounded(
    kind === "herd" ? 3 * largest : Math.max(SETTINGS.spacing.default, 4 * largest),
    2,
  );
}

export function GroupForm({ index }: { index: number }) {
  const keys = activeGroup.value?.keys;
  if (!keys) return null;
  const slider = ({ key, label, range }: SliderSpec) => {
    const value = keys[key] ?? (key === "spacing" ? defaultSpacing(keys) : SETTINGS[key].default);
    const change = (to: number | number[]) => apply(setGroupKeys(index, { [key]: to }));
    if (typeof value === "number")
      return <Slider key={key} label={label} value={value} range={range} onChange={change} />;
    // Each end of a range pushes the other along.
    const [low, high] = value;
    return (
      <Fragment key={key}>
        <Slider
          label={`${label} from`}
          value={low}
          range={range}
          onChange={(to) => change([to, Math.max(to, high)])}
        />
        <Slider
          label="… up to"
          value={high}
          range={range}
          onChange={(to) => change([Math.min(low, to), to])}
        />
      </Fragment>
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
        <CountField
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
            onChange={(shape) => apply(setFormationShape(index, shape, situation.value))}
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
