// Builds the package into dist/, and first installs its tools and Rust's WebAssembly target.

import { execFileSync, spawnSync } from "node:child_process";
import { copyFileSync, existsSync } from "node:fs";
import { homedir } from "node:os";
import { delimiter, join } from "node:path";
import { fileURLToPath } from "node:url";

const TARGET = "wasm32-unknown-unknown";
const FALLBACK_RUST_VERSION = "1.96.0";

process.chdir(fileURLToPath(new URL("../..", import.meta.url)));
process.env.PATH += delimiter + join(process.env.CARGO_HOME ?? join(homedir(), ".cargo"), "bin");

// Output goes to standard error, since `npm pack` prints the package's name on standard output.
const succeeds = (program, ...words) =>
  spawnSync(program, words, { stdio: ["ignore", 2, 2] }).status === 0;
const askRust = (...words) => execFileSync("rustc", words, { encoding: "utf8" }).trim();

function fail(message) {
  console.error(`error: ${message}`);
  process.exit(1);
}

function run(program, ...words) {
  if (!succeeds(program, ...words)) fail(`\`${[program, ...words].join(" ")}\` has failed`);
}

/** Where rustup cannot add the target, puts conda-forge's Rust on the path. */
function provideTarget() {
  if (spawnSync("rustc", ["--version"]).error) fail("Rust is missing; install it from rustup.rs");
  if (existsSync(askRust("--print", "target-libdir", "--target", TARGET))) return;
  const own = join(process.cwd(), "target/tools/wasm-rust");
  if (!existsSync(join(own, "lib/rustlib", TARGET))) {
    if (succeeds("rustup", "target", "add", TARGET)) return;
    const names = ["rust", `rust-std-${TARGET}`, `rust-std-${askRust("--print", "host-tuple")}`];
    const packages = names.map((name) => `${name}=${FALLBACK_RUST_VERSION}`);
    const flags = ["--yes", "--quiet", "--no-deps", "--prefix", own, "--channel", "conda-forge"];
    if (!succeeds("micromamba", "create", ...flags, ...packages))
      fail(`Rust's target ${TARGET} is missing; install rustup or micromamba`);
  }
  process.env.PATH = join(own, "bin") + delimiter + process.env.PATH;
}

run(process.execPath, "scripts/packages.mjs", "bindings/js");
provideTarget();
process.env.CARGO_TARGET_WASM32_UNKNOWN_UNKNOWN_RUSTFLAGS = "-C target-feature=+simd128";
const flags = `--package muster-crowd-wasm --profile wasm --target ${TARGET} --target-dir target/wasm`;
run("cargo", "build", "--quiet", "--locked", ...flags.split(" "));
run(process.execPath, "bindings/js/node_modules/typescript/bin/tsc", "--project", "bindings/js");
copyFileSync(`target/wasm/${TARGET}/wasm/muster_wasm.wasm`, "bindings/js/dist/muster.wasm");
for (const name of ["LICENSE-APACHE", "LICENSE-MIT"])
  copyFileSync(name, `bindings/js/dist/${name}`);
