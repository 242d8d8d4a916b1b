import assert from "node:assert/strict";
import { cpSync, mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { test } from "node:test";
import * as vite8 from "vite";
import { launch } from "./browser.js";
import * as vite7 from "./vite7/index.js";

const PAGE = `<script type="module">
import { init, World } from "muster-crowd";
const refusal = await init("./missing/muster.wasm").catch((error) => error.cause);
await init();
const world = new World();
world.addGroup({ kind: "crowd", count: 3, at: [0, 0] });
globalThis.outcome = { refusal, agents: world.ids.length };
</script>`;

/** An application in a workspace, which has the package installed as npm would. */
function application(t) {
  const workspace = realpathSync(mkdtempSync(join(tmpdir(), "muster-")));
  t.after(() => rmSync(workspace, { recursive: true, maxRetries: 3 }));
  for (const name of ["dist", "package.json"]) {
    const installed = join(workspace, "node_modules/muster-crowd", name);
    cpSync(new URL(`../${name}`, import.meta.url), installed, { recursive: true });
  }
  mkdirSync(join(workspace, "game"));
  writeFileSync(join(workspace, "package.json"), '{ "workspaces": ["game"] }');
  writeFileSync(join(workspace, "game/package.json"), "{}");
  for (const folder of [".", "game"]) writeFileSync(join(workspace, folder, "index.html"), PAGE);
  return workspace;
}

for (const [vite, folder, base] of [
  [vite7, ".", "/"],
  [vite7, "game", "/play/"],
  [vite8, ".", "/"],
]) {
  test(`the package starts in the development server of Vite ${vite.version} at ${base}`, async (t) => {
    const root = join(application(t), folder);
    const options = { root, base, logLevel: "error", server: { host: "127.0.0.1", port: 0 } };
    const server = await (await vite.createServer(options)).listen();
    const browser = await launch();
    try {
      const page = await browser.newPage();
      const failure = new Promise((_, reject) => page.on("pageerror", reject));
      await page.goto(server.resolvedUrls.local[0]);
      const outcome = page.waitForFunction(() => globalThis.outcome, null, { timeout: 120_000 });
      const { refusal, agents } = await (await Promise.race([outcome, failure])).jsonValue();
      assert.equal(agents, 3);
      assert.match(refusal, /answers with a page/);
    } finally {
      await Promise.all([browser.close(), server.close()]);
    }
  });
}
