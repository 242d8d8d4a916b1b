// Placing, moving, rotating and resizing buildings.

import { computed } from "@preact/signals";
import { notify } from "../project/notice";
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
import { type Area, isDue, type Point } from "../scene/model";
import { accepted, now, scene } from "../sim/playback";
import type { ScreenPoint, Viewport } from "../view/viewport";
import { type Handle, pressedGround } from "./drag";
import { apply } from "./editing";
import { type Drag, editTime, preview, selectedObstacle, selection, tool } from "./state";

const HEIGHTS_METRES = { house: 4, tower: 10 };

/** The buildings that stand at the displayed time. */
export const buildings = computed(() =>
  buildingsAt(scene.value, accepted.value?.sceneInfo.bases ?? [], now.value),
);

export const selectedBuilding = computed(() =>
  buildings.value.find(({ index }) => index === selectedObstacle.value),
);

/** A click places a building of the default size, and a drag sets the size. */
export function placeBuilding(
  kind: keyof typeof HEIGHTS_METRES,
  view: Viewport,
  pointer: ScreenPoint,
): Drag | undefined {
  const start = pressedGround(view, pointer);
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
      if (!apply(addBuilding(kind, { ...area, base: start.length > 2 ? base : undefined, height })))
        return;
      [selection.value, tool.value] = [{ list: "obstacle", index }, "select"];
    },
  };
}

/** Gives the building this area, from the time at which changes hold. */
export function reshape(index: number, area: Area): void {
  const [old, { name } = {}] = [scene.value.edit ?? [], scene.value.obstacle?.[index]];
  const replacesMoves = old.some(
    ({ obstacle, time }) => obstacle === name && time > editTime.value && isDue(time, now.value),
  );
  if (apply(reshapeBuilding(index, area, now.value)) && replacesMoves)
    notify("It now stands like this from the start, so its earlier moves are gone.");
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
      release: () => area && reshape(building.index, area),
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
