// Group labels and drag handles: HTML elements that follow points in the 3D view.

import { Circle, Flag, Maximize2, RotateCw } from "lucide-preact";
import { membersByGroup } from "../sim/agents";
import { accepted } from "../sim/playback";
import { buildingHandles } from "../tools/building";
import { beginDrag } from "../tools/drag";
import { orderHandles } from "../tools/orders";
import { activeGroup, pickedAgent, selection, tool } from "../tools/state";
import { isCutAway } from "../view/cutaway";
import { sceneCamera, viewport } from "../view/sync";
import type { Viewport } from "../view/viewport";
import { cssColour } from "./controls";

const ICONS = { resize: Maximize2, rotate: RotateCw, goal: Flag, waypoint: Circle };
/** A label's position is computed from a sample of the group's members. */
const MAX_SAMPLED_MEMBERS = 200;

const positionStyle = (pixel?: [number, number]) =>
  pixel ? { left: `${pixel[0]}px`, top: `${pixel[1]}px` } : { display: "none" };

/** Centred on the group's visible members, and above the highest head on the screen. */
function labelPosition(view: Viewport, group: number): [number, number] | undefined {
  const members = (membersByGroup.value[group] ?? []).filter(
    ({ at: [, , z = 0], gait }) => !isCutAway(z, gait),
  );
  const sampled = members.filter(
    (_, index) => index % Math.ceil(members.length / MAX_SAMPLED_MEMBERS) === 0,
  );
  const heads = sampled
    .map(({ at: [x = 0, y = 0, z = 0], size }) => view.toScreen([x, y, z + size]))
    .filter((head) => head !== undefined);
  if (heads.length === 0) return undefined;
  return [
    heads.reduce((sum, [x]) => sum + x, 0) / heads.length,
    Math.min(...heads.map(([, y]) => y)),
  ];
}

export function Labels() {
  const [view, sceneInfo] = [viewport.value, accepted.value?.sceneInfo];
  if (!view?.drawCount.value || !sceneInfo || sceneCamera.value) return null;
  const handles = tool.value === "select" ? [...buildingHandles.value, ...orderHandles.value] : [];
  const picked = tool.value === "select" ? pickedAgent.value : undefined;
  const middle = picked?.at.with(2, (picked.at[2] ?? 0) + picked.size / 2);
  return (
    <div class="labels">
      {middle && <div class="picked" style={positionStyle(view.toScreen(middle))} />}
      {sceneInfo.groups.map((name, index) => (
        <button
          key={name}
          type="button"
          class="group-label"
          tabIndex={-1}
          aria-pressed={activeGroup.value?.index === index}
          style={{
            ...positionStyle(labelPosition(view, index)),
            "--colour": cssColour(sceneInfo.colours[index]),
          }}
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
            style={positionStyle(view.toScreen(at))}
            onPointerDown={(event) => beginDrag(press, view, event)}
          >
            <Icon size={13} />
          </div>
        );
      })}
    </div>
  );
}
