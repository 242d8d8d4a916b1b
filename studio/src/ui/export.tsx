import { useSignal } from "@preact/signals";
import type { Fault, Format } from "muster-crowd";
import { useEffect } from "preact/hooks";
import { filesOf } from "../project/files";
import { project } from "../project/history";
import { fileStem } from "../project/paths";
import { download } from "../project/saving";
import type { ExportReply, ExportRequest } from "../sim/protocol";

const FORMATS: [Format, string, string][] = [
  ["glb", "glTF", "Animated figures, buildings and cameras, for Blender and game engines."],
  ["usda", "USD", "One point instancer, for Houdini, Maya and large crowds."],
  ["csv", "CSV", "A row for each agent and frame, for spreadsheets and scripts."],
];

export function Export() {
  const [format, progress, outcome] = [useSignal<Format | null>(null), useSignal(0), useSignal("")];
  const warning = useSignal<Fault | null>(null);
  const finish = (message: string) => {
    [format.value, outcome.value] = [null, message];
  };
  useEffect(() => {
    if (!format.value) return undefined;
    const worker = new Worker(new URL("../sim/exporter.ts", import.meta.url), { type: "module" });
    const [stem, extension] = [fileStem(project.value.name), format.value];
    worker.addEventListener("error", () => finish("The export cannot start; reload the page."));
    worker.addEventListener("message", ({ data }: MessageEvent<ExportReply>) => {
      if ("progress" in data) progress.value = data.progress;
      else if ("warning" in data) warning.value = data.warning;
      else if ("failure" in data) finish(`The export failed: ${data.failure}`);
      else {
        download(stem, extension, data.file);
        finish(`Wrote ${stem}.${extension}, ${(data.file.size / 2 ** 20).toFixed(1)} MB.`);
      }
    });
    worker.postMessage({
      text: project.value.text,
      files: filesOf(project.value),
      format: format.value,
    } satisfies ExportRequest);
    return () => worker.terminate();
  }, [format.value]);
  const start = (selected: Format) => {
    [format.value, progress.value, outcome.value, warning.value] = [selected, 0, "", null];
  };
  return (
    <>
      {FORMATS.map(([extension, name, description]) => (
        <button
          key={name}
          type="button"
          class="format"
          disabled={format.value !== null}
          onClick={() => start(extension)}
        >
          <b>
            {name} <small>.{extension}</small>
          </b>{" "}
          {description}
        </button>
      ))}
      {warning.value && (
        <p class="warning" role="alert">
          {warning.value.cause}; {warning.value.remedy}.
        </p>
      )}
      <footer>
        {format.value && (
          <>
            <progress value={progress.value} aria-label="Export" />{" "}
            {Math.floor(100 * progress.value)} %
            <button type="button" onClick={() => finish("Cancelled. Nothing was written.")}>
              Cancel
            </button>
          </>
        )}
        <output>{outcome.value}</output>
      </footer>
    </>
  );
}
