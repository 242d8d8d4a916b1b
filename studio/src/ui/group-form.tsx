// The keys of a group. The defaults that sliders show are those of the scene file.

import { Fragment } from "preact";
import { type Kind, reform, rename, resize, tune } from "../scene/groups";
import type { Group } from "../scene/model";
import { set } from "../scene/toml";
import { activeGroup, apply, isBusy, newGroup } from "../tools/state";
import { Amount, Choice, type Scale, Slider, Switch, Text } from "./controls";

const SHAPES = ["block", "wedge", "line", "column", "ring", "disc", "square"];
const KINDS: Record<Kind, string> = {
  formation: "They keep a shape, and narrow or wheel where they must.",
  crowd: "Each finds its own way.",
  flock: "Birds, who keep together and circle their goal.",
  herd: "Animals that graze, and run from a shepherd.",
};

type Dial = [key: keyof Group, label: string, usual: number, scale: Scale];

const SPEED: Dial = ["speed", "Speed", 1.4, [0.2, 12, 0.1, "m/s"]];
const DIALS: Record<Kind, Dial[]> = {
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
const RULES = [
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
      <Choice
        label="Shape"
        value={shape.kind}
        options={SHAPES}
        onChange={(kind) => onChange({ kind })}
      />
      <Text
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
      <Switch
        label="Kind"
        value={kind}
        options={Object.keys(KINDS).map((name) => [name as Kind, name])}
        onChange={(kind) => change({ kind })}
      />
      <p>{KINDS[kind]}</p>
      <Amount label="Members" value={count} onChange={(count) => change({ count })} />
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
  const dial = ([key, label, usual, scale]: Dial) => {
    const value = keys[key] ?? usual;
    // A range gives each member a value of its own, and only the text can say that.
    return (
      typeof value === "number" && (
        <Slider
          key={key}
          label={label}
          value={value}
          scale={scale}
          onChange={(value) => apply(tune(index, { [key]: value }))}
        />
      )
    );
  };
  return (
    <>
      <Text label="Name" value={keys.name} onChange={(name) => apply(rename(index, name))} />
      {!keys.positions && (
        <Amount
          label="Members"
          value={keys.count ?? ""}
          onChange={(count) => apply(resize(index, count))}
        />
      )}
      {keys.kind === "formation" && (
        <>
          <Amount
            label="First faces"
            unit="°"
            value={keys.facing ?? 0}
            onChange={(facing) => apply((text) => set(text, ["group", index, "facing"], facing))}
          />
          <ShapeFields
            shape={keys.shape ?? { kind: "block" }}
            onChange={(shape) => apply(reform(index, shape, isBusy.value))}
          />
        </>
      )}
      {[SPEED, ...DIALS[keys.kind]].map(dial)}
      {keys.kind === "flock" &&
        RULES.map(([rule, label, radius]) => {
          const change = (part: object) =>
            apply(tune(index, { [rule]: { ...keys[rule], ...part } }));
          return (
            <Fragment key={rule}>
              <Slider
                label={label}
                value={keys[rule]?.weight ?? 1}
                scale={[0, 5, 0.1, "×"]}
                onChange={(weight) => change({ weight })}
              />
              <Slider
                label="… within"
                value={keys[rule]?.radius ?? radius}
                scale={[1, 20, 0.5, "m"]}
                onChange={(radius) => change({ radius })}
              />
            </Fragment>
          );
        })}
    </>
  );
}
