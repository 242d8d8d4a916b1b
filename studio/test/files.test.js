// Opening and saving files.

import assert from "node:assert/strict";
import { test } from "node:test";
import { strToU8, unzipSync, zipSync } from "fflate";
import { programHash } from "./program.js";
import {
  BAR_SVG,
  DISC_SVG,
  EMPTY,
  FLOOR_BIN,
  FLOOR_GLTF,
  HALF_MAP,
  legion,
  ROOFED_OBJ,
  SKINNED_GLTF,
  SMALL_FLOOR_OBJ,
  TRIANGLE_GLTF,
} from "./samples.js";
import { openStudio, openStudioOn } from "./user.js";

const zipOf = (files) =>
  zipSync(
    Object.fromEntries(
      Object.entries(files).map(([name, content]) => [name, Buffer.from(content)]),
    ),
    { level: 0 },
  );

const drawn = (name, file, x) =>
  `{ name = "${name}", kind = "formation", count = 20, at = [${x}, 0], shape = { kind = "svg", file = '${file}' } }`;

test("a damaged file is refused by name, and the scene stays", async (t) => {
  const user = await openStudioOn(t, legion());
  await user.drop({ "floor.obj": ROOFED_OBJ, "logo.svg": DISC_SVG });
  const saved = unzipSync(await user.download("Save"));
  assert.deepEqual(Object.keys(saved), ["shot.toml", "floor.obj", "logo.svg"]);
  const zip = Buffer.from(zipOf({ "other.toml": legion("", 11) }));
  zip.write("12", zip.indexOf("= 11") + 2);
  const damaged = {
    "new.obj": "v 0 0 0\nf 1 2 9\n",
    "floor.obj": "v 0 0 0\nf 1 2 9\n",
    "new.map": "type octile\nheight 9\nwidth 9\nmap\n...",
    "new.glb": "glTF\x02\0\0\0",
    "new.svg": "<svg",
    "logo.svg": "<svg",
    "checksum.zip": zip,
    "short.zip": zip.subarray(0, 50),
    "new.toml": "duration = 5\n[[group",
  };
  for (const [name, content] of Object.entries(damaged)) {
    await user.drop({ [name]: content });
    await user.see(`${name} cannot be opened`);
  }
  assert.deepEqual(unzipSync(await user.download("Save")), saved);
  await user.drop({ "typo.toml": "duration = 5\nsede = 1\n" });
  await user.see(/typo.toml cannot be opened: line 2: .*did you mean `seed`/);
  await user.press("Open it to mend it");
  await user.waitForText("sede");
  assert.deepEqual(await user.sceneNames(), ["typo", "shot"]);
});

test("a zip's paths are resolved as the program does, and a saved zip runs in the program", async (t) => {
  const user = await openStudioOn(t, EMPTY);
  const groups = [
    drawn("a", "red/logo.svg", -12),
    drawn("b", "blue\\logo.svg", 0),
    drawn("c", "../logo.svg", 12),
  ];
  const files = {
    "film/shots/one.toml": `duration = 1\nground.level = "../set/floor.gltf"\ngroup = [${groups}]\n`,
    "film/shots/red/logo.svg": DISC_SVG,
    "film/shots/blue/logo.svg": BAR_SVG,
    "film/logo.svg": BAR_SVG.replace('height="1"', 'height="3"'),
    "film/set/floor.gltf": FLOOR_GLTF,
    "film/set/floor data.bin": FLOOR_BIN,
  };
  const hash = programHash(t, files);
  await user.drop({ "film.zip": zipOf({ "__MACOSX/._one.toml": "\0", ...files }) });
  await user.see(hash);
  await user.enter("The scene's name", "act 1/2");
  const zip = await user.download("Save");
  assert.equal(Object.keys(unzipSync(zip))[0], "act 1-2.toml");
  assert.equal(programHash(t, unzipSync(zip)), hash);

  // Release 0.1 wrote each name as it was.
  const text = `duration = 1\ngroup = [${drawn("a", "../logo.svg", 0)}, ${drawn("b", "bar.svg", 12)}]\n`;
  await user.drop({
    "old.zip": zipSync({
      "a/b.toml": strToU8(text),
      "../logo.svg": strToU8(DISC_SVG),
      "bar.svg": strToU8(BAR_SVG),
    }),
  });
  await user.see(programHash(t, { "a/b.toml": text, "logo.svg": DISC_SVG, "a/bar.svg": BAR_SVG }));
});

