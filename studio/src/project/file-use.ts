// Puts a file to use in the current scene.

import { roundPoint } from "../scene/areas";
import { drawingShape, isDrawing } from "../scene/drawings";
import { inheritedReadings, sceneOn, usualReadings, withGround } from "../scene/grounds";
import { addGroup } from "../scene/groups";
import type { Ground, SceneChange } from "../scene/model";
import { setFormationShape } from "../scene/orders";
import { set } from "../scene/toml";
import { checkScene, findOpenGround } from "../sim/playback";
import type { Check, Rejection } from "../sim/protocol";
import { MEND_FIRST, withTimeToHappen } from "../tools/editing";
import { type activeGroup, editTime, selection, situation, tool } from "../tools/state";
import type { NamedFile } from "./archive";
import { currentScene, refusal, tryChange } from "./checking";
import type { Delivery } from "./delivery";
import { type FileKeys, namedFiles } from "./files";
import { isGltf, isSkinned } from "./gltf";
import { project } from "./history";
import { baseName, extensionOf } from "./paths";
import { addScene } from "./scenes";

/** A new group has this many members, or fewer where the ground is narrow. */
const NEW_GROUP_COUNTS = { formation: 300, crowd: 30 };
/** Allows for the gaps in a drawing. */
const SQUARE_METRES_PER_MEMBER = 3;
/** A model that is narrower than this is taken for a character, and not for a level. */
const MAX_CHARACTER_METRES = 5;

type Target = typeof activeGroup.value;

export const isModel = (name: string) =>
  ["obj", "glb", "gltf", "navmesh", "map"].includes(extensionOf(name));

/**
 * Makes a file the ground, a formation's shape or a group's model. A shape or a model goes to the
 * `target` group if that can take it, and otherwise to a new group.
 */
export async function useFile(
  file: NamedFile,
  delivery: Delivery,
  target: Target,
): Promise<string[]> {
  const [name, files] = adopted(file, delivery);
  const isCharacter = isGltf(name) && isSkinned(file[1]);
  const use = isDrawing(name) ? useDrawing : isCharacter ? useCharacter : useGround;
  const outcome = await use(name, files, target);
  if (!outcome) return [];
  return [typeof outcome === "string" ? outcome : refusal(baseName(file[0]), outcome)];
}

/** A name for the file that none of the scene's other files has, and the keys that it brings. */
function adopted(file: NamedFile, delivery: Delivery): [string, FileKeys] {
  const known = project.value.files;
  for (let number = 1; ; number++) {
    const name = number > 1 ? `${number}/${file[0]}` : file[0];
    const keys = delivery.keysAs(name, file);
    if (Object.entries(keys).every(([name, key]) => (known[name] ?? key) === key))
      return [name, keys];
  }
}

/** Why the file was refused, or what else the user should know. */
type Outcome = Promise<Rejection | string | undefined>;

async function edit(change: SceneChange, files: FileKeys): Outcome {
  if ((await checkScene(project.value)).fault) return MEND_FIRST;
  return tryChange(() => ({
    text: withTimeToHappen(change)(project.value.text, editTime.value),
    files,
  }));
}

function useDrawing(file: string, files: FileKeys, target: Target): Outcome {
  const shape = drawingShape(file);
  const { index = 0, keys } = target ?? {};
  if (keys?.kind !== "formation" || JSON.stringify(keys.shape) === JSON.stringify(shape))
    return addGroupOnOpenGround("formation", { shape }, files);
  return edit(setFormationShape(index, shape, situation.value), files);
}

function useCharacter(model: string, files: FileKeys, target: Target): Outcome {
  const { index = 0, keys } = target ?? {};
  if (!keys || keys.model === model) return addGroupOnOpenGround("crowd", { model }, files);
  return edit((text) => set(text, ["group", index, "model"], model), files);
}

async function addGroupOnOpenGround(
  kind: keyof typeof NEW_GROUP_COUNTS,
  keys: object,
  files: FileKeys,
): Outcome {
  const { at, area } = await findOpenGround();
  const count = Math.min(NEW_GROUP_COUNTS[kind], 1 + Math.floor(area / SQUARE_METRES_PER_MEMBER));
  const outcome = await edit(addGroup(kind, count, roundPoint(at), keys), files);
  const index = (currentScene()?.group?.length ?? 0) - 1;
  if (!outcome) [selection.value, tool.value] = [{ list: "group", index }, "select"];
  return outcome;
}

/** If the scene's groups do not fit on the new ground, that opens as a scene of its own. */
async function useGround(name: string, files: FileKeys, target: Target): Outcome {
  const old = currentScene();
  const { ground, fault, levelWidth = Infinity } = await bestReading(name, files, old?.ground);
  if (isGltf(name) && target?.keys && levelWidth < MAX_CHARACTER_METRES)
    return useCharacter(name, files, target);
  if (fault) return fault;
  const misfit =
    !old || (await tryChange(() => ({ text: withGround(project.value.text, ground), files })));
  const reading = [
    ground.up === "z" && "with z up",
    ground.scale && `at a scale of ${ground.scale}`,
  ];
  const note = reading.some(Boolean)
    ? `${name} is read ${reading.filter(Boolean).join(" and ")}.`
    : "";
  if (!misfit) return note;
  const [text, oldName] = [sceneOn(ground), project.value.name];
  addScene({
    name: baseName(name).replace(/\.\w+$/, ""),
    text,
    files: namedFiles(text, (it) => files[it]),
  });
  return `“${oldName}” does not fit on ${name}, so this is a new scene. The other is under Scenes. ${note}`;
}

/** The file is read as the `old` ground was, unless a usual way gives fewer warnings. */
async function bestReading(name: string, files: FileKeys, old: Ground = {}) {
  const firstAccepted = async ([ground = {}, ...others]: Ground[]): Promise<
    Check & { ground: Ground }
  > => {
    const check = { ...(await checkScene({ text: sceneOn(ground), files })), ground };
    const other = check.fault && others.length > 0 ? await firstAccepted(others) : check;
    return other.fault ? check : other;
  };
  const inherited = await firstAccepted(inheritedReadings(name, old));
  if (!inherited.fault && inherited.warningCount === 0) return inherited;
  const usual = await firstAccepted(usualReadings(name));
  const isInheritedBetter =
    !inherited.fault && (usual.fault || inherited.warningCount <= usual.warningCount);
  return isInheritedBetter ? inherited : usual;
}
