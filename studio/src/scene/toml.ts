// Changes one value of a TOML text, and leaves every other character, comments included.

import { type AST, getStaticTOMLValue, parseTOML } from "toml-eslint-parser";

export type Path = readonly (string | number)[];
export type Range = readonly [from: number, to: number];
type Table = Record<string, unknown>;

/** A table or a value in the text. `whole` includes a value's key. */
interface Place {
  path: Path;
  node: AST.TOMLTopLevelTable | AST.TOMLTable | AST.TOMLContentNode;
  whole: Range;
}

/** The longest line that a list is written on, in characters. */
const WIDTH = 90;
/** The keys whose values are choices that the studio looks at. */
const CHOICES = ["kind", "up"];

const parse = (text: string) => parseTOML(text, { tomlVersion: "1.1" });
const isTable = (value: unknown): value is Table =>
  typeof value === "object" && value !== null && !Array.isArray(value);
const leads = (head: Path, path: Path) => head.every((key, index) => key === path[index]);
const splice = (text: string, [from, to]: Range, piece = "") =>
  text.slice(0, from) + piece + text.slice(to);
const lineEnd = (text: string, at: number) => `${text}\n`.indexOf("\n", at);

const lowered = (path: Path) =>
  path.map((key) => (typeof key === "string" ? key.toLowerCase() : key));

/** The engine takes keys and choices in any letter case. */
function inLowerCase(value: unknown, key = ""): unknown {
  if (typeof value === "string") return CHOICES.includes(key) ? value.toLowerCase() : value;
  if (Array.isArray(value)) return value.map((item) => inLowerCase(item));
  if (!isTable(value)) return value;
  const entries = Object.entries(value).map(([name, item]) => [name.toLowerCase(), item] as const);
  return Object.fromEntries(entries.map(([name, item]) => [name, inLowerCase(item, name)]));
}

export function read(text: string, path: Path = []): unknown {
  const all = inLowerCase(getStaticTOMLValue(parse(text)));
  return path.reduce((value, key) => (value as Table | undefined)?.[key], all);
}

/** In the order of the text, each before what it holds. */
export function places(text: string): Place[] {
  const found: Place[] = [];
  const visit = (path: Path, node: Place["node"], whole: Range) => {
    found.push({ path: lowered(path), node, whole });
    if (node.type === "TOMLValue") return;
    if (node.type === "TOMLArray") {
      for (const [index, item] of node.elements.entries())
        visit([...path, index], item, item.range);
      return;
    }
    for (const item of node.body) {
      if (item.type === "TOMLTable") visit(item.resolvedKey, item, item.range);
      else visit([...path, ...getStaticTOMLValue(item.key)], item.value, item.range);
    }
  };
  visit([], parse(text).body[0], [0, text.length]);
  return found;
}

/** Sets the value at a path, or with `undefined` removes it. */
export function set(text: string, path: Path, value: unknown): string {
  const old = read(text, path);
  if (JSON.stringify(old) === JSON.stringify(value)) return text;
  if (value === undefined) return remove(text, path);
  if (isTable(old) && isTable(value)) {
    const keys = new Set([...Object.keys(value), ...Object.keys(old)]);
    return [...keys].reduce((draft, key) => set(draft, [...path, key], value[key]), text);
  }
  const own = places(text).find(
    (place) => place.path.length === path.length && leads(path, place.path),
  );
  const hasComments = own?.node.type === "TOMLArray" && text.slice(...own.node.range).includes("#");
  if (hasComments && Array.isArray(value) && value.length === (old as unknown[]).length) {
    return value.reduce((draft, item, index) => set(draft, [...path, index], item), text);
  }
  if (own && own.node.type !== "TOMLTable") return splice(text, own.node.range, written(value));
  const [rest, parent] = [remove(text, path), path.slice(0, -1)];
  if (read(rest, parent) === undefined) return set(rest, parent, { [`${path.at(-1)}`]: value });
  return insert(rest, path, value);
}

/** Sets several keys of a table. */
export function patch(text: string, path: Path, keys: object): string {
  return Object.entries(keys).reduce(
    (draft, [key, value]) => set(draft, [...path, key], value),
    text,
  );
}

/** Removes tables of a top-level list. */
export function removeAll(text: string, list: string, indices: number[]): string {
  const lastFirst = indices.toSorted((a, b) => b - a);
  return lastFirst.reduce((draft, index) => set(draft, [list, index], undefined), text);
}

