// Which scene this tab shows, and at what time. Both are kept across a reload.

import { isPlaying, overlays, playhead, seek } from "../sim/playback";
import type { Overlay } from "../sim/protocol";
import { openFirstExample } from "./examples";
import { sceneId } from "./history";
import { loadScene, sceneList, startStoring } from "./library";
import { keepLastChangesOnClose, recoverWork } from "./recovery";

/** The number is the version of the format. */
const STORAGE_KEY = "muster-studio-tab-1";

interface TabState {
  sceneId: string;
  time: number;
  isPlaying: boolean;
  overlays: Overlay[];
}

/** Opens the tab's own scene, or else the latest edited, or on a first visit an example. */
export async function startSession(): Promise<void> {
  startStoring();
  keepLastChangesOnClose();
  addEventListener("pagehide", storeTabState);
  // A browser that blocks storage throws at any use of it. The first change then tells the user.
  await recoverWork().catch(() => {});
  if (await restoreTabState().catch(() => false)) return;
  const [latest] = await sceneList();
  if (!latest || !(await loadScene(latest.id))) await openFirstExample();
}

async function restoreTabState(): Promise<boolean> {
  const tab: TabState | null = JSON.parse(sessionStorage.getItem(STORAGE_KEY) ?? "null");
  if (!tab || !(await loadScene(tab.sceneId))) return false;
  seek(tab.time);
  [isPlaying.value, overlays.value] = [tab.isPlaying, tab.overlays];
  return true;
}

function storeTabState(): void {
  const tab: TabState = {
    sceneId: sceneId.value,
    time: playhead.value,
    isPlaying: isPlaying.value,
    overlays: overlays.value,
  };
  try {
    sessionStorage.setItem(STORAGE_KEY, JSON.stringify(tab));
  } catch {
    // A reload then opens the latest edited scene.
  }
}
