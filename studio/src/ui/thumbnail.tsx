// A small plan of a scene, drawn from its text alone.

import { corners, offset, xy } from "../scene/areas";
import { spawnPointOf } from "../scene/groups";
import { landmarks, waypoints } from "../scene/landmarks";
import type { Group, Point, Scene } from "../scene/model";
import { ordersOf } from "../scene/orders";
import { read } from "../scene/toml";

const GROUP_COLOURS = ["#c8402b", "#1f6fb5", "#13876b", "#d9900a", "#8552a8"];
const MAX_DOTS_PER_ROW = 8;
/** Multiples of this number, modulo 1, are spread evenly. */
const GOLDEN_RATIO_FRACTION = 0.618034;

/** Dots that show roughly where a group spawns. */
function dots(group: Group): Point[] {
  if (Array.isArray(group.positions)) return group.positions;
  const [spawnPoint, count, { circle, box } = {}] = [
    spawnPointOf(group) ?? [],
    group.count ?? 1,
    group.area,
  ];
  const side = Math.min(Math.ceil(Math.sqrt(count)), MAX_DOTS_PER_ROW);
  const [width, depth] = xy(box?.size ?? [0, 0].fill(1.2 * Math.sqrt(count)));
  return Array.from({ length: side * side }, (_, index) => {
    const share = (index + 0.5) / side ** 2;
    if (circle)
      return offset(
        spawnPoint,
        [circle.radius * Math.sqrt(share), 0],
        360 * GOLDEN_RATIO_FRACTION * index,
      );
    const [x, y] = box
      ? [(GOLDEN_RATIO_FRACTION * index) % 1, share]
      : [(index % side) / side, Math.floor(index / side) / side];
    return offset(spawnPoint, [width * (x - 0.5), depth * (y - 0.5)], box?.angle);
  });
}

/** Blank for a text with an error. */
export function Thumbnail({ text }: { text: string }) {
  try {
    return plan(read(text) as Scene);
  } catch {
    return <svg viewBox="-1 -0.5 2 1" aria-hidden="true" />;
  }
}

function plan(scene: Scene) {
  const points = [...landmarks(scene), ...(scene.group ?? []).flatMap(dots)];
  if (!points.flat().every(Number.isFinite)) throw new Error("a point is no list of numbers");
  const allPoints = (points.length > 0 ? points : [[0, 0]]).map(xy);
  const span = (axis: 0 | 1) =>
    [
      Math.min(...allPoints.map((point) => point[axis])),
      Math.max(...allPoints.map((point) => point[axis])),
    ] as const;
  const [[west, east], [south, north]] = [span(0), span(1)];
  const ground =
    scene.ground?.outline ??
    corners({ box: { at: [0, 0], size: scene.ground?.size ?? [2000, 2000] } });
  const halfWidth = 0.58 * Math.max(east - west, 2 * (north - south), 12);
  const svgPoints = (points: Point[]) => points.map((point) => xy(point).join()).join(" ");
  return (
    <svg viewBox="-1 -0.5 2 1" aria-hidden="true">
      <g
        transform={`scale(${1 / halfWidth} ${-1 / halfWidth}) translate(${-(west + east) / 2} ${-(south + north) / 2})`}
      >
        <polygon class="ground" points={svgPoints(ground)} />
        {scene.obstacle?.map((obstacle, index) => (
          <polygon key={index} points={svgPoints(corners(obstacle))} />
        ))}
        {scene.group?.map((group, index) => (
          <g key={group.name} style={{ color: GROUP_COLOURS[index % GROUP_COLOURS.length] }}>
            <polyline
              points={svgPoints([
                spawnPointOf(group) ?? [],
                ...ordersOf(scene, group.name).flatMap(({ order }) => waypoints(order)),
              ])}
            />
            <path
              d={dots(group)
                .map((dot) => `M${xy(dot)}h0`)
                .join("")}
            />
          </g>
        ))}
      </g>
    </svg>
  );
}
