// A legion marches past a tower, and is rolled back to march again.
import { init, World } from "muster-crowd";

await init();
const world = new World({ ground: { size: [100, 60] } });
world.addObstacle({ circle: { at: [0, 0], radius: 4 } });
const legion = world.addGroup({ kind: "formation", count: 100, at: [-25, 0] });
world.order(legion, { go: { to: [25, 0], facing: 0 } });

const start = world.snapshot();
for (const take of [1, 2]) {
  world.restore(start);
  while (!world.isDone(legion)) world.step(1 / 30); // then draw world.positions and world.headings
  console.log(`take ${take}: arrived after ${world.time.toFixed(1)} s, hash ${world.stateHash()}`);
}
