// The user's scenes in IndexedDB. Each write is one transaction, so no scene is ever half stored.

import { type DBSchema, type IDBPDatabase, type IDBPTransaction, openDB } from "idb";
import { bytesByKey } from "./files";
import { type History, newId, type Project } from "./history";

const DATABASE = { name: "muster-studio", version: 1 };
const STORES = ["scenes", "states", "files"] as const;

export interface SceneRecord {
  id: string;
  /** Changes with each write, so that a tab notices the writes of other tabs. */
  revision: string;
  /** In milliseconds since 1970. */
  editedAt: number;
  /** The current state's name and text, for the list of scenes. */
  name: string;
  text: string;
  stateIds: string[];
  at: number;
  /** The files of all its states. */
  fileKeys: string[];
}

interface Schema extends DBSchema {
  scenes: { key: string; value: SceneRecord };
  states: { key: [sceneId: string, stateId: string]; value: Project };
  files: { key: string; value: Uint8Array };
}

type Writing = IDBPTransaction<Schema, typeof STORES, "readwrite">;

let opening: Promise<IDBPDatabase<Schema>> | undefined;

async function database(): Promise<IDBPDatabase<Schema>> {
  opening ??= openDB<Schema>(DATABASE.name, DATABASE.version, {
    upgrade(created) {
      for (const store of STORES) created.createObjectStore(store);
    },
    terminated() {
      opening = undefined;
    },
  });
  return opening;
}

async function write<T>(work: (transaction: Writing) => Promise<T>): Promise<T> {
  const transaction = (await database()).transaction(STORES, "readwrite");
  const working = work(transaction).catch((error) => {
    if (!transaction.error) transaction.abort();
    throw error;
  });
  return (await Promise.all([working, transaction.done]))[0];
}

export const fileKeysOf = (states: Project[]) => [
  ...new Set(states.flatMap(({ files }) => Object.values(files))),
];

export const listScenes = async () => (await database()).getAll("scenes");

/** Also loads the bytes of the scene's files. */
export async function readScene(
  sceneId: string,
): Promise<{ history: History; revision: string } | undefined> {
  const transaction = (await database()).transaction(STORES);
  const record = await transaction.objectStore("scenes").get(sceneId);
  if (!record) return undefined;
  const states = await Promise.all(
    record.stateIds.map((id) => transaction.objectStore("states").get([sceneId, id])),
  );
  for (const key of record.fileKeys.filter((key) => !bytesByKey.has(key))) {
    const bytes = await transaction.objectStore("files").get(key);
    if (bytes) bytesByKey.set(key, bytes);
  }
  const history = { sceneId, states: states as Project[], at: record.at };
  return { history, revision: record.revision };
}

/**
 * Stores a history, and returns its new revision. Stores nothing and returns undefined if the
 * stored scene is not at revision `base`, as another tab has changed it.
 */
export const writeScene = ({ sceneId: id, states, at }: History, base: string | undefined) =>
  write(async (transaction) => {
    const old = await transaction.objectStore("scenes").get(id);
    if (old && old.revision !== base) return undefined;
    const [stateIds, fileKeys] = [states.map((state) => state.id), fileKeysOf(states)];
    const [{ name = "", text = "" } = {}, revision] = [states[at], newId()];
    const record = { id, revision, editedAt: Date.now(), name, text, stateIds, at, fileKeys };
    const [stateStore, unused] = [transaction.objectStore("states"), new Set(old?.stateIds)];
    for (const state of states)
      if (!unused.delete(state.id)) await stateStore.put(state, [id, state.id]);
    for (const stateId of unused) await stateStore.delete([id, stateId]);
    await transaction.objectStore("scenes").put(record, id);
    if (`${fileKeys}` !== `${old?.fileKeys ?? []}`) await matchFilesToScenes(transaction);
    return revision;
  });

export const deleteScene = (id: string) =>
  write(async (transaction) => {
    await transaction.objectStore("scenes").delete(id);
    // As keys, arrays sort after all strings.
    await transaction.objectStore("states").delete(IDBKeyRange.bound([id], [id, []]));
    await matchFilesToScenes(transaction);
  });

/** Removes the files that no scene names, and adds the missing ones that this tab has. */
async function matchFilesToScenes(transaction: Writing): Promise<void> {
  const [scenes, files] = [transaction.objectStore("scenes"), transaction.objectStore("files")];
  const named = new Set((await scenes.getAll()).flatMap(({ fileKeys }) => fileKeys));
  const stored = await files.getAllKeys();
  for (const key of stored) if (!named.delete(key)) await files.delete(key);
  for (const [key, bytes] of bytesByKey) if (named.has(key)) await files.put(bytes, key);
}
