// After any edits and undos, the studio's shot is the one that a fresh run of its text gives.

import assert from "node:assert/strict";
import { test } from "node:test";
import { init, World } from "muster-crowd";
import { playState } from "muster-crowd/editing";
import { loadSource } from "./load-source.js";

const { Shot, faultOf } = await loadSource("sim/shot.ts");
const { append, read, set } = await loadSource("scene/toml.ts");
const { addGroup, setGroupKeys } = await loadSource("scene/groups.ts");
const { giveOrder, moveOrder, queueOrder } = await loadSource("scene/orders.ts");
const { addBuilding, removeBuilding, reshapeBuilding } = await loadSource("scene/buildings.ts");
await init();

/** Set `MUSTER_SEED` for other edits. */
const FIRST_SEED = Number(process.env.MUSTER_SEED ?? 0);
const [SEED_COUNT, EDITS_PER_SEED] = [16, 30];

/** A wall cuts off the east, so that some goals cannot be reached. */
const START = `duration = 12
step = 0.1
fps = 10
ground = { size = [16, 12] }
obstacle = [{ name = "wall", box = { at = [4, 0], size = [0.5, 14] } }]
group = [
  { name = "a", kind = "crowd", positions = [[-2, 2]], speed = 4 },
  { name = "b", kind = "formation", count = 4, at = [-3, -3], speed = 3 },
]
`;

/** A linear congruential generator of whole numbers below a count. */
function randomFrom(seed) {
  let state = Math.imul(seed + 1, 0x9e3779b9);
  return (count) => {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
    return Math.floor((state / 2 ** 32) * count);
  };
}

function randomEdit(text, below) {
  const pick = (list) => list[below(list.length)];
  const { order = [], obstacle = [], group: groups } = read(text);
  const [time, index] = [below(24) / 2, below(groups.length)];
  const [group, to] = [groups[index].name, [below(13) - 6, below(9) - 4]];
  const [anOrder, anObstacle] = [below(order.length), below(obstacle.length)];
  const area = { circle: { at: to, radius: 1 } };
  const addOrder = (keys) => () =>
    append(text, "order", { group, ...keys }, order.length ? anOrder : Infinity);
  const edits = [
    giveOrder(group, { go: { to } }),
    giveOrder(group, { go: { to } }),
    queueOrder(group, { go: { to } }),
    queueOrder(group, { go: { to } }),
    setGroupKeys(index, { speed: 2 + below(3) }),
    addOrder({ go: { to }, wait: below(3) }),
    addOrder({ go: { to }, after: pick(groups).name }),
    addOrder(pick([{ wait: 1 + below(3) }, { set: { speed: 3 } }, { time, halt: true }])),
    addOrder({
      group: "b",
      time,
      form: { shape: { kind: "line" }, ...pick([{ duration: 0.1 }, { marching: true }]) },
    }),
    addOrder({
      group: "b",
      time,
      ...pick([{ split: { into: "c", count: 2 } }, { role: { part: "front", count: 3 } }]),
    }),
    addBuilding("tower", area),
    addGroup("crowd", 2, to),
    () => `# ${to}\n${text}`,
    () =>
      set(
        text,
        ...pick([
          [["duration"], 8 + below(60) / 10],
          [["preroll"], below(2)],
          [["fps"], pick([3, 10])],
        ]),
      ),
    ...(order.length > 0
      ? [1, 2, 3].map(() => () => set(text, ["order", anOrder], undefined))
      : []),
    ...(order.length > 0 ? [moveOrder(anOrder, 0, time)] : []),
    ...(obstacle.length > 0
      ? [reshapeBuilding(anObstacle, area, time), removeBuilding(anObstacle)]
      : []),
  ];
  return pick(edits)(text, time);
}

/** Plays frame by frame, as the program does. Undefined if the engine refuses the text. */
function freshRun(text) {
  let world;
  try {
    world = World.fromScene(text);
    while (world.nextFrame());
    const { starts } = playState(world);
    return {
      hash: world.stateHash(),
      warnings: world.warnings().map(faultOf),
      starts,
      fault: null,
    };
  } catch (error) {
    return world && { fault: faultOf(error) };
  } finally {
    world?.free();
  }
}

test("after any edits and undos, the hash and the warnings are those of a fresh run", () => {
  const seen = { resumed: 0, resumedWithWarnings: 0 };
  for (let seed = FIRST_SEED; seed < FIRST_SEED + SEED_COUNT; seed++) {
    const [below, texts, shot] = [randomFrom(seed), [START], new Shot(World.fromScene(START))];
    for (let edit = 0; edit < EDITS_PER_SEED; edit++) {
      const before = texts.at(-1);
      const text = below(5) === 0 ? texts[below(texts.length)] : randomEdit(before, below);
      const expected = freshRun(text);
      if (!expected) continue;
      texts.push(text);
      shot.edit(World.fromScene(text));
      shot.seek(below(13), false, () => false);
      // The next edit may come before the shot is simulated to its end.
      let steps = below(4) === 0 ? below(60) : Infinity;
      if (!shot.simulateAhead(() => steps-- <= 0)) continue;
      const progress = shot.progress();
      const actual = Object.fromEntries(Object.keys(expected).map((key) => [key, progress[key]]));
      assert.deepEqual({ seed, before, text, ...actual }, { seed, before, text, ...expected });
      seen.resumed += progress.resumedFrom > 0;
      seen.resumedWithWarnings += progress.resumedFrom > 0 && progress.warnings.length > 0;
    }
  }
  assert.ok(seen.resumed > 100 && seen.resumedWithWarnings > 20, JSON.stringify(seen));
});
