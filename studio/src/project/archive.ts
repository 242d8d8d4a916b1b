// A scene and its files as a zip.

import {
  configure,
  Uint8ArrayReader,
  Uint8ArrayWriter,
  ZipReader,
  ZipWriter,
} from "@zip.js/zip.js/lib/zip-core-native.js";
import { replaceStrings } from "../scene/toml";
import { fileNamesIn } from "./files";
import { companionsOf } from "./gltf";
import { fileStem, isAbsolute, normalised } from "./paths";

/** The engine refuses larger files. */
export const MAX_FILE_MEGABYTES = 256;
/** Holds the files that lay outside the scene's folder. */
const OUTSIDE_FOLDER = "outside/";

export type NamedFile = [name: string, bytes: Uint8Array];

configure({ useWebWorkers: false });

/** Throws if any file is damaged. Leaves out what macOS adds. */
export async function unzip(zip: Uint8Array): Promise<NamedFile[]> {
  const reader = new ZipReader(new Uint8ArrayReader(zip), { checkCrc32: true });
  // Release 0.1 wrote names such as `../logo.svg`. No name here becomes a path on a disk.
  const entries = await reader.getEntries({ filenameValidation: "tolerant" });
  const files: NamedFile[] = [];
  for (const entry of entries) {
    const { filename, uncompressedSize } = entry;
    if (entry.directory || /(^|\/)(__MACOSX\/|\._)/.test(filename)) continue;
    if (uncompressedSize > MAX_FILE_MEGABYTES << 20)
      throw new Error(`${filename} is larger than ${MAX_FILE_MEGABYTES} MB`);
    const bytes = await entry.getData(new Uint8ArrayWriter()).catch((error) => {
      throw new Error(`${filename} in it cannot be read (${error.message})`);
    });
    files.push([filename, bytes]);
  }
  return files;
}

/**
 * The scene's text is at the top of the zip. A file from outside the scene's folder moves into
 * the zip, with the files that it refers to, and gets its new name in the text.
 */
export async function zipScene(
  name: string,
  text: string,
  files: Record<string, Uint8Array>,
): Promise<Uint8Array> {
  const levelsUp = (path: string) => normalised(path).split("/").lastIndexOf("..") + 1;
  const outside = OUTSIDE_FOLDER + "in/".repeat(Math.max(0, ...Object.keys(files).map(levelsUp)));
  const [entries, newNames] = [new Map<string, Uint8Array>(), new Map<string, string>()];
  const fileNames = fileNamesIn(text);
  for (const [file, bytes] of Object.entries(files)) {
    if (!fileNames.includes(file)) continue;
    const paths = [file, ...companionsOf(file, bytes)];
    const isOutside = paths.some((path) => isAbsolute(path) || levelsUp(path) > 0);
    const placeOf = (path: string) => normalised((isOutside ? outside : "") + normalised(path));
    for (const path of paths) if (files[path]) entries.set(placeOf(path), files[path]);
    // A path through a folder that the zip lacks, as in `a/../b.svg`, would not be found.
    if (isOutside || file.includes("..")) newNames.set(file, placeOf(file));
  }
  const scene = new TextEncoder().encode(replaceStrings(text, newNames));
  const writer = new ZipWriter(new Uint8ArrayWriter(), { dataDescriptor: false });
  for (const [path, bytes] of [[`${fileStem(name)}.toml`, scene] as const, ...entries])
    await writer.add(path, new Uint8ArrayReader(bytes));
  return writer.close();
}
