// The scenes of the project's `scenes` folder.

import { isPlaying } from "../sim/playback";
import { type FileKeys, registerFile } from "./files";
import { notify } from "./notice";
import { addEmptyScene, addScene } from "./scenes";

export interface Example {
  folder: string;
  name: string;
  /** The comment at the top of the scene file. */
  description: string;
  text: string;
}

/** Opens on a first visit. */
export const FIRST_EXAMPLE = "market_day";

const ROOT = "../../../scenes/";
const texts = import.meta.glob<string>("../../../scenes/*/*.toml", {
  query: "?raw",
  import: "default",
  eager: true,
});
const fileUrls = import.meta.glob<string>(["../../../scenes/*/*", "!**/*.toml"], {
  query: "?url&no-inline",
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
  const files: FileKeys = {};
  for (const [path, url] of Object.entries(fileUrls)) {
    const file = path.replace(`${ROOT}${folder}/`, "");
    if (!text.includes(`"${file}"`)) continue;
    try {
      files[file] = registerFile(await fetchBytes(url));
    } catch (error) {
      const cause = `${file} cannot be fetched (${(error as Error).message})`;
      return notify(`The example cannot be opened: ${cause}. Check the connection, and try again.`);
    }
  }
  addScene({ name, text, files });
  isPlaying.value = true;
}

export async function openFirstExample(): Promise<void> {
  const example = EXAMPLES.find(({ name }) => name === FIRST_EXAMPLE);
  await (example ? openExample(example) : addEmptyScene());
}

async function fetchBytes(url: string): Promise<Uint8Array> {
  const response = await fetch(url);
  // Some servers answer for a missing file with the page itself.
  if (!response.ok || response.headers.get("content-type")?.startsWith("text/html"))
    throw new Error("the server does not have it");
  return new Uint8Array(await response.arrayBuffer());
}
