// The files that scenes name, stored in IndexedDB under a hash of their bytes.

import * as database from "idb-keyval";
import type { Project } from "./history";
import { notify } from "./notice";

const bytesByKey = new Map<string, Uint8Array>();

/** Every quoted string in a scene's text. Any of them may be a file name. */
export const quotedStrings = (text: string) =>
  [...text.matchAll(/"([^"\n]+)"|'([^'\n]+)'/g)].map((match) => `${match[1] ?? match[2]}`);

export function filesOf({ files }: Project): Record<string, Uint8Array> {
  const found = Object.entries(files).map(([name, key]) => [name, bytesByKey.get(key)] as const);
  return Object.fromEntries(found.filter(([, bytes]) => bytes)) as Record<string, Uint8Array>;
}

/** Returns the file's storage key. Equal bytes get equal keys. */
export async function storeFile(bytes: Uint8Array): Promise<string> {
  const hash = (prime: number) =>
    bytes.reduce((sum, byte) => Math.imul(sum ^ byte, prime), 1) >>> 0;
  const key = `${bytes.length}-${hash(16777619)}-${hash(2654435761)}`;
  if (!bytesByKey.has(key)) {
    bytesByKey.set(key, bytes);
    try {
      await database.set(key, bytes);
    } catch {
      notify("The browser has no room to keep this file, so save the scene before you reload.");
    }
  }
  return key;
}

/** A file that is no longer stored is skipped, and shows as an error at the line that names it. */
export async function loadStoredFiles(projects: Project[]): Promise<void> {
  for (const key of new Set(projects.flatMap(({ files }) => Object.values(files)))) {
    const bytes = await database.get<Uint8Array>(key).catch(() => undefined);
    if (bytes) bytesByKey.set(key, bytes);
  }
}
