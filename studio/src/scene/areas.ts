// Circles, boxes and polygons.

import { type Area, type Point, rounded } from "./model";

const MIN_SIZE_METRES = 0.2;
const CIRCLE_SIDES = 40;

export const xy = ([x = 0, y = 0]: Point): [number, number] => [x, y];
export const roundPoint = (point: Point) => point.map((value) => rounded(value));

export function distance(a: Point, b: Point): number {
  return Math.hypot(...displacement(a, b));
}

export function displacement(from: Point, to: Point): [number, number] {
  const [[ax, ay], [bx, by]] = [xy(from), xy(to)];
  return [bx - ax, by - ay];
}

/** The direction from one point to another, in degrees anticlockwise from +x. */
export function bearing(from: Point, to: Point): number {
  const [x, y] = displacement(from, to);
  return (Math.atan2(y, x) * 180) / Math.PI;
}

/** The point at an offset from an origin, in a frame that is turned by `angle` degrees. */
export function offset(origin: Point, by: Point, angle = 0): Point {
  const [[x, y], [forward, left], radians] = [xy(origin), xy(by), (angle * Math.PI) / 180];
  const [cos, sin] = [Math.cos(radians), Math.sin(radians)];
  return [x + forward * cos - left * sin, y + forward * sin + left * cos, ...origin.slice(2)];
}

export function mean(points: Point[]): Point {
  const sum = (axis: 0 | 1) => points.reduce((total, point) => total + xy(point)[axis], 0);
  return [sum(0) / points.length, sum(1) / points.length];
}

/** The area with all three keys present, so that patching a table with it removes the old form. */
export const areaOf = ({ circle, box, polygon }: Area): Area => ({ circle, box, polygon });

export const centre = (area: Area) => area.circle?.at ?? area.box?.at ?? mean(area.polygon ?? []);

export function corners({ circle, box, polygon = [] }: Area): Point[] {
  if (circle) {
    const corner = (_: unknown, side: number) =>
      offset(circle.at, [circle.radius, 0], (360 * side) / CIRCLE_SIDES);
    return Array.from({ length: CIRCLE_SIDES }, corner);
  }
  if (!box) return polygon;
  const [x, y] = xy(box.size.map((side) => side / 2));
  return [
    [x, y],
    [-x, y],
    [-x, -y],
    [x, -y],
  ].map((by) => offset(box.at, by, box.angle));
}

/** The point moved by an x and a y. A third number in `by` becomes the point's z. */
export const translated = (point: Point, by: Point) =>
  roundPoint([...xy(offset(point, by)), ...(by.length > 2 ? by : point).slice(2)]);

export function moved({ circle, box, polygon }: Area, by: Point): Area {
  const shifted = (point: Point) => translated(point, by);
  return {
    circle: circle && { ...circle, at: shifted(circle.at) },
    box: box && { ...box, at: shifted(box.at) },
    polygon: polygon?.map(shifted),
  };
}

export function rotated(area: Area, degrees: number): Area {
  const { box, polygon } = area;
  const angle = (Math.round((box?.angle ?? 0) + degrees + 540) % 360) - 180;
  const pivot = centre(area);
  return {
    circle: area.circle,
    box: box && { ...box, angle: angle || undefined },
    polygon: polygon?.map((corner) =>
      roundPoint(offset(pivot, displacement(pivot, corner), degrees)),
    ),
  };
}

/** The area scaled about its centre, so that its first corner reaches `to`. */
export function resized(area: Area, to: Point): Area {
  const [{ circle, box, polygon }, pivot] = [area, centre(area)];
  const clampedSize = (value: number) => Math.max(MIN_SIZE_METRES, rounded(Math.abs(value)));
  const half = offset([0, 0], displacement(pivot, to), -(box?.angle ?? 0));
  const factor =
    clampedSize(distance(pivot, to)) / clampedSize(distance(pivot, polygon?.[0] ?? to));
  const scaled = (corner: Point) => displacement(pivot, corner).map((value) => value * factor);
  return {
    circle: circle && { ...circle, radius: clampedSize(distance(pivot, to)) },
    box: box && { ...box, size: half.map((value) => clampedSize(2 * value)) },
    polygon: polygon?.map((corner) => roundPoint(offset(pivot, scaled(corner)))),
  };
}
