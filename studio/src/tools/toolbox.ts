// The tools, and what a press of the pointer does with each.

import {
  Castle,
  Dog,
  Flag,
  House,
  type LucideIcon,
  MousePointer2,
  Spline,
  Users,
} from "lucide-preact";
import { removeBuilding } from "../scene/buildings";
import { removeGroup } from "../scene/groups";
import { removeAll } from "../scene/toml";
import { agents } from "../sim/agents";
import { accepted, scene } from "../sim/playback";
import { isCutAway } from "../view/cutaway";
import type { ScreenPoint, Viewport } from "../view/viewport";
import { moveBuildingDrag, placeBuilding } from "./building";
import type { PressHandler } from "./drag";
import { apply } from "./editing";
import { dragGroup, drawPath, placeGroup, sendGroup } from "./orders";
import { leadShepherd } from "./shepherd";
import { lastPick, selection, type ToolName } from "./state";

/** A press within this distance of an agent selects the agent's group. */
const PICK_RADIUS_PIXELS = 12;
/** The shares of an agent's height from which that distance is measured. */
const PICK_HEIGHTS = [0.1, 0.3, 0.5, 0.7, 0.9];

interface Tool {
  label: string;
  key: string;
  icon: LucideIcon;
  hint: string;
  press: PressHandler;
}

/** The agent that is nearest to the pointer on the screen. */
function agentAt(view: Viewport, { clientX, clientY }: ScreenPoint) {
  const canvasRect = view.canvas.getBoundingClientRect();
  let nearest: (typeof agents.value)[number] | undefined;
  let limit = PICK_RADIUS_PIXELS;
  for (const agent of agents.value) {
    const [x = 0, y = 0, z = 0] = agent.at;
    if (isCutAway(z, agent.gait)) continue;
    for (const share of PICK_HEIGHTS) {
      const pixel = view.toScreen([x, y, z + share * agent.size]);
      if (!pixel) continue;
      const distance = Math.hypot(
        canvasRect.x + pixel[0] - clientX,
        canvasRect.y + pixel[1] - clientY,
      );
      if (distance < limit) [nearest, limit] = [agent, distance];
    }
  }
  return nearest;
}

const select: PressHandler = (view, pointer) => {
  const [hit, agent] = [view.buildingAt(pointer), agentAt(view, pointer)];
  if (hit) {
    selection.value = { list: "obstacle", index: hit.building.index };
    return moveBuildingDrag(hit.building, hit.z)(view, pointer);
  }
  if (!agent) return undefined;
  selection.value = { list: "group", index: agent.group };
  const group = accepted.value?.sceneInfo.groups[agent.homeGroup] ?? "";
  lastPick.value = { figure: { group, member: agent.member }, selection: selection.value };
  return dragGroup(agent.group)(view, pointer);
};

export const TOOLS: Record<ToolName, Tool> = {
  select: {
    label: "Select",
    key: "v",
    icon: MousePointer2,
    press: select,
    hint: "Click or drag a building or a figure. Drag the ground to look round, and scroll to zoom.",
  },
  house: {
    label: "House",
    key: "b",
    icon: House,
    press: (view, pointer) => placeBuilding("house", view, pointer),
    hint: "Click to put up a house, or drag from corner to corner.",
  },
  tower: {
    label: "Tower",
    key: "t",
    icon: Castle,
    press: (view, pointer) => placeBuilding("tower", view, pointer),
    hint: "Click to put up a tower, or drag out its radius.",
  },
  group: {
    label: "Group",
    key: "g",
    icon: Users,
    press: placeGroup,
    hint: "Click where the new group starts, or drag the way that it faces.",
  },
  send: {
    label: "Send",
    key: "s",
    icon: Flag,
    press: sendGroup,
    hint: "Click the goal, or drag from it the way to face there. With Shift, it goes after its last order.",
  },
  path: {
    label: "Way",
    key: "w",
    icon: Spline,
    press: drawPath,
    hint: "Draw the way that the group takes. Close the loop for a patrol.",
  },
  shepherd: {
    label: "Shepherd",
    key: "h",
    icon: Dog,
    press: leadShepherd,
    hint: "Hold the button down and move: the shepherd follows, and herds and flocks run from it.",
  },
};

export function deleteSelection(): void {
  const item = selection.value;
  if (!item || !scene.value[item.list]?.[item.index]) return;
  const remove = {
    obstacle: removeBuilding,
    group: removeGroup,
    order: undefined,
    edit: undefined,
    camera: undefined,
    retouch: undefined,
  }[item.list];
  if (apply(remove?.(item.index) ?? ((text) => removeAll(text, item.list, [item.index]))))
    selection.value = null;
}
