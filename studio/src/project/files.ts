// The files that scenes name, known by a hash of their bytes.

import { stringsIn } from "../scene/toml";
import { companionsOf } from "./gltf";

/** Maps each file's name, as the engine asks for it, to the key of its bytes. */
export type FileKeys = Record<string, string>;

export const bytesByKey = new Map<string, Uint8Array>();

export function hashOf(bytes: Uint8Array): string {
  const hash = (prime: number) =>
    bytes.reduce((sum, byte) => Math.imul(sum ^ byte, prime), 1) >>> 0;
  return `${bytes.length}-${hash(16777619)}-${hash(2654435761)}`;
}

/** Returns the file's key. Equal bytes get equal keys. */
export function registerFile(bytes: Uint8Array): string {
  const key = hashOf(bytes);
  if (!bytesByKey.has(key)) bytesByKey.set(key, bytes);
  return key;
}

/** A file whose bytes are gone is skipped, and shows as an error at the line that names it. */
export function filesOf({ files }: { files: FileKeys }): Record<string, Uint8Array> {
  const found = Object.entries(files).map(([name, key]) => [name, bytesByKey.get(key)] as const);
  return Object.fromEntries(found.filter(([, bytes]) => bytes)) as Record<string, Uint8Array>;
}

/** The files that a text names, and those that they refer to, as far as `find` has their keys. */
export function namedFiles(text: string, find: (name: string) => string | undefined): FileKeys {
  const entryOf = (name: string): [string, string][] => {
    const key = find(name);
    return typeof key === "string" ? [[name, key]] : [];
  };
  const named = fileNamesIn(text).flatMap(entryOf);
  const companions = named.flatMap(([name, key]) =>
    companionsOf(name, bytesByKey.get(key) ?? new Uint8Array()).flatMap(entryOf),
  );
  return Object.fromEntries([...named, ...companions]);
}

/** Any string in a scene's text may be the name of a file. */
export const fileNamesIn = (text: string) => [...new Set(stringsIn(text))];
