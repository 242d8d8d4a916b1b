// The tools and the timeline do what they seem to.

import assert from "node:assert/strict";
import { test } from "node:test";
import { programHash, runProgram } from "./program.js";
import { legion } from "./samples.js";
import { openStudioOn } from "./user.js";

async function openFromAbove(t, text) {
  const user = await openStudioOn(t, text);
  await user.press("Top");
  return user;
}

async function send(user, point, isQueued = false) {
  await user.press("Send");
  if (isQueued) await user.page.keyboard.down("Shift");
  await user.drag([point]);
  await user.page.keyboard.up("Shift");
}

/** The agents' positions in the last frame that the program writes. */
function finalPositions(t, text) {
  const [header, ...rows] = `${runProgram(t, { "a.toml": text })[1]}`
    .trim()
    .split("\n")
    .map((row) => row.split(","));
  const field = (row, name) => Number(row[header.indexOf(name)]);
  const last = rows.filter((row) => field(row, "time") === field(rows.at(-1), "time"));
  return last.map((row) => [field(row, "x"), field(row, "y")]);
}

test("a word and a Send at one time both happen, whichever comes first, and the word is upright", async (t) => {
  const start = legion("", 60).replace("count = 12", "count = 40");
  const user = await openFromAbove(t, start);
  const actions = [() => user.enter("Or a word", "T"), () => send(user, [0.25, 0.5])];
  for (const sequence of [actions, actions.toReversed()]) {
    await user.openScene(start);
    await user.press(/^legion/);
    await user.scrubTo(2);
    for (const action of sequence) await action();
    const { to } = (await user.scene()).order.find(({ go }) => go).go;
    const points = finalPositions(t, await user.text()).map(([x, y]) => [x - to[0], y - to[1]]);
    const widthOf = (part) => Math.max(...part.map(([x]) => x)) - Math.min(...part.map(([x]) => x));
    const [bar, stem] = [points.filter(([, y]) => y > 1), points.filter(([, y]) => y < -2)];
    assert.ok(to[0] < -5 && points.every((point) => Math.hypot(...point) < 10), `${to}`);
    assert.ok(widthOf(bar) > 2 * widthOf(stem), JSON.stringify(points));
  }
});

