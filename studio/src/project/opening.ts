// Opens scenes, and the files that scenes name.

import { batch } from "@preact/signals";
import { unzipSync } from "fflate";
import { addGroup, setFormationShape } from "../scene/groups";
import type { SceneChange } from "../scene/model";
import { set } from "../scene/toml";
import { isPlaying, playhead } from "../sim/playback";
import { activeGroup, editTime, isActiveGroupMoving, selection, tool } from "../tools/state";
import { quotedStrings, storeFile } from "./files";
import { commit, history, type Project, project } from "./history";
import { notify } from "./notice";

const EMPTY_SCENE =
  "# An empty ground. Add a group, and send it somewhere.\nduration = 60\n\n[ground]\nsize = [100, 60]\n";
/** The engine refuses larger files. */
const MAX_FILE_BYTES = 256 << 20;

type NamedFile = [name: string, bytes: Uint8Array];

const baseName = (path: string) => path.replace(/.*[/\\]/, "");
const extension = (path: string) => path.replace(/.*\./, "").toLowerCase();
const nextOpening = () => 1 + Math.max(0, ...history.value.states.map((state) => state.opening));

export function openScene(
  openedProject: Pick<Project, "name" | "text" | "files">,
  shouldPlay: boolean,
): void {
  batch(() => {
    commit({ ...openedProject, origin: "file", opening: nextOpening() });
    [playhead.value, isPlaying.value, selection.value, tool.value] = [
      0,
      shouldPlay,
      null,
      "select",
    ];
  });
}

export function openEmpty(): void {
  openScene({ name: "scene", text: EMPTY_SCENE, files: {} }, false);
  tool.value = "group";
}

/**
 * Opens a scene with the files that it names, or adds a level, map or drawing to the current scene.
 */
export async function openFiles(picked: File[]): Promise<void> {
  try {
    const unpacked = (await Promise.all(picked.map(readOrUnzip))).flat();
    const scene = unpacked.find(([name]) => extension(name) === "toml");
    if (!scene) {
      for (const file of unpacked) await addFileToScene(file);
      return;
    }
    const [text, files] = [decodeText(scene[1]), {} as Project["files"]];
    for (const path of quotedStrings(text)) {
      const file =
        unpacked.find(([name]) => name === path) ??
        unpacked.find(([name]) => baseName(name) === baseName(path));
      if (file) files[path] = await storeFile(file[1]);
    }
    openScene({ name: baseName(scene[0]).slice(0, -".toml".length), text, files }, false);
  } catch (error) {
    notify(`The file cannot be opened: ${(error as Error).message}.`);
  }
}

async function readOrUnzip(file: File): Promise<NamedFile[]> {
  if (file.size > MAX_FILE_BYTES) throw new Error(`it is larger than ${MAX_FILE_BYTES >> 20} MB`);
  const bytes = new Uint8Array(await file.arrayBuffer());
  if (extension(file.name) !== "zip") return [[file.name, bytes]];
  return Object.entries(
    unzipSync(bytes, { filter: (entry) => entry.originalSize <= MAX_FILE_BYTES }),
  );
}

function decodeText(bytes: Uint8Array): string {
  const utf16Encoding = { 255: "utf-16le", 254: "utf-16be" }[bytes[0] ?? 0];
  const text = new TextDecoder(utf16Encoding).decode(bytes);
  const isUtf = utf16Encoding || !text.includes("\ufffd");
  return (isUtf ? text : new TextDecoder("windows-1252").decode(bytes)).replace(/\r\n?/g, "\n");
}

async function addFileToScene([name, bytes]: NamedFile): Promise<void> {
  const key = await storeFile(bytes);
  const { text, files, opening } = project.value;
  const pathInScene = quotedStrings(text).find((path) => baseName(path) === name);
  if (pathInScene) return commit({ files: { ...files, [pathInScene]: key }, origin: "file" });
  const [change, isGround] = changeForFile(name);
  commit({
    text: change(text, editTime.value),
    files: { ...files, [name]: key },
    origin: "file",
    opening: isGround ? nextOpening() : opening,
  });
}

/** Returns the change that makes the scene use a file, and whether the file becomes the ground. */
function changeForFile(name: string): [SceneChange, boolean] {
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
  if (active?.keys?.kind === "formation")
    return [setFormationShape(active.index, shape, isActiveGroupMoving.value), false];
  return [addGroup("formation", 300, [0, 0], { shape }), false];
}
