// The scenes of the project's `scenes` folder.

import { storeFile } from "./files";
import { openScene } from "./opening";

export interface Example {
  folder: string;
  name: string;
  /** The comment at the top of the scene file. */
  description: string;
  text: string;
}

const ROOT = "../../../scenes/";
const texts = import.meta.glob<string>("../../../scenes/*/*.toml", {
  query: "?raw",
  import: "default",
  eager: true,
});
const fileUrls = import.meta.glob<string>(["../../../scenes/*/*", "!**/*.toml"], {
  query: "?url",
  import: "default",
  eager: true,
});

export const EXAMPLES: Example[] = Object.entries(texts).map(([path, source]) => {
  const [folder = "", name = ""] = path.slice(ROOT.length, -".toml".length).split("/");
  // The `# expect:` lines are for the tests, and stop being true once the user edits the scene.
  const text = source.replace(/^# expect:.*\n/gm, "");
  const description = text.match(/^(#.*\n)+/)?.[0].replace(/^# ?/gm, "") ?? "";
  return { folder, name, description, text };
});

export async function openExample({ folder, name, text }: Example): Promise<void> {
  const files: Record<string, string> = {};
  for (const [path, url] of Object.entries(fileUrls)) {
    const file = path.replace(`${ROOT}${folder}/`, "");
    if (!text.includes(`"${file}"`)) continue;
    files[file] = await storeFile(new Uint8Array(await (await fetch(url)).arrayBuffer()));
  }
  openScene({ name, text, files }, true);
}
