import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { test } from "node:test";
import { fileURLToPath } from "node:url";
import { Worker } from "node:worker_threads";
import { exportShot, GAITS, init, MusterError, World } from "muster-crowd";

const inProject = (path) => fileURLToPath(new URL(`../../../${path}`, import.meta.url));
const run = (program, args, cwd) =>
  execFileSync(program, args, { cwd, encoding: "utf8", stdio: "pipe" });

function scratch(t) {
  const folder = mkdtempSync(join(tmpdir(), "muster-"));
  t.after(() => rmSync(folder, { recursive: true }));
  return folder;
}

await init();

test("a crowd walks round a building that is put in its way, in y-up axes", () => {
  const world = new World({ ground: { size: [40, 40] }, axes: "y_up" });
  const town = world.addGroup({
    name: "town",
    kind: "crowd",
    positions: [new Float32Array([-10, 4])],
  });
  assert.equal(world.path([-10, 4], [10, 4]).length, 20);
  const wall = world.addObstacle({ box: { at: [0, 5], size: [2, 10] } });
  const route = world.path([-10, 4], [10, 4], { group: "town" });
  assert.ok(route.points.some(([, y, z]) => y === 0 && z < 0));
  assert.ok(Math.abs(world.raycast([-10, 4], [10, 4]).at[0] + 1.3) < 0.01);

  world.order(town, { go: { to: [10, 0, 4] } });
  const [gaits, events] = [new Set(), []];
  while (!world.isDone(world.ids)) {
    world.step();
    gaits.add(GAITS[world.gaits[0]]);
    events.push(...world.events());
  }
  assert.ok(gaits.has("walk"));
  assert.deepEqual(
    events.map((event) => event.kind),
    ["arrived"],
  );
  assert.deepEqual(Array.from(world.positions, Math.round), [10, 0, 4]);
  world.removeObstacle(wall);
  assert.deepEqual(world.obstacles(), []);
});

test("a restored world goes on as the original, also in a worker", async () => {
  const world = new World({ seed: 5 });
  world.addGroup({ kind: "formation", count: 30, at: [0, 0], shape: { kind: "wedge" } });
  world.order(0, { go: { to: [0, 20] } });
  for (let step = 0; step < 40; step++) world.step();
  const workerData = world.snapshot();
  const before = world.stateHash();
  for (let step = 0; step < 40; step++) world.step();
  const code = `import("muster-crowd").then(async ({ init, World }) => {
    const { workerData, parentPort } = await import("node:worker_threads");
    await init();
    const world = new World();
    world.restore(workerData);
    for (let step = 0; step < 40; step++) world.step();
    parentPort.postMessage(world.stateHash());
  })`;
  assert.deepEqual(await once(new Worker(code, { eval: true, workerData }), "message"), [
    world.stateHash(),
  ]);
  assert.notEqual(world.stateHash(), before);
});

test("errors are MusterErrors, and leave the world as it was", async () => {
  const world = new World();
  const refused = (call, message) =>
    assert.throws(call, (error) => error instanceof MusterError && message.test(error.message));
  const before = world.stateHash();
  refused(() => world.addGroup({ kind: "crowd", cuont: 3 }), /did you mean `count`/);
  refused(
    () => world.addObstacle({ circle: { at: [0, 0], radius: Number.NaN } }),
    /`radius` is NaN/,
  );
  refused(() => world.order(4, { halt: true }), /group 4/);
  refused(() => world.restore(world.snapshot().reverse()), /snapshot/);
  refused(() => new World({ axes: "x_up" }), /y_up_left/);
  refused(() => World.fromScene("duration = 1\nfsp = 3"), /^scene.toml:2: .*`fps`/);
  await assert.rejects(World.load("no/such.toml"), MusterError);
  assert.equal(world.stateHash(), before);
  world.free();
  refused(() => world.step(), /freed/);
});

test("a scene with a level is exported byte for byte as the program writes it", async (t) => {
  const [scene, table] = [inProject("scenes/levels/stair.toml"), join(scratch(t), "shot.csv")];
  run(process.env.MUSTER, ["run", scene, "-o", table]);
  const pieces = [...exportShot(await World.load(scene), "csv")];
  assert.ok(Buffer.concat(pieces).equals(readFileSync(table)));
});

