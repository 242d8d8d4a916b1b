export { init } from "./engine.js";
export { type Fault, MusterError } from "./error.js";
export { exportShot, type Format } from "./export.js";
export type { Files } from "./files.js";
export * from "./words.js";
export { type Options, World } from "./world.js";
