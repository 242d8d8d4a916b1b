// The page's side of the simulation. The page posts requests to the worker, and never blocks.

import { batch, computed, effect, signal } from "@preact/signals";
import type { Fault } from "muster-crowd";
import type { SceneInfo } from "muster-crowd/editing";
import { filesOf } from "../project/files";
import { discardLastChange, type Project, project } from "../project/history";
import { notify } from "../project/notice";
import type { Scene } from "../scene/model";
import { read } from "../scene/toml";
import type { Frame, ModelLods, Overlay, SimProgress, SimReply, SimRequest } from "./protocol";

/** Caps the real time that one frame makes up for, so that a slow simulation slows playback. */
const MAX_PLAYHEAD_JUMP_SECONDS = 0.25;

/** The last scene that the engine accepted. */
export interface AcceptedScene {
  project: Project;
  scene: Scene;
  sceneInfo: SceneInfo;
  end: number;
  step: number;
}

export const accepted = signal<AcceptedScene | null>(null);
/** Indexed by model. */
export const modelLods = signal<ModelLods[]>([]);
export const scene = computed(() => accepted.value?.scene ?? { duration: 0 });
/** Why the engine rejected the latest text that it has read. */
export const rejection = signal<(Fault & { project: Project }) | null>(null);
export const workerFailure = signal<string | null>(null);
/** The displayed frame, with the `opening` count of the project that it belongs to. */
export const frame = signal<(Frame & { opening?: number }) | null>(null);
export const progress = signal<SimProgress | null>(null);
/** The time of the displayed frame. */
export const now = computed(() => frame.value?.time ?? 0);
/** The requested time, which `now` lags while the worker catches up. */
export const playhead = signal(0);
export const isPlaying = signal(false);
export const playbackSpeed = signal(1);
export const overlays = signal<Overlay[]>([]);
export const isWaiting = signal(false);

export function seek(time: number): void {
  playhead.value = Math.max(0, Math.min(time, accepted.value?.end ?? 0));
}

export function stepBy(steps: number): void {
  const step = accepted.value?.step ?? 1;
  isPlaying.value = false;
  seek((Math.round(playhead.value / step) + steps) * step);
}

export function playOrPause(): void {
  if (!isPlaying.value && playhead.value >= (accepted.value?.end ?? 0)) seek(0);
  isPlaying.value = !isPlaying.value;
}

/** `lastGood` is shown if the engine rejects the current text. */
export function startSimulation(lastGood?: Project): void {
  const worker = new Worker(new URL("./worker.ts", import.meta.url), { type: "module" });
  const post = (request: SimRequest) => worker.postMessage(request);
  const sent = new Map<number, Project>();
  let [revision, requestId] = [0, 0];

  const load = (toLoad: Project) => {
    sent.set(++revision, toLoad);
    post({ load: { text: toLoad.text, files: filesOf(toLoad) }, revision });
  };
  effect(() => load(project.value));

  const tick = computed(() => Math.round(playhead.value / (accepted.value?.step ?? 1)));
  effect(() => {
    if (!accepted.value) return;
    post({
      showTime: tick.value * accepted.value.step,
      overlays: overlays.value,
      requestId: ++requestId,
    });
    isWaiting.value = true;
  });

  const onReply = (reply: SimReply) => {
    if ("failure" in reply) workerFailure.value = reply.failure;
    else if ("frame" in reply)
      [frame.value, isWaiting.value] = [
        { ...reply.frame, opening: accepted.value?.project.opening },
        reply.frame.requestId !== requestId,
      ];
    else if ("progress" in reply) progress.value = reply.progress;
    else {
      const loaded = sent.get(reply.revision);
      for (const sentRevision of sent.keys())
        if (sentRevision <= reply.revision) sent.delete(sentRevision);
      if ("models" in reply && reply.models) modelLods.value = reply.models;
      if (loaded && "sceneInfo" in reply) {
        const { sceneInfo, end, step } = reply;
        accept({ project: loaded, scene: read(loaded.text) as Scene, sceneInfo, end, step });
      } else if (loaded && "rejection" in reply) {
        reject(loaded, reply.rejection);
        if (!accepted.value && lastGood && loaded !== lastGood) load(lastGood);
      }
    }
  };
  worker.addEventListener("message", ({ data }) => batch(() => onReply(data)));
  worker.addEventListener("error", ({ message }) =>
    onReply({ failure: message ?? "its script cannot be loaded" }),
  );
  startPlaybackClock();
}

function accept(result: AcceptedScene): void {
  accepted.value = result;
  if (result.project === project.value) rejection.value = null;
  progress.value &&= { ...progress.value, hash: null, fault: null, warnings: [] };
  seek(playhead.value);
}

/** Typed text stays for the user to fix. A change made by a control is undone. */
function reject(rejected: Project, fault: Fault): void {
  if (rejected !== project.value) return;
  if (rejected.origin === "control" && accepted.value) {
    discardLastChange();
    notify(`That cannot be done: ${fault.cause}; ${fault.remedy}.`);
  } else {
    rejection.value = { ...fault, project: rejected };
  }
}

function startPlaybackClock(): void {
  let [previousMs, pendingSeconds] = [performance.now(), 0];
  const onFrame = (nowMs: number) => {
    pendingSeconds = isPlaying.value
      ? Math.min(pendingSeconds + (nowMs - previousMs) / 1000, MAX_PLAYHEAD_JUMP_SECONDS)
      : 0;
    previousMs = nowMs;
    if (isPlaying.value && accepted.value && !isWaiting.value) {
      seek(playhead.value + Math.max(0, pendingSeconds) * playbackSpeed.value);
      [pendingSeconds, isPlaying.value] = [0, playhead.value < accepted.value.end];
      if (!isPlaying.value)
        notify("The shot has ended. Play it again, or raise its duration under “Ground and time”.");
    }
    requestAnimationFrame(onFrame);
  };
  requestAnimationFrame(onFrame);
}
