// The open scene and its undo history.

import { computed, signal } from "@preact/signals";
import { type FileKeys, namedFiles } from "./files";
import { dismissNotice } from "./notice";

const MAX_UNDO_STATES = 500;

/** One state of a scene. It is stored in the browser under these field names. */
export interface Project {
  id: string;
  name: string;
  text: string;
  files: FileKeys;
}

export type ProjectContent = Omit<Project, "id">;

export interface History {
  /** Identifies the scene among the user's scenes. It is empty until one is open. */
  sceneId: string;
  states: Project[];
  /** The index of the current state. */
  at: number;
}

const BLANK_PROJECT: Project = { id: "", name: "scene", text: "", files: {} };

export const history = signal<History>({ sceneId: "", states: [], at: -1 });
export const sceneId = computed(() => history.value.sceneId);
export const project = computed(() => history.value.states[history.value.at] ?? BLANK_PROJECT);
export const canUndo = computed(() => history.value.at > 0);
export const canRedo = computed(() => history.value.at < history.value.states.length - 1);

let currentGesture: unknown;
/** The history before each of the latest changes that the engine has yet to accept, oldest first. */
let tentative: { state: Project; before: History }[] = [];

export const newId = () => crypto.getRandomValues(new BigUint64Array(1)).join();

export const newHistory = (content: ProjectContent): History => ({
  sceneId: newId(),
  states: [{ ...content, id: newId() }],
  at: 0,
});

export function setHistory(to: History): void {
  [currentGesture, tentative] = [undefined, []];
  dismissNotice();
  history.value = to;
}

/**
 * The current state with a change. It has only the files that its text names, and gets a file
 * back from an earlier state if the name is typed again.
 */
export function changed(change: Partial<ProjectContent>): Project {
  const { states, at } = history.value;
  const { name, text } = { ...project.value, ...change };
  const sources = [...states.slice(0, at + 1).map(({ files }) => files), change.files ?? {}];
  const find = (file: string) => sources.findLast((files) => file in files)?.[file];
  return { id: newId(), name, text, files: namedFiles(text, find) };
}

/** Adds an undo state. Consecutive changes with the same `gesture` are undone together. */
export function commit(change: Partial<ProjectContent>, gesture?: unknown): void {
  const { sceneId, states, at } = history.value;
  const kept = states.slice(0, gesture !== undefined && gesture === currentGesture ? at : at + 1);
  const newStates = [...kept, changed(change)].slice(-MAX_UNDO_STATES - 1);
  setHistory({ sceneId, states: newStates, at: newStates.length - 1 });
  currentGesture = gesture;
}

/** Commits a change that `rollBack` takes back, unless it is confirmed first. */
export function commitTentatively(change: Partial<ProjectContent>, gesture?: unknown): void {
  const [earlier, before] = [tentative, history.value];
  commit(change, gesture);
  tentative = [...earlier, { state: project.value, before }];
}

export function confirm(accepted: Project): void {
  tentative = tentative.slice(1 + tentative.findIndex(({ state }) => state === accepted));
}

/** Restores the history, redos included, to before the tentative changes. False if there are none. */
export function rollBack(): boolean {
  const [first] = tentative;
  if (first) setHistory({ ...first.before, sceneId: sceneId.value });
  return first !== undefined;
}

/** Puts a state that a burst of typing has replaced back into the history, before the current one. */
export function reinstate(state: Project): void {
  const { states, at } = history.value;
  if (!states.includes(state))
    history.value = { ...history.value, states: states.toSpliced(at, 0, state), at: at + 1 };
}

function moveInHistory(by: number): void {
  const { states, at } = history.value;
  if (states[at + by]) setHistory({ ...history.value, at: at + by });
}

export const undo = () => moveInHistory(-1);
export const redo = () => moveInHistory(1);
