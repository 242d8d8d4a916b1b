// Placing, moving, rotating and resizing buildings.

import { computed } from "@preact/signals";
import {
  bearing,
  centre,
  corners,
  displacement,
  distance,
  mean,
  moved,
  offset,
  resized,
  rotated,
  roundPoint,
} from "../scene/areas";
import { addBuilding, type Building, buildingsAt, reshapeBuilding } from "../scene/buildings";
import type { Area, Point } from "../scene/model";
import { now, scene } from "../sim/playback";
import type { ScreenPoint, Viewport } from "../view/viewport";
import type { Handle } from "./drag";
import { apply, type Drag, preview, selectedObstacle, selection, tool } from "./state";

const HEIGHTS_METRES = { house: 4, tower: 10 };

export const selectedBuilding = computed(() =>
  buildingsAt(scene.value, now.value).find(({ index }) => index === selectedObstacle.value),
);

/** A click places a building of the default size, and a drag sets the size. */
export function placeBuilding(
  kind: keyof typeof HEIGHTS_METRES,
  view: Viewport,
  pointer: ScreenPoint,
): Drag | undefined {
  const start = view.groundAt(pointer);
  if (!start) return undefined;
  const [at, base = 0, height] = [
    roundPoint(start.slice(0, 2)),
    roundPoint(start)[2],
    HEIGHTS_METRES[kind],
  ];
  let area: Area = kind === "tower" ? { circle: { at, radius: 3 } } : { box: { at, size: [8, 6] } };
  const index = scene.value.obstacle?.length ?? 0;
  const showPreview = () => {
    preview.value = { building: { index, area, base, height } };
  };
  showPreview();
  return {
    move(pointer) {
      const end = view.planeAt(pointer, base) ?? at;
      area = resized(
        area.box ? { box: { ...area.box, at: roundPoint(mean([at, end])) } } : area,
        end,
      );
      showPreview();
    },
    release() {
      if (!apply(addBuilding(kind, { ...area, base: base || undefined, height }))) return;
      [selection.value, tool.value] = [{ list: "obstacle", index }, "select"];
    },
  };
}

/** `change` returns the new area for a drag between two points on the plane at height `z`. */
function reshapeDrag(building: Building, z: number, change: (from: Point, to: Point) => Area) {
  return (view: Viewport, pointer: ScreenPoint): Drag => {
    const from = view.planeAt(pointer, z);
    let area: Area | undefined;
    return {
      move(pointer) {
        const to = view.planeAt(pointer, z);
        if (!from || !to) return;
        area = change(from, to);
        preview.value = { building: { ...building, area } };
      },
      release: () => area && apply(reshapeBuilding(building.index, area)),
    };
  };
}

export const moveBuildingDrag = (building: Building, z: number) =>
  reshapeDrag(building, z, (from, to) => moved(building.area, displacement(from, to)));

/** The resize and rotate handles, on the roof of the selected building. */
export const buildingHandles = computed((): Handle[] => {
  const building = selectedBuilding.value;
  if (!building || preview.value) return [];
  const { area, base, height } = building;
  const [pivot, [corner = pivot], z] = [centre(area), corners(area), base + height];
  const onRoof = (point: Point) => [...point.slice(0, 2), z];
  const resize = reshapeDrag(building, z, (_, to) => resized(area, to));
  const rotate = reshapeDrag(building, z, (from, to) =>
    rotated(area, bearing(pivot, to) - bearing(pivot, from)),
  );
  const rotatePoint = offset(pivot, [0, -distance(pivot, corner) - 1], area.box?.angle);
  const handles: Handle[] = [
    { label: "Drag to resize", icon: "resize", at: onRoof(corner), press: resize },
    { label: "Drag to turn", icon: "rotate", at: onRoof(rotatePoint), press: rotate },
  ];
  return handles.slice(0, area.circle ? 1 : 2);
});
