// Finds a level's storeys, and what the cutaway of each shows.

import { Triangle, Vector3 } from "three";
import type { Point } from "../scene/model";

/** The z of the normal of the steepest triangle that counts as a floor. */
export const MIN_FLOOR_NORMAL_Z = 0.7;
/** A cut is this far above its floor, unless the next storey is nearer. */
const CUT_HEIGHT_METRES = 2.4;
const MIN_STOREY_HEIGHT_METRES = 2;
const BAND_METRES = 0.25;
/** A band of heights with less than this share of the largest band's area is no storey. */
const MIN_AREA_SHARE = 0.04;
const MAX_STOREYS = 24;
const SAMPLE_COUNT = 64;
/** What is less than this above a point does not hide a figure that stands there. */
const MIN_COVER_METRES = 1;

export interface Storey {
  /** The height of its floor. */
  floor: number;
  /** A cutaway hides all that is above this height. */
  cut: number;
}

/** `corners` has nine numbers for each triangle. The callback must not keep its triangle. */
function forEachTriangle(corners: number[], visit: (triangle: Triangle, normalZ: number) => void) {
  const [triangle, normal] = [new Triangle(), new Vector3()];
  for (let at = 0; at < corners.length; at += 9) {
    triangle.a.fromArray(corners, at);
    triangle.b.fromArray(corners, at + 3);
    triangle.c.fromArray(corners, at + 6);
    visit(triangle, triangle.getNormal(normal).z);
  }
}

function floorsOf(corners: number[]): { at: Vector3; area: number }[] {
  const floors: { at: Vector3; area: number }[] = [];
  forEachTriangle(corners, (triangle, normalZ) => {
    if (normalZ >= MIN_FLOOR_NORMAL_Z)
      floors.push({ at: triangle.getMidpoint(new Vector3()), area: triangle.getArea() });
  });
  return floors;
}

/** The heights at which a level has much floor, highest first. */
export function storeysOf(corners: number[]): Storey[] {
  const areas = new Map<number, number>();
  for (const { at, area } of floorsOf(corners)) {
    const band = BAND_METRES * Math.round(at.z / BAND_METRES);
    areas.set(band, (areas.get(band) ?? 0) + area);
  }
  const bands = [...areas].sort((a, b) => b[1] - a[1]);
  const floors: number[] = [];
  for (const [z, area] of bands) {
    if (area < MIN_AREA_SHARE * (bands[0]?.[1] ?? 0) || floors.length === MAX_STOREYS) break;
    if (floors.every((floor) => Math.abs(floor - z) >= MIN_STOREY_HEIGHT_METRES)) floors.push(z);
  }
  return floors
    .sort((a, b) => b - a)
    .map((floor, index) => ({
      floor,
      cut: Math.min(floor + CUT_HEIGHT_METRES, (floors[index - 1] ?? Infinity) - BAND_METRES),
    }));
}

/**
 * For the whole level and then for each storey's cutaway, how many of a sample of the `figures` it
 * shows from above. Without figures, the sample is of the floors.
 */
export function visibilities(corners: number[], storeys: Storey[], figures: Point[]): number[] {
  const points = figures.length > 0 ? figureSamples(figures) : floorSamples(corners);
  const samples = points.map((at) => ({ at, isCovered: false, floorAbove: Infinity }));
  const weights = new Vector3();
  forEachTriangle(corners, ({ a, b, c }, normalZ) => {
    const [west, east] = [Math.min(a.x, b.x, c.x), Math.max(a.x, b.x, c.x)];
    const doubleArea = (b.x - a.x) * (c.y - a.y) - (c.x - a.x) * (b.y - a.y);
    for (const sample of samples) {
      const { x, y, z } = sample.at;
      if (x < west || x > east) continue;
      weights.y = ((x - a.x) * (c.y - a.y) - (c.x - a.x) * (y - a.y)) / doubleArea;
      weights.z = ((b.x - a.x) * (y - a.y) - (x - a.x) * (b.y - a.y)) / doubleArea;
      weights.x = 1 - weights.y - weights.z;
      const height = weights.x * a.z + weights.y * b.z + weights.z * c.z;
      if (!(Math.min(...weights) >= 0 && height > z + MIN_COVER_METRES)) continue;
      sample.isCovered = true;
      // A cutaway does not draw what faces down.
      if (normalZ > 0) sample.floorAbove = Math.min(sample.floorAbove, height);
    }
  });
  // A flat roof is as large as the floor beneath it, which is likelier to be wanted.
  const coveredWeight = figures.length > 0 ? 1 : 2;
  const scoreOf = ({ cut }: Storey) =>
    samples
      .filter(({ at, floorAbove }) => at.z < cut && floorAbove > cut)
      .reduce((sum, { isCovered }) => sum + (isCovered ? coveredWeight : 1), 0);
  return [samples.filter(({ isCovered }) => !isCovered).length, ...storeys.map(scoreOf)];
}

const figureSamples = (figures: Point[]) =>
  figures
    .filter((_, index) => index % Math.ceil(figures.length / SAMPLE_COUNT) === 0)
    .map((point) => new Vector3().fromArray(point));

/** Points that each stand for an equal share of the floor's area. */
function floorSamples(corners: number[]): Vector3[] {
  const floors = floorsOf(corners);
  const share = floors.reduce((sum, { area }) => sum + area, 0) / SAMPLE_COUNT;
  const samples: Vector3[] = [];
  let sum = 0;
  for (const { at, area } of floors)
    for (sum += area; sum > (samples.length + 0.5) * share; ) samples.push(at);
  return samples;
}
