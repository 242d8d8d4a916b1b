import type { ComponentChildren } from "preact";
import { openFiles } from "../project/opening";
import { failure } from "../sim/playback";
import { isTextShown } from "./commands";
import { Dialogs } from "./dialog";
import { Header } from "./header";
import { Sidebar } from "./sidebar";
import { TextPanel } from "./text-panel";
import { Timeline } from "./timeline";
import { View } from "./view";

export function Apology({ title, children }: { title: string; children: ComponentChildren }) {
  return (
    <div class="apology" role="alert">
      <h1>{title}</h1>
      <p>{children}</p>
    </div>
  );
}

/** Files may be dropped anywhere, and the editor must not paste their bytes. */
function onDrag(event: DragEvent): void {
  if (!event.dataTransfer?.types.includes("Files")) return;
  event.preventDefault();
  event.stopPropagation();
  if (event.type === "drop") openFiles([...event.dataTransfer.files]);
}

export function App() {
  return (
    <div
      class={isTextShown.value ? "app" : "app textless"}
      onDragOverCapture={onDrag}
      onDropCapture={onDrag}
    >
      <Header />
      <Sidebar />
      {failure.value ? (
        <Apology title="The engine has stopped">
          {failure.value}. Your scene is kept: undo the last change, or save it, and reload the
          page.
        </Apology>
      ) : (
        <View />
      )}
      <TextPanel />
      <Timeline />
      <Dialogs />
    </div>
  );
}
