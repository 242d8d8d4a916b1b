// The bytes of the files that scenes name, kept in the browser's database.

import * as database from "idb-keyval";
import type { Project } from "./history";
import { notify } from "./notice";

const known = new Map<string, Uint8Array>();

/** All that may be a file's name in a scene's text. */
export const quoted = (text: string) =>
  [...text.matchAll(/"([^"\n]+)"|'([^'\n]+)'/g)].map((it) => `${it[1] ?? it[2]}`);

export function filesOf({ files }: Project): Record<string, Uint8Array> {
  const found = Object.entries(files).map(([name, key]) => [name, known.get(key)] as const);
  return Object.fromEntries(found.filter(([, bytes]) => bytes)) as Record<string, Uint8Array>;
}

/** Gives the key, which is the same for the same bytes. */
export async function keep(bytes: Uint8Array): Promise<string> {
  const hash = (prime: number) =>
    bytes.reduce((sum, byte) => Math.imul(sum ^ byte, prime), 1) >>> 0;
  const key = `${bytes.length}-${hash(16777619)}-${hash(2654435761)}`;
  if (!known.has(key)) {
    known.set(key, bytes);
    try {
      await database.set(key, bytes);
    } catch {
      notify("The browser has no room to keep this file, so save the scene before you reload.");
    }
  }
  return key;
}

/** A file that is gone shows as an error at the line that names it. */
export async function recall(projects: Project[]): Promise<void> {
  for (const key of new Set(projects.flatMap(({ files }) => Object.values(files)))) {
    const bytes = await database.get<Uint8Array>(key).catch(() => undefined);
    if (bytes) known.set(key, bytes);
  }
}
