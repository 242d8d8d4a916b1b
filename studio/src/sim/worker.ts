// Simulates in short time slices, so that a newer request soon replaces an older request.

import { init, MusterError, World } from "muster-crowd";
import { sceneInfo } from "muster-crowd/editing";
import { modelsIfChanged } from "./models";
import type { SceneSource, SimReply, SimRequest } from "./protocol";
import { faultOf, Shot } from "./shot";

const SLICE_MS = 10;
const REPORT_INTERVAL_MS = 250;

const pending: {
  load?: Extract<SimRequest, { load: SceneSource }>;
  show?: Extract<SimRequest, { showTime: number }>;
} = {};
let shot: Shot | undefined;
let [lastReportMs, hasReachedEnd, isWorking] = [0, true, false];

const post = (reply: SimReply, transfer: Transferable[] = []) => postMessage(reply, { transfer });

addEventListener("message", ({ data }: MessageEvent<SimRequest>) => {
  if ("load" in data) pending.load = data;
  else pending.show = data;
  if (!isWorking) work().catch((error) => post({ failure: `${error.message}` }));
});

async function work(): Promise<void> {
  isWorking = true;
  await init();
  while (pending.load || (shot && (pending.show || !hasReachedEnd))) {
    if (pending.load) load(pending.load.load, pending.load.revision);
    pending.load = undefined;
    if (shot) runSlice(shot);
    await yieldToMessages();
  }
  isWorking = false;
}

function load({ text, files }: SceneSource, revision: number): void {
  try {
    const scene = World.fromScene(text, { files });
    const info = sceneInfo(scene);
    scene.nextFrame();
    const models = modelsIfChanged(scene, info);
    if (shot) shot.edit(scene);
    shot ??= new Shot(scene);
    [hasReachedEnd, lastReportMs] = [false, 0];
    post({
      revision,
      sceneInfo: info,
      models,
      end: shot.lastTick * shot.stepSeconds,
      step: shot.stepSeconds,
    });
  } catch (error) {
    if (!(error instanceof MusterError) || error.file === null) throw error;
    const lacksFile = "missing" in error && error.missing;
    const remedy = lacksFile ? "drop that file on the page, or check its name" : error.remedy;
    post({ revision, rejection: { ...faultOf(error), remedy } });
  }
}

function runSlice(current: Shot): void {
  const [{ show }, deadline, hadReachedEnd] = [
    pending,
    performance.now() + SLICE_MS,
    hasReachedEnd,
  ];
  const shouldPause = () => performance.now() > deadline;
  if (!show) {
    hasReachedEnd = current.simulateAhead(shouldPause);
  } else if (current.seek(show.showTime, show.overlays.includes("trails"), shouldPause)) {
    const frame = current.frame(show.overlays, show.requestId);
    post({ frame }, [frame.agentSamples.buffer, frame.lines.buffer]);
    pending.show = undefined;
  }
  if (!hadReachedEnd && (hasReachedEnd || performance.now() > lastReportMs + REPORT_INTERVAL_MS)) {
    post({ progress: current.progress() });
    lastReportMs = performance.now();
  }
}

const { port1, port2 } = new MessageChannel();

/** Lets queued messages run. A message channel avoids the 4 ms minimum delay of a timer. */
function yieldToMessages(): Promise<unknown> {
  return new Promise((resume) => {
    port1.onmessage = resume;
    port2.postMessage(null);
  });
}
