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
import { demolish } from "../scene/buildings";
import { disband } from "../scene/groups";
import { removeAll } from "../scene/toml";
import { agents } from "../sim/agents";
import { scene } from "../sim/playback";
import type { Spot, Viewport } from "../view/viewport";
import { moving, place } from "./building";
import type { Press } from "./handles";
import { addGroup, drawWay, moveGroup, send } from "./orders";
import { shepherd } from "./shepherd";
import { apply, selection, type ToolName } from "./state";

/** A press this many pixels from an agent picks its group. */
const REACH = 12;

interface Tool {
  label: string;
  key: string;
  icon: LucideIcon;
  hint: string;
  press: Press;
}

function groupAt(view: Viewport, { clientX, clientY }: Spot): number | undefined {
  const corner = view.canvas.getBoundingClientRect();
  return agents.value.find(({ at: [x = 0, y = 0, z = 0], size }) => {
    const seen = view.onScreen([x, y, z + size / 2]);
    return seen && Math.hypot(corner.x + seen[0] - clientX, corner.y + seen[1] - clientY) < REACH;
  })?.group;
}

const select: Press = (view, spot) => {
  const [hit, group] = [view.buildingAt(spot), groupAt(view, spot)];
  if (hit) {
    selection.value = { list: "obstacle", index: hit.building.index };
    return moving(hit.building, hit.z)(view, spot);
  }
  if (group === undefined) return undefined;
  selection.value = { list: "group", index: group };
  return moveGroup(group)(view, spot);
};

export const TOOLS: Record<ToolName, Tool> = {
  select: {
    label: "Select",
    key: "v",
    icon: MousePointer2,
    press: select,
    hint: "Click or drag a building or a group. Drag the ground to look round, and scroll to zoom.",
  },
  house: {
    label: "House",
    key: "b",
    icon: House,
    press: (view, spot) => place("house", view, spot),
    hint: "Click to put up a house, or drag from corner to corner.",
  },
  tower: {
    label: "Tower",
    key: "t",
    icon: Castle,
    press: (view, spot) => place("tower", view, spot),
    hint: "Click to put up a tower, or drag out its radius.",
  },
  group: {
    label: "Group",
    key: "g",
    icon: Users,
    press: addGroup,
    hint: "Click where the new group starts, or drag the way that it faces.",
  },
  send: {
    label: "Send",
    key: "s",
    icon: Flag,
    press: send,
    hint: "Click the goal, or drag from it the way to face there. With Shift, it goes after its last order.",
  },
  way: {
    label: "Way",
    key: "w",
    icon: Spline,
    press: drawWay,
    hint: "Draw the way that the group takes. Close the loop for a patrol.",
  },
  shepherd: {
    label: "Shepherd",
    key: "h",
    icon: Dog,
    press: shepherd,
    hint: "Hold the button down and move: the shepherd follows, and herds and flocks run from it.",
  },
};

export function deleteSelection(): void {
  const item = selection.value;
  if (!item || !scene.value[item.list]?.[item.index]) return;
  const special = { obstacle: demolish, group: disband, order: undefined, edit: undefined }[
    item.list
  ];
  if (apply(special?.(item.index) ?? ((text) => removeAll(text, item.list, [item.index]))))
    selection.value = null;
}
