// The page's side of the simulation. The page posts requests to the worker, and never blocks.

import { batch, computed, effect, signal } from "@preact/signals";
import type { SceneInfo } from "muster-crowd/editing";
import { filesOf } from "../project/files";
import {
  confirm,
  history,
  type Project,
  type ProjectContent,
  project,
  reinstate,
  rollBack,
  sceneId,
} from "../project/history";
import { dismissNotice, explanation, notify } from "../project/notice";
import { landmarks } from "../scene/landmarks";
import type { Scene } from "../scene/model";
import { read } from "../scene/toml";
import type {
  Check,
  Frame,
  ModelLods,
  OpenGround,
  Overlay,
  Question,
  Rejection,
  SimProgress,
  SimReply,
  SimRequest,
} from "./protocol";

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
export const rejection = signal<(Rejection & { project: Project }) | null>(null);
export const workerFailure = signal<string | null>(null);
/** The displayed frame, and the scene that it is of. */
export const frame = signal<(Frame & { of: AcceptedScene }) | null>(null);
export const progress = signal<SimProgress | null>(null);
/** The time of the displayed frame. */
export const now = computed(() => frame.value?.time ?? 0);
/** May lie past the shot's end, so that the playhead comes back while `duration` is retyped. */
const soughtTime = signal(0);
/** The requested time, which `now` lags while the worker catches up. */
export const playhead = computed(() => Math.min(soughtTime.value, accepted.value?.end ?? Infinity));
export const isPlaying = signal(false);
export const playbackSpeed = signal(1);
export const overlays = signal<Overlay[]>([]);
const isWaiting = signal(false);
/** Whether the view has yet to catch up with the text or the playhead. */
export const isBehind = computed(
  () =>
    (accepted.value !== null && isWaiting.value) ||
    ![accepted.value?.project, rejection.value?.project].includes(project.value),
);

export function seek(time: number): void {
  soughtTime.value = Math.max(0, Math.min(time, accepted.value?.end ?? Infinity));
}

export function stepBy(steps: number): void {
  const step = accepted.value?.step ?? 1;
  isPlaying.value = false;
  seek((Math.round(playhead.value / step) + steps) * step);
}

export function playOrPause(): void {
  if (!isPlaying.value && playhead.value >= (accepted.value?.end ?? 0)) seek(0);
  isPlaying.value = !isPlaying.value;
  dismissNotice();
}

let worker: Worker | undefined;
/** Waiting for the worker, which answers in turn. */
const askers: { resolve(answer: never): void; reject(error: Error): void }[] = [];

const post = (request: SimRequest) => worker?.postMessage(request);

function ask<Answer>(question: Question): Promise<Answer> {
  if (workerFailure.value) return Promise.reject(new Error("the engine has stopped"));
  post({ question });
  return new Promise((resolve, reject) => askers.push({ resolve, reject }));
}

/** Has the engine read a scene, without showing it. */
export const checkScene = (content: Omit<ProjectContent, "name">) =>
  ask<Check>({ check: { text: content.text, files: filesOf(content) } });

/** A file's text, as the program would read it. */
export const textOf = (bytes: Uint8Array) => ask<string>({ decode: bytes });

/** Where a new group has the most room, at the displayed time. */
export const findOpenGround = () => ask<OpenGround>({ openGround: landmarks(scene.value) });

export function startSimulation(): void {
  worker = new Worker(new URL("./worker.ts", import.meta.url), { type: "module" });
  const sent = new Map<number, Project>();
  let [revision, requestId, loadedSceneId] = [0, 0, ""];

  const load = (toLoad: Project) => {
    sent.set(++revision, toLoad);
    post({ load: { text: toLoad.text, files: filesOf(toLoad) }, revision });
  };
  effect(() => {
    if (sceneId.value !== loadedSceneId) {
      loadedSceneId = sceneId.value;
      sent.clear();
      [accepted.value, rejection.value, frame.value, progress.value] = [null, null, null, null];
    }
    if (loadedSceneId) load(project.value);
  });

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

  const onLoaded = (reply: Extract<SimReply, { revision: number }>) => {
    const loaded = sent.get(reply.revision);
    for (const sentRevision of sent.keys())
      if (sentRevision <= reply.revision) sent.delete(sentRevision);
    if ("models" in reply && reply.models) modelLods.value = reply.models;
    if (!loaded) return;
    if ("sceneInfo" in reply) {
      const { sceneInfo, end, step } = reply;
      return accept({ project: loaded, scene: read(loaded.text) as Scene, sceneInfo, end, step });
    }
    reject(loaded, reply.rejection);
    // With nothing on view, go back through the history to the last scene that the engine accepts.
    const { states } = history.value;
    const earlier = states[states.indexOf(loaded) - 1];
    if (!accepted.value && earlier && sent.size === 0) load(earlier);
  };
  const onReply = (reply: SimReply) => {
    if ("revision" in reply) onLoaded(reply);
    else if ("answer" in reply) askers.shift()?.resolve(reply.answer as never);
    else if ("failure" in reply) {
      workerFailure.value = reply.failure;
      for (const asker of askers.splice(0)) asker.reject(new Error(reply.failure));
    } else if (!accepted.value) return;
    else if ("progress" in reply) progress.value = reply.progress;
    else {
      frame.value = { ...reply.frame, of: accepted.value };
      isWaiting.value = reply.frame.requestId !== requestId;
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
  confirm(result.project);
  if (result.project === project.value) rejection.value = null;
  progress.value &&= { ...progress.value, hash: null, fault: null };
}

/** Typed text stays for the user to fix. A change made by a control is taken back. */
function reject(rejected: Project, fault: Rejection): void {
  if (rejected !== project.value) return;
  if (rollBack()) {
    notify(`That cannot be done: ${explanation(fault)}`);
    return;
  }
  rejection.value = { ...fault, project: rejected };
  // An undo or a reload can then come back to the scene on view.
  if (accepted.value) reinstate(accepted.value.project);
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
      if (!isPlaying.value) notify("The shot has ended. A change from now on makes it longer.");
    }
    requestAnimationFrame(onFrame);
  };
  requestAnimationFrame(onFrame);
}
