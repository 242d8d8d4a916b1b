// Buttons and labelled fields.

import { useSignal } from "@preact/signals";
import type { ComponentChildren } from "preact";
import { useEffect, useId } from "preact/hooks";
import { notify } from "../project/notice";
import { KEYS } from "../scene/keys.generated";
import { accepted } from "../sim/playback";
import type { AppCommand } from "./commands";

export function Button({
  command,
  isIconOnly,
  class: className,
}: {
  command: AppCommand;
  isIconOnly?: boolean;
  class?: string;
}) {
  const { label, key, icon: Icon, run, isEnabled } = command;
  return (
    <button
      type="button"
      class={className}
      title={`${label} (${key})`}
      aria-label={label}
      disabled={isEnabled?.value === false}
      onClick={run}
    >
      <Icon size={16} />
      {!isIconOnly && <span>{label}</span>}
    </button>
  );
}

interface FieldProps<T> {
  label: string;
  value: T;
  onChange(value: T): void;
}

/**
 * The props of an input that holds its value while it is typed or dragged, so that playback does
 * not overwrite the value. `data-typing` tells the shortcuts that the input has its own undo.
 */
export function useDraft(value: string | number, finish: (text: string) => void) {
  const [draft, isEditing] = [useSignal<string | null>(null), useSignal(false)];
  useEffect(() => {
    if (!isEditing.value) draft.value = null;
  }, [value, accepted.value]);
  const discard = () => {
    [draft.value, isEditing.value] = [null, false];
  };
  return {
    value: draft.value ?? value,
    "data-typing": isEditing.value ? "" : undefined,
    onInput: (event: Event) => {
      [draft.value, isEditing.value] = [(event.target as HTMLInputElement).value, true];
    },
    onChange: (event: Event) => {
      isEditing.value = false;
      const text = (event.target as HTMLInputElement).value;
      if (text !== `${value}`) finish(text);
    },
    onKeyDown: (event: KeyboardEvent) => {
      const input = event.target as HTMLInputElement;
      if (event.key !== "Escape" || input.type === "range") return;
      input.value = `${value}`;
      input.blur();
    },
    onBlur: discard,
  };
}

function FieldRow({
  label,
  unit,
  children,
}: {
  label: string;
  unit?: string;
  children(id: string): ComponentChildren;
}) {
  const id = useId();
  return (
    <div class="field">
      <label for={id}>{label}</label>
      {children(id)}
      {unit !== undefined && <span class="unit">{unit}</span>}
    </div>
  );
}

export function TextField({
  label,
  value,
  onChange,
  placeholder,
}: FieldProps<string> & { placeholder?: string }) {
  const draft = useDraft(value, (text) => text.trim() && onChange(text));
  return (
    <FieldRow label={label}>
      {(id) => <input id={id} type="text" placeholder={placeholder} {...draft} />}
    </FieldRow>
  );
}

export function NumberField({
  label,
  value,
  onChange,
  unit = "",
}: Omit<FieldProps<number>, "value"> & { value: number | ""; unit?: string }) {
  const draft = useDraft(value, (text) => text && onChange(Number(text)));
  return (
    <FieldRow label={label} unit={unit}>
      {(id) => <input id={id} type="number" step="any" {...draft} />}
    </FieldRow>
  );
}

export function ColourField({ label, value, onChange }: FieldProps<string>) {
  const draft = useDraft(value.toLowerCase(), (text) => onChange(text.toUpperCase()));
  return <FieldRow label={label}>{(id) => <input id={id} type="color" {...draft} />}</FieldRow>;
}

export function CountField({
  value,
  onChange,
}: {
  value: number | "";
  onChange(count: number): void;
}) {
  const { max } = KEYS.Group.count;
  const change = (count: number) =>
    Number.isInteger(count) && count >= 1 && count <= max
      ? onChange(count)
      : notify(`Members must be a whole number from 1 to ${max.toLocaleString("en")}.`);
  return <NumberField label="Members" value={value} onChange={change} />;
}

export type SliderRange = readonly [min: number, max: number, step: number, unit?: string];

/** A key's unit, as it stands beside a field. */
export const unitOf = ({ unit }: { unit: string }) => (unit === "degrees" ? "°" : unit);

/** A slider for a key: over its whole range, or over the part of it that is commonly used. */
export function sliderRange(
  key: { min: number; max: number; unit: string },
  step: number,
  { min = key.min, max = key.max }: { min?: number; max?: number } = {},
): SliderRange {
  return [min, max, step, unitOf(key)];
}

export function Slider({
  label,
  value,
  onChange,
  range: [min, max, step, unit = ""],
}: FieldProps<number> & { range: SliderRange }) {
  const draft = useDraft(value, (text) => onChange(Number(text)));
  return (
    <FieldRow label={label} unit={`${draft.value} ${unit}`}>
      {(id) => (
        <input
          id={id}
          type="range"
          min={Math.min(min, value)}
          max={Math.max(max, value)}
          step={step}
          {...draft}
        />
      )}
    </FieldRow>
  );
}

export function SelectField<T extends string>({
  label,
  value,
  onChange,
  options,
}: FieldProps<T> & { options: readonly T[] }) {
  return (
    <FieldRow label={label}>
      {(id) => (
        <select
          id={id}
          value={value}
          onChange={(event) => onChange(event.currentTarget.value as T)}
        >
          {[...new Set([...options, value])].map((option) => (
            <option key={option} value={option}>
              {option}
            </option>
          ))}
        </select>
      )}
    </FieldRow>
  );
}

/** A row of buttons, of which one is selected. */
export function SegmentedControl<T>({
  label,
  value,
  onChange,
  options,
}: FieldProps<T> & { options: [T, string][] }) {
  return (
    <fieldset class="segmented" aria-label={label}>
      {options.map(([option, name]) => (
        <button
          key={name}
          type="button"
          aria-pressed={option === value}
          onClick={() => onChange(option)}
        >
          {name}
        </button>
      ))}
    </fieldset>
  );
}

export const cssColour = (colour = 0) => `#${colour.toString(16).padStart(6, "0")}`;

/** Use as the `ref` of a list's selected row, to scroll to each newly selected row. */
export const scrollIntoView = (row: Element | null) =>
  void row?.scrollIntoView({ block: "nearest" });
