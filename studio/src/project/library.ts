// The user's scenes. Each change is stored at once, and a tab that changes nothing writes nothing.

import { effect, signal } from "@preact/signals";
import { deleteScene, listScenes, readScene, type SceneRecord, writeScene } from "./database";
import { type History, history, newId, sceneId, setHistory } from "./history";
import { notify } from "./notice";

/** How many undos and redos to store, tried in turn while the browser's storage is short. */
const UNDO_DEPTHS = [Infinity, 50, 5, 0];

export type SceneSummary = Pick<SceneRecord, "id" | "name" | "text" | "editedAt">;

/** What the browser cannot keep, in words for the user. Empty while all is stored. */
export const storageWarning = signal("");

/**
 * By scene, the histories that are not stored whole. `depth` is the result of `storeWhatFits`, once
 * that has been tried.
 */
const unstored = new Map<string, { history: History; editedAt: number; depth?: number }>();
/** By scene, the stored revision that this tab has built on. */
const revisions = new Map<string, string>();
let lastSeen: History | undefined;
let queue: Promise<unknown> = Promise.resolve();

/** Runs after the earlier reads and writes of this tab. */
function inTurn<T>(work: () => Promise<T>): Promise<T> {
  const result = queue.then(work);
  queue = result.catch(() => {});
  return result;
}

/** The histories whose current state would be lost with this tab. */
export const historiesAtRisk = () =>
  [...unstored.values()].filter(({ depth = -1 }) => depth < 0).map((entry) => entry.history);

export function startStoring(): void {
  effect(() => {
    if (history.value === lastSeen || !history.value.sceneId) return;
    lastSeen = history.value;
    unstored.set(lastSeen.sceneId, { history: lastSeen, editedAt: Date.now() });
    inTurn(storeChanges);
  });
  addEventListener("focus", () => inTurn(catchUp).catch(() => {}));
  addEventListener("beforeunload", (event) => {
    if ([...unstored.values()].some(({ depth }) => depth === -1)) event.preventDefault();
  });
}

/** The latest edited first. */
export const sceneList = () =>
  inTurn(async (): Promise<SceneSummary[]> => {
    const stored = await listScenes().catch(() => []);
    const others = [...unstored].map(([id, { history, editedAt }]) => {
      const { name = "", text = "" } = history.states[history.at] ?? {};
      return { id, name, text, editedAt };
    });
    const all = [...stored.filter(({ id }) => !unstored.has(id)), ...others];
    return all.sort((a, b) => b.editedAt - a.editedAt);
  });

/** Makes one of the user's scenes the open one. Returns false if it is gone. */
export const loadScene = (id: string) =>
  inTurn(async () => {
    const stored = unstored.has(id) ? undefined : await readScene(id).catch(() => undefined);
    const found = unstored.get(id)?.history ?? stored?.history;
    if (stored && found === stored.history) revisions.set(id, stored.revision);
    if (found) show(found);
    return found !== undefined;
  });

/** Adds a history that builds on the stored `revision`, if any. Returns whether it is stored. */
export const adoptHistory = (adopted: History, revision?: string) =>
  inTurn(async () => {
    if (revision) revisions.set(adopted.sceneId, revision);
    unstored.set(adopted.sceneId, { history: adopted, editedAt: Date.now() });
    await storeChanges();
    return !historiesAtRisk().includes(adopted);
  });

export const removeScene = (id: string) =>
  inTurn(async () => {
    unstored.delete(id);
    await deleteScene(id).catch((error) => notify(`The scene cannot be deleted: ${error.message}`));
    // What did not fit may fit now.
    for (const entry of unstored.values()) entry.depth = undefined;
    await storeChanges();
  });

function show(stored: History): void {
  lastSeen = stored;
  setHistory(stored);
}

/** Takes over what another tab has stored of the open scene, unless this tab has changes too. */
async function catchUp(): Promise<void> {
  const id = sceneId.value;
  const stored = await readScene(id);
  if (!stored || stored.revision === revisions.get(id) || unstored.has(id) || id !== sceneId.value)
    return;
  revisions.set(id, stored.revision);
  show(stored.history);
}

async function storeChanges(): Promise<void> {
  for (const [id, entry] of unstored) {
    if (entry.depth !== undefined) continue;
    entry.depth = await storeWhatFits(entry.history);
    if (entry.depth === Infinity && unstored.get(id) === entry) unstored.delete(id);
  }
  const entries = [...unstored.values()];
  // A newer change has its turn next.
  if (entries.some(({ depth }) => depth === undefined)) return;
  const [worst] = entries.sort((a, b) => (a.depth ?? 0) - (b.depth ?? 0));
  storageWarning.value = worst ? warningFor(worst.history, worst.depth) : "";
}

/** Returns how many undos were stored, or -1 if not even the current state was. */
async function storeWhatFits({ sceneId: id, states, at }: History): Promise<number> {
  for (const depth of UNDO_DEPTHS) {
    const first = Math.max(0, at - depth);
    const part = { sceneId: id, states: states.slice(first, at + depth + 1), at: at - first };
    try {
      const revision = await writeScene(part, revisions.get(id));
      if (revision) revisions.set(id, revision);
      else continueAsCopy(id);
      return part.states.length < states.length ? depth : Infinity;
    } catch (error) {
      if ((error as Error).name === "VersionError") break;
    }
  }
  return -1;
}

/** Another tab has changed the scene too, so this tab's work becomes a scene of its own. */
function continueAsCopy(id: string): void {
  const entry = unstored.get(id);
  if (!entry) return;
  const copy = { ...entry.history, sceneId: newId() };
  unstored.delete(id);
  unstored.set(copy.sceneId, { history: copy, editedAt: Date.now() });
  if (sceneId.value !== id) return;
  show(copy);
  notify("Another tab has changed this scene too. Both versions are kept, under Scenes.");
}

function warningFor({ states, at }: History, depth = 0): string {
  const [name, remedy] = [`“${states[at]?.name}”`, "To make room, delete some under Scenes."];
  if (depth < 0)
    return `The browser cannot keep your latest work on ${name}, so save it. ${remedy}`;
  const undos = depth > 0 ? `only ${depth} undos` : "no undos";
  return `The browser's storage is short: of ${name}, ${undos} will outlast this tab. ${remedy}`;
}
