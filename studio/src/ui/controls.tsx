// Buttons and labelled fields.

import { useSignal } from "@preact/signals";
import type { ComponentChildren } from "preact";
import { useEffect, useId, useRef } from "preact/hooks";
import { good } from "../sim/playback";
import type { Command } from "./commands";

export function Button({
  command,
  isBare,
  class: style,
}: {
  command: Command;
  isBare?: boolean;
  class?: string;
}) {
  const { label, key, icon: Icon, run, can } = command;
  return (
    <button
      type="button"
      class={style}
      title={`${label} (${key})`}
      aria-label={label}
      disabled={can?.value === false}
      onClick={run}
    >
      <Icon size={16} />
      {!isBare && label}
    </button>
  );
}

interface Field<T> {
  label: string;
  value: T;
  onChange(value: T): void;
}

/** What is being typed or dragged, which the running shot must not overwrite. */
function useDraft(value: string | number, finish: (text: string) => void) {
  const draft = useSignal<string | null>(null);
  const isOpen = useRef(false);
  useEffect(() => {
    if (!isOpen.current) draft.value = null;
  }, [value, good.value]);
  return {
    value: draft.value ?? value,
    onInput: (event: Event) => {
      isOpen.current = true;
      draft.value = (event.target as HTMLInputElement).value;
    },
    onChange: (event: Event) => {
      isOpen.current = false;
      finish((event.target as HTMLInputElement).value);
    },
    onBlur: () => {
      draft.value = null;
    },
  };
}

function Row({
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

export function Text({
  label,
  value,
  onChange,
  placeholder,
}: Field<string> & { placeholder?: string }) {
  const draft = useDraft(value, (text) => text.trim() && onChange(text));
  return (
    <Row label={label}>
      {(id) => <input id={id} type="text" placeholder={placeholder} {...draft} />}
    </Row>
  );
}

export function Amount({
  label,
  value,
  onChange,
  unit = "",
}: Omit<Field<number>, "value"> & { value: number | ""; unit?: string }) {
  const draft = useDraft(value, (text) => text && onChange(Number(text)));
  return (
    <Row label={label} unit={unit}>
      {(id) => <input id={id} type="number" step="any" {...draft} />}
    </Row>
  );
}

export type Scale = readonly [min: number, max: number, step: number, unit?: string];

export function Slider({
  label,
  value,
  onChange,
  scale: [min, max, step, unit = ""],
}: Field<number> & { scale: Scale }) {
  const draft = useDraft(value, (text) => onChange(Number(text)));
  return (
    <Row label={label} unit={`${draft.value} ${unit}`}>
      {(id) => (
        <input id={id} type="range" min={min} max={Math.max(max, value)} step={step} {...draft} />
      )}
    </Row>
  );
}

export function Choice<T extends string>({
  label,
  value,
  onChange,
  options,
}: Field<T> & { options: readonly T[] }) {
  return (
    <Row label={label}>
      {(id) => (
        <select
          id={id}
          value={value}
          onChange={(event) => onChange(event.currentTarget.value as T)}
        >
          {[...new Set([...options, value])].map((option) => (
            <option key={option}>{option}</option>
          ))}
        </select>
      )}
    </Row>
  );
}

/** A few choices, side by side. */
export function Switch<T>({
  label,
  value,
  onChange,
  options,
}: Field<T> & { options: [T, string][] }) {
  return (
    <fieldset class="switch" aria-label={label}>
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

/** As the `ref` of a list's chosen row, scrolls to it when it becomes that. */
export const reveal = (row: Element | null) => void row?.scrollIntoView({ block: "nearest" });
