// The groups' names and the grips, which follow their points in the view.

import { Circle, Flag, Maximize2, RotateCw } from "lucide-preact";
import { members } from "../sim/agents";
import { good } from "../sim/playback";
import { buildingHandles } from "../tools/building";
import { begin } from "../tools/handles";
import { orderHandles } from "../tools/orders";
import { activeGroup, selection, tool } from "../tools/state";
import { sceneCamera, viewport } from "../view/follow";
import type { Viewport } from "../view/viewport";
import { cssColour } from "./controls";

const ICONS = { resize: Maximize2, turn: RotateCw, goal: Flag, stop: Circle };
/** A name is placed by about this many members. */
const SAMPLE = 200;

const placed = (spot?: [number, number]) =>
  spot ? { left: `${spot[0]}px`, top: `${spot[1]}px` } : { display: "none" };

/** Over the middle of those who are in sight, and clear of their heads. */
function above(view: Viewport, group: number): [number, number] | undefined {
  const all = members.value[group] ?? [];
  const some = all.filter((_, index) => index % Math.ceil(all.length / SAMPLE) === 0);
  const heads = some
    .map(({ at: [x = 0, y = 0, z = 0], size }) => view.onScreen([x, y, z + size]))
    .filter((head) => head !== undefined);
  if (heads.length === 0) return undefined;
  return [
    heads.reduce((sum, [x]) => sum + x, 0) / heads.length,
    Math.min(...heads.map(([, y]) => y)),
  ];
}

export function Labels() {
  const [view, stage] = [viewport.value, good.value?.stage];
  if (!view?.drawn.value || !stage || sceneCamera.value) return null;
  const handles = tool.value === "select" ? [...buildingHandles.value, ...orderHandles.value] : [];
  return (
    <div class="labels">
      {stage.groups.map((name, index) => (
        <button
          key={name}
          type="button"
          class="tag"
          tabIndex={-1}
          aria-pressed={activeGroup.value?.index === index}
          style={{ ...placed(above(view, index)), "--colour": cssColour(stage.colours[index]) }}
          onClick={() => {
            selection.value = { list: "group", index };
          }}
        >
          {name}
        </button>
      ))}
      {handles.map(({ label, icon, at, press }, index) => {
        const Icon = ICONS[icon];
        return (
          <div
            key={index}
            class={`handle ${icon}`}
            title={label}
            style={placed(view.onScreen(at))}
            onPointerDown={(event) => begin(press, view, event)}
          >
            <Icon size={13} />
          </div>
        );
      })}
    </div>
  );
}
