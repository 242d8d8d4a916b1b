// Keeps the 3D view in sync with the scene, the simulation and the selection.

import { computed, effect, signal, untracked } from "@preact/signals";
import { AGENT_SAMPLE, AGENT_SAMPLE_LENGTH } from "muster-crowd/editing";
import { Box3, Color, Vector3 } from "three";
import { FIRST_EXAMPLE } from "../project/examples";
import { project, sceneId } from "../project/history";
import { landmarks } from "../scene/landmarks";
import { existsAt } from "../scene/model";
import { accepted, frame, modelLods, now, scene } from "../sim/playback";
import { buildings } from "../tools/building";
import { orderLines } from "../tools/orders";
import { preview, selectedObstacle } from "../tools/state";
import type { Viewpoint } from "./cameras";
import {
  cutHeight,
  followSelection,
  groundKey,
  isCutAway,
  showMostAgents,
  storey,
} from "./cutaway";
import { polyline } from "./lines";
import type { Viewport } from "./viewport";

const [MARKER_COLOUR, OVERLAY_COLOUR] = [new Color("#e08a00"), new Color("#3d6b78")];
const NO_GROUND = { ground: [], level: [] };

/** The example that opens on a first visit is framed closer than other scenes. */
const FIRST_EXAMPLE_ZOOM = 1.68;
/** No one leaves a level, so it needs less of a margin. */
const LEVEL_ZOOM = 1.25;

export const viewpoint = signal<Viewpoint>("orbit");

export const viewport = signal<Viewport | null>(null);

const colours = computed(
  () => accepted.value?.sceneInfo.colours.map((colour) => new Color(colour)) ?? [],
);
/** Changes when the first frame of another scene, or on another ground file, is shown. */
const framingKey = computed(() => {
  const { level, map, up, scale, tile } = frame.value?.of.scene.ground ?? {};
  return frame.value && JSON.stringify([sceneId.peek(), level, map, up, scale, tile]);
});

/** The displayed frame's agents, without those that the cutaway hides. */
const shownSamples = computed(() => {
  const samples = frame.value?.agentSamples ?? new Float32Array();
  if (cutHeight.value === Infinity) return samples;
  const field = (at: number, key: "z" | "gait") =>
    samples[at - (at % AGENT_SAMPLE_LENGTH) + AGENT_SAMPLE[key]] ?? 0;
  return samples.filter((_, at) => !isCutAway(field(at, "z"), field(at, "gait")));
});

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
  // The camera turns about the floor that is on view.
  box.min.z = storey.peek()?.floor ?? box.min.z;
  box.max.z = Math.max(box.min.z, box.max.z);
  viewport.peek()?.cameras.frame(box, sceneInfo?.level.length ? LEVEL_ZOOM : zoom);
}

export function syncViewport(view: Viewport): void {
  viewport.value = view;
  const draw = (update: () => void) =>
    effect(() => {
      update();
      view.redraw();
    });
  draw(() => view.setGround((groundKey.value && accepted.peek()?.sceneInfo) || NO_GROUND));
  draw(() => view.cutAt(cutHeight.value));
  draw(() => {
    if (!framingKey.value) return;
    untracked(() => {
      if (typeof viewpoint.value === "number") viewpoint.value = "orbit";
      showMostAgents();
      frameAll(project.value.name === FIRST_EXAMPLE ? FIRST_EXAMPLE_ZOOM : 1);
    });
  });
  followSelection();
  effect(() => {
    const cameras = accepted.value?.sceneInfo.cameras ?? [];
    if (typeof viewpoint.value === "number" && !cameras[viewpoint.value]) viewpoint.value = "orbit";
  });
  draw(() => view.cameras.select(viewpoint.value, sceneCamera.value));
  draw(() => {
    view.agents.show(modelLods.value, shownSamples.value);
    view.agentDots.show(shownSamples.value);
  });
  draw(() => view.overlayLines.show(frame.value?.lines ?? [], colours.value, OVERLAY_COLOUR));
  draw(() => {
    const draft = preview.value?.building;
    const others = buildings.value.filter(
      ({ index, base }) => index !== draft?.index && base < cutHeight.value,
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
