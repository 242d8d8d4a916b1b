// Lines with a constant width on the screen.

import type { Color } from "three";
import { LineMaterial } from "three/addons/lines/LineMaterial.js";
import { LineSegments2 } from "three/addons/lines/LineSegments2.js";
import { LineSegmentsGeometry } from "three/addons/lines/LineSegmentsGeometry.js";
import type { Point } from "../scene/model";

/** Lifts lines so that the ground does not hide them. */
const GROUND_OFFSET_METRES = 0.06;
const NUMBERS_PER_LINE = 7;

/** The segments through the points, in the layout that `ScreenLines.show` takes. */
export function polyline(points: Point[], group: number): number[] {
  const end = ([x = 0, y = 0, z = 0]: Point) => [x, y, z];
  return points
    .slice(1)
    .flatMap((point, index) => [group, ...end(points[index] ?? point), ...end(point)]);
}

export class ScreenLines extends LineSegments2 {
  constructor(widthPixels: number) {
    super(
      new LineSegmentsGeometry(),
      new LineMaterial({ linewidth: widthPixels, vertexColors: true }),
    );
    [this.position.z, this.frustumCulled, this.visible] = [GROUND_OFFSET_METRES, false, false];
  }

  /** Takes seven numbers for each line: an index into `colours` or -1, then its two end points. */
  show(lines: ArrayLike<number>, colours: Color[], defaultColour: Color): void {
    const count = lines.length / NUMBERS_PER_LINE;
    this.visible = count > 0;
    if (!this.visible) return;
    const [ends, tints] = [new Float32Array(6 * count), new Float32Array(6 * count)];
    for (let line = 0; line < count; line++) {
      const colour = colours[lines[line * NUMBERS_PER_LINE] ?? -1] ?? defaultColour;
      for (let part = 0; part < 6; part++)
        ends[6 * line + part] = lines[line * NUMBERS_PER_LINE + 1 + part] ?? 0;
      colour.toArray(tints, 6 * line);
      colour.toArray(tints, 6 * line + 3);
    }
    this.geometry.dispose();
    this.geometry = new LineSegmentsGeometry().setPositions(ends).setColors(tints);
  }
}
