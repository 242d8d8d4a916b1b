// Simulates in slices, so that a newer request always replaces an older one soon.

import { init, MusterError, World } from "muster-crowd";
import { stage } from "muster-crowd/editing";
import { newLooks } from "./looks";
import type { Reply, Request, Source } from "./protocol";
import { faultOf, Shot } from "./shot";

/** In milliseconds. */
const SLICE = 10;
const BETWEEN_REPORTS = 250;

const wanted: {
  load?: Extract<Request, { load: Source }>;
  show?: Extract<Request, { show: number }>;
} = {};
let shot: Shot | undefined;
let [reported, isScouted, isWorking] = [0, true, false];

const tell = (reply: Reply, transfer: Transferable[] = []) => postMessage(reply, { transfer });

addEventListener("message", ({ data }: MessageEvent<Request>) => {
  if ("load" in data) wanted.load = data;
  else wanted.show = data;
  if (!isWorking) work().catch((error) => tell({ failure: `${error.message}` }));
});

async function work(): Promise<void> {
  isWorking = true;
  await init();
  while (wanted.load || (shot && (wanted.show || !isScouted))) {
    if (wanted.load) load(wanted.load.load, wanted.load.revision);
    wanted.load = undefined;
    if (shot) slice(shot);
    await readMessages();
  }
  isWorking = false;
}

function load({ text, files }: Source, revision: number): void {
  try {
    const scene = World.fromScene(text, { files });
    const set = stage(scene);
    scene.nextFrame();
    const looks = newLooks(scene, set);
    if (shot) shot.edit(scene);
    shot ??= new Shot(scene);
    [isScouted, reported] = [false, 0];
    tell({ revision, stage: set, looks, end: shot.last * shot.step, step: shot.step });
  } catch (error) {
    if (!(error instanceof MusterError) || error.file === null) throw error;
    const lacksFile = "missing" in error && error.missing;
    const remedy = lacksFile ? "drop that file on the page, or check its name" : error.remedy;
    tell({ revision, refusal: { ...faultOf(error), remedy } });
  }
}

function slice(current: Shot): void {
  const [{ show }, deadline, wasScouted] = [wanted, performance.now() + SLICE, isScouted];
  const shouldPause = () => performance.now() > deadline;
  if (!show) {
    isScouted = current.scout(shouldPause);
  } else if (current.seek(show.show, show.overlays.includes("trails"), shouldPause)) {
    const frame = current.frame(show.overlays, show.request);
    tell({ frame }, [frame.figures.buffer, frame.lines.buffer]);
    wanted.show = undefined;
  }
  if (!wasScouted && (isScouted || performance.now() > reported + BETWEEN_REPORTS)) {
    tell({ outlook: current.outlook() });
    reported = performance.now();
  }
}

const { port1, port2 } = new MessageChannel();

/** Unlike a timer, this does not wait 4 ms. */
function readMessages(): Promise<unknown> {
  return new Promise((resume) => {
    port1.onmessage = resume;
    port2.postMessage(null);
  });
}
