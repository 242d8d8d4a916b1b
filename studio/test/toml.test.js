import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { test } from "node:test";
import { loadSource } from "./load-source.js";

const { append, read, set } = await loadSource("scene/toml.ts");
const { removeGroup, renameGroup } = await loadSource("scene/groups.ts");

const MIXED_STYLES = `# Head.
duration = 9 # seconds
ground.size = [40, 20]
edit = []
obstacle = [
  # The first.
  { name = "a", circle = { at = [0, 0], radius = 1 } }, # round
  { box = { at = [5, 5], size = [1, 2] } } # last
]

[[group]] # ours
"name" = 'x'
kind = "crowd"
[group.area.circle]
at = [1, 2] # there
radius = 3

# Then.
[[order]]
group = "x"
go.to = [3, 4]`;

const folder = new URL("../../scenes/", import.meta.url);
const examples = readdirSync(folder, { recursive: true }).filter((name) => name.endsWith(".toml"));
const texts = [
  MIXED_STYLES,
  ...examples.map((name) => readFileSync(new URL(name, folder), "utf8")),
];
const comments = (text) => text.match(/#( .*)?$/gm);

function* paths(value, path = []) {
  if (path.length > 0) yield path;
  if (typeof value !== "object") return;
  const entries = Array.isArray(value) ? [...value.entries()].slice(0, 2) : Object.entries(value);
  for (const [key, item] of entries) yield* paths(item, [...path, key]);
}

/** Drops empty tables and lists, since an edit may leave them either empty or missing. */
const pruned = (data) =>
  JSON.parse(JSON.stringify(data), (key, value) =>
    key && typeof value === "object" && Object.values(value).length === 0 ? undefined : value,
  );

test("changing, adding or removing a value keeps all other values and every comment", () => {
  for (const text of texts.filter((text) => text.length < 450 || text === MIXED_STYLES)) {
    for (const path of paths(read(text))) {
      const data = structuredClone(read(text));
      const [parent, key] = [
        path.slice(0, -1).reduce((value, step) => value[step], data),
        path.at(-1),
      ];
      const check = (edited) => {
        assert.deepEqual(pruned(read(edited)), pruned(data), `${path} in\n${edited}`);
        assert.deepEqual(comments(edited), comments(text), `${path} in\n${edited}`);
      };
      let edited = text;
      if (typeof parent[key] !== "object") {
        parent[key] = 'a "b"';
        edited = set(text, path, parent[key]);
      } else if (!Array.isArray(parent[key])) {
        parent[key].extra = { list: [1, 2] };
        edited = set(text, [...path, "extra", "list"], [1, 2]);
      }
      check(edited);
      if (Array.isArray(parent)) parent.splice(key, 1);
      else delete parent[key];
      check(set(edited, path, undefined));
    }
  }
});

test("a table is appended to its list, in whichever style the list is written", () => {
  for (const text of texts) {
    for (const list of ["obstacle", "edit", "group", "order"]) {
      const [data, table] = [read(text), { name: "new", at: [1, 2] }];
      const edited = append(text, list, table);
      assert.deepEqual(read(edited), { ...data, [list]: [...(data[list] ?? []), table] });
      assert.deepEqual(comments(edited), comments(text));
    }
  }
});

test("a change touches only its own characters", () => {
  assert.equal(
    set(MIXED_STYLES, ["group", 0, "area"], { circle: { at: [1, 2], radius: 4 } }),
    MIXED_STYLES.replace("radius = 3", "radius = 4"),
  );
});

test("a group's orders are renamed and removed with the group", () => {
  assert.equal(read(renameGroup(0, "y")(MIXED_STYLES)).order[0].group, "y");
  assert.deepEqual(Object.keys(read(removeGroup(0)(MIXED_STYLES))), [
    "duration",
    "ground",
    "edit",
    "obstacle",
  ]);
});

test("removing a feared group keeps the groups that feared it", () => {
  const text = 'group = [{ name = "dog" }, { name = "sheep", fears = "dog" }]';
  assert.deepEqual(read(removeGroup(0)(text)), { group: [{ name: "sheep" }] });
});

test("keys and enum values in another letter case are read, and keep their spelling", () => {
  const text = '[[Group]]\nName = "A"\nKind = "Crowd"\n';
  assert.deepEqual(read(text), { group: [{ name: "A", kind: "crowd" }] });
  assert.equal(renameGroup(0, "B")(text), text.replace('"A"', '"B"'));
  assert.equal(append(text, "group", { name: "C" }), `${text}\n[[Group]]\nname = "C"\n`);
});

test("a table is inserted below another, in whichever style the list is written", () => {
  for (const text of texts.filter((text) => read(text).order?.length > 1)) {
    const [data, table] = [read(text), { name: "new" }];
    const edited = append(text, "order", table, 0);
    assert.deepEqual(read(edited), { ...data, order: data.order.toSpliced(1, 0, table) });
    assert.deepEqual(comments(edited), comments(text));
  }
});

test("a list that is replaced or removed leaves its comments, and a # in a string is none", () => {
  const text = 'a = { b = [\n  [1, 2], # first\n  "#no",\n  # second\n], c = 1 }\n';
  for (const value of [[[5, 6]], "x", undefined]) {
    const edited = set(text, ["a", "b"], value);
    assert.deepEqual(read(edited), JSON.parse(JSON.stringify({ a: { b: value, c: 1 } })));
    assert.deepEqual(edited.match(/#.*/g), ["# first", "# second"]);
  }
});
