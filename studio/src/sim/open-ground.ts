// Finds room for a new group.

import type { Vector, World } from "muster-crowd";
import { sceneInfo } from "muster-crowd/editing";
import type { OpenGround } from "./protocol";

const GRID_SIDE = 9;
const RAY_COUNT = 8;
/** More room than this is no better. */
const AMPLE_ROOM_METRES = 20;
const MAX_SAMPLED_AGENTS = 500;

/** The rectangle round points that are given as `stride` numbers each, x and y first. */
export function boundsOf(numbers: number[], stride: number) {
  const span = (axis: number) => {
    let [low, high] = [Infinity, -Infinity];
    for (let at = axis; at < numbers.length; at += stride)
      [low, high] = [Math.min(low, numbers[at] ?? 0), Math.max(high, numbers[at] ?? 0)];
    return { middle: (low + high) / 2, side: high - low };
  };
  const [x, y] = [span(0), span(1)];
  return { centre: [x.middle, y.middle] as const, size: [x.side, y.side] as const };
}

/**
 * The walkable point that is farthest from walls and agents, and of equals the most central. An
 * endless ground is searched round the `landmarks`. The point has a z only in a level.
 */
export function openGround(world: World, landmarks: number[][]): OpenGround {
  const { ground, level } = sceneInfo(world);
  const surroundings = [[0, 0], ...landmarks].flatMap(([x = 0, y = 0]) =>
    [-2, 2].flatMap((side) => [x + side * AMPLE_ROOM_METRES, y + side * AMPLE_ROOM_METRES]),
  );
  const { centre, size } =
    level.length > 0 ? boundsOf(level, 3) : boundsOf(ground[0]?.flat() ?? surroundings, 2);
  const shares = Array.from({ length: GRID_SIDE }, (_, index) => (index + 0.5) / GRID_SIDE - 0.5);
  const candidates = shares
    .flatMap((x) => shares.map((y) => [x * size[0], y * size[1]] as const))
    .sort((a, b) => Math.hypot(...a) - Math.hypot(...b))
    .map(([x, y]) => world.nearest([centre[0] + x, centre[1] + y]))
    .filter((point) => point !== null);
  const { positions } = world;
  const rooms = candidates.map((point) => {
    const reaches = reachesFrom(world, point);
    return { point, reaches, clearance: Math.min(...reaches, distanceToAgents(positions, point)) };
  });
  const [best] = rooms.sort((a, b) => b.clearance - a.clearance);
  if (!best) return { at: [...centre], area: 0 };
  const area = best.reaches.reduce((sum, reach) => sum + (Math.PI * reach ** 2) / RAY_COUNT, 0);
  return { at: best.point.slice(0, level.length > 0 ? 3 : 2), area };
}

/** How far one can walk straight, in each of a few directions. */
function reachesFrom(world: World, [x, y, z]: Vector): number[] {
  return Array.from({ length: RAY_COUNT }, (_, ray) => {
    const angle = (2 * Math.PI * ray) / RAY_COUNT;
    const to = [
      x + AMPLE_ROOM_METRES * Math.cos(angle),
      y + AMPLE_ROOM_METRES * Math.sin(angle),
      z,
    ];
    const hit = world.raycast([x, y, z], to);
    return hit ? Math.hypot(hit.at[0] - x, hit.at[1] - y) : AMPLE_ROOM_METRES;
  });
}

function distanceToAgents(positions: Float64Array, [x, y]: Vector): number {
  const stride = 3 * Math.ceil(positions.length / 3 / MAX_SAMPLED_AGENTS);
  let least = Infinity;
  for (let at = 0; at < positions.length; at += stride)
    least = Math.min(least, Math.hypot((positions[at] ?? 0) - x, (positions[at + 1] ?? 0) - y));
  return least;
}
