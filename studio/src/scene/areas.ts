// Circles, boxes and polygons.

import { type Area, type Point, rounded } from "./model";

const SMALLEST = 0.2;
const CIRCLE_SIDES = 40;

export const xy = ([x = 0, y = 0]: Point): [number, number] => [x, y];
export const tidy = (point: Point) => point.map((value) => rounded(value));

export function apart(a: Point, b: Point): number {
  return Math.hypot(...between(a, b));
}

export function between(from: Point, to: Point): [number, number] {
  const [[ax, ay], [bx, by]] = [xy(from), xy(to)];
  return [bx - ax, by - ay];
}

/** In degrees anticlockwise from +x. */
export function bearing(from: Point, to: Point): number {
  const [x, y] = between(from, to);
  return (Math.atan2(y, x) * 180) / Math.PI;
}

/** The point at an offset from an origin, in a frame that is turned by `angle` degrees. */
export function offset(origin: Point, by: Point, angle = 0): Point {
  const [[x, y], [ahead, left], turn] = [xy(origin), xy(by), (angle * Math.PI) / 180];
  const [cos, sin] = [Math.cos(turn), Math.sin(turn)];
  return [x + ahead * cos - left * sin, y + ahead * sin + left * cos, ...origin.slice(2)];
}

export function mean(points: Point[]): Point {
  const sum = (axis: 0 | 1) => points.reduce((total, point) => total + xy(point)[axis], 0);
  return [sum(0) / points.length, sum(1) / points.length];
}

/** With every form's key, so that setting them all replaces an area of any form. */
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

export function moved({ circle, box, polygon }: Area, by: Point): Area {
  const shifted = (point: Point) => tidy(offset(point, by));
  return {
    circle: circle && { ...circle, at: shifted(circle.at) },
    box: box && { ...box, at: shifted(box.at) },
    polygon: polygon?.map(shifted),
  };
}

export function turned(area: Area, degrees: number): Area {
  const { box, polygon } = area;
  const angle = (Math.round((box?.angle ?? 0) + degrees + 540) % 360) - 180;
  const middle = centre(area);
  return {
    circle: area.circle,
    box: box && { ...box, angle: angle || undefined },
    polygon: polygon?.map((corner) => tidy(offset(middle, between(middle, corner), degrees))),
  };
}

/** With its first corner at a point, and its centre where it is. */
export function stretched(area: Area, to: Point): Area {
  const [{ circle, box, polygon }, middle] = [area, centre(area)];
  const length = (value: number) => Math.max(SMALLEST, rounded(Math.abs(value)));
  const half = offset([0, 0], between(middle, to), -(box?.angle ?? 0));
  const factor = length(apart(middle, to)) / length(apart(middle, polygon?.[0] ?? to));
  const scaled = (corner: Point) => between(middle, corner).map((value) => value * factor);
  return {
    circle: circle && { ...circle, radius: length(apart(middle, to)) },
    box: box && { ...box, size: half.map((value) => length(2 * value)) },
    polygon: polygon?.map((corner) => tidy(offset(middle, scaled(corner)))),
  };
}

/** The fewest of a line's points that keep it within `tolerance`, by Douglas and Peucker's method. */
export function simplified(line: Point[], tolerance: number): Point[] {
  const [first, last] = [line[0], line.at(-1)];
  if (!first || !last || line.length < 3) return line;
  const strays = line.map((point) => {
    const [along, aside] = xy(offset([0, 0], between(first, point), -bearing(first, last)));
    return Math.hypot(Math.max(-along, along - apart(first, last), 0), aside);
  });
  const worst = strays.indexOf(Math.max(...strays));
  if (Math.max(...strays) <= tolerance) return [first, last];
  const [head, tail] = [line.slice(0, worst + 1), line.slice(worst)];
  return [...simplified(head, tolerance).slice(0, -1), ...simplified(tail, tolerance)];
}
