// Keeps the project, its undo history and the playback state across a reload.

import { effect } from "@preact/signals";
import { accepted, isPlaying, overlays, playhead, rejection } from "../sim/playback";
import type { Overlay } from "../sim/protocol";
import { loadStoredFiles } from "./files";
import { type History, history, type Project } from "./history";
import { notify } from "./notice";

const STORAGE_KEY = "muster-studio-1";
const AUTOSAVE_DELAY_MS = 500;

/** Saved in the browser's storage under these field names. */
interface SavedSession extends History {
  time: number;
  isPlaying: boolean;
  overlays: Overlay[];
  /** The last scene that the engine accepted. Saved only while the current text has an error. */
  lastGood?: Project;
}

/** The tab's own storage comes first, so that two tabs do not swap projects on a reload. */
const stores = () => [sessionStorage, localStorage];

/** Returns undefined if no valid session is stored. */
export async function restoreSession(): Promise<Pick<SavedSession, "lastGood"> | undefined> {
  try {
    const text = stores()
      .map((store) => store.getItem(STORAGE_KEY))
      .find(Boolean);
    const { states, at, ...view }: SavedSession = JSON.parse(text ?? "");
    if (typeof states[at]?.text !== "string") return undefined;
    await loadStoredFiles([...states, ...(view.lastGood ? [view.lastGood] : [])]);
    history.value = { states, at };
    [playhead.value, isPlaying.value, overlays.value] = [view.time, view.isPlaying, view.overlays];
    return view;
  } catch {
    return undefined;
  }
}

export function startAutosave(): void {
  effect(() => {
    const timer = history.value && setTimeout(saveSession, AUTOSAVE_DELAY_MS);
    return () => clearTimeout(timer);
  });
  addEventListener("pagehide", saveSession);
}

/** If the storage quota is exceeded, drops the undo states farthest from the current state. */
function saveSession(): void {
  const { states, at } = history.value;
  const view = {
    time: playhead.value,
    isPlaying: isPlaying.value,
    overlays: overlays.value,
    lastGood: rejection.value ? accepted.value?.project : undefined,
  };
  for (const undoDepth of [states.length, 50, 5, 0]) {
    const first = Math.max(0, at - undoDepth);
    const session: SavedSession = {
      states: states.slice(first, at + undoDepth + 1),
      at: at - first,
      ...view,
    };
    try {
      for (const store of stores()) store.setItem(STORAGE_KEY, JSON.stringify(session));
      return;
    } catch {}
  }
  notify("The browser cannot keep this scene, so save it before you reload.");
}
