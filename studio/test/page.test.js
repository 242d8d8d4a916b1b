import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { unzipSync } from "fflate";
import { loadSource } from "./load-source.js";
import { runProgram } from "./program.js";
import { EMPTY, TRIANGLE_GLTF } from "./samples.js";
import { openStudio, openStudioOn } from "./user.js";

const { read } = await loadSource("scene/toml.ts");
const example = (path) => readFileSync(new URL(`../../scenes/${path}`, import.meta.url), "utf8");

test("a whole job: from an empty ground to a saved scene and its exports", async (t) => {
  const user = await openStudio(t);
  const { page } = user;
  await user.waitForTime(0.2);
  await user.press("New");
  await user.press("Top");
  await page.getByLabel("Members").fill("36");
  await page.getByLabel("Members").blur();
  await user.settle();
  await user.drag([[0.3, 0.5]]);
  await user.waitForText("formation");
  await user.press("Tower");
  await user.drag([[0.5, 0.5]]);
  await user.waitForText("radius");
  await user.press("legion");
  await user.press("Send");
  await user.drag([
    [0.7, 0.5],
    [0.7, 0.4],
  ]);
  await user.waitForText("facing");
  await user.press("Play");
  await user.waitForTime(0.5);
  await user.scrubTo(55);
  const [sent, sentHash] = [await user.text(), await user.hash()];
  const { group, obstacle, order } = read(sent);
  assert.deepEqual(
    [group[0].count, obstacle[0].circle, order[0].go.facing],
    [36, { at: [0, 0], radius: 3 }, 90],
  );
  const label = await page.locator(".group-label").boundingBox();
  const canvas = await page.locator("canvas").boundingBox();
  assert.ok(
    Math.abs((label.x + label.width / 2 - canvas.x) / canvas.width - 0.7) < 0.02,
    "the formation is past the tower",
  );

  await user.scrubTo(10);
  await user.press("Select");
  await user.drag([
    [0.5, 0.5],
    [0.55, 0.53],
  ]);
  await page.getByText(/kept the first (9.5|9|10) s/).waitFor();
  const [moved, movedHash] = [await user.text(), await user.hash()];
  assert.ok(moved.startsWith(sent));
  assert.equal(read(moved).edit[0].time, 10);
  assert.notEqual(movedHash, sentHash);
  assert.ok(runProgram(t, { "scene.toml": moved }, ["csv"])[0].includes(movedHash));

  await page.keyboard.press("Control+z");
  await page.getByText(sentHash).waitFor();
  assert.equal(await user.text(), sent);
  const [output, ...files] = runProgram(t, { "scene.toml": sent }, ["glb", "usda", "csv"]);
  assert.ok(output.includes(sentHash), output);
  await user.press("Export");
  for (const [index, format] of [/^glTF/, /^USD/, /^CSV/].entries()) {
    assert.ok((await user.download(format)).equals(files[index]), `${format}`);
  }

  await page.reload();
  await page.getByRole("timer").getByText("10.00").waitFor();
  await user.press("Redo");
  assert.equal(await user.text(), moved);

  await page.getByText(movedHash).waitFor();
  await user.scrubTo(40);
  await user.press("Group");
  await user.press("crowd");
  await user.drag([[0.4, 0.6]]);
  await page.getByText("136 agents").waitFor();
  await page.getByText(/kept the first 3[89]/).waitFor();
  assert.ok(
    runProgram(t, { "scene.toml": await user.text() }, ["csv"])[0].includes(await user.hash()),
  );
});

test("the text and the view stay in sync, and an error leaves the last good scene", async (t) => {
  const user = await openStudioOn(t, EMPTY);
  const { page } = user;
  const name = "<img src=x>";
  const text = `# Mine.\nduration = 10\n[[group]]\nname = "${name}" # odd\nkind = "formation"\ncount = 60\nat = [0, 0]\n[[order]]\ngroup = "${name}"\ntime = 2\ngo = { to = [30, 0] }\n`;
  await user.open({ "mine.toml": text.replaceAll("\n", "\r\n") });
  await page.locator(".group-label").getByText(name).click();
  assert.equal(await page.locator("img[src=x]").count(), 0);
  await page.getByLabel("Spacing").fill("2");
  await user.waitForText("spacing");
  const marker = page.getByRole("button", { name: /^go to/ });
  await user.drag(
    [
      [0.1, 0.5],
      [0.35, 0.5],
    ],
    marker,
  );
  await page.getByRole("button", { name: "go to 30, 0 at 4 s" }).waitFor();
  const edited = text.replace("0]\n[[", "0]\nspacing = 2\n[[").replace("time = 2", "time = 4");
  assert.equal(await user.text(), edited);

  await user.editor.getByText("count").click();
  await page.getByLabel("Members").waitFor();
  await page.keyboard.press("End");
  await page.keyboard.type("0");
  await page.getByText("600 agents").waitFor();
  await page.keyboard.type("\nsped = 2");
  await page
    .getByRole("alert")
    .getByText(/Line 7: .*`sped`.*did you mean `speed`/)
    .waitFor();
  await page.reload();
  await page.getByText("This is the last good scene").waitFor();
  await page.getByText("600 agents").waitFor();
  while ((await user.text()) !== edited) await user.press("Undo");

  await page.locator(".group-label").click();
  await page.getByLabel("Members").fill("-3");
  await page.keyboard.press("Enter");
  await page.getByText("Members must be a whole number").waitFor();
  await user.scrubTo(1);
  await page.getByLabel("Or a word").fill("HI");
  await page.keyboard.press("Enter");
  await page.getByRole("button", { name: "form “HI” at 1 s" }).waitFor();
  assert.ok((await user.text()).startsWith(edited.replace("[30, 0]", "$&, facing = 0")));
});

