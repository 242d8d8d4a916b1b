import assert from "node:assert/strict";
import { test } from "node:test";
import { fileURLToPath } from "node:url";
import { build } from "vite";
import { serve } from "./browser.js";

test("in the sandbox, characters walk round a building that was added, dragged and resized", async (t) => {
  const root = fileURLToPath(new URL("../examples/sandbox", import.meta.url));
  await build({ root, logLevel: "error", build: { minify: false } });
  const { browser, address, close } = await serve(root);
  t.after(close);
  const page = await browser.newPage({ viewport: { width: 1100, height: 700 } });
  const errors = [];
  page.on("pageerror", (error) => errors.push(error));
  page.setDefaultTimeout(120_000);
  await page.goto(address);
  await page.getByText("Standing").waitFor();
  const spot = (point) => page.evaluate((point) => sandbox.onScreen(...point), point);
  const drag = async (from, to) => {
    await page.mouse.move(...(await spot(from)));
    await page.mouse.down();
    await page.mouse.move(...(await spot(to)), { steps: 3 });
    await page.mouse.up();
    await page.evaluate(() => new Promise(requestAnimationFrame));
  };

  await drag([0, 0, 15], [0, 0, 15]);
  await drag([0, 0, 15], [0, 0, 0]);
  await drag([4.3, 0, -4.3], [5, 0, -10]);
  const [{ box }, ...others] = await page.evaluate(() => sandbox.world.obstacles());
  const wanted = [0, 0, 10, 20];
  assert.equal(others.length, 0);
  assert.ok(
    [...box.at, ...box.size].every((value, i) => Math.abs(value - wanted[i]) < 0.7),
    JSON.stringify(box),
  );

  await page.evaluate(() => {
    globalThis.seen = [];
    sandbox.scene.onAfterRenderObservable.add(() =>
      seen.push(sandbox.characters.map(({ position }) => [position.x, position.z])),
    );
  });
  await page.getByLabel("sends the characters").check();
  await drag([22, 0, 0], [22, 0, 0]);
  await page.getByText("Walking").waitFor();
  await page.getByText("Standing").waitFor();
  const seen = await page.evaluate(() => seen);
  const abreast = seen.flat().filter(([x]) => Math.abs(x - box.at[0]) < box.size[0] / 2);
  assert.ok(abreast.length > 0);
  assert.ok(abreast.every(([, z]) => Math.abs(z - box.at[1]) > box.size[1] / 2));
  assert.ok(seen.at(-1).every(([x, z]) => Math.hypot(x - 22, z) < 4));
  assert.deepEqual(errors, []);
});
