// The 3D view, and what lies over it.

import { useLayoutEffect, useRef } from "preact/hooks";
import { notice } from "../project/notice";

import { good, isWaiting, refusal } from "../sim/playback";

import { begin } from "../tools/handles";

import { type ToolName, tool } from "../tools/state";
import { TOOLS } from "../tools/toolbox";
import type { Viewpoint } from "../view/cameras";
import { follow, sceneCamera, viewpoint, viewport } from "../view/follow";
import { Viewport } from "../view/viewport";
import { COMMANDS } from "./commands";
import { Button, Switch } from "./controls";
import { Labels } from "./labels";
import { Overlays } from "./overlays";

export function View() {
  const canvas = useRef<HTMLCanvasElement>(null);
  useLayoutEffect(() => {
    if (canvas.current) follow(new Viewport(canvas.current));
  }, []);
  return (
    <main class={`view tool-${tool.value}`}>
      <div
        class="stage"
        onPointerDownCapture={(event) =>
          viewport.value && begin(TOOLS[tool.value].press, viewport.value, event)
        }
      >
        <canvas ref={canvas} tabIndex={0} aria-label="The scene in 3D" />
      </div>
      <Gate />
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
        <Cameras />
        <Overlays />
      </div>
      <Messages />
    </main>
  );
}

/** Dims what lies outside a scene camera's picture. */
function Gate() {
  const aspect = sceneCamera.value?.aspect;
  return aspect ? (
    <div class="gate" style={{ aspectRatio: aspect, width: `min(100cqw, ${100 * aspect}cqh)` }} />
  ) : null;
}

function Cameras() {
  const own =
    good.value?.stage.cameras.map(({ name }, index): [Viewpoint, string] => [index, name]) ?? [];
  return (
    <div class="card cameras" title="Cameras (C)">
      <Switch<Viewpoint>
        label="Camera"
        value={viewpoint.value}
        options={[["orbit", "Orbit"], ["top", "Top"], ...own]}
        onChange={(chosen) => {
          viewpoint.value = chosen;
        }}
      />
      <Button command={COMMANDS.frame} isBare />
    </div>
  );
}

function Messages() {
  const stale = good.value
    ? "The scene file has an error. This is the last good scene."
    : "The scene file has an error.";
  return (
    <div class="messages">
      <p class="card working" aria-hidden={!isWaiting.value && good.value !== null}>
        Working…
      </p>
      {refusal.value && <p class="card wrong">{stale}</p>}
      <output>{notice.value && <p class="card notice">{notice.value}</p>}</output>
      <p class="card hint">{TOOLS[tool.value].hint}</p>
    </div>
  );
}
