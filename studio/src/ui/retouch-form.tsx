// The forms that hide, move, delay, recolour or resize members without a change to the others.

import type { Retouch } from "../scene/model";
import { describeRetouch, type Figure, retouchFigure, retouchIndexOf } from "../scene/retouches";
import { patch } from "../scene/toml";
import { scene } from "../sim/playback";
import { apply } from "../tools/editing";
import { pickedAgent } from "../tools/state";
import { ColourField, cssColour, NumberField, SegmentedControl } from "./controls";

function RetouchFields({
  keys,
  colour,
  onChange,
}: {
  keys: Partial<Retouch>;
  colour?: number;
  onChange(keys: Partial<Retouch>): void;
}) {
  const offset = keys.offset ?? [0, 0];
  const shift = (axis: number) => (metres: number) => {
    const moved = offset.with(axis, metres);
    onChange({ offset: moved.some((length) => length !== 0) ? moved : undefined });
  };
  return (
    <>
      <SegmentedControl
        label="In the shot"
        value={keys.hide === true}
        options={[
          [false, "shown"],
          [true, "hidden"],
        ]}
        onChange={(hides) => onChange({ hide: hides || undefined })}
      />
      <NumberField label="Shift x" unit="m" value={offset[0] ?? 0} onChange={shift(0)} />
      <NumberField label="Shift y" unit="m" value={offset[1] ?? 0} onChange={shift(1)} />
      <NumberField
        label="Delay"
        unit="s"
        value={keys.delay ?? 0}
        onChange={(delay) => onChange({ delay: delay || undefined })}
      />
      <NumberField
        label="Scale"
        unit="×"
        value={keys.scale ?? 1}
        onChange={(scale) => onChange({ scale: scale === 1 ? undefined : scale })}
      />
      <ColourField
        label="Colour"
        value={(keys.colour ?? keys.color)?.replace(/^#?/, "#") ?? cssColour(colour)}
        onChange={(value) => onChange({ [keys.color ? "color" : "colour"]: value })}
      />
    </>
  );
}

/** For the figure that was clicked, whether or not it has a retouch yet. */
export function FigureForm({ figure }: { figure: Figure }) {
  return (
    <RetouchFields
      keys={scene.value.retouch?.[retouchIndexOf(scene.value, figure)] ?? {}}
      colour={pickedAgent.value?.colour}
      onChange={(keys) => apply(retouchFigure(figure, keys), undefined, 0)}
    />
  );
}

export function RetouchForm({ index }: { index: number }) {
  const retouch = scene.value.retouch?.[index];
  if (!retouch) return null;
  return (
    <>
      <p>Only {describeRetouch(retouch)}; everyone else stays as they are.</p>
      <RetouchFields
        keys={retouch}
        onChange={(keys) => apply((text) => patch(text, ["retouch", index], keys), undefined, 0)}
      />
    </>
  );
}
