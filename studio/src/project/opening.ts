// Scenes and other files, on their way in.

import { batch } from "@preact/signals";
import { unzipSync } from "fflate";
import { recruit, reform } from "../scene/groups";
import type { Change } from "../scene/model";
import { set } from "../scene/toml";
import { isPlaying, playhead } from "../sim/playback";
import { activeGroup, editTime, isBusy, selection, tool } from "../tools/state";
import { keep, quoted } from "./files";
import { commit, history, type Project, project } from "./history";
import { notify } from "./notice";

const EMPTY =
  "# An empty ground. Add a group, and send it somewhere.\nduration = 60\n\n[ground]\nsize = [100, 60]\n";
/** The engine reads no larger file, in bytes. */
const LARGEST_FILE = 256 << 20;

type Named = [name: string, bytes: Uint8Array];

const baseName = (path: string) => path.replace(/.*[/\\]/, "");
const extension = (path: string) => path.replace(/.*\./, "").toLowerCase();
const nextOpening = () => 1 + Math.max(0, ...history.value.states.map((state) => state.opening));

export function openScene(
  opened: Pick<Project, "name" | "text" | "files">,
  shouldPlay: boolean,
): void {
  batch(() => {
    commit({ ...opened, origin: "file", opening: nextOpening() });
    [playhead.value, isPlaying.value, selection.value, tool.value] = [
      0,
      shouldPlay,
      null,
      "select",
    ];
  });
}

export function openEmpty(): void {
  openScene({ name: "scene", text: EMPTY, files: {} }, false);
  tool.value = "group";
}

/** A scene with the files that it names, or a level, map or drawing for the present scene. */
export async function openFiles(chosen: File[]): Promise<void> {
  try {
    const all = (await Promise.all(chosen.map(unpacked))).flat();
    const scene = all.find(([name]) => extension(name) === "toml");
    if (!scene) {
      for (const file of all) await adopt(file);
      return;
    }
    const [text, files] = [decoded(scene[1]), {} as Project["files"]];
    for (const path of quoted(text)) {
      const file =
        all.find(([name]) => name === path) ??
        all.find(([name]) => baseName(name) === baseName(path));
      if (file) files[path] = await keep(file[1]);
    }
    openScene({ name: baseName(scene[0]).slice(0, -".toml".length), text, files }, false);
  } catch (error) {
    notify(`The file cannot be opened: ${(error as Error).message}.`);
  }
}

async function unpacked(file: File): Promise<Named[]> {
  if (file.size > LARGEST_FILE) throw new Error(`it is larger than ${LARGEST_FILE >> 20} MB`);
  const bytes = new Uint8Array(await file.arrayBuffer());
  if (extension(file.name) !== "zip") return [[file.name, bytes]];
  return Object.entries(
    unzipSync(bytes, { filter: (entry) => entry.originalSize <= LARGEST_FILE }),
  );
}

function decoded(bytes: Uint8Array): string {
  const wide = { 255: "utf-16le", 254: "utf-16be" }[bytes[0] ?? 0];
  const text = new TextDecoder(wide).decode(bytes);
  const isUtf = wide || !text.includes("\ufffd");
  return (isUtf ? text : new TextDecoder("windows-1252").decode(bytes)).replace(/\r\n?/g, "\n");
}

async function adopt([name, bytes]: Named): Promise<void> {
  const key = await keep(bytes);
  const { text, files, opening } = project.value;
  const named = quoted(text).find((path) => baseName(path) === name);
  if (named) return commit({ files: { ...files, [named]: key }, origin: "file" });
  const [change, isGround] = useOf(name);
  commit({
    text: change(text, editTime.value),
    files: { ...files, [name]: key },
    origin: "file",
    opening: isGround ? nextOpening() : opening,
  });
}

/** The change that puts a file to use, and whether that makes it the ground. */
function useOf(name: string): [Change, boolean] {
  const type = extension(name);
  if (["obj", "glb", "gltf", "navmesh", "map"].includes(type)) {
    return [(text) => set(text, ["ground"], { [type === "map" ? "map" : "level"]: name }), true];
  }
  if (!["svg", "png", "jpg", "jpeg"].includes(type)) {
    throw new Error(
      "give a scene (.toml, .zip), a level (.obj, .glb), a map (.map) or a drawing (.svg, .png)",
    );
  }
  const [shape, active] = [
    { kind: type === "svg" ? "svg" : "image", file: name },
    activeGroup.value,
  ];
  if (active?.keys?.kind === "formation") return [reform(active.index, shape, isBusy.value), false];
  return [recruit("formation", 300, [0, 0], { shape }), false];
}
