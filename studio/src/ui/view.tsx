// The 3D view, and the controls drawn over it.

import { useLayoutEffect, useRef } from "preact/hooks";
import { storageWarning } from "../project/library";
import { dismissNotice, notice } from "../project/notice";
import { pendingOpenings } from "../project/opening";
import { accepted, isBehind, rejection } from "../sim/playback";
import { beginDrag } from "../tools/drag";
import { type ToolName, tool } from "../tools/state";
import { TOOLS } from "../tools/toolbox";
import type { Viewpoint } from "../view/cameras";
import { chosenFloor, storey, storeys } from "../view/cutaway";
import { sceneCamera, syncViewport, viewpoint, viewport } from "../view/sync";
import { Viewport } from "../view/viewport";
import { COMMANDS, isTextShown } from "./commands";
import { Button, SegmentedControl } from "./controls";
import { Labels } from "./labels";
import { Overlays } from "./overlays";
import { Problems } from "./problems";

export function View() {
  const canvas = useRef<HTMLCanvasElement>(null);
  useLayoutEffect(() => {
    if (canvas.current) syncViewport(new Viewport(canvas.current));
  }, []);
  return (
    <main class={`view tool-${tool.value}`}>
      <div
        class="canvas-area"
        onPointerDownCapture={(event) =>
          viewport.value && beginDrag(TOOLS[tool.value].press, viewport.value, event)
        }
      >
        <canvas ref={canvas} tabIndex={0} aria-label="The scene in 3D" />
      </div>
      <Letterbox />
      <Labels />
      <nav class="card tools" aria-label="Tools">
        {Object.entries(TOOLS).map(([name, { label, key, icon: Icon }]) => (
          <button
            key={name}
            type="button"
            title={`${label} (${key.toUpperCase()})`}
            aria-pressed={tool.value === name}
            onClick={() => {
              tool.value = name as ToolName;
            }}
          >
            <Icon size={18} />
            {label}
          </button>
        ))}
      </nav>
      <div class="corner">
        <StoreySwitch />
        <CameraSwitch />
        <Overlays />
      </div>
      <Messages />
    </main>
  );
}

/** Dims the part of the view that is outside a scene camera's frame. */
function Letterbox() {
  const aspect = sceneCamera.value?.aspect;
  return aspect ? (
    <div
      class="letterbox"
      style={{ aspectRatio: aspect, width: `min(100cqw, ${100 * aspect}cqh)` }}
    />
  ) : null;
}

function CameraSwitch() {
  const sceneCameras =
    accepted.value?.sceneInfo.cameras.map(({ name }, index): [Viewpoint, string] => [
      index,
      name,
    ]) ?? [];
  return (
    <div class="card cameras" title="Cameras (C)">
      <SegmentedControl<Viewpoint>
        label="Camera"
        value={viewpoint.value}
        options={[["orbit", "Orbit"], ["top", "Top"], ...sceneCameras]}
        onChange={(selected) => {
          viewpoint.value = selected;
        }}
      />
      <Button command={COMMANDS.addCamera} isIconOnly />
      <Button command={COMMANDS.frame} isIconOnly />
    </div>
  );
}

function StoreySwitch() {
  if (storeys.value.length === 0) return null;
  return (
    <select
      class="card"
      aria-label="Cutaway"
      title="Hides all that is above a storey (PageUp, PageDown)"
      value={storey.value?.floor ?? ""}
      onChange={({ currentTarget }) => {
        chosenFloor.value = currentTarget.value ? Number(currentTarget.value) : undefined;
        // The keys are the tools' again.
        currentTarget.blur();
      }}
    >
      <option value="">Whole level</option>
      {storeys.value.map(({ floor }) => (
        <option key={floor} value={floor}>
          Storey at {floor} m
        </option>
      ))}
    </select>
  );
}

function NoticeCard() {
  if (!notice.value) return null;
  const { message, action } = notice.value;
  const act = () => {
    dismissNotice();
    action?.run();
  };
  return (
    <p class="card notice">
      {message}
      {action && (
        <button type="button" onClick={act}>
          {action.label}
        </button>
      )}
    </p>
  );
}

function Messages() {
  const errorMessage = accepted.value
    ? "The scene file has an error. This is the last good scene."
    : "The scene file has an error.";
  return (
    <div class="messages">
      <p class="card working" aria-hidden={!isBehind.value && pendingOpenings.value === 0}>
        Working…
      </p>
      {rejection.value && <p class="card error">{errorMessage}</p>}
      {!isTextShown.value && <Problems />}
      <output>
        {storageWarning.value && <p class="card error">{storageWarning.value}</p>}
        <NoticeCard />
      </output>
      <p class="card hint">{TOOLS[tool.value].hint}</p>
    </div>
  );
}
