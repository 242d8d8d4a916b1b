// Runs the tests. They need the program, which `MUSTER` may name, and a browser, which `CHROMIUM` may.

import { spawnSync } from "node:child_process";
import { existsSync, readdirSync } from "node:fs";
import { delimiter, join } from "node:path";

const [folder, env] = [import.meta.dirname, process.env];
const root = join(folder, "..", "..");

function run(program, ...args) {
  const { status, error } = spawnSync(program, args, { cwd: root, stdio: "inherit" });
  if (error) console.error(`error: ${program} cannot be started: ${error.message}`);
  if (status !== 0) process.exit(status ?? 1);
}

env.CHROMIUM ||=
  ["chromium", "chromium-browser", "google-chrome"]
    .flatMap((name) => env.PATH.split(delimiter).map((path) => join(path, name)))
    .find(existsSync) ?? "";
if (!env.CHROMIUM) {
  console.error("error: no Chromium is on the path; set CHROMIUM to its program, or to Chrome's");
  process.exit(1);
}
if (!env.MUSTER) {
  // With the whole workspace, its dependencies have the features of the tests' build.
  run("cargo", ..."build --quiet --locked --workspace --bin muster --target-dir target".split(" "));
  env.MUSTER = join(root, "target", "debug", "muster");
}
const tests = readdirSync(folder).filter((name) => name.endsWith(".test.js"));
run(process.execPath, "--test", "--test-concurrency=1", ...tests.map((name) => join(folder, name)));
