// All that matters can be seen and reached.

import assert from "node:assert/strict";
import { test } from "node:test";
import { EMPTY, legion, ROOFED_OBJ } from "./samples.js";
import { openStudioOn } from "./user.js";

/** The first group's colour, in any light. */
const isRed = (red, green, blue) => red > 90 && red > 1.8 * green && red > 1.8 * blue;

test("a cutaway shows the people under a roof, and a click picks the floor on view", async (t) => {
  const user = await openStudioOn(t, EMPTY);
  const { page } = user;
  const cutaway = page.getByLabel("Cutaway");
  await user.openScene(legion().replace("size = [60, 40]", 'level = "house.obj"'), {
    "house.obj": ROOFED_OBJ,
  });
  assert.equal(await cutaway.inputValue(), "0");
  assert.ok((await user.countPixels(isRed)) > 100);
  await user.press("Send");
  await user.drag([[0.55, 0.5]]);
  await page.keyboard.press("PageUp");
  assert.equal(await user.countPixels(isRed), 0);
  await user.press("Group");
  await user.drag([[0.5, 0.4]]);
  const { group, order } = await user.scene();
  assert.deepEqual([order[0].go.to[2], group[1].at[2]], [0, 4]);
  await user.press("Undo");
  await page.getByRole("button", { name: "Group", pressed: true }).waitFor();
  await user.press(/^legion formation/);
  await user.settle();
  assert.equal(await cutaway.inputValue(), "0", "a hidden group that is selected comes on view");
  await cutaway.selectOption("Whole level");
  assert.equal(await user.countPixels(isRed), 0);
});

test("in a narrow window, problems, Export and all tracks can be seen", async (t) => {
  const groups = Array.from(
    { length: 12 },
    (_, x) => `{ name = "g${x}", kind = "crowd", positions = [[${x}, 0]] }`,
  );
  const user = await openStudioOn(
    t,
    `duration = 1\ngroup = [${groups}]\norder = [{ group = "g0", time = 5, halt = true }]`,
  );
  const { page } = user;
  await page.setViewportSize({ width: 900, height: 720 });
  await page.reload();
  const warning = page.getByRole("button", { name: /Line 3: this order comes after/ });
  await warning.waitFor();
  assert.ok(await user.editor.isHidden());
  const { x, width } = await page.getByRole("button", { name: "Export" }).boundingBox();
  assert.ok(x + width <= 900, `${x + width}`);
  const tracks = page.locator(".tracks");
  const scrollbar = (element) => [
    getComputedStyle(element).scrollbarWidth,
    getComputedStyle(element, "::-webkit-scrollbar").width,
  ];
  assert.deepEqual(await tracks.evaluate(scrollbar), ["auto", "10px"]);
  await tracks.hover();
  await page.mouse.wheel(0, 1000);
  await page.waitForFunction(
    () =>
      document.querySelector(".track:last-child").getBoundingClientRect().bottom <= innerHeight + 1,
  );
  await warning.click();
  await page.waitForFunction(() => document.activeElement.matches(".cm-content"));
  await page.keyboard.type("?");
  await user.press("Scene file");
  await page.getByRole("button", { name: /Line 3: this is not TOML/ }).waitFor();
});

test("a day of pre-roll does not hold up the text that mends it", async (t) => {
  const user = await openStudioOn(t, legion().replace("formation", "herd").replace("12", "300"));
  await user.editor.press("Control+Home");
  await user.page.keyboard.insertText("preroll = 86400\n");
  await user.see("s of pre-roll to go");
  await user.page.keyboard.press("Control+z");
  await user.settle();
  await user.scrubTo(1);
});

test("a camera is added from the view, and from above each figure shows its colour", async (t) => {
  const user = await openStudioOn(
    t,
    legion("obstacle = [{ circle = { at = [90, 60], radius = 1 }, height = 0.01 }]").replace(
      "[60, 40]",
      "[200, 200]",
    ),
  );
  const { page } = user;
  await user.press("Add a camera here");
  await page.getByLabel("Looks at").selectOption("legion");
  const [{ at, look_at }] = (await user.scene()).camera;
  assert.ok(at[1] < 0 && at[2] > 10 && look_at === "legion", `${at}`);
  await user.settle();
  await page.getByLabel("Moves with").selectOption("legion");
  const [{ follow, offset }] = (await user.scene()).camera;
  assert.ok(
    follow === "legion" && offset.every((value, axis) => Math.abs(value - at[axis]) < 0.2),
    `${offset}`,
  );
  await user.press("Top");
  assert.ok((await user.countPixels(isRed)) > 12 * 12);
});

test("keys work on any layout, Escape closes what is open, and Help lists the keys", async (t) => {
  const user = await openStudioOn(t, legion());
  const { page } = user;
  const pressRussian = (key, code, ctrlKey = false) =>
    page.locator("canvas").dispatchEvent("keydown", { key, code, ctrlKey });
  await pressRussian("ы", "KeyS");
  await page.getByRole("button", { name: "Send", pressed: true }).waitFor();
  await user.drag([[0.6, 0.5]]);
  await user.see("Press Space to play");
  await pressRussian("я", "KeyZ", true);
  assert.equal(await user.text(), legion());
  assert.equal(await page.locator(".notice").count(), 0);

  await user.press("Overlays");
  await user.see("Voronoi cells");
  await page.keyboard.press("Escape");
  await page.getByText("Voronoi cells").waitFor({ state: "hidden" });
  await page.keyboard.press("?");
  for (const key of ["Backspace", "Ctrl+Y", "Shift", "PageUp", "→", "Arrows"])
    await page.locator("dialog kbd").getByText(key, { exact: true }).waitFor();
  await page.keyboard.press("Escape");
  await page.locator("dialog").waitFor({ state: "detached" });

  await user.editor.press("Control+a");
  await user.editor.evaluate(
    (editor, text) => {
      const clipboardData = new DataTransfer();
      clipboardData.setData("text/plain", text);
      editor.dispatchEvent(new ClipboardEvent("paste", { clipboardData, bubbles: true }));
    },
    `\ufeff${legion().replace("12", "15")}`,
  );
  await user.see("15 agents");
  assert.equal(await user.text(), legion().replace("12", "15"));
});
