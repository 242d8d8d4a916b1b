// A worker that exports one file. Terminating the worker cancels the export and frees its memory.

import { exportShot, type Fault, init, World } from "muster-crowd";
import type { ExportReply, ExportRequest } from "./protocol";

const PROGRESS_REPORT_COUNT = 200;

const post = (reply: ExportReply) => postMessage(reply);

async function write({ text, files, format }: ExportRequest): Promise<void> {
  await init();
  const scene = World.fromScene(text, { files });
  const frames = scene.scene()?.frames ?? 1;
  const parts: BlobPart[] = [];
  let [pieces, pieceCount]: [BlobPart[], number] = [[], 0];
  const onWarning = (warning: Fault) => post({ warning });
  for (const piece of exportShot(scene, format, { onWarning })) {
    pieces.push(piece);
    if (++pieceCount % Math.ceil(frames / PROGRESS_REPORT_COUNT)) continue;
    // Moves the pieces into a blob, which the browser can keep on disk instead of in memory.
    parts.push(new Blob(pieces));
    pieces = [];
    post({ progress: pieceCount / (frames + 1) });
  }
  post({ file: new Blob([...parts, ...pieces]) });
}

addEventListener("message", ({ data }: MessageEvent<ExportRequest>) => {
  write(data).catch((error) => post({ failure: `${error.message}` }));
});
