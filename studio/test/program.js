// The `muster` program, whose answers the studio's are compared with.

import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";

/** Runs the first of the files, and returns the printed output and then one file for each format. */
export function runProgram(t, files, formats = ["csv"]) {
  const cwd = mkdtempSync(join(tmpdir(), "muster-"));
  t.after(() => rmSync(cwd, { recursive: true }));
  for (const [name, content] of Object.entries(files)) {
    const path = join(cwd, name);
    assert.ok(path.startsWith(cwd), `${name} is outside its folder`);
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, content);
  }
  const outputs = formats.flatMap((format) => ["-o", `out.${format}`]);
  const { status, stdout, stderr } = spawnSync(
    process.env.MUSTER,
    ["run", Object.keys(files)[0], ...outputs],
    { cwd, encoding: "utf8" },
  );
  assert.equal(status, 0, stderr);
  return [stdout + stderr, ...formats.map((format) => readFileSync(join(cwd, `out.${format}`)))];
}

export const programHash = (t, files) => runProgram(t, files)[0].match(/\b[0-9a-f]{16}\b/)[0];
