import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { test } from "node:test";
import { source } from "./source.js";

const { append, read, set } = await source("scene/toml.ts");
const { disband, rename } = await source("scene/groups.ts");

const ODD = `# Head.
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
const texts = [ODD, ...examples.map((name) => readFileSync(new URL(name, folder), "utf8"))];
const comments = (text) => text.match(/#( .*)?$/gm);

function* paths(value, path = []) {
  if (path.length > 0) yield path;
  if (typeof value !== "object") return;
  const entries = Array.isArray(value) ? [...value.entries()].slice(0, 2) : Object.entries(value);
  for (const [key, item] of entries) yield* paths(item, [...path, key]);
}

/** Without what is empty, which TOML's tables cannot tell from what is missing. */
const pruned = (data) =>
  JSON.parse(JSON.stringify(data), (key, value) =>
    key && typeof value === "object" && Object.values(value).length === 0 ? undefined : value,
  );

test("any value can be changed, added or removed, and all else stays, with every comment", () => {
  for (const text of texts.filter((text) => text.length < 450 || text === ODD)) {
    for (const path of paths(read(text))) {
      const data = structuredClone(read(text));
      const [holder, key] = [
        path.slice(0, -1).reduce((value, step) => value[step], data),
        path.at(-1),
      ];
      const check = (edited) => {
        assert.deepEqual(pruned(read(edited)), pruned(data), `${path} in\n${edited}`);
        assert.deepEqual(comments(edited), comments(text), `${path} in\n${edited}`);
      };
      let edited = text;
      if (typeof holder[key] !== "object") {
        holder[key] = 'a "b"';
        edited = set(text, path, holder[key]);
      } else if (!Array.isArray(holder[key])) {
        holder[key].extra = { list: [1, 2] };
        edited = set(text, [...path, "extra", "list"], [1, 2]);
      }
      check(edited);
      // A whole list takes the comments between its brackets with it.
      if (path.length === 1 && Array.isArray(holder[key])) continue;
      if (Array.isArray(holder)) holder.splice(key, 1);
      else delete holder[key];
      check(set(edited, path, undefined));
    }
  }
});

test("a table joins the end of its list, in whatever style that is written", () => {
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
    set(ODD, ["group", 0, "area"], { circle: { at: [1, 2], radius: 4 } }),
    ODD.replace("radius = 3", "radius = 4"),
  );
});

test("a group's orders follow its new name, and go with it", () => {
  assert.equal(read(rename(0, "y")(ODD)).order[0].group, "y");
  assert.deepEqual(Object.keys(read(disband(0)(ODD))), ["duration", "ground", "edit", "obstacle"]);
});

test("those who feared a deleted group stay", () => {
  const text = 'group = [{ name = "dog" }, { name = "sheep", fears = "dog" }]';
  assert.deepEqual(read(disband(0)(text)), { group: [{ name: "sheep" }] });
});

test("keys and choices in another letter case are read, and keep their spelling", () => {
  const text = '[[Group]]\nName = "A"\nKind = "Crowd"\n';
  assert.deepEqual(read(text), { group: [{ name: "A", kind: "crowd" }] });
  assert.equal(rename(0, "B")(text), text.replace('"A"', '"B"'));
  assert.equal(append(text, "group", { name: "C" }), `${text}\n[[Group]]\nname = "C"\n`);
});
