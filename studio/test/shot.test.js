import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { init, World } from "muster-crowd";
import { AGENT_SAMPLE, AGENT_SAMPLE_LENGTH, agentSamples, sceneInfo } from "muster-crowd/editing";
import { loadSource } from "./load-source.js";

const { Shot } = await loadSource("sim/shot.ts");
const { buildingsAt } = await loadSource("scene/buildings.ts");
const { read } = await loadSource("scene/toml.ts");
await init();

const never = () => false;

const openScene = (text) => World.fromScene(text);

/** The agents at `time`, simulated from the start with no snapshots to resume from. */
function runFromStart(text, time) {
  const shot = new Shot(openScene(text));
  shot.seek(time, false, never);
  return shot.frame([], 0).agentSamples;
}

const MARCH = `duration = 20
obstacle = [{ name = "tower", circle = { at = [0, 1], radius = 2 } }]
edit = [{ time = 12.2, obstacle = "tower", circle = { at = [6, 1], radius = 2 } }]
group = [{ name = "a", kind = "formation", count = 20, at = [-12, 0] }]
order = [{ group = "a", go = { to = [20, 0] } }]`;

test("scrubbing matches a run from the start, and an edit recomputes only later frames", () => {
  const shot = new Shot(openScene(MARCH));
  shot.simulateAhead(never);
  for (const time of [17, 3.3, 9, 0]) {
    let steps = 0;
    shot.seek(time, false, () => ++steps < 0);
    assert.ok(steps < 15, `${steps} steps to ${time} s`);
    assert.deepEqual(shot.frame([], 0).agentSamples, runFromStart(MARCH, time));
  }
  const edited = MARCH.replace("[6, 1]", "[8, -1]");
  shot.edit(openScene(edited));
  assert.equal(shot.progress().resumedFrom, 12);
  shot.seek(19, false, never);
  assert.deepEqual(shot.frame([], 0).agentSamples, runFromStart(edited, 19));
  shot.seek(19, true, never);
  assert.equal(shot.frame(["trails"], 0).lines.length / 7, 20 * 30, "6 s of trail for each agent");
  assert.notDeepEqual(runFromStart(edited, 19), runFromStart(MARCH, 19));
});

test("with 10,000 agents, memory stops growing on a long timeline", () => {
  const shot = new Shot(
    openScene(
      'duration = 3600\ngroup = [{ name = "a", kind = "crowd", count = 10000, area = { circle = { at = [0, 0], radius = 150 } } }]',
    ),
  );
  const memoryAt = (time) => {
    shot.seek(time, false, never);
    return shot.progress().memoryBytes;
  };
  const [early, late] = [memoryAt(26), memoryAt(80)];
  assert.ok(late < 1.1 * early && late < 512 << 20, `${early} and then ${late} bytes`);
});

test("adding a group recomputes only the frames from its spawn time on", () => {
  const shot = new Shot(openScene(MARCH));
  shot.simulateAhead(never);
  const herd = '{ name = "b", kind = "herd", count = 9, radius = 0.5, at = [8, 5], from = 15.1 }';
  const edited = MARCH.replace("[-12, 0] }", `$&, ${herd}`);
  shot.edit(openScene(edited));
  assert.equal(shot.progress().resumedFrom, 15);
  const fresh = new Shot(openScene(edited));
  for (const run of [shot, fresh]) run.simulateAhead(never);
  assert.equal(shot.progress().hash, fresh.progress().hash);
});

test("sharing a baked level with another scene does not change the result", () => {
  const files = {
    "keep.obj": readFileSync(new URL("../../scenes/levels/keep.obj", import.meta.url)),
  };
  const text = (name) => `duration = 1
    ground = { level = "keep.obj", up = "z" }
    group = [{ name = "${name}", kind = "crowd", positions = [[-20, 0]], radius = 0.1 }]`;
  const first = World.fromScene(text("a"), { files });
  const shared = World.fromScene(text("b"), { files });
  for (const world of [first, shared]) world.step();
  const hash = shared.stateHash();
  for (const world of [first, shared]) world.free();
  const alone = World.fromScene(text("b"), { files });
  alone.step();
  assert.equal(alone.stateHash(), hash);
});

test("a pre-roll is simulated in slices, and then gives the first frame", () => {
  const text = `preroll = 3\n${MARCH}`;
  const [shot, scene] = [new Shot(openScene(text)), openScene(text)];
  let steps = 0;
  assert.equal(
    shot.seek(0, false, () => ++steps > 30),
    false,
  );
  assert.equal(Math.round(shot.progress().simulatedUntil), -2);
  assert.ok(shot.seek(0, false, never));
  scene.nextFrame();
  assert.deepEqual(shot.frame([], 0).agentSamples, agentSamples(scene));
});

test("a building is drawn at the height at which the engine has it, before and after its edits", () => {
  const text = `duration = 9
    obstacle = [
      { name = "a", base = 2, circle = { at = [0, 0], radius = 1 } },
      { name = "b", base = 5, circle = { at = [5, 0], radius = 1 } },
    ]
    edit = [
      { time = 4, obstacle = "a", circle = { at = [0, 3], radius = 1 } },
      { time = 2, obstacle = "b", circle = { at = [5, 3], radius = 1 } },
    ]`;
  const { bases } = sceneInfo(openScene(text));
  const placesAt = (time) =>
    buildingsAt(read(text), bases, time).map(({ area, base }) => [...area.circle.at, base]);
  assert.deepEqual([0, 3, 5].map(placesAt).map(String), [
    "0,0,2,5,0,5",
    "0,0,2,5,3,5",
    "0,3,2,5,3,5",
  ]);
});

test("members that are split off keep the group whose colour they have", () => {
  const split = `duration = 2
group = [{ name = "a", kind = "formation", count = 4, at = [0, 0] }]
order = [{ group = "a", time = 1, split = { into = "b", count = 2, part = "rear" } }]`;
  const samples = [...runFromStart(split, 2)];
  const column = (key) => samples.filter((_, k) => k % AGENT_SAMPLE_LENGTH === AGENT_SAMPLE[key]);
  assert.deepEqual(column("group").sort(), [0, 0, 1, 1]);
  assert.deepEqual(column("homeGroup"), [0, 0, 0, 0]);
});
