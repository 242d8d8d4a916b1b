// Keeps the work, its history and the view's state across a reload.

import { effect } from "@preact/signals";
import { good, isPlaying, overlays, playhead, refusal } from "../sim/playback";
import type { Overlay } from "../sim/protocol";
import { recall } from "./files";
import { type History, history, type Project } from "./history";
import { notify } from "./notice";

const KEY = "muster-studio-1";
/** In milliseconds. */
const DELAY = 500;

interface Memory extends History {
  time: number;
  isPlaying: boolean;
  overlays: Overlay[];
  /** The scene on view, if the text has an error. */
  lastGood?: Project;
}

/** A tab's own store comes first, so that two tabs do not swap their work on a reload. */
const stores = () => [sessionStorage, localStorage];

/** Gives nothing if there is no work to come back to. */
export async function remember(): Promise<Pick<Memory, "lastGood"> | undefined> {
  try {
    const text = stores()
      .map((store) => store.getItem(KEY))
      .find(Boolean);
    const { states, at, ...view }: Memory = JSON.parse(text ?? "");
    if (typeof states[at]?.text !== "string") return undefined;
    await recall([...states, ...(view.lastGood ? [view.lastGood] : [])]);
    history.value = { states, at };
    [playhead.value, isPlaying.value, overlays.value] = [view.time, view.isPlaying, view.overlays];
    return view;
  } catch {
    return undefined;
  }
}

export function keepRemembering(): void {
  effect(() => {
    const timer = history.value && setTimeout(write, DELAY);
    return () => clearTimeout(timer);
  });
  addEventListener("pagehide", write);
}

/** Where the browser's room is short, the farthest undos go first. */
function write(): void {
  const { states, at } = history.value;
  const view = {
    time: playhead.value,
    isPlaying: isPlaying.value,
    overlays: overlays.value,
    lastGood: refusal.value ? good.value?.project : undefined,
  };
  for (const reach of [states.length, 50, 5, 0]) {
    const first = Math.max(0, at - reach);
    const memory: Memory = { states: states.slice(first, at + reach + 1), at: at - first, ...view };
    try {
      for (const store of stores()) store.setItem(KEY, JSON.stringify(memory));
      return;
    } catch {}
  }
  notify("The browser cannot keep this scene, so save it before you reload.");
}
