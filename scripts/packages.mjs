// Installs a folder's npm packages, unless they are up to date. It needs no shell but the system's.
// Usage: node scripts/packages.mjs FOLDER

import { execSync } from "node:child_process";
import { statSync } from "node:fs";
import { join } from "node:path";

if (!process.features.require_module) {
  console.error(`error: Node.js ${process.version} is too old; install 20.19, 22.12 or newer`);
  process.exit(1);
}
const folder = process.argv[2];
const changed = (name) => statSync(join(folder, name), { throwIfNoEntry: false })?.mtimeMs ?? 0;
if (changed("node_modules/.package-lock.json") <= changed("package-lock.json")) {
  const command = "npm ci --prefix . --no-audit --no-fund --loglevel=error";
  execSync(command, { cwd: folder, stdio: ["ignore", 2, 2] });
}
