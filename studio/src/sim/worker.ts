// Simulates in short time slices, so that a newer request soon replaces an older request.

import { init, MusterError, World } from "muster-crowd";
import { decodeText, sceneInfo } from "muster-crowd/editing";
import { modelsIfChanged } from "./models";
import { boundsOf, openGround } from "./open-ground";
import type {
  Check,
  OpenGround,
  Question,
  Rejection,
  SceneSource,
  SimReply,
  SimRequest,
} from "./protocol";
import { faultOf, Shot } from "./shot";

const SLICE_MS = 10;
const REPORT_INTERVAL_MS = 250;

const pending: {
  load?: Extract<SimRequest, { load: SceneSource }>;
  show?: Extract<SimRequest, { showTime: number }>;
  questions: Question[];
} = { questions: [] };
let shot: Shot | undefined;
/** The scene that was checked last. Loading it then reuses its baked level. */
let checked: World | undefined;
let [lastReportMs, hasReachedEnd, isWorking] = [0, true, false];

const post = (reply: SimReply, transfer: Transferable[] = []) => postMessage(reply, { transfer });

addEventListener("message", ({ data }: MessageEvent<SimRequest>) => {
  if ("load" in data) pending.load = data;
  else if ("question" in data) pending.questions.push(data.question);
  else pending.show = data;
  if (!isWorking) work().catch((error) => post({ failure: `${error.message}` }));
});

async function work(): Promise<void> {
  isWorking = true;
  await init();
  while (
    pending.load ||
    pending.questions.length > 0 ||
    (shot && (pending.show || !hasReachedEnd))
  ) {
    if (pending.load) load(pending.load.load, pending.load.revision);
    pending.load = undefined;
    for (const question of pending.questions.splice(0)) post({ answer: answerTo(question) });
    if (shot) runSlice(shot);
    await yieldToMessages();
  }
  isWorking = false;
}

function load({ text, files }: SceneSource, revision: number): void {
  try {
    const scene = World.fromScene(text, { files });
    const info = sceneInfo(scene);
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
    post({ revision, rejection: rejectionOf(error) });
  }
}

function rejectionOf(error: unknown): Rejection {
  if (!(error instanceof MusterError) || error.file === null) throw error;
  const missing = "missing" in error && typeof error.missing === "string" ? error.missing : null;
  const remedy = missing ? "drop that file on the page, or check its name" : error.remedy;
  return { ...faultOf(error), remedy, missing };
}

function answerTo(question: Question): Check | OpenGround | string {
  if ("decode" in question) return decodeText(question.decode);
  if ("openGround" in question)
    return shot ? openGround(shot.world, question.openGround) : { at: [0, 0], area: 0 };
  try {
    const scene = World.fromScene(question.check.text, { files: question.check.files });
    checked?.free();
    checked = scene;
    const { level } = sceneInfo(scene);
    const levelWidth = level.length > 0 ? Math.max(...boundsOf(level, 3).size) : undefined;
    return { warningCount: scene.warnings().length, levelWidth };
  } catch (error) {
    return { fault: rejectionOf(error), warningCount: 0 };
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
