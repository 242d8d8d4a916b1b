// The geometry of obstacles. Roofs and battlements stay within an obstacle's area and height.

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

/** An obstacle below these minimum sizes is drawn as a plain prism: a wall or a post. */
const MIN_HOUSE_SIDE_METRES = 3.5;
const MIN_TOWER_RADIUS_METRES = 1.5;
const MIN_ROOFED_HEIGHT_METRES = 2.5;
const MERLON_HEIGHT_METRES = 0.7;

export const outline = (points: number[][]) => new Shape(points.map(([x, y]) => new Vector2(x, y)));

const prism = (points: number[][], depth: number) =>
  new ExtrudeGeometry(outline(points), { depth, bevelEnabled: false });
const cylinder = (radius: number, from: number, to: number) =>
  new CylinderGeometry(radius, radius, to - from, 40)
    .rotateX(Math.PI / 2)
    .translate(0, 0, (from + to) / 2);

/** Material 0 is the roof, and material 1 is the walls. */
export function buildingGeometry(area: Area, height: number): BufferGeometry {
  const { circle, box } = area;
  const hasRoof = height >= MIN_ROOFED_HEIGHT_METRES;
  if (circle && hasRoof && circle.radius >= MIN_TOWER_RADIUS_METRES)
    return tower(circle.radius, height).translate(...xy(circle.at), 0);
  if (!box || !hasRoof || Math.min(...box.size) < MIN_HOUSE_SIDE_METRES)
    return prism(corners(area), height);
  const [width, depth] = xy(box.size);
  const angle = MathUtils.degToRad((box.angle ?? 0) + (depth > width ? 90 : 0));
  return gabledHouse(Math.max(width, depth), Math.min(width, depth), height)
    .rotateZ(angle)
    .translate(...xy(box.at), 0);
}

function mergeRoofAndWalls(roof: BufferGeometry[], walls: BufferGeometry[]): BufferGeometry {
  const merge = (parts: BufferGeometry[]) =>
    mergeGeometries(parts.map((part) => (part.index ? part.toNonIndexed() : part)));
  return mergeGeometries([merge(roof), merge(walls)], true);
}

function tower(radius: number, height: number): BufferGeometry {
  const [floor, count] = [height - MERLON_HEIGHT_METRES, Math.min(48, Math.round(3.5 * radius))];
  const merlons = Array.from({ length: count }, (_, index) =>
    new BoxGeometry(0.45, (3.4 * radius) / count, MERLON_HEIGHT_METRES)
      .translate(radius - 0.25, 0, floor + MERLON_HEIGHT_METRES / 2)
      .rotateZ((2 * Math.PI * index) / count),
  );
  return mergeRoofAndWalls(
    [cylinder(radius - 0.5, floor, floor + 0.15)],
    [cylinder(radius, 0, floor), ...merlons],
  );
}

/** The roof's ridge runs along x. */
function gabledHouse(length: number, width: number, height: number): BufferGeometry {
  const [halfWidth, eaves, roofThickness] = [
    width / 2,
    height - Math.min(0.4 * height, 0.35 * width),
    0.2,
  ];
  const extrudeAlongX = (section: number[][], span: number) =>
    prism(section, span)
      .translate(0, 0, -span / 2)
      .rotateX(Math.PI / 2)
      .rotateZ(Math.PI / 2);
  const gable = (drop: number, halfSpan: number) => [
    [halfSpan, eaves - drop],
    [0, height - drop],
    [-halfSpan, eaves - drop],
  ];
  const wall = halfWidth - roofThickness;
  return mergeRoofAndWalls(
    [extrudeAlongX([...gable(0, halfWidth), ...gable(roofThickness, halfWidth).reverse()], length)],
    [
      extrudeAlongX(
        [[-wall, 0], [wall, 0], ...gable(roofThickness / 2, wall)],
        length - 2 * roofThickness,
      ),
    ],
  );
}