test("buildings are placed, resized, rotated and deleted, and paths are drawn", async (t) => {
  const user = await openStudioOn(t, EMPTY);
  const { page } = user;
  await user.press("New");
  await user.press("Top");
  await user.press("herd");
  await user.settle();
  await user.drag([[0.3, 0.5]]);
  await user.waitForText("sheep");
  await page.keyboard.press("w");
  await user.drag([
    [0.3, 0.5],
    [0.4, 0.3],
    [0.5, 0.3],
    [0.6, 0.3],
    [0.7, 0.5],
  ]);
  await user.waitForText("via");
  await page.keyboard.press("b");
  await user.drag([
    [0.5, 0.55],
    [0.6, 0.62],
  ]);
  await user.waitForText("box");
  const box = async () => read(await user.text()).obstacle[0].box;
  const placed = await box();
  await user.drag(
    [
      [0.5, 0.5],
      [1.5, 0.5],
    ],
    page.getByTitle("Drag to resize"),
  );
  await user.drag(
    [
      [0.5, 0.5],
      [3, 0.5],
    ],
    page.getByTitle("Drag to turn"),
  );
  const changed = await box();
  assert.ok(changed.size[0] > placed.size[0] + 3 && changed.angle > 20, JSON.stringify(changed));
  await user.scrubTo(2);
  await page.keyboard.press("Delete");
  await user.waitForText("until");

  for (const key of "12345678h") await page.keyboard.press(key);
  const view = await page.locator("canvas").boundingBox();
  await page.mouse.move(view.x + 0.18 * view.width, view.y + 0.5 * view.height);
  await page.mouse.down();
  await page.mouse.move(view.x + 0.3 * view.width, view.y + 0.5 * view.height);
  await user.waitForTime(4);
  await page.mouse.up();
  await user.press("Pause");
  const { group, obstacle, order } = read(await user.text());
  assert.deepEqual(
    [obstacle[0].until, order[0].go.via.length, group[1].from, order[1]],
    [2, 2, 2, { group: "sheep", time: 2, set: { fears: ["shepherd"] } }],
  );
  assert.ok(order[2].track.at(-1)[1] > order[2].track[0][1] + 3, JSON.stringify(order[2]));
});

test("a level, a map and a drawing are dropped in, survive a reload, and are saved with the scene", async (t) => {
  const user = await openStudioOn(t, EMPTY);
  await user.press("New");
  await user.drop({ "keep.obj": example("levels/keep.obj") });
  await user.waitForText("keep.obj");
  await user.drop({
    "yard.map": `type octile\nheight 40\nwidth 40\nmap\n${`${".".repeat(39)}@\n`.repeat(40)}`,
  });
  await user.waitForText("yard.map");
  await user.drop({
    "disc.svg":
      '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 2 2"><circle cx="1" cy="1" r="1"/></svg>',
  });
  await user.page.getByText("300 agents").waitFor();
  await user.page.reload();
  await user.page.getByText("300 agents").waitFor();
  const zip = await user.download("Save");
  assert.deepEqual(Object.keys(unzipSync(zip)), ["scene.toml", "yard.map", "disc.svg"]);
  await user.press("Examples");
  await user.press(/^stair/);
  await user.page.getByText("30 agents").waitFor();
  await user.open({ "scene.zip": zip });
  await user.page.getByText("300 agents").waitFor();
});

test("a missing model file is asked for, and then replaces the built-in figure", async (t) => {
  const user = await openStudioOn(t, EMPTY);
  const scene = (model) =>
    `duration = 1\ngroup = [{ name = "a", kind = "crowd", count = 3, at = [0, 0], model = "${model}" }]`;
  const picture = async () => {
    await user.page.getByText("3 agents").waitFor();
    await user.settle();
    return user.page.locator("canvas").screenshot();
  };
  await user.open({ "a.toml": scene("slab.gltf") });
  await user.page.getByRole("alert").getByText("drop that file on the page").waitFor();
  await user.drop({ "slab.gltf": TRIANGLE_GLTF });
  const own = await picture();
  await user.open({ "a.toml": scene("walker") });
  await user.waitForText("walker");
  await user.hash();
  assert.ok(!own.equals(await picture()));
});

test("with 10,000 agents the page responds while the engine works, and an export can be cancelled", async (t) => {
  // Removing WebAssembly from the page's thread proves that only the workers simulate.
  const user = await openStudioOn(t, EMPTY, () => delete globalThis.WebAssembly);
  const { page } = user;
  await user.open({
    "host.toml":
      'duration = 3600\ngroup = [{ name = "host", kind = "formation", count = 10000, at = [0, 0] }]\norder = [{ group = "host", go = { to = [4000, 0] } }]',
  });
  await page.getByText("10,000 agents").waitFor();
  await page.getByLabel("Playhead").fill("3000");
  await user.press("Export");
  await user.press(/^CSV/);
  await user.press("Cancel");
  await user.press(/^glTF/);
  await page.getByText(/10000 agents .* write .usda/).waitFor();
  await user.press("Cancel");
  await page.getByText("Nothing was written").waitFor();
  await user.press("Close");
  assert.equal(await page.getByRole("timer").textContent(), "0.00");
  await user.scrubTo(1);
});

test("a browser without WebGL2 gets a message", async (t) => {
  const { page } = await openStudio(t, () => {
    HTMLCanvasElement.prototype.getContext = () => null;
  });
  assert.match(await page.getByRole("alert").textContent(), /needs WebGL2/);
});
