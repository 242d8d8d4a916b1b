import type { ComponentChildren } from "preact";
import { openFiles } from "../project/opening";
import { workerFailure } from "../sim/playback";
import { isTextShown } from "./commands";
import { Dialogs } from "./dialog";
import { Header } from "./header";
import { Sidebar } from "./sidebar";
import { TextPanel } from "./text-panel";
import { Timeline } from "./timeline";
import { View } from "./view";

export function ErrorScreen({ title, children }: { title: string; children: ComponentChildren }) {
  return (
    <div class="error-screen" role="alert">
      <h1>{title}</h1>
      <p>{children}</p>
    </div>
  );
}

/** Files can be dropped anywhere. Capturing the event stops the editor from pasting their bytes. */
function onDrag(event: DragEvent): void {
  if (!event.dataTransfer?.types.includes("Files")) return;
  event.preventDefault();
  event.stopPropagation();
  if (event.type === "drop") openFiles([...event.dataTransfer.files]);
}

export function App() {
  return (
    <div
      class={isTextShown.value ? "app" : "app text-hidden"}
      onDragOverCapture={onDrag}
      onDropCapture={onDrag}
    >
      <Header />
      <Sidebar />
      {workerFailure.value ? (
        <ErrorScreen title="The engine has stopped">
          {workerFailure.value}. Your scene is kept: undo the last change, or save it, and reload
          the page.
        </ErrorScreen>
      ) : (
        <View />
      )}
      <TextPanel />
      <Timeline />
      <Dialogs />
    </div>
  );
}
