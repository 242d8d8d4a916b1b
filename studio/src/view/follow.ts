// Keeps the 3D view in step with the scene, the simulation and the user's choices.

import { computed, effect, signal } from "@preact/signals";
import { FIGURE_LENGTH } from "muster-crowd/editing";
import { Box3, Color, Vector3 } from "three";
import { buildingsAt } from "../scene/buildings";
import { standsAt } from "../scene/model";
import { landmarks } from "../scene/plan";
import { frame, good, looks, now, scene } from "../sim/playback";
import { plannedLines } from "../tools/orders";
import { chosenObstacle, sketch } from "../tools/state";
import type { Viewpoint } from "./cameras";
import { through } from "./strokes";
import type { Viewport } from "./viewport";

const [INK, MESH] = [new Color("#e08a00"), new Color("#3d6b78")];

/** The example that greets a newcomer is seen from near by. */
const FIRST_ZOOM = 1.68;

export const viewpoint = signal<Viewpoint>("orbit");

export const viewport = signal<Viewport | null>(null);

const colours = computed(() => good.value?.stage.colours.map((colour) => new Color(colour)) ?? []);
const opening = computed(() => good.value?.project.opening);
const groundWords = computed(() => JSON.stringify([scene.value.ground, good.value?.project.files]));

/** The scene camera that is looked through, if one is. */
export const sceneCamera = computed(() => {
  const index = typeof viewpoint.value === "number" ? viewpoint.value : -1;
  const [optics, view] = [good.value?.stage.cameras[index], frame.value?.views[index]];
  return optics && view && { ...optics, ...view };
});

export function frameAll(zoom = 1): void {
  const [stage, box, figures] = [good.peek()?.stage, new Box3(), frame.peek()?.figures ?? []];
  const cover = ([x = 0, y = 0, z = 0]: number[]) => box.expandByPoint(new Vector3(x, y, z));
  landmarks(scene.peek()).forEach(cover);
  if (box.isEmpty() || scene.peek().ground?.map) stage?.ground[0]?.forEach(cover);
  for (let at = 0; stage && at < stage.level.length; at += 3) cover(stage.level.slice(at, at + 3));
  for (let at = 0; at < figures.length; at += FIGURE_LENGTH) cover([...figures.slice(at, at + 3)]);
  if (box.isEmpty())
    [
      [-30, -20],
      [30, 20],
    ].forEach(cover);
  viewport.peek()?.cameras.frame(box, zoom);
}

export function follow(view: Viewport): void {
  viewport.value = view;
  const draw = (update: () => void) =>
    effect(() => {
      update();
      view.redraw();
    });
  draw(() => {
    const stage = groundWords.value && good.peek()?.stage;
    if (opening.value !== undefined && stage) view.setGround(stage);
  });
  const shownOpening = computed(() => frame.value?.opening);
  draw(
    () => shownOpening.value !== undefined && frameAll(shownOpening.value === 1 ? FIRST_ZOOM : 1),
  );
  effect(() => {
    const cameras = good.value?.stage.cameras ?? [];
    if (typeof viewpoint.value === "number" && !cameras[viewpoint.value]) viewpoint.value = "orbit";
  });
  draw(() => view.cameras.choose(viewpoint.value, sceneCamera.value));
  draw(() =>
    view.figures.show(looks.value, frame.value?.figures ?? new Float32Array(), colours.value),
  );
  draw(() => view.workings.show(frame.value?.lines ?? [], colours.value, MESH));
  draw(() => {
    const draft = sketch.value?.building;
    const standing = buildingsAt(scene.value, now.value).filter(
      ({ index }) => index !== draft?.index,
    );
    const zones = scene.value.zone?.filter((zone) => standsAt(zone, now.value)) ?? [];
    view.props.show(
      draft ? [...standing, draft] : standing,
      draft?.index ?? chosenObstacle.value,
      zones,
    );
  });
  draw(() => {
    const links = scene.value.link?.filter((link) => standsAt(link, now.value)) ?? [];
    const lines = [
      ...links.map((link) => link.ends),
      ...(sketch.value?.lines ?? plannedLines.value),
    ];
    view.marks.show(
      lines.flatMap((line) => through(line, -1)),
      [],
      INK,
    );
  });
}
