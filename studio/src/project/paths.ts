// File names, as scenes and zips spell them.

export const baseName = (path: string) => path.replace(/.*[/\\]/, "");
/** Ends with its separator, unless it is empty. */
export const folderOf = (path: string) => path.slice(0, path.length - baseName(path).length);
export const extensionOf = (path: string) => path.match(/\.([^./\\]*)$/)?.[1]?.toLowerCase() ?? "";
export const isAbsolute = (path: string) => /^([a-z]:)?[/\\]/i.test(path);

/** With `/` between folders, and without a root, a `.`, or a `..` other than at the start. */
export function normalised(path: string): string {
  const parts: string[] = [];
  for (const part of path.replace(/^[a-z]:(?=[/\\])/i, "").split(/[/\\]/)) {
    if (part === ".." && (parts.at(-1) ?? "..") !== "..") parts.pop();
    else if (part !== "" && part !== ".") parts.push(part);
  }
  return parts.join("/");
}

/** A scene's name as the name of a file on any system, without its extension. */
export const fileStem = (name: string) =>
  name.replace(/[/\\:*?"<>|\p{Cc}]/gu, "-").replace(/^[. ]+|[. ]+$/g, "") || "scene";
