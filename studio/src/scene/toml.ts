// Changes one value of a TOML text, and leaves every other character, comments included.

import { type AST, getStaticTOMLValue, parseTOML } from "toml-eslint-parser";

export type KeyPath = readonly (string | number)[];
export type TextRange = readonly [from: number, to: number];
type Table = Record<string, unknown>;

/** A table or a value in the text. The `fullRange` of a value includes its key. */
interface LocatedNode {
  path: KeyPath;
  node: AST.TOMLTopLevelTable | AST.TOMLTable | AST.TOMLContentNode;
  fullRange: TextRange;
}

/** Longer lists are wrapped. */
const MAX_LINE_CHARS = 90;
/** The enum-valued keys that the studio reads. */
const ENUM_KEYS = ["kind", "up"];
const STRING_OR_COMMENT = /"(?:[^"\\\n]|\\.)*"|'[^'\n]*'|#.*/g;

/** The engine skips a byte order mark. A space in its place keeps all offsets. */
const parse = (text: string) => parseTOML(text.replace(/^\ufeff/, " "), { tomlVersion: "1.1" });
const isTable = (value: unknown): value is Table =>
  typeof value === "object" && value !== null && !Array.isArray(value);
const isPrefix = (prefix: KeyPath, path: KeyPath) =>
  prefix.every((key, index) => key === path[index]);
const splice = (text: string, [from, to]: TextRange, piece = "") =>
  text.slice(0, from) + piece + text.slice(to);
const lineEnd = (text: string, at: number) => `${text}\n`.indexOf("\n", at);

const lowerCasePath = (path: KeyPath) =>
  path.map((key) => (typeof key === "string" ? key.toLowerCase() : key));

/** The engine accepts keys and enum values in any letter case. */
function lowerCaseKeys(value: unknown, key = ""): unknown {
  if (typeof value === "string") return ENUM_KEYS.includes(key) ? value.toLowerCase() : value;
  if (Array.isArray(value)) return value.map((item) => lowerCaseKeys(item));
  if (!isTable(value)) return value;
  const entries = Object.entries(value).map(([name, item]) => [name.toLowerCase(), item] as const);
  return Object.fromEntries(entries.map(([name, item]) => [name, lowerCaseKeys(item, name)]));
}

export function read(text: string, path: KeyPath = []): unknown {
  const root = lowerCaseKeys(getStaticTOMLValue(parse(text)));
  return path.reduce((value, key) => (value as Table | undefined)?.[key], root);
}

/** Every string in a text, which need not be valid TOML. */
export const stringsIn = (text: string): string[] =>
  (text.match(STRING_OR_COMMENT) ?? []).flatMap((token) => stringOf(token) ?? []);

/** Replaces each string that is a key of `replacements`. */
export const replaceStrings = (text: string, replacements: Map<string, string>): string =>
  text.replace(STRING_OR_COMMENT, (token) => {
    const replacement = replacements.get(stringOf(token) ?? "");
    return replacement === undefined ? token : toToml(replacement);
  });

function stringOf(token: string): string | undefined {
  if (token[0] === "#") return undefined;
  try {
    return token.includes("\\") ? `${read(`key = ${token}`, ["key"])}` : token.slice(1, -1);
  } catch {
    return undefined;
  }
}

