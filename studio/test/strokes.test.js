import assert from "node:assert/strict";
import { test } from "node:test";
import { loadSource } from "./load-source.js";

const { lengthOf, loopOf } = await loadSource("scene/strokes.ts");

/** Along a circle of radius 10. */
const arc = (degrees) =>
  Array.from({ length: degrees / 5 + 1 }, (_, step) =>
    [Math.cos, Math.sin].map((axis) => 10 * axis((step * 5 * Math.PI) / 180)),
  );

test("a circle is one loop, whether it stops a little short of its start or goes past it", () => {
  for (const degrees of [345, 360, 380, 420, 480]) {
    const loop = loopOf(arc(degrees));
    const turns = lengthOf([...loop, loop[0]]) / (20 * Math.PI);
    assert.ok(turns > 0.93 && turns < 1.01, `${degrees}° gives ${turns} turns`);
  }
});

test("a loop whose two ends cross loses both ends", () => {
  const loop = loopOf([
    [-6, 0],
    [20, 0],
    [20, 20],
    [0, 20],
    [0, -6],
  ]);
  assert.equal(loop.length, 4);
  assert.ok(Math.hypot(...loop[0]) < 0.6, `${loop[0]}`);
});

test("an open line is no loop", () => {
  const hairpin = [
    [0, 8],
    [5, 1],
    [30, 1],
    [30, -1],
    [5, -1],
    [0, -8],
  ];
  for (const line of [
    [],
    [[1, 1]],
    [
      [0, 0],
      [9, 0],
    ],
    arc(180),
    arc(300),
    hairpin,
  ])
    assert.equal(loopOf(line), undefined, JSON.stringify(line));
});
