// Changes that bring a file, which the engine reads before they are committed.

import type { Scene } from "../scene/model";
import { read } from "../scene/toml";
import { checkScene } from "../sim/playback";
import type { Check, Rejection } from "../sim/protocol";
import { changed, commit, type ProjectContent, project, sceneId } from "./history";
import { explanation } from "./notice";
import { baseName, extensionOf } from "./paths";

export function refusal(name: string, fault: Rejection): string {
  const { file, line, missing } = fault;
  if (missing) return `${name} cannot be opened without ${baseName(missing)}: open them together.`;
  const isOwnLine = line && (file ? baseName(file) === name : extensionOf(name) === "toml");
  const place = isOwnLine ? `line ${line}: ` : file && !line ? `${file}: ` : "";
  return `${name} cannot be opened: ${place}${explanation(fault)}`;
}

/** Commits the change if `allows` does. It is made anew if the user has edited meanwhile. */
export async function tryChange(
  change: () => Partial<ProjectContent>,
  allows = ({ fault }: Check) => !fault,
): Promise<Rejection | undefined> {
  const [baseId, base, draft] = [sceneId.value, project.value, changed(change())];
  const check = await checkScene(draft);
  if (sceneId.value !== baseId) throw new Error("another scene was opened meanwhile");
  if (project.value !== base) return tryChange(change, allows);
  if (!allows(check)) return check.fault;
  commit(draft);
  return undefined;
}

/** Undefined if the text is not TOML. */
export function currentScene(): Scene | undefined {
  try {
    return read(project.value.text) as Scene;
  } catch {
    return undefined;
  }
}