/** Every table and value, in text order, with parents before their children. */
export function locateNodes(text: string): LocatedNode[] {
  const found: LocatedNode[] = [];
  const visit = (path: KeyPath, node: LocatedNode["node"], fullRange: TextRange) => {
    found.push({ path: lowerCasePath(path), node, fullRange });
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
export function set(text: string, path: KeyPath, value: unknown): string {
  const old = read(text, path);
  if (JSON.stringify(old) === JSON.stringify(value)) return text;
  if (value === undefined) return remove(text, path);
  if (isTable(old) && isTable(value)) {
    const keys = new Set([...Object.keys(value), ...Object.keys(old)]);
    return [...keys].reduce((draft, key) => set(draft, [...path, key], value[key]), text);
  }
  const existing = locateNodes(text).find(
    (located) => located.path.length === path.length && isPrefix(path, located.path),
  );
  const hasComments =
    existing?.node.type === "TOMLArray" && text.slice(...existing.node.range).includes("#");
  if (hasComments && Array.isArray(value) && value.length === (old as unknown[]).length) {
    return value.reduce((draft, item, index) => set(draft, [...path, index], item), text);
  }
  if (existing && existing.node.type !== "TOMLTable")
    return splice(...withCommentsLifted(text, existing.node.range), toToml(value));
  const [rest, parent] = [remove(text, path), path.slice(0, -1)];
  if (read(rest, parent) === undefined) return set(rest, parent, { [`${path.at(-1)}`]: value });
  return insert(rest, path, value);
}

/** Sets several keys of a table. */
export function patch(text: string, path: KeyPath, keys: object): string {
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

/** Adds a table to a top-level list, in the style that the list has: last, or below table `after`. */
export function append(text: string, key: string, table: object, after = Infinity): string {
  const entries = locateNodes(text).filter(
    ({ path }) => path[0] === key && Number(path[1] ?? 0) <= after,
  );
  const list = entries[0]?.node;
  if (list?.type === "TOMLArray")
    return appendInline(text, list.range, list.elements.slice(0, after + 1), toToml(table));
  const lines = definedEntries(table).map(([name, value]) => `${name} = ${toToml(value)}`);
  const last = entries.findLast(({ node }) => node.type === "TOMLTable");
  const spelling = list?.type === "TOMLTable" ? list.resolvedKey[0] : key;
  const at = last ? lineEnd(text, last.fullRange[1]) : text.trimEnd().length;
  const result = splice(text, [at, at], `\n\n[[${spelling}]]\n${lines.join("\n")}`);
  return result.endsWith("\n") ? result : `${result}\n`;
}

function insert(text: string, path: KeyPath, value: unknown): string {
  const ancestors = locateNodes(text).filter((located) => isPrefix(located.path, path));
  const { node, path: parentPath } = ancestors.reduce((a, b) =>
    b.path.length > a.path.length ? b : a,
  );
  const line = `${path.slice(parentPath.length).join(".")} = ${toToml(value)}`;
  if (node.type === "TOMLInlineTable") return appendInline(text, node.range, node.body, line);
  const lines = "body" in node ? node.body.filter((item) => item.type === "TOMLKeyValue") : [];
  if (node.type === "TOMLTopLevelTable" && lines.length === 0) return `${line}\n${text}`;
  const at = lineEnd(text, (lines.at(-1) ?? node).range[1]);
  return splice(text, [at, at], `\n${line}`);
}

/** Adds an item to a list or an inline table, on its own line if the last item has its own line. */
function appendInline(
  text: string,
  [open]: TextRange,
  items: { range: TextRange }[],
  item: string,
): string {
  const last = items.at(-1)?.range;
  if (!last) return splice(text, [open + 1, open + 1], item);
  const indent = text.slice(text.lastIndexOf("\n", last[0]) + 1, last[0]);
  const end = lineEnd(text, last[1]);
  const rest = text.slice(last[1], end).match(/^\s*(,?)\s*(#.*)?$/);
  if (indent.trim() || !rest) return splice(text, [last[1], last[1]], `, ${item}`);
  const longer = splice(text, [end, end], `\n${indent}${item},`);
  return rest[1] ? longer : splice(longer, [last[1], last[1]], ",");
}

function remove(text: string, path: KeyPath): string {
  const removed = locateNodes(text).filter((located) => isPrefix(path, located.path));
  const cuts: TextRange[] = [];
  for (const { node, fullRange } of removed) {
    if (fullRange[0] < (cuts.at(-1)?.[1] ?? 0)) continue;
    const header = node.type === "TOMLTable" && text.slice(node.key.range[1]).match(/^\s*\]\]?/);
    if (header) cuts.push([fullRange[0], node.key.range[1] + header[0].length]);
    else cuts.push(withComma(text, fullRange));
  }
  return cuts.reduceRight((draft, cut) => cutRange(...withCommentsLifted(draft, cut)), text);
}

/** Copies the comments within a range to lines above it. Returns the text, and the range in it. */
function withCommentsLifted(text: string, [from, to]: TextRange): [string, TextRange] {
  const start = text.lastIndexOf("\n", from - 1) + 1;
  const indent = text.slice(start, from).match(/^[ \t]*/)?.[0];
  const comments = text.slice(from, to).match(STRING_OR_COMMENT) ?? [];
  const lines = comments.map((token) => (token[0] === "#" ? `${indent}${token}\n` : "")).join("");
  return [splice(text, [start, start], lines), [from + lines.length, to + lines.length]];
}

/** Extends the range of an item in a list or an inline table to cover one adjacent comma. */
function withComma(text: string, [from, to]: TextRange): TextRange {
  const after = text.slice(to).match(/^\s*,[ \t]*/);
  if (after) return [from, to + after[0].length];
  const before = text.slice(text.lastIndexOf("\n", from) + 1, from).match(/,\s*$/);
  return [from - (before?.[0].length ?? 0), to];
}

/** Removes a range, and also its line if that becomes empty. */
function cutRange(text: string, [from, to]: TextRange): string {
  const [start, end] = [text.lastIndexOf("\n", from - 1) + 1, lineEnd(text, to)];
  if (text.slice(start, from).trim()) return splice(text, [from, to]);
  const comment = text.slice(to, end).trim();
  if (comment) return splice(text, [from, end], comment);
  const isBetweenBlankLines = text[start - 2] === "\n" && (text[end + 1] ?? "\n") === "\n";
  return splice(text, [isBetweenBlankLines ? start - 1 : start, end + 1]);
}

function definedEntries(table: object): [string, unknown][] {
  return Object.entries(table).filter(([, value]) => value !== undefined);
}

function toToml(value: unknown): string {
  if (isTable(value)) {
    return `{ ${definedEntries(value)
      .map(([key, item]) => `${key} = ${toToml(item)}`)
      .join(", ")} }`;
  }
  if (!Array.isArray(value)) return JSON.stringify(value);
  const lines = [""];
  for (const item of value.map(toToml)) {
    if (`${lines.at(-1)}`.length + item.length > MAX_LINE_CHARS) lines.push("");
    lines[lines.length - 1] += ` ${item},`;
  }
  return lines.length > 1 ? `[\n ${lines.join("\n ")}\n]` : `[${lines[0]?.slice(1, -1)}]`;
}
