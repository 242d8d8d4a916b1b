// Prints a scene's hash at its last frame, or after some steps: node hash.mjs SCENE [STEPS [FROM [TO]]]
// It first restores the snapshot file FROM, and at the end writes one to TO.
import { readFileSync, writeFileSync } from "node:fs";
import { World } from "muster-crowd";

const [scene, steps, from, to] = process.argv.slice(2);
const world = await World.load(scene);
if (from) world.restore(readFileSync(from));
if (steps === undefined) while (world.nextFrame());
for (let step = 0; step < Number(steps); step++) world.step();
if (to) writeFileSync(to, world.snapshot());
console.log(world.stateHash());