/** Adds a table to a top-level list, in the style that the list has. */
export function append(text: string, key: string, table: object): string {
  const own = places(text).filter(({ path }) => path[0] === key);
  const list = own[0]?.node;
  if (list?.type === "TOMLArray") return extend(text, list.range, list.elements, written(table));
  const lines = given(table).map(([name, value]) => `${name} = ${written(value)}`);
  const last = own.findLast(({ node }) => node.type === "TOMLTable");
  const spelt = list?.type === "TOMLTable" ? list.resolvedKey[0] : key;
  const at = last ? lineEnd(text, last.whole[1]) : text.trimEnd().length;
  const result = splice(text, [at, at], `\n\n[[${spelt}]]\n${lines.join("\n")}`);
  return result.endsWith("\n") ? result : `${result}\n`;
}

function insert(text: string, path: Path, value: unknown): string {
  const holders = places(text).filter((place) => leads(place.path, path));
  const { node, path: head } = holders.reduce((a, b) => (b.path.length > a.path.length ? b : a));
  const line = `${path.slice(head.length).join(".")} = ${written(value)}`;
  if (node.type === "TOMLInlineTable") return extend(text, node.range, node.body, line);
  const lines = "body" in node ? node.body.filter((item) => item.type === "TOMLKeyValue") : [];
  if (node.type === "TOMLTopLevelTable" && lines.length === 0) return `${line}\n${text}`;
  const at = lineEnd(text, (lines.at(-1) ?? node).range[1]);
  return splice(text, [at, at], `\n${line}`);
}

/** Adds an item to a list or an inline table: on a line of its own, if the last has one. */
function extend(text: string, [open]: Range, items: { range: Range }[], item: string): string {
  const last = items.at(-1)?.range;
  if (!last) return splice(text, [open + 1, open + 1], item);
  const indent = text.slice(text.lastIndexOf("\n", last[0]) + 1, last[0]);
  const end = lineEnd(text, last[1]);
  const rest = text.slice(last[1], end).match(/^\s*(,?)\s*(#.*)?$/);
  if (indent.trim() || !rest) return splice(text, [last[1], last[1]], `, ${item}`);
  const longer = splice(text, [end, end], `\n${indent}${item},`);
  return rest[1] ? longer : splice(longer, [last[1], last[1]], ",");
}

function remove(text: string, path: Path): string {
  const doomed = places(text).filter((place) => leads(path, place.path));
  const cuts: Range[] = [];
  for (const { node, whole } of doomed) {
    if (whole[0] < (cuts.at(-1)?.[1] ?? 0)) continue;
    const header = node.type === "TOMLTable" && text.slice(node.key.range[1]).match(/^\s*\]\]?/);
    if (header) cuts.push([whole[0], node.key.range[1] + header[0].length]);
    else cuts.push(withComma(text, whole));
  }
  return cuts.reduceRight(cut, text);
}

/** An item of a list or an inline table takes one comma with it. */
function withComma(text: string, [from, to]: Range): Range {
  const after = text.slice(to).match(/^\s*,[ \t]*/);
  if (after) return [from, to + after[0].length];
  const before = text.slice(text.lastIndexOf("\n", from) + 1, from).match(/,\s*$/);
  return [from - (before?.[0].length ?? 0), to];
}

/** A line that is left empty goes too. */
function cut(text: string, [from, to]: Range): string {
  const [start, end] = [text.lastIndexOf("\n", from - 1) + 1, lineEnd(text, to)];
  if (text.slice(start, from).trim()) return splice(text, [from, to]);
  const remark = text.slice(to, end).trim();
  if (remark) return splice(text, [from, end], remark);
  const isApart = text[start - 2] === "\n" && (text[end + 1] ?? "\n") === "\n";
  return splice(text, [isApart ? start - 1 : start, end + 1]);
}

function given(table: object): [string, unknown][] {
  return Object.entries(table).filter(([, value]) => value !== undefined);
}

function written(value: unknown): string {
  if (isTable(value)) {
    return `{ ${given(value)
      .map(([key, item]) => `${key} = ${written(item)}`)
      .join(", ")} }`;
  }
  if (!Array.isArray(value)) return JSON.stringify(value);
  const lines = [""];
  for (const item of value.map(written)) {
    if (`${lines.at(-1)}`.length + item.length > WIDTH) lines.push("");
    lines[lines.length - 1] += ` ${item},`;
  }
  return lines.length > 1 ? `[\n ${lines.join("\n ")}\n]` : `[${lines[0]?.slice(1, -1)}]`;
}
