// A worker that writes one file. Ending it cancels the export and frees its memory.

import { exportShot, type Fault, init, World } from "muster-crowd";
import type { ExportReply, ExportRequest } from "./protocol";

const REPORTS = 200;

const tell = (reply: ExportReply) => postMessage(reply);

async function write({ text, files, format }: ExportRequest): Promise<void> {
  await init();
  const scene = World.fromScene(text, { files });
  const frames = scene.scene()?.frames ?? 1;
  const parts: BlobPart[] = [];
  let [pieces, done]: [BlobPart[], number] = [[], 0];
  const onWarning = (warning: Fault) => tell({ warning });
  for (const piece of exportShot(scene, format, { onWarning })) {
    pieces.push(piece);
    if (++done % Math.ceil(frames / REPORTS)) continue;
    // The browser may keep a blob on disk.
    parts.push(new Blob(pieces));
    pieces = [];
    tell({ progress: done / (frames + 1) });
  }
  tell({ file: new Blob([...parts, ...pieces]) });
}

addEventListener("message", ({ data }: MessageEvent<ExportRequest>) => {
  write(data).catch((error) => tell({ failure: `${error.message}` }));
});
