// Turns a line that was drawn by hand into a few points.

import { bearing, displacement, distance, offset, roundPoint, xy } from "./areas";
import type { Point } from "./model";

// These are shares of the line's length.
const SIMPLIFY_TOLERANCE = 0.012;
/** The widest gap between the start and a later point that still closes a loop. */
const LOOP_GAP = 0.08;
/** The most that may be drawn before a loop, and past its end. */
const LOOP_OVERHANG = 0.3;

const SAMPLE_COUNT = 200;

export const lengthOf = (line: Point[]) =>
  line.reduce((sum, point, index) => sum + distance(line[index - 1] ?? point, point), 0);

export const cornersOf = (line: Point[]) =>
  simplified(line, SIMPLIFY_TOLERANCE * lengthOf(line)).map(roundPoint);

/** The corners of the loop that the line closes, if it returns to its start or crosses itself there. */
export function loopOf(line: Point[]): Point[] | undefined {
  const [samples, length] = [resampled(line), lengthOf(line)];
  const overhang = LOOP_OVERHANG * SAMPLE_COUNT;
  const returns = samples.slice(0, overhang).map((start, first) => {
    const gaps = samples.slice(-overhang).map((point) => distance(start, point));
    const gap = Math.min(...gaps);
    return { first, gap, last: samples.length - gaps.length + gaps.indexOf(gap) };
  });
  const loop =
    returns.find(({ gap }) => gap < length / SAMPLE_COUNT) ??
    returns.slice(0, 1).find(({ gap }) => gap < LOOP_GAP * length);
  const corners = loop ? cornersOf(samples.slice(loop.first, loop.last + 1)).slice(0, -1) : [];
  return corners.length > 2 ? corners : undefined;
}

/** Points at even distances along the line. */
function resampled(line: Point[]): Point[] {
  const spacing = lengthOf(line) / SAMPLE_COUNT;
  const samples = line.slice(0, 1);
  let ahead = spacing;
  for (const [index, to] of line.entries()) {
    const from = line[index - 1] ?? to;
    const length = distance(from, to);
    for (; ahead < length; ahead += spacing)
      samples.push(from.map((value, axis) => value + (((to[axis] ?? 0) - value) * ahead) / length));
    ahead -= length;
  }
  return [...samples, ...line.slice(-1)];
}

/** Douglas-Peucker simplification: the result stays within `tolerance` of the line. */
function simplified(line: Point[], tolerance: number): Point[] {
  const [first, last] = [line[0], line.at(-1)];
  if (!first || !last || line.length < 3) return line;
  const deviations = line.map((point) => {
    const [along, across] = xy(offset([0, 0], displacement(first, point), -bearing(first, last)));
    return Math.hypot(Math.max(-along, along - distance(first, last), 0), across);
  });
  const farthest = deviations.indexOf(Math.max(...deviations));
  if (Math.max(...deviations) <= tolerance) return [first, last];
  const [head, tail] = [line.slice(0, farthest + 1), line.slice(farthest)];
  return [...simplified(head, tolerance).slice(0, -1), ...simplified(tail, tolerance)];
}
