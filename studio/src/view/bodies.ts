// The three figures, each of size 1, facing +x with z up.

import {
  BufferAttribute,
  type BufferGeometry,
  Color,
  ConeGeometry,
  CylinderGeometry,
  IcosahedronGeometry,
  Shape,
  ShapeGeometry,
  Vector2,
} from "three";
import { mergeGeometries } from "three/addons/utils/BufferGeometryUtils.js";

type Triple = [number, number, number];

interface Style {
  /** Its own colour, and the share of the group's colour in it. */
  paint?: [string, number];
  /** The x and z of the joint that it swings about, and how far, in radians. */
  swing?: Triple;
  /** How far it beats about the body's long axis. */
  beat?: number;
}

const SKIN: Style = { paint: ["#e8bf9a", 0] };
const DARK: Style = { paint: ["#2b2f3a", 0.15] };

function part(
  shape: BufferGeometry,
  at: Triple,
  { paint = ["#fff", 1], swing = [0, 0, 0], beat = 0 }: Style = {},
) {
  const piece = (shape.index ? shape.toNonIndexed() : shape).translate(...at).deleteAttribute("uv");
  const each = (values: number[]) =>
    new BufferAttribute(
      new Float32Array(Array(piece.getAttribute("position").count).fill(values).flat()),
      4,
    );
  piece.setAttribute("paint", each([...new Color(paint[0]).toArray(), paint[1]]));
  return piece.setAttribute("joint", each([...swing, beat]));
}

const limb = (top: number, foot: number, length: number, sides = 4) =>
  new CylinderGeometry(top, foot, length, sides).rotateX(Math.PI / 2);
const lump = (size: Triple, detail = 0) => new IcosahedronGeometry(1, detail).scale(...size);
const sides = (make: (side: number) => BufferGeometry[]) => [1, -1].flatMap(make);

function walker(): BufferGeometry[] {
  return [
    part(limb(0.14, 0.1, 0.38, 6).scale(0.7, 1, 1), [0, 0, 0.64]),
    part(lump([0.088, 0.084, 0.096]), [0.005, 0, 0.915], SKIN),
    ...sides((side) => [
      part(limb(0.058, 0.04, 0.48), [0, 0.055 * side, 0.24], {
        ...DARK,
        swing: [0, 0.48, 0.5 * side],
      }),
      part(limb(0.042, 0.03, 0.34), [0, 0.158 * side, 0.64], { swing: [0, 0.8, -0.45 * side] }),
    ]),
  ];
}

function animal(): BufferGeometry[] {
  const leg = (x: number, side: number) =>
    part(limb(0.07, 0.045, 0.42), [x, 0.16 * side, 0.21], {
      ...DARK,
      swing: [x, 0.42, 1.7 * x * side],
    });
  return [
    part(lump([0.52, 0.33, 0.3], 1), [0, 0, 0.6], { paint: ["#fff8ea", 0.25] }),
    part(lump([0.22, 0.13, 0.15]), [0.56, 0, 0.82], DARK),
    ...sides((side) => [leg(0.3, side), leg(-0.3, side)]),
  ];
}

function bird(): BufferGeometry[] {
  const flat = (...corners: [number, number][]) =>
    new ShapeGeometry(new Shape(corners.map((it) => new Vector2(...it))));
  return [
    part(lump([0.26, 0.07, 0.07]), [0, 0, 0]),
    part(new ConeGeometry(0.035, 0.12, 4).rotateZ(-Math.PI / 2), [0.28, 0, 0], {
      paint: ["#f2b544", 0],
    }),
    part(flat([-0.12, 0], [-0.38, 0.1], [-0.38, -0.1]), [0, 0, 0]),
    ...sides((side) => [
      part(
        flat(
          [0.12, 0],
          [0.15, 0.24 * side],
          [-0.08, 0.55 * side],
          [-0.06, 0.24 * side],
          [-0.11, 0],
        ),
        [0, 0, 0],
        { beat: 0.7 * side },
      ),
    ]),
  ];
}

/** In the order of the engine's numbers for them. */
export const bodies = () => [walker, animal, bird].map((parts) => mergeGeometries(parts()));
