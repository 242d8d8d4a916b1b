// Actions show in the view, and a click on a figure retouches it.

import assert from "node:assert/strict";
import { test } from "node:test";
import { openStudioOn } from "./user.js";

const isRed = (red, green, blue) => red > 90 && red > 1.8 * green && red > 1.8 * blue;
const isMagenta = (red, green, blue) => red > 90 && blue > 90 && green < 0.3 * red;

test("a figure lies down when it falls", async (t) => {
  const user = await openStudioOn(
    t,
    `duration = 3
group = [{ name = "a", kind = "crowd", positions = [[0, 0]] }]
order = [{ group = "a", time = 0.5, act = { action = "fall" } }]
camera = [{ at = [3, 0, 1.4], look_at = [0, 0, 1.4], lens = 80 }]`,
  );
  for (const key of "cc") await user.page.keyboard.press(key);
  await user.scrubTo(0);
  assert.ok((await user.countPixels(isRed)) > 2000);
  await user.scrubTo(2.5);
  assert.equal(await user.countPixels(isRed), 0);
});

test("a click on a figure recolours or hides it, and the outline brings it back", async (t) => {
  const user = await openStudioOn(
    t,
    `duration = 2
group = [{ name = "a", kind = "crowd", positions = [[-6, 0], [0, 0], [6, 0]] }]`,
  );
  const { page } = user;
  const hash = await user.hash();
  await user.drag([[0.5, 0.5]]);
  await page.getByText("Retouch a no. 1").click();
  await page.getByLabel("Colour").fill("#ff00ff");
  await user.enter("Delay", 0.5);
  const retouch = { group: "a", members: [1], colour: "#FF00FF", delay: 0.5 };
  assert.deepEqual((await user.scene()).retouch, [retouch]);
  assert.ok((await user.countPixels(isMagenta)) > 10);
  await user.press("hidden");
  await user.see("2 agents");
  assert.equal(await user.countPixels(isMagenta), 0);
  assert.equal(await user.hash(), hash);
  await user.press(/^a no\. 1/);
  await user.press("shown");
  assert.deepEqual((await user.scene()).retouch, [retouch]);
});
