// Loads one of the studio's TypeScript modules into Node.

import { fileURLToPath } from "node:url";
import { runnerImport } from "vite";

export async function loadSource(path) {
  const root = fileURLToPath(new URL("..", import.meta.url));
  const environments = { inline: { resolve: { external: ["muster-crowd"] } } };
  return (await runnerImport(`${root}src/${path}`, { root, environments, logLevel: "error" }))
    .module;
}