test("Send and Way keep comments, a loop past its start is a patrol, and keys on a slider delete nothing", async (t) => {
  const order =
    '[[order]]\ngroup = "legion"\ngo = { to = [9, 0], via = [\n  [3, 3], # the well\n  [6, 3], # the gate\n] }\n';
  const user = await openFromAbove(t, legion(order));
  const comments = async () => (await user.text()).match(/#.*/g);
  await send(user, [0.6, 0.4]);
  assert.deepEqual(
    [await comments(), (await user.scene()).order[0].go.via],
    [["# the well", "# the gate"], undefined],
  );
  await user.press("Undo");
  await user.press("Way");
  await user.drag([
    [0.4, 0.3],
    [0.7, 0.3],
    [0.7, 0.7],
    [0.4, 0.7],
    [0.4, 0.3],
    [0.6, 0.3],
  ]);
  assert.deepEqual(
    [await comments(), (await user.scene()).order[0].patrol.points.length],
    [["# the well", "# the gate"], 4],
  );
  const text = await user.text();
  for (const key of ["Backspace", "Delete"])
    await user.page.getByLabel("Speed", { exact: true }).press(key);
  assert.equal(await user.text(), text);
});

test("the shot is the program's after an order is deleted, and warnings outlast a keystroke", async (t) => {
  const user = await openFromAbove(t, legion());
  const { page } = user;
  await user.scrubTo(30);
  await send(user, [0.6, 0.5]);
  await user.scrubTo(5);
  await page.getByLabel("Speed", { exact: true }).fill("2");
  await send(user, [0.4, 0.4], true);
  await user.hash();
  await user.press(/^go to .* at 30 s/);
  await user.press("Delete");
  await page.getByRole("button", { name: /^go to .* at 0 s/ }).waitFor();
  await user.see(programHash(t, { "a.toml": await user.text() }));

  const wall = "obstacle = [{ box = { at = [10, 0], size = [1, 50] }, until = 40 }]";
  await user.openScene(legion(`${wall}\norder = [{ group = "legion", go = { to = [20, 0] } }]`));
  await user.hash();
  await user.see(/Line 5: `legion` cannot reach/);
  await user.editor.press("Control+Home");
  await page.keyboard.press("Enter");
  await user.see(/Line 6: `legion` cannot reach/);
});

test("queued orders, tracks, pauses and pins are on the timeline as they happen", async (t) => {
  const user = await openFromAbove(
    t,
    legion(`order = [
  { group = "legion", time = 20, go = { to = [-4, 0] } },
  { group = "legion", time = 2, go = { to = [3, 0] } },
  { group = "legion", go = { to = [2, 0] } },
  { group = "legion", time = 35, set = { speed = 2 } },
  { group = "legion", time = 35, role = { part = "front", count = 2 } },
]`),
  );
  const { page } = user;
  const boxes = await Promise.all(
    [/^set speed/, /^role/].map((name) => page.getByRole("button", { name }).boundingBox()),
  );
  assert.ok(Math.abs(boxes[0].y - boxes[1].y) >= boxes[0].height, "the pins lie apart");
  await send(user, [0.5, 0.4], true);
  await user.hash();
  const startOf = async (name) =>
    Number((await page.getByRole("button", { name }).getAttribute("title")).match(/at (.*) s/)[1]);
  const [written, sent] = [await startOf(/^go to 2, 0 at/), await startOf(/^go to 0, \d+ at/)];
  assert.ok(written < 20, `the order that is queued in the text starts again at ${written} s`);
  assert.ok(sent > 20 && sent < 35, `${sent}`);

  await user.openScene(
    legion(`order = [
  { group = "legion", wait = 4 },
  { group = "legion", go = { to = [3, 0] } },
  { group = "legion", time = 20, track = [[22, 3, 0], [26, 6, 0]] },
]`),
  );
  await user.dragEvent(/^pause/, 2, 40);
  await page.getByRole("button", { name: "go to 3, 0 at 6 s" }).waitFor();
  await user.dragEvent(/^track/, 5, 40);
  const { order } = await user.scene();
  assert.deepEqual(
    [order[0], order[2].time, order[2].track],
    [
      { group: "legion", wait: 6 },
      25,
      [
        [27, 3, 0],
        [31, 6, 0],
      ],
    ],
  );
});

test("a change at the end happens, and a dragged group goes where it is dropped", async (t) => {
  const user = await openFromAbove(t, legion("", 4).replace("count = 12", "count = 9"));
  await user.drag([
    [0.5, 0.5],
    [0.5, 0.45],
  ]);
  const [start] = (await user.scene()).group;
  assert.ok(start.at[1] > 0.5, "at 0 s a drag moves the start");
  await user.press("Undo");
  await user.scrubTo(4);
  await user.drag([
    [0.5, 0.5],
    [0.7, 0.5],
  ]);
  await user.see("The shot now lasts 24 s");
  const { group, order } = await user.scene();
  assert.deepEqual([group[0].at, order[0].time], [[0, 0], 4]);
  const xs = finalPositions(t, await user.text()).map(([x]) => x);
  assert.ok(order[0].go.to[0] > 3 && xs.every((x) => Math.abs(x - order[0].go.to[0]) < 2), `${xs}`);

  await user.scrubTo(20);
  await user.press("Ground and time");
  for (const duration of [3, 30]) await user.enter("Duration", duration);
  assert.equal(await user.page.getByRole("timer").textContent(), "20.00");
});

test("a building stays where it is dropped from 0 s, and stays deleted", async (t) => {
  const user = await openFromAbove(
    t,
    `duration = 20
obstacle = [{ name = "hut", box = { at = [-8, 0], size = [4, 4] } }]
edit = [{ time = 2, obstacle = "hut", box = { at = [-8, 1], size = [6, 6] } }]`,
  );
  await user.press("hut moves at 2 s");
  await user.settle();
  await user.enter("North", 2);
  assert.deepEqual(
    (await user.scene()).edit.map(({ time, box }) => [time, box.at]),
    [[2, [-8, 2]]],
  );
  await user.scrubTo(5);
  await user.press("from 0 s");
  await user.drag([
    [0.5, 0.5],
    [0.7, 0.5],
  ]);
  const east = Number(await user.page.getByLabel("East").inputValue());
  const { obstacle, edit } = await user.scene();
  assert.ok(east > -5, `${east}`);
  assert.deepEqual([obstacle[0].box, edit], [{ at: [east, 2], size: [6, 6] }, []]);
  await user.press("from now");
  await user.press("Delete");
  await user.waitForText("until");
  await user.scrubTo(10);
  await user.press("hut");
  await user.press("Delete");
  assert.deepEqual((await user.scene()).obstacle, []);
});

test("the forms have sliders for a range of speeds and a herd's spacing, and a renamed shepherd stays", async (t) => {
  const user = await openFromAbove(
    t,
    `duration = 600
group = [
  { name = "sheep", kind = "herd", count = 5, radius = 0.5, speed = [1, 2], at = [0, 0], fears = "rex" },
  { name = "rex", kind = "crowd", positions = [[9, 0]] },
]`,
  );
  const { page } = user;
  await user.press(/^sheep/);
  assert.equal(await page.getByLabel("Spacing").inputValue(), "1.5");
  for (const [label, value] of [
    ["Spacing", "2"],
    ["Speed from", "2.5"],
    ["… up to", "3"],
  ]) {
    await page.getByLabel(label).fill(value);
    await user.settle();
  }
  await user.enter("Members", -5);
  await user.see("Members must be a whole number from 1");
  await user.press("Shepherd");
  await user.drag([[0.6, 0.4]]);
  await user.press("Pause");
  const { group, order } = await user.scene();
  assert.deepEqual(
    [group.length, group[0].count, group[0].spacing, group[0].speed, order[0].group],
    [2, 5, 2, [2.5, 3], "rex"],
  );
});
