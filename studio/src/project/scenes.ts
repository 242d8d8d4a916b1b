// Switches between the user's scenes. A scene that is opened joins the list, and replaces none.

import { batch } from "@preact/signals";
import { EMPTY_SCENE } from "../scene/grounds";
import { isPlaying, seek } from "../sim/playback";
import { editsFromPlayhead, preview, selection, tool } from "../tools/state";
import { newHistory, type ProjectContent, sceneId, setHistory } from "./history";
import { loadScene, removeScene, sceneList } from "./library";
import { notify } from "./notice";

function resetControls(): void {
  batch(() => {
    seek(0);
    [isPlaying.value, editsFromPlayhead.value] = [false, true];
    [selection.value, preview.value, tool.value] = [null, null, "select"];
  });
}

export function addScene(content: ProjectContent): void {
  batch(() => {
    setHistory(newHistory(content));
    resetControls();
  });
}

export function addEmptyScene(): void {
  addScene({ name: "scene", text: EMPTY_SCENE, files: {} });
  tool.value = "group";
}

export async function switchToScene(id: string): Promise<void> {
  if (id === sceneId.value) return;
  if (await loadScene(id)) resetControls();
  else notify("That scene is no longer in this browser.");
}

/** If it is the open scene, the latest of the others takes its place, or else an empty one. */
export async function discardScene(id: string): Promise<void> {
  if (id === sceneId.value) {
    const other = (await sceneList()).find((scene) => scene.id !== id);
    if (other) await switchToScene(other.id);
    if (id === sceneId.value) addEmptyScene();
  }
  await removeScene(id);
}