test("a drop's files become the ground, a model and the shapes of formations on the ground", async (t) => {
  const user = await openStudioOn(t, legion().replace("[60, 40] }", "[60, 40], ceiling = 30 }"));
  const { page } = user;
  await user.drop({ "floor.gltf": FLOOR_GLTF });
  await user.see("floor.gltf cannot be opened without floor data.bin");
  await user.drop({
    "floor.mtl": "newmtl a",
    "stone.png": "",
    "floor data.bin": FLOOR_BIN,
    "floor.gltf": FLOOR_GLTF,
  });
  await user.see("Not needed: floor.mtl, stone.png");
  await user.press(/^legion/);
  await user.drop({ "giant.gltf": SKINNED_GLTF });
  assert.equal((await user.scene()).group[0].model, "giant.gltf");
  await user.drop({ "hero.gltf": TRIANGLE_GLTF });
  const { ground, group } = await user.scene();
  assert.deepEqual([ground, group[0].model], [{ level: "floor.gltf", ceiling: 30 }, "hero.gltf"]);
  await page.reload();
  await user.see(programHash(t, unzipSync(await user.download("Save"))));

  await user.openScene('duration = 1\nground = { map = "a.map", tile = 2, ceiling = 9 }\n', {
    "a.map": HALF_MAP.replaceAll("@", "."),
  });
  await user.drop({ "half.map": HALF_MAP });
  for (const _ of [1, 2]) await user.drop({ "logo.svg": DISC_SVG });
  await user.see("600 agents");
  const scene = await user.scene();
  assert.deepEqual(scene.ground, { map: "half.map", tile: 2, ceiling: 9 });
  const [first, second] = scene.group.map(({ at }) => at);
  for (const [x, y] of [first, second])
    assert.ok(x > 70 && x < 110 && y > 10 && y < 110, `${[x, y]}`);
  assert.ok(Math.hypot(first[0] - second[0], first[1] - second[1]) > 25);

  // Another drawing of the same name is for the selected formation alone.
  await page.getByLabel("Shape").selectOption("wedge");
  await user.settle();
  await user.drop({ "logo.svg": BAR_SVG });
  const zip = unzipSync(await user.download("Save"));
  const drawings = (await user.scene()).group.map(({ shape }) => `${Buffer.from(zip[shape.file])}`);
  assert.deepEqual(drawings, [DISC_SVG, BAR_SVG]);
});

test("a level that the first example does not fit on becomes a scene, and a failed example says so", async (t) => {
  const user = await openStudio(t, () => {
    globalThis.fetch = () => Promise.reject(new TypeError("offline"));
  });
  await user.press("Pause");
  await user.drop({ "cell.obj": SMALL_FLOOR_OBJ });
  assert.deepEqual((await user.scene()).ground, { level: "cell.obj" });
  await user.hash();
  await user.press("Examples");
  await user.press(/^stair/);
  await user.see("keep.obj cannot be fetched");
  assert.deepEqual(await user.sceneNames(), ["cell", "market_day"]);
});

test("a scene in a code page opens with the text that the program reads", async (t) => {
  const user = await openStudioOn(t, EMPTY);
  const gbk = "# \xd5\xe2\xca\xc7\xd2\xbb\xb8\xf6\xb3\xa1\xbe\xb0\r\nduration = 1\r\n";
  await user.drop({ "old.toml": Buffer.from(gbk, "latin1") });
  await user.waitForText("这是一个场景");
});
