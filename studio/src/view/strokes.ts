// Lines of a steady width on the screen.

import type { Color } from "three";
import { LineMaterial } from "three/addons/lines/LineMaterial.js";
import { LineSegments2 } from "three/addons/lines/LineSegments2.js";
import { LineSegmentsGeometry } from "three/addons/lines/LineSegmentsGeometry.js";
import type { Point } from "../scene/model";

/** Keeps a line clear of the ground, in metres. */
const LIFT = 0.06;
const LINE_LENGTH = 7;

/** A line through the points, as `Strokes` takes it. */
export function through(points: Point[], group: number): number[] {
  const end = ([x = 0, y = 0, z = 0]: Point) => [x, y, z];
  return points
    .slice(1)
    .flatMap((point, index) => [group, ...end(points[index] ?? point), ...end(point)]);
}

export class Strokes extends LineSegments2 {
  /** In pixels. */
  constructor(width: number) {
    super(new LineSegmentsGeometry(), new LineMaterial({ linewidth: width, vertexColors: true }));
    [this.position.z, this.frustumCulled, this.visible] = [LIFT, false, false];
  }

  /** Takes seven numbers for each line: the index of its colour, or -1 for `plain`, and its two ends. */
  show(lines: ArrayLike<number>, colours: Color[], plain: Color): void {
    const count = lines.length / LINE_LENGTH;
    this.visible = count > 0;
    if (!this.visible) return;
    const [ends, tints] = [new Float32Array(6 * count), new Float32Array(6 * count)];
    for (let line = 0; line < count; line++) {
      const colour = colours[lines[line * LINE_LENGTH] ?? -1] ?? plain;
      for (let part = 0; part < 6; part++)
        ends[6 * line + part] = lines[line * LINE_LENGTH + 1 + part] ?? 0;
      colour.toArray(tints, 6 * line);
      colour.toArray(tints, 6 * line + 3);
    }
    this.geometry.dispose();
    this.geometry = new LineSegmentsGeometry().setPositions(ends).setColors(tints);
  }
}
