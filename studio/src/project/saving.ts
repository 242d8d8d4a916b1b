// Files on their way out.

import { strToU8, zipSync } from "fflate";
import { filesOf, quoted } from "./files";
import { project } from "./history";

/** A scene that names files is saved with them, as a zip. */
export function save(): void {
  const { name, text } = project.value;
  const used = Object.entries(filesOf(project.value)).filter(([path]) =>
    quoted(text).includes(path),
  );
  if (used.length === 0) download(`${name}.toml`, new Blob([text]));
  else
    download(
      `${name}.zip`,
      new Blob([
        zipSync({ [`${name}.toml`]: strToU8(text), ...Object.fromEntries(used) }) as BlobPart,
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
