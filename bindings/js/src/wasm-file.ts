// Finds and reads `muster.wasm`.

import { MusterError } from "./error.js";
import { read } from "./files.js";

interface Vite {
  env?: { BASE_URL?: string };
}

/**
 * @internal Up to version 7, Vite's development server moves this code into its cache of
 * dependencies, and leaves `muster.wasm` behind. That server tells where the file is if asked.
 */
export async function ownAddress(): Promise<string | URL> {
  const beside = new URL("./muster.wasm", import.meta.url);
  if (!/^https?:.*\/deps\/muster\.wasm$/.test(beside.href)) return beside;
  const base = (import.meta as Vite).env?.BASE_URL ?? "/";
  const question = new URL(`${base}@id/muster-crowd/muster.wasm?import&url`, beside).href;
  return import(/* @vite-ignore */ /* webpackIgnore: true */ question).then(
    (answer) => answer.default,
    () => beside,
  );
}

/** @internal A server may answer for a file that it lacks with its front page. */
export async function readCode(address: string | URL): Promise<Uint8Array> {
  const bytes = await read(address);
  if (/^\s*</.test(new TextDecoder().decode(bytes.subarray(0, 256)))) {
    const cause = "the server has no muster.wasm at this address, and answers with a page";
    const remedy = "serve `muster-crowd/muster.wasm`, and give its address to `init`";
    throw new MusterError({ cause, remedy, file: String(address) });
  }
  return bytes;
}
