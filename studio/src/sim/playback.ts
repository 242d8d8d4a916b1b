// The page's side of the simulation: it asks the worker, and never waits for it.

import { batch, computed, effect, signal } from "@preact/signals";
import type { Fault } from "muster-crowd";
import type { Stage } from "muster-crowd/editing";
import { filesOf } from "../project/files";
import { type Project, project, takeBack } from "../project/history";
import { notify } from "../project/notice";
import type { Scene } from "../scene/model";
import { read } from "../scene/toml";
import type { Frame, Look, Outlook, Overlay, Reply, Request } from "./protocol";

/** When the simulation cannot keep up, the shot slows down and skips no more than this, in seconds. */
const LONGEST_STRIDE = 0.25;

/** The last scene that the engine accepted. */
export interface Good {
  project: Project;
  scene: Scene;
  stage: Stage;
  end: number;
  step: number;
}

export const good = signal<Good | null>(null);
/** By model. */
export const looks = signal<Look[]>([]);
export const scene = computed(() => good.value?.scene ?? { duration: 0 });
/** Why the engine refused the latest text that it has read. */
export const refusal = signal<(Fault & { project: Project }) | null>(null);
export const failure = signal<string | null>(null);
/** With the `opening` of the scene that it shows. */
export const frame = signal<(Frame & { opening?: number }) | null>(null);
export const outlook = signal<Outlook | null>(null);
/** The time that is on view, and the time that is wanted. */
export const now = computed(() => frame.value?.time ?? 0);
export const playhead = signal(0);
export const isPlaying = signal(false);
export const pace = signal(1);
export const overlays = signal<Overlay[]>([]);
export const isWaiting = signal(false);

export function seek(time: number): void {
  playhead.value = Math.max(0, Math.min(time, good.value?.end ?? 0));
}

export function stepBy(steps: number): void {
  const step = good.value?.step ?? 1;
  isPlaying.value = false;
  seek((Math.round(playhead.value / step) + steps) * step);
}

export function playOrPause(): void {
  if (!isPlaying.value && playhead.value >= (good.value?.end ?? 0)) seek(0);
  isPlaying.value = !isPlaying.value;
}

/** `lastGood` is shown if the present text is refused. */
export function startSimulation(lastGood?: Project): void {
  const worker = new Worker(new URL("./worker.ts", import.meta.url), { type: "module" });
  const ask = (request: Request) => worker.postMessage(request);
  const sent = new Map<number, Project>();
  let [revision, request] = [0, 0];

  const load = (wanted: Project) => {
    sent.set(++revision, wanted);
    ask({ load: { text: wanted.text, files: filesOf(wanted) }, revision });
  };
  effect(() => load(project.value));

  const tick = computed(() => Math.round(playhead.value / (good.value?.step ?? 1)));
  effect(() => {
    if (!good.value) return;
    ask({ show: tick.value * good.value.step, overlays: overlays.value, request: ++request });
    isWaiting.value = true;
  });

  const hear = (reply: Reply) => {
    if ("failure" in reply) failure.value = reply.failure;
    else if ("frame" in reply)
      [frame.value, isWaiting.value] = [
        { ...reply.frame, opening: good.value?.project.opening },
        reply.frame.request !== request,
      ];
    else if ("outlook" in reply) outlook.value = reply.outlook;
    else {
      const asked = sent.get(reply.revision);
      for (const number of sent.keys()) if (number <= reply.revision) sent.delete(number);
      if ("looks" in reply && reply.looks) looks.value = reply.looks;
      if (asked && "stage" in reply) {
        const { stage, end, step } = reply;
        accept({ project: asked, scene: read(asked.text) as Scene, stage, end, step });
      } else if (asked && "refusal" in reply) {
        refuse(asked, reply.refusal);
        if (!good.value && lastGood && asked !== lastGood) load(lastGood);
      }
    }
  };
  worker.addEventListener("message", ({ data }) => batch(() => hear(data)));
  worker.addEventListener("error", ({ message }) =>
    hear({ failure: message ?? "its script cannot be loaded" }),
  );
  keepTime();
}

function accept(accepted: Good): void {
  good.value = accepted;
  if (accepted.project === project.value) refusal.value = null;
  outlook.value &&= { ...outlook.value, hash: null, fault: null, warnings: [] };
  seek(playhead.value);
}

/** What was typed stays for the user to mend. What a control wrote is taken back. */
function refuse(refused: Project, fault: Fault): void {
  if (refused !== project.value) return;
  if (refused.origin === "control" && good.value) {
    takeBack();
    notify(`That cannot be done: ${fault.cause}; ${fault.remedy}.`);
  } else {
    refusal.value = { ...fault, project: refused };
  }
}

function keepTime(): void {
  let [before, owed] = [performance.now(), 0];
  const onFrame = (time: number) => {
    owed = isPlaying.value ? Math.min(owed + (time - before) / 1000, LONGEST_STRIDE) : 0;
    before = time;
    if (isPlaying.value && good.value && !isWaiting.value) {
      seek(playhead.value + Math.max(0, owed) * pace.value);
      [owed, isPlaying.value] = [0, playhead.value < good.value.end];
      if (!isPlaying.value)
        notify("The shot has ended. Play it again, or raise its duration under “Ground and time”.");
    }
    requestAnimationFrame(onFrame);
  };
  requestAnimationFrame(onFrame);
}
