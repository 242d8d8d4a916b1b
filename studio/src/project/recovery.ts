// Moves work from the browser's web storage into the list of scenes: what release 0.1 kept there,
// and the last change of a tab that was closed before the database had it.

import { openDB } from "idb";
import { fileKeysOf, readScene } from "./database";
import { bytesByKey, hashOf } from "./files";
import type { Project, ProjectContent } from "./history";
import { adoptHistory, historiesAtRisk } from "./library";

/** The number in each key is the version of its format. */
const RELEASE_0_1 = { key: "muster-studio-1", database: "keyval-store", store: "keyval" };
const LAST_CHANGE_PREFIX = "muster-studio-last-change-1/";

/** By scene, removes recovered work from web storage. That waits until the database has the scene. */
const removals = new Map<string, () => void>();

/** A closing tab cannot wait for the database, but web storage is written at once. */
export function keepLastChangesOnClose(): void {
  addEventListener("pagehide", () => {
    const atRisk = historiesAtRisk();
    for (const [id, remove] of removals)
      if (!atRisk.some(({ sceneId }) => sceneId === id)) remove();
    for (const { sceneId, states, at } of atRisk)
      try {
        localStorage.setItem(LAST_CHANGE_PREFIX + sceneId, JSON.stringify(states[at]));
      } catch {
        // The page has already warned that storage is short.
      }
  });
}

export async function recoverWork(): Promise<void> {
  // The tab's own work comes last, so that it is the latest scene.
  for (const storage of [localStorage, sessionStorage])
    for (const [key, json] of Object.entries(storage).sort()) {
      if (key !== RELEASE_0_1.key && !key.startsWith(LAST_CHANGE_PREFIX)) continue;
      const recover = key === RELEASE_0_1.key ? recoverRelease0_1 : recoverLastChange;
      // What cannot be read stays where it is.
      const result = await recover(json, key).catch(() => undefined);
      if (result?.isStored) storage.removeItem(key);
      else if (result) removals.set(result.sceneId, () => storage.removeItem(key));
    }
}

async function recoverLastChange(json: string, key: string) {
  const [sceneId, state] = [key.slice(LAST_CHANGE_PREFIX.length), JSON.parse(json) as Project];
  const stored = await readScene(sceneId);
  const known = stored?.history.states ?? [];
  const states = known.some(({ id }) => id === state.id) ? known : [...known, state];
  const at = states.findIndex(({ id }) => id === state.id);
  return { sceneId, isStored: await adoptHistory({ sceneId, states, at }, stored?.revision) };
}

async function recoverRelease0_1(json: string) {
  const old: { states: ProjectContent[]; at: number } = JSON.parse(json);
  const states = old.states.map(({ name, text, files }, id) => ({
    id: `${id}`,
    name,
    text,
    files,
  }));
  if (typeof states[old.at]?.text !== "string") throw new Error("there is no current state");
  const files = await oldFiles();
  for (const key of fileKeysOf(states)) {
    const bytes = await files.get(RELEASE_0_1.store, key);
    if (bytes) bytesByKey.set(key, bytes);
  }
  files.close();
  // Each tab had a copy of the work. Equal copies get one id, and so become one scene.
  const sceneId = hashOf(new TextEncoder().encode(JSON.stringify([states, old.at])));
  const isStored =
    (await readScene(sceneId)) !== undefined ||
    (await adoptHistory({ sceneId, states, at: old.at }));
  if (isStored) await removeOldFiles(fileKeysOf(states));
  return { sceneId, isStored };
}

async function removeOldFiles(keys: string[]): Promise<void> {
  const files = await oldFiles();
  await Promise.all(keys.map((key) => files.delete(RELEASE_0_1.store, key)));
  files.close();
}

const oldFiles = () =>
  openDB(RELEASE_0_1.database, undefined, {
    upgrade: (created) => created.createObjectStore(RELEASE_0_1.store),
  });
