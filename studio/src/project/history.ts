// The user's project and its undo history.

import { computed, signal } from "@preact/signals";

const MAX_UNDO_STATES = 500;

/** Saved in the browser's storage under these field names. */
export interface Project {
  name: string;
  text: string;
  /** Maps each file name to the storage key of its bytes. */
  files: Record<string, string>;
  /** The source of the change that led to this state. */
  origin: "control" | "typing" | "file";
  /** Goes up whenever a scene or a ground is opened, so that the view frames the new scene. */
  opening: number;
}

/** Saved in the browser's storage under these field names. */
export interface History {
  states: Project[];
  /** The index of the current state. */
  at: number;
}

const BLANK_PROJECT: Project = { name: "scene", text: "", files: {}, origin: "file", opening: 0 };

export const history = signal<History>({ states: [], at: -1 });
export const project = computed(() => history.value.states[history.value.at] ?? BLANK_PROJECT);
export const canUndo = computed(() => history.value.at > 0);
export const canRedo = computed(() => history.value.at < history.value.states.length - 1);

let currentGesture: unknown;

/** Adds an undo state. Consecutive changes with the same `gesture` are undone together. */
export function commit(
  change: Partial<Project> & Pick<Project, "origin">,
  gesture?: unknown,
): void {
  const { states, at } = history.value;
  const kept = states.slice(0, gesture !== undefined && gesture === currentGesture ? at : at + 1);
  const newStates = [...kept, { ...project.value, ...change }].slice(-MAX_UNDO_STATES);
  [history.value, currentGesture] = [{ states: newStates, at: newStates.length - 1 }, gesture];
}

function moveInHistory(by: number): void {
  const { states, at } = history.value;
  currentGesture = undefined;
  if (states[at + by]) history.value = { states, at: at + by };
}

export const undo = () => moveInHistory(-1);
export const redo = () => moveInHistory(1);

/** Undoes the latest change, and leaves nothing to redo. */
export function discardLastChange(): void {
  const { states, at } = history.value;
  currentGesture = undefined;
  if (at > 0) history.value = { states: states.slice(0, at), at: at - 1 };
}
