// Saves the project as a download.

import { zipScene } from "./archive";
import { filesOf } from "./files";
import { changed } from "./history";
import { notify } from "./notice";
import { fileStem } from "./paths";

/** A scene that names files is saved with them, as a zip. */
export async function save(): Promise<void> {
  const saved = changed({});
  const [{ name, text }, files] = [saved, filesOf(saved)];
  if (Object.keys(files).length === 0) return download(name, "toml", new Blob([text]));
  try {
    download(name, "zip", new Blob([(await zipScene(name, text, files)) as BlobPart]));
  } catch (error) {
    notify(`The scene cannot be saved: ${(error as Error).message}.`);
  }
}

export function download(name: string, extension: string, file: Blob): void {
  const link = Object.assign(document.createElement("a"), {
    download: `${fileStem(name)}.${extension}`,
    href: URL.createObjectURL(file),
  });
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}
