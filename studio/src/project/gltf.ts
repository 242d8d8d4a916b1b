// What the studio has to know of a glTF file before the engine reads it.

import { extensionOf, folderOf } from "./paths";

/** A `.glb` file's JSON follows the file's header and its own. Its length is in the latter. */
const GLB = { magic: "glTF", lengthOffset: 12, jsonOffset: 20 };

interface Summary {
  /** Relative to the file's folder. */
  uris: string[];
  isSkinned: boolean;
}

const summaries = new WeakMap<Uint8Array, Summary>();

export const isGltf = (name: string) => ["glb", "gltf"].includes(extensionOf(name));

export const isSkinned = (bytes: Uint8Array) => summaryOf(bytes).isSkinned;

/** The names by which the engine asks for the buffers and images that a file refers to. */
export const companionsOf = (name: string, bytes: Uint8Array) =>
  isGltf(name) ? summaryOf(bytes).uris.map((uri) => folderOf(name) + uri) : [];

function summaryOf(bytes: Uint8Array): Summary {
  const summary = summaries.get(bytes) ?? summarise(bytes);
  summaries.set(bytes, summary);
  return summary;
}

function summarise(bytes: Uint8Array): Summary {
  try {
    const { buffers = [], images = [], skins = [] } = JSON.parse(jsonOf(bytes));
    const uris = [...buffers, ...images].flatMap(({ uri }: { uri?: string }) =>
      uri && !uri.startsWith("data:") ? uri.replace(/(%[\da-f]{2})+/gi, decodeURIComponent) : [],
    );
    return { uris, isSkinned: skins.length > 0 };
  } catch {
    // The engine tells what is wrong with the file.
    return { uris: [], isSkinned: false };
  }
}

function jsonOf(bytes: Uint8Array): string {
  const decoder = new TextDecoder();
  if (decoder.decode(bytes.subarray(0, GLB.magic.length)) !== GLB.magic)
    return decoder.decode(bytes);
  const length = new DataView(bytes.buffer, bytes.byteOffset).getUint32(GLB.lengthOffset, true);
  return decoder
    .decode(bytes.subarray(GLB.jsonOffset, GLB.jsonOffset + length))
    .replace(/\0+$/, "");
}
