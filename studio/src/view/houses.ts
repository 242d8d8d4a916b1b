// What an obstacle looks like. Roofs and battlements stay within its area and its height.

import {
  BoxGeometry,
  type BufferGeometry,
  CylinderGeometry,
  ExtrudeGeometry,
  MathUtils,
  Shape,
  Vector2,
} from "three";
import { mergeGeometries } from "three/addons/utils/BufferGeometryUtils.js";
import { corners, xy } from "../scene/areas";
import type { Area } from "../scene/model";

/** In metres. What is narrower or lower is a wall or a post. */
const HOUSE_SIDE = 3.5;
const TOWER_RADIUS = 1.5;
const LOWEST = 2.5;
const MERLON = 0.7;

export const outline = (points: number[][]) => new Shape(points.map(([x, y]) => new Vector2(x, y)));

const prism = (points: number[][], depth: number) =>
  new ExtrudeGeometry(outline(points), { depth, bevelEnabled: false });
const drum = (radius: number, from: number, to: number) =>
  new CylinderGeometry(radius, radius, to - from, 40)
    .rotateX(Math.PI / 2)
    .translate(0, 0, (from + to) / 2);

/** Its first material is the roof's, and its second the walls'. */
export function houseOf(area: Area, height: number): BufferGeometry {
  const { circle, box } = area;
  const hasRoof = height >= LOWEST;
  if (circle && hasRoof && circle.radius >= TOWER_RADIUS)
    return tower(circle.radius, height).translate(...xy(circle.at), 0);
  if (!box || !hasRoof || Math.min(...box.size) < HOUSE_SIDE) return prism(corners(area), height);
  const [width, depth] = xy(box.size);
  const turn = MathUtils.degToRad((box.angle ?? 0) + (depth > width ? 90 : 0));
  return cottage(Math.max(width, depth), Math.min(width, depth), height)
    .rotateZ(turn)
    .translate(...xy(box.at), 0);
}

function joined(roof: BufferGeometry[], walls: BufferGeometry[]): BufferGeometry {
  const whole = (parts: BufferGeometry[]) =>
    mergeGeometries(parts.map((part) => (part.index ? part.toNonIndexed() : part)));
  return mergeGeometries([whole(roof), whole(walls)], true);
}

function tower(radius: number, height: number): BufferGeometry {
  const [floor, count] = [height - MERLON, Math.min(48, Math.round(3.5 * radius))];
  const merlons = Array.from({ length: count }, (_, index) =>
    new BoxGeometry(0.45, (3.4 * radius) / count, MERLON)
      .translate(radius - 0.25, 0, floor + MERLON / 2)
      .rotateZ((2 * Math.PI * index) / count),
  );
  return joined([drum(radius - 0.5, floor, floor + 0.15)], [drum(radius, 0, floor), ...merlons]);
}

/** Its ridge runs along x. */
function cottage(length: number, width: number, height: number): BufferGeometry {
  const [half, eaves, tiles] = [width / 2, height - Math.min(0.4 * height, 0.35 * width), 0.2];
  const along = (section: number[][], span: number) =>
    prism(section, span)
      .translate(0, 0, -span / 2)
      .rotateX(Math.PI / 2)
      .rotateZ(Math.PI / 2);
  const gable = (drop: number, reach: number) => [
    [reach, eaves - drop],
    [0, height - drop],
    [-reach, eaves - drop],
  ];
  const wall = half - tiles;
  return joined(
    [along([...gable(0, half), ...gable(tiles, half).reverse()], length)],
    [along([[-wall, 0], [wall, 0], ...gable(tiles / 2, wall)], length - 2 * tiles)],
  );
}
