import { readFileSync, writeFileSync } from "node:fs";
import { World } from "muster-crowd";

const [scene, steps, from, to] = process.argv.slice(2);
const world = await World.load(scene);
if (from) world.restore(readFileSync(from));
const seconds = Array.from({ length: Number(steps) }, () => {
  const started = performance.now();
  world.step();
  console.assert(world.positions.length === 3 * world.headings.length);
  return (performance.now() - started) / 1000;
});
if (to) writeFileSync(to, world.snapshot());
console.log([...seconds, world.stateHash()].join("\n"));