test("an FBX file is refused with what to do", () => {
  const files = { "set.fbx": new TextEncoder().encode("; FBX 7.4.0 project file") };
  const build = () => new World({ ground: { level: "set.fbx" }, files });
  assert.throws(build, /the program `muster` reads FBX.*export it again as plain glTF/s);
});

test("the packed package installs elsewhere, and runs its example", (t) => {
  const folder = scratch(t);
  run("npm", ["pack", "--ignore-scripts", "--pack-destination", folder], inProject("bindings/js"));
  const { name, version } = JSON.parse(readFileSync(inProject("bindings/js/package.json")));
  run("npm", ["install", "--prefix", ".", "--offline", `./${name}-${version}.tgz`], folder);
  const said = run("node", ["node_modules/muster-crowd/examples/march.mjs"], folder);
  const [first, second] = said.match(/arrived.*/g);
  assert.equal(first, second);
});

test("a path is pending while the budget is too small", () => {
  const world = new World();
  world.prepare({ kind: "crowd", radius: 0.5 });
  world.addObstacle({ circle: { at: [10, 0], radius: 3 } });
  const crowd = world.addGroup({ kind: "crowd", positions: [[0, 0]], radius: 0.5 });
  world.order(crowd, { go: { to: [20, 0] } });
  const isPending = [1, undefined].map((budget) => {
    world.setPathBudget(budget);
    world.step();
    return world.isPathPending(world.ids[0]);
  });
  assert.deepEqual(isPending, [true, false]);
});

test("a game moves and commands its units", () => {
  const world = new World({ axes: "y_up" });
  const pair = world.addGroup({
    kind: "crowd",
    positions: [
      [0, 0],
      [0, 4],
    ],
    length: 1,
  });
  const foe = world.addGroup({ kind: "crowd", positions: [[12, 2]], colour: "#102030" });
  const rounded = (numbers) => Array.from(numbers, (number) => Math.round(number * 100) / 100 + 0);
  world.setTag(1, 2n ** 64n - 1n);
  world.push([0, 1, -1], [1, -1, 1, -1, 5, 5]);
  world.lift(2, [12, 3, 2]);
  world.step();
  assert.deepEqual(rounded(world.positions), [1, 0, -1, 1, 0, 3, 12, 3, 2]);
  assert.deepEqual(rounded(world.previousPositions.slice(3, 6)), [0, 0, 4]);
  assert.deepEqual(
    [[...world.tags], [...world.lengths], [...world.colours]],
    [
      [0n, 2n ** 64n - 1n, 0n],
      [1, 1, 0.6],
      [-1, -1, 0x102030],
    ],
  );
  world.setDown(2, [12, 2]);
  world.pause(foe);
  world.setDesiredVelocities([0], [0, 0, -0.5]);
  world.addDesiredVelocities([0], [0.2, 0]);
  world.step(1);
  assert.deepEqual(rounded(world.velocities.slice(0, 3)), [0.2, 0, -0.5]);
  world.order(pair, { go: { to: [4, 0] }, formation: { kind: "line" } });
  world.order(pair, { go: { to: [20, 2] }, queue: true, stop_for: { group: foe, range: 4 } });
  assert.deepEqual([world.queueLength(0), world.isPaused(2), world.isLifted(2)], [1, true, false]);
  while (!world.events().some((event) => event.other === 2)) {
    assert.ok(world.time < 60);
    world.step();
  }
  world.resume(foe);
  world.order(foe, { act: { action: "wave" } });
  world.step();
  assert.ok(world.actionNames()[world.actions[2]] === "wave" && world.actionTimes[2] > 0);
});

test("a piece joins two floors", () => {
  const slab = (west, east) => [
    [
      [west, -2, 0],
      [east, -2, 0],
      [east, 2, 0],
    ],
    [
      [west, -2, 0],
      [east, 2, 0],
      [west, 2, 0],
    ],
  ];
  const world = new World({ ground: { triangles: [...slab(0, 4), ...slab(6, 10)] } });
  const bridge = world.addPiece(slab(3, 5));
  world.replacePiece(bridge, slab(3, 7));
  assert.ok(world.isBaking());
  world.finishBaking();
  assert.ok(world.path([1, 0], [9, 0]));
  world.removePiece(bridge);
  assert.equal(world.path([1, 0], [9, 0]), null);
});
