// The files that the user has opened or dropped together, and which of them a name means.

import { MAX_FILE_MEGABYTES, type NamedFile, unzip } from "./archive";
import { type FileKeys, registerFile } from "./files";
import { companionsOf } from "./gltf";
import { baseName, extensionOf, folderOf, normalised } from "./paths";

/** The files of one zip, or else the loose files, whose folders a browser does not tell. */
export class Delivery {
  /** The files that a name has been resolved to. */
  readonly used = new Set<string>();
  readonly #keys = new Map<Uint8Array, string>();

  constructor(
    readonly files: NamedFile[],
    readonly isLoose: boolean,
  ) {}

  /** The key of the file that has this name, relative to the file `from`. */
  find(name: string, from = ""): string | undefined {
    const path = normalised(folderOf(from) + name);
    const file = this.isLoose
      ? this.files.find(([own]) => own === baseName(name))
      : (this.files.find(([own]) => normalised(own) === path) ??
        // Release 0.1 stored each file under its name in the text, wherever the scene was.
        this.files.find(([own]) => own === name));
    return file && this.#keyOf(file);
  }

  /** The keys of a file and of those that it refers to, if the scene calls the file `name`. */
  keysAs(name: string, file: NamedFile): FileKeys {
    const keys = { [name]: this.#keyOf(file) };
    for (const companion of companionsOf(name, file[1])) {
      const key = this.find(companion.slice(folderOf(name).length), file[0]);
      if (key) keys[companion] = key;
    }
    return keys;
  }

  #keyOf([name, bytes]: NamedFile): string {
    const key = this.#keys.get(bytes) ?? registerFile(bytes);
    this.#keys.set(bytes, key);
    this.used.add(name);
    return key;
  }
}

/** Also returns why any file cannot be read. */
export async function unpack(picked: File[]): Promise<[Delivery[], failures: string[]]> {
  const [loose, zips, failures] = [[] as NamedFile[], [] as Delivery[], [] as string[]];
  for (const file of picked) {
    try {
      if (file.size > MAX_FILE_MEGABYTES << 20)
        throw new Error(`it is larger than ${MAX_FILE_MEGABYTES} MB`);
      const bytes = new Uint8Array(await file.arrayBuffer());
      if (extensionOf(file.name) === "zip") zips.push(new Delivery(await unzip(bytes), false));
      else loose.push([file.name, bytes]);
    } catch (error) {
      failures.push(`${file.name} cannot be opened: ${(error as Error).message}.`);
    }
  }
  return [[...zips, new Delivery(loose, true)], failures];
}
