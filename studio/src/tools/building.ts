// Placing, moving, turning and resizing buildings.

import { computed } from "@preact/signals";
import {
  apart,
  bearing,
  between,
  centre,
  corners,
  mean,
  moved,
  offset,
  stretched,
  tidy,
  turned,
} from "../scene/areas";
import { type Building, build, buildingsAt, reshape } from "../scene/buildings";
import type { Area, Point } from "../scene/model";
import { now, scene } from "../sim/playback";
import type { Spot, Viewport } from "../view/viewport";
import type { Handle } from "./handles";
import { apply, chosenObstacle, type Drag, selection, sketch, tool } from "./state";

const HEIGHTS = { house: 4, tower: 10 };

export const chosenBuilding = computed(() =>
  buildingsAt(scene.value, now.value).find(({ index }) => index === chosenObstacle.value),
);

/** A click puts up one of the usual size, and a drag spans it. */
export function place(kind: keyof typeof HEIGHTS, view: Viewport, spot: Spot): Drag | undefined {
  const start = view.groundAt(spot);
  if (!start) return undefined;
  const [at, base = 0, height] = [tidy(start.slice(0, 2)), tidy(start)[2], HEIGHTS[kind]];
  let area: Area = kind === "tower" ? { circle: { at, radius: 3 } } : { box: { at, size: [8, 6] } };
  const index = scene.value.obstacle?.length ?? 0;
  const show = () => {
    sketch.value = { building: { index, area, base, height } };
  };
  show();
  return {
    move(spot) {
      const end = view.planeAt(spot, base) ?? at;
      area = stretched(area.box ? { box: { ...area.box, at: tidy(mean([at, end])) } } : area, end);
      show();
    },
    release() {
      if (!apply(build(kind, { ...area, base: base || undefined, height }))) return;
      [selection.value, tool.value] = [{ list: "obstacle", index }, "select"];
    },
  };
}

/** `change` gives the area for a drag from one point to another, at the height `z`. */
function reshaping(building: Building, z: number, change: (from: Point, to: Point) => Area) {
  return (view: Viewport, spot: Spot): Drag => {
    const from = view.planeAt(spot, z);
    let area: Area | undefined;
    return {
      move(spot) {
        const to = view.planeAt(spot, z);
        if (!from || !to) return;
        area = change(from, to);
        sketch.value = { building: { ...building, area } };
      },
      release: () => area && apply(reshape(building.index, area)),
    };
  };
}

export const moving = (building: Building, z: number) =>
  reshaping(building, z, (from, to) => moved(building.area, between(from, to)));

/** They lie on its roof. */
export const buildingHandles = computed((): Handle[] => {
  const building = chosenBuilding.value;
  if (!building || sketch.value) return [];
  const { area, base, height } = building;
  const [middle, [corner = middle], z] = [centre(area), corners(area), base + height];
  const lifted = (point: Point) => [...point.slice(0, 2), z];
  const resize = reshaping(building, z, (_, to) => stretched(area, to));
  const turn = reshaping(building, z, (from, to) =>
    turned(area, bearing(middle, to) - bearing(middle, from)),
  );
  const grip = offset(middle, [0, -apart(middle, corner) - 1], area.box?.angle);
  const handles: Handle[] = [
    { label: "Drag to resize", icon: "resize", at: lifted(corner), press: resize },
    { label: "Drag to turn", icon: "turn", at: lifted(grip), press: turn },
  ];
  return handles.slice(0, area.circle ? 1 : 2);
});
