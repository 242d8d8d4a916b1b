// Opens what the user has picked or dropped. The engine reads each file before anything changes.

import { signal } from "@preact/signals";
import { isDrawing } from "../scene/drawings";
import { checkScene, textOf } from "../sim/playback";
import { activeGroup } from "../tools/state";
import type { NamedFile } from "./archive";
import { refusal } from "./checking";
import { type Delivery, unpack } from "./delivery";
import { supplyNamedFiles } from "./file-supply";
import { isModel, useFile } from "./file-use";
import { fileNamesIn, namedFiles } from "./files";
import { sceneId } from "./history";
import { type Notice, notify } from "./notice";
import { baseName, extensionOf, normalised } from "./paths";
import { addScene } from "./scenes";

const USABLE_FILES =
  "a scene (.toml, .zip), a level or a character (.obj, .glb, .gltf), a map (.map) or a drawing (.svg, .png, .jpg)";

/** How many picks or drops are still being read. */
export const pendingOpenings = signal(0);
let earlierOpenings: Promise<void> = Promise.resolve();

/** Opens scenes with the files that they name, or puts other files to use in the current scene. */
export function openFiles(picked: File[]): void {
  pendingOpenings.value++;
  earlierOpenings = earlierOpenings
    .then(() => open(picked))
    .catch((error) => notify(`The files cannot be opened: ${error.message}.`))
    .finally(() => pendingOpenings.value--);
}

async function open(picked: File[]): Promise<void> {
  const [deliveries, failures] = await unpack(picked);
  const notices: Notice[] = failures.map((message) => ({ message }));
  for (const delivery of deliveries.filter(({ files }) => files.length > 0)) {
    const scenes = delivery.files.filter(([name]) => extensionOf(name) === "toml");
    for (const scene of scenes) notices.push(...(await openScene(scene, delivery)));
    if (scenes.length === 0)
      notices.push(...(await addToScene(delivery)).map((message) => ({ message })));
  }
  if (notices.length > 0)
    notify(
      notices.map(({ message }) => message).join(" "),
      notices.find((it) => it.action)?.action,
    );
}

/** A scene that only lacks a file opens, and asks for that file. */
async function openScene([path, bytes]: NamedFile, delivery: Delivery): Promise<Notice[]> {
  const text = await textOf(bytes);
  const fileNames = fileNamesIn(text);
  const namesakes = (name: string) =>
    new Set(fileNames.filter((it) => baseName(it) === baseName(name)).map(normalised));
  // Of `red/logo.svg` and `blue/logo.svg`, a loose `logo.svg` could be either.
  const files = namedFiles(text, (name) =>
    delivery.isLoose && namesakes(name).size > 1 ? undefined : delivery.find(name, path),
  );
  const content = { name: baseName(path).slice(0, -".toml".length), text, files };
  const { fault } = await checkScene(content);
  if (fault && !fault.missing) {
    const action = { label: "Open it to mend it", run: () => addScene(content) };
    return [{ message: refusal(baseName(path), fault), action }];
  }
  addScene(content);
  return [];
}

/** Returns what the user should know. Grounds come first, so that the rest can stand on them. */
async function addToScene(delivery: Delivery): Promise<string[]> {
  const messages = await supplyNamedFiles(delivery);
  const models = delivery.files.filter(([name]) => isModel(name));
  // A bitmap that comes with a model is one of its textures.
  const drawings = delivery.files.filter(([name]) =>
    models.length > 0 ? extensionOf(name) === "svg" : isDrawing(name),
  );
  const [openId, active] = [sceneId.value, activeGroup.value];
  for (const [index, file] of [...models.entries(), ...drawings.entries()]) {
    // The active group takes one model and one drawing at most.
    const target = index === 0 && sceneId.value === openId ? active : undefined;
    if (!delivery.used.has(file[0])) messages.push(...(await useFile(file, delivery, target)));
  }
  const unused = delivery.files.map(([name]) => name).filter((name) => !delivery.used.has(name));
  if (unused.length === 0) return messages;
  const names = unused.slice(0, 3).join(", ") + (unused.length > 3 ? " and others" : "");
  return delivery.used.size > 0
    ? [...messages, `Not needed: ${names}.`]
    : [...messages, `${names} cannot be opened: give ${USABLE_FILES}.`];
}
