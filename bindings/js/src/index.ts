export { init } from "./engine.js";
export { type Fault, MusterError } from "./error.js";
export { exportShot, type Format } from "./export.js";
export type { Files } from "./files.js";
export type * from "./keys.generated.js";
export * from "./types.js";
export { type Options, World } from "./world.js";
