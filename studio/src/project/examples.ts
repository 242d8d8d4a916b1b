// The scenes of the project's `scenes` folder.

import { keep } from "./files";
import { openScene } from "./opening";

export interface Example {
  folder: string;
  name: string;
  /** The comment that it starts with. */
  story: string;
  text: string;
}

const ROOT = "../../../scenes/";
const texts = import.meta.glob<string>("../../../scenes/*/*.toml", {
  query: "?raw",
  import: "default",
  eager: true,
});
const addresses = import.meta.glob<string>(["../../../scenes/*/*", "!**/*.toml"], {
  query: "?url",
  import: "default",
  eager: true,
});

export const EXAMPLES: Example[] = Object.entries(texts).map(([path, whole]) => {
  const [folder = "", name = ""] = path.slice(ROOT.length, -".toml".length).split("/");
  // What the tests expect of it no longer holds once it is edited.
  const text = whole.replace(/^# expect:.*\n/gm, "");
  const story = text.match(/^(#.*\n)+/)?.[0].replace(/^# ?/gm, "") ?? "";
  return { folder, name, story, text };
});

export async function openExample({ folder, name, text }: Example): Promise<void> {
  const files: Record<string, string> = {};
  for (const [path, address] of Object.entries(addresses)) {
    const file = path.replace(`${ROOT}${folder}/`, "");
    if (!text.includes(`"${file}"`)) continue;
    files[file] = await keep(new Uint8Array(await (await fetch(address)).arrayBuffer()));
  }
  openScene({ name, text, files }, true);
}
