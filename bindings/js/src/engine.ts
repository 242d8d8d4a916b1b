// The WebAssembly module, and the mailbox through which it is asked.

import { MusterError } from "./error.js";
import type { Files } from "./files.js";
import { ownAddress, readCode } from "./wasm-file.js";

interface Exports {
  memory: WebAssembly.Memory;
  muster_mailbox(length: number): number;
  muster_length(): number;
  muster_answer(jsonLength: number): number;
}

const [JSON_REPLY, BYTES_REPLY] = [0, 1];
const [encoder, decoder] = [new TextEncoder(), new TextDecoder()];

let loading: Promise<void> | undefined;
let module: WebAssembly.Module | undefined;
let engine: Exports | undefined;
let sessions = 0;

/**
 * Loads the engine, which must be done once before a world is made. It finds `muster.wasm` beside
 * this package unless it is given the file's address, bytes or compiled module.
 */
export function init(source?: string | URL | Uint8Array | WebAssembly.Module): Promise<void> {
  loading ??= load(source).catch((error) => {
    loading = undefined;
    throw error;
  });
  return loading;
}

async function load(given?: string | URL | Uint8Array | WebAssembly.Module): Promise<void> {
  const source = given ?? (await ownAddress());
  const code =
    typeof source === "string" || source instanceof URL ? await readCode(source) : source;
  try {
    module = code instanceof Uint8Array ? await WebAssembly.compile(code as BufferSource) : code;
    engine = (await WebAssembly.instantiate(module)).exports as unknown as Exports;
  } catch (error) {
    const remedy = "check that it is muster.wasm, and that this runtime has WebAssembly with SIMD";
    throw new MusterError({ cause: `the engine cannot start: ${error}`, remedy });
  }
}

/** The bytes that the engine has taken for all its worlds. It reuses them, and gives none back. */
export function memoryUsed(): number {
  return engine?.memory.buffer.byteLength ?? 0;
}

/** @internal A number that no session has had. */
export function newSession(): number {
  return ++sessions;
}

/** @internal JSON, in which typed arrays are lists. */
export function toJson(value: unknown): string {
  return JSON.stringify(value, (key, item) => {
    if (typeof item === "number" && !Number.isFinite(item)) {
      throw new MusterError({ cause: `\`${key}\` is ${item}`, remedy: "give a finite number" });
    }
    return ArrayBuffer.isView(item) ? Array.from(item as Float64Array) : item;
  });
}

/** @internal Gives the reply's JSON, or a copy of its bytes. */
export function ask<T>(session: number, request: unknown, enclosed: Files | Uint8Array = {}): T {
  if (!engine || !module) {
    throw new MusterError({ cause: "the engine is not loaded", remedy: "first `await init()`" });
  }
  const files = Object.entries(enclosed instanceof Uint8Array ? {} : enclosed).map(
    ([name, file]) => [name, typeof file === "string" ? encoder.encode(file) : file] as const,
  );
  const listed = files.map(([name, bytes]) => [name, bytes.length]);
  const json = encoder.encode(toJson({ session, request, files: listed }));
  const parts = enclosed instanceof Uint8Array ? [enclosed] : files.map(([, bytes]) => bytes);
  const [kind, reply] = exchange(engine, module, [json, ...parts], json.length);
  if (kind === BYTES_REPLY) return reply.slice() as T;
  const answer = JSON.parse(decoder.decode(reply));
  if (kind === JSON_REPLY) return answer;
  throw new MusterError(answer.error, answer.missing);
}

function exchange(
  exports: Exports,
  compiled: WebAssembly.Module,
  parts: Uint8Array[],
  jsonLength: number,
): [number, Uint8Array] {
  const mailbox = (length: number) => {
    const start = exports.muster_mailbox(length) >>> 0;
    return new Uint8Array(exports.memory.buffer, start, length);
  };
  try {
    let room = mailbox(parts.reduce((sum, part) => sum + part.length, 0));
    for (const part of parts) {
      room.set(part);
      room = room.subarray(part.length);
    }
    return [exports.muster_answer(jsonLength), mailbox(exports.muster_length() >>> 0)];
  } catch (error) {
    // After a trap the module's memory cannot be trusted.
    engine = new WebAssembly.Instance(compiled).exports as unknown as Exports;
    const cause = `the engine stopped, perhaps for lack of memory, and its worlds are lost: ${error}`;
    throw new MusterError({ cause, remedy: "make fewer or smaller worlds, or report this" });
  }
}
