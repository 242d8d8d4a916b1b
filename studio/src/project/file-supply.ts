// Gives a scene the files that its text already names.

import { isDrawing } from "../scene/drawings";
import { stringsIn } from "../scene/toml";
import { checkScene } from "../sim/playback";
import type { Rejection } from "../sim/protocol";
import { activeGroup, selection } from "../tools/state";
import { currentScene, refusal, tryChange } from "./checking";
import type { Delivery } from "./delivery";
import { type FileKeys, filesOf, hashOf } from "./files";
import { companionsOf, isGltf } from "./gltf";
import { project } from "./history";
import { baseName, normalised } from "./paths";

/** Supplies the files that the scene lacks, and newer versions of the others. Returns any refusal. */
export async function supplyNamedFiles(delivery: Delivery): Promise<string[]> {
  const { text, files } = project.value;
  const present = filesOf(project.value);
  const names = [
    ...stringsIn(text),
    ...Object.entries(present).flatMap(([name, bytes]) => companionsOf(name, bytes)),
  ];
  const supplied: FileKeys = {};
  for (const file of delivery.files) {
    const [path, bytes] = file;
    const namesakes = names.filter((name) => baseName(name) === baseName(path) && !supplied[name]);
    const lacking = namesakes.filter((name) => !present[name]);
    const name = samePath(path, lacking) ?? lacking[0] ?? updatedBy(path, namesakes);
    if (name === undefined) continue;
    // A drawing or a character that the scene already has is meant for one more group.
    if (present[name] && hashOf(bytes) === files[name] && isForGroups(name)) continue;
    Object.assign(supplied, delivery.keysAs(name, file));
  }
  const suppliedNames = Object.keys(supplied);
  if (suppliedNames.every((name) => supplied[name] === files[name] && present[name])) return [];
  const blamed = (fault: Rejection) =>
    suppliedNames.find((name) => fault.file === name || fault.cause.includes(name));
  const wasWrong = (await checkScene(project.value)).fault !== undefined;
  const fault = await tryChange(
    () => ({ files: supplied }),
    ({ fault }) => !fault || (wasWrong && (fault.missing !== null || !blamed(fault))),
  );
  return fault ? [refusal(baseName(blamed(fault) ?? suppliedNames[0] ?? ""), fault)] : [];
}

const isForGroups = (name: string) =>
  isDrawing(name) || (isGltf(name) && currentScene()?.ground?.level !== name);

const samePath = (path: string, names: string[]) =>
  names.find((name) => normalised(name) === normalised(path));

/** Which of the scene's files a file is a newer version of. None if it is for the selected group. */
function updatedBy(path: string, namesakes: string[]): string | undefined {
  const keys = selection.value ? activeGroup.value?.keys : undefined;
  const own = namesakes.find((name) => JSON.stringify(keys ?? {}).includes(JSON.stringify(name)));
  const canTake = isDrawing(path) ? keys?.kind === "formation" : keys !== undefined;
  if (own === undefined && canTake && namesakes.some(isForGroups)) return undefined;
  return (
    own ?? samePath(path, namesakes) ?? (new Set(namesakes).size === 1 ? namesakes[0] : undefined)
  );
}
