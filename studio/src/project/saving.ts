// Saves the project as a download.

import { strToU8, zipSync } from "fflate";
import { filesOf, quotedStrings } from "./files";
import { project } from "./history";

/** A scene that names files is saved with them, as a zip. */
export function save(): void {
  const { name, text } = project.value;
  const usedFiles = Object.entries(filesOf(project.value)).filter(([path]) =>
    quotedStrings(text).includes(path),
  );
  if (usedFiles.length === 0) download(`${name}.toml`, new Blob([text]));
  else
    download(
      `${name}.zip`,
      new Blob([
        zipSync({ [`${name}.toml`]: strToU8(text), ...Object.fromEntries(usedFiles) }) as BlobPart,
      ]),
    );
}

export function download(name: string, file: Blob): void {
  const link = Object.assign(document.createElement("a"), {
    download: name,
    href: URL.createObjectURL(file),
  });
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}
