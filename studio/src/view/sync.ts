// Keeps the 3D view in sync with the scene, the simulation and the selection.

import { computed, effect, signal } from "@preact/signals";
import { AGENT_SAMPLE_LENGTH } from "muster-crowd/editing";
import { Box3, Color, Vector3 } from "three";
import { buildingsAt } from "../scene/buildings";
import { landmarks } from "../scene/landmarks";
import { existsAt } from "../scene/model";
import { accepted, frame, modelLods, now, scene } from "../sim/playback";
import { orderLines } from "../tools/orders";
import { preview, selectedObstacle } from "../tools/state";
import type { Viewpoint } from "./cameras";
import { polyline } from "./lines";
import type { Viewport } from "./viewport";

const [MARKER_COLOUR, OVERLAY_COLOUR] = [new Color("#e08a00"), new Color("#3d6b78")];

/** The example that opens on a first visit is framed closer than other scenes. */
const FIRST_EXAMPLE_ZOOM = 1.68;

export const viewpoint = signal<Viewpoint>("orbit");

export const viewport = signal<Viewport | null>(null);

const colours = computed(
  () => accepted.value?.sceneInfo.colours.map((colour) => new Color(colour)) ?? [],
);
const opening = computed(() => accepted.value?.project.opening);
/** A string, so that the ground is rebuilt only when its content changes. */
const groundJson = computed(() =>
  JSON.stringify([scene.value.ground, accepted.value?.project.files]),
);

/** The selected scene camera. Undefined in the orbit and top views. */
export const sceneCamera = computed(() => {
  const index = typeof viewpoint.value === "number" ? viewpoint.value : -1;
  const [camera, view] = [accepted.value?.sceneInfo.cameras[index], frame.value?.views[index]];
  return camera && view && { ...camera, ...view };
});

export function frameAll(zoom = 1): void {
  const [sceneInfo, box, agentSamples] = [
    accepted.peek()?.sceneInfo,
    new Box3(),
    frame.peek()?.agentSamples ?? [],
  ];
  const include = ([x = 0, y = 0, z = 0]: number[]) => box.expandByPoint(new Vector3(x, y, z));
  landmarks(scene.peek()).forEach(include);
  if (box.isEmpty() || scene.peek().ground?.map) sceneInfo?.ground[0]?.forEach(include);
  for (let at = 0; sceneInfo && at < sceneInfo.level.length; at += 3)
    include(sceneInfo.level.slice(at, at + 3));
  for (let at = 0; at < agentSamples.length; at += AGENT_SAMPLE_LENGTH)
    include([...agentSamples.slice(at, at + 3)]);
  if (box.isEmpty())
    [
      [-30, -20],
      [30, 20],
    ].forEach(include);
  viewport.peek()?.cameras.frame(box, zoom);
}

export function syncViewport(view: Viewport): void {
  viewport.value = view;
  const draw = (update: () => void) =>
    effect(() => {
      update();
      view.redraw();
    });
  draw(() => {
    const sceneInfo = groundJson.value && accepted.peek()?.sceneInfo;
    if (opening.value !== undefined && sceneInfo) view.setGround(sceneInfo);
  });
  const shownOpening = computed(() => frame.value?.opening);
  draw(
    () =>
      shownOpening.value !== undefined &&
      frameAll(shownOpening.value === 1 ? FIRST_EXAMPLE_ZOOM : 1),
  );
  effect(() => {
    const cameras = accepted.value?.sceneInfo.cameras ?? [];
    if (typeof viewpoint.value === "number" && !cameras[viewpoint.value]) viewpoint.value = "orbit";
  });
  draw(() => view.cameras.select(viewpoint.value, sceneCamera.value));
  draw(() =>
    view.agents.show(
      modelLods.value,
      frame.value?.agentSamples ?? new Float32Array(),
      colours.value,
    ),
  );
  draw(() => view.overlayLines.show(frame.value?.lines ?? [], colours.value, OVERLAY_COLOUR));
  draw(() => {
    const draft = preview.value?.building;
    const others = buildingsAt(scene.value, now.value).filter(
      ({ index }) => index !== draft?.index,
    );
    const zones = scene.value.zone?.filter((zone) => existsAt(zone, now.value)) ?? [];
    view.props.show(
      draft ? [...others, draft] : others,
      draft?.index ?? selectedObstacle.value,
      zones,
    );
  });
  draw(() => {
    const links = scene.value.link?.filter((link) => existsAt(link, now.value)) ?? [];
    const lines = [
      ...links.map((link) => link.ends),
      ...(preview.value?.lines ?? orderLines.value),
    ];
    view.markerLines.show(
      lines.flatMap((line) => polyline(line, -1)),
      [],
      MARKER_COLOUR,
    );
  });
}
