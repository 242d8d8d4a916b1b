// The user's work, and every earlier state of it.

import { computed, signal } from "@preact/signals";

const MOST_UNDOS = 500;

export interface Project {
  name: string;
  text: string;
  /** By a file's name, the key of its bytes. */
  files: Record<string, string>;
  /** What made it: a control of the page, the keyboard, or a file. */
  origin: "control" | "typing" | "file";
  /** Counts the scenes that were opened, so that the view can frame each anew. */
  opening: number;
}

export interface History {
  states: Project[];
  at: number;
}

const BLANK: Project = { name: "scene", text: "", files: {}, origin: "file", opening: 0 };

export const history = signal<History>({ states: [], at: -1 });
export const project = computed(() => history.value.states[history.value.at] ?? BLANK);
export const canUndo = computed(() => history.value.at > 0);
export const canRedo = computed(() => history.value.at < history.value.states.length - 1);

let openGesture: unknown;

/** Changes that follow each other with the same `gesture` are undone together. */
export function commit(
  change: Partial<Project> & Pick<Project, "origin">,
  gesture?: unknown,
): void {
  const { states, at } = history.value;
  const kept = states.slice(0, gesture !== undefined && gesture === openGesture ? at : at + 1);
  const all = [...kept, { ...project.value, ...change }].slice(-MOST_UNDOS);
  [history.value, openGesture] = [{ states: all, at: all.length - 1 }, gesture];
}

function move(by: number): void {
  const { states, at } = history.value;
  openGesture = undefined;
  if (states[at + by]) history.value = { states, at: at + by };
}

export const undo = () => move(-1);
export const redo = () => move(1);

/** Undoes the latest change for good. */
export function takeBack(): void {
  const { states, at } = history.value;
  openGesture = undefined;
  if (at > 0) history.value = { states: states.slice(0, at), at: at - 1 };
}
