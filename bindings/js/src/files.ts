import { MusterError } from "./error.js";

/** The files that keys may name, such as a level or a font. */
export type Files = Readonly<Record<string, string | Uint8Array>>;

interface Node {
  getBuiltinModule?(name: "node:fs"): {
    promises: { readFile(path: string | URL): Promise<Uint8Array> };
  };
}

// Asked for at run time, so that bundlers see no import of Node's modules.
const disk = () => (globalThis as { process?: Node }).process?.getBuiltinModule?.("node:fs");

/** @internal Reads a path or a `file:` URL in Node, and fetches anything else. */
export async function read(place: string | URL): Promise<Uint8Array> {
  try {
    const fs = /^(https?|blob|data):/.test(String(place)) ? undefined : disk();
    if (fs)
      return await fs.promises.readFile(/^file:/.test(String(place)) ? new URL(place) : place);
    const response = await fetch(place);
    if (!response.ok) throw new Error(`the server answers ${response.status}`);
    return new Uint8Array(await response.arrayBuffer());
  } catch (error) {
    const cause = `the file cannot be read: ${(error as Error).message}`;
    throw new MusterError({ cause, remedy: "check its name", file: String(place) });
  }
}

/** @internal Where a file is that another names. */
export function beside(place: string | URL, name: string): string | URL {
  if (place instanceof URL)
    return new URL(name.split("/").map(encodeURIComponent).join("/"), place);
  return name.startsWith("/") ? name : place.replace(/[^/\\]*$/, "") + name;
}
