// The 3D view, which is redrawn only when something has changed.

import { signal } from "@preact/signals";
import type { SceneInfo } from "muster-crowd/editing";
import {
  Color,
  DirectionalLight,
  DoubleSide,
  Fog,
  FrontSide,
  Group,
  HemisphereLight,
  type Intersection,
  Plane,
  Raycaster,
  Scene,
  Vector2,
  Vector3,
  WebGLRenderer,
} from "three";
import type { Building } from "../scene/buildings";
import type { Point } from "../scene/model";
import { AgentDots } from "./agent-dots";
import { AgentMeshes } from "./agent-meshes";
import { Cameras } from "./cameras";
import { type GroundMesh, groundMeshes } from "./ground";
import { ScreenLines } from "./lines";
import { Props } from "./props";
import { MIN_FLOOR_NORMAL_Z } from "./storeys";

const SKY_COLOUR = "#d5e3ea";
const SUN_DIRECTION = new Vector3(-0.55, -0.3, 0.72).normalize();
const SHADOW_INTENSITY = { fromTheSide: 1, fromAbove: 0.4 };
/** A click on a wall picks the floor this far in front of it, or else the floor behind it. */
const WALL_CLEARANCE_METRES = 0.5;
const DOWN = new Vector3(0, 0, -1);

const isFloor = ({ face }: Intersection) => (face?.normal.z ?? 0) >= MIN_FLOOR_NORMAL_Z;

/** A position on the page, in pixels. */
export interface ScreenPoint {
  clientX: number;
  clientY: number;
}

export class Viewport {
  readonly agents = new AgentMeshes();
  readonly agentDots = new AgentDots();
  readonly props = new Props();
  readonly overlayLines = new ScreenLines(1.3);
  readonly markerLines = new ScreenLines(3);
  readonly cameras: Cameras;
  /** Goes up with each redraw, so that the HTML labels move with the view. */
  readonly drawCount = signal(0);
  readonly #renderer: WebGLRenderer;
  readonly #scene = new Scene();
  readonly #fog = new Fog(SKY_COLOUR);
  readonly #sun = new DirectionalLight("#fff1d6", 2.2);
  readonly #ground = new Group();
  #level: GroundMesh | undefined;
  #cutHeight = Infinity;
  #isDrawScheduled = false;

  constructor(readonly canvas: HTMLCanvasElement) {
    this.#renderer = new WebGLRenderer({ canvas, antialias: true });
    this.#renderer.shadowMap.enabled = true;
    this.#renderer.localClippingEnabled = true;
    this.#sun.castShadow = true;
    this.#sun.shadow.mapSize.setScalar(2048);
    const sky = new HemisphereLight("#e8f0ff", "#e6d9bd", 1.85);
    sky.position.set(0, 0, 1);
    [this.#scene.background, this.#scene.fog] = [new Color(SKY_COLOUR), this.#fog];
    this.#scene.add(
      sky,
      this.#sun,
      this.#sun.target,
      this.#ground,
      this.props,
      this.agents,
      this.agentDots,
      this.overlayLines,
      this.markerLines,
    );
    this.cameras = new Cameras(canvas, () => this.redraw());
    this.#resize();
    new ResizeObserver(() => this.#resize()).observe(canvas);
    canvas.addEventListener("webglcontextrestored", () => this.redraw());
  }

  setGround(sceneInfo: Pick<SceneInfo, "ground" | "level">): void {
    for (const { geometry, material } of this.#ground.children as GroundMesh[]) {
      for (const resource of [geometry, material, material.alphaMap]) resource?.dispose();
    }
    const meshes = groundMeshes(sceneInfo);
    this.#ground.clear().add(...meshes);
    this.#level = sceneInfo.level.length > 0 ? meshes[0] : undefined;
    this.cutAt(this.#cutHeight);
  }

  /** Hides the level above a height, and the backs of its ceilings and walls. Infinity hides nothing. */
  cutAt(height: number): void {
    this.#cutHeight = height;
    const clippingPlanes = height < Infinity ? [new Plane(DOWN, height)] : [];
    const side = height < Infinity ? FrontSide : DoubleSide;
    this.#level?.material.setValues({ clippingPlanes, clipShadows: true, side, shadowSide: side });
    if (this.#level) this.#level.material.needsUpdate = true;
  }

  redraw(): void {
    if (this.#isDrawScheduled) return;
    this.#isDrawScheduled = true;
    requestAnimationFrame(() => this.#draw());
  }

  /** The point of the floor on view under the pointer. The point has a z only if the ground is a level. */
  groundAt(pointer: ScreenPoint): Point | undefined {
    if (!this.#level) return this.planeAt(pointer, 0);
    const caster = this.#ray(pointer);
    const hits = this.#levelHits(caster);
    const [first] = hits;
    if (!first?.face || isFloor(first)) return first?.point.toArray();
    const { normal } = first.face;
    const outward = -Math.sign(normal.dot(caster.ray.direction)) * WALL_CLEARANCE_METRES;
    const down = new Raycaster(first.point.clone().addScaledVector(normal, outward), DOWN);
    return [...this.#levelHits(down), ...hits].find(isFloor)?.point.toArray();
  }

  #levelHits(caster: Raycaster): Intersection[] {
    const hits = this.#level ? caster.intersectObject(this.#level) : [];
    return hits.filter(({ point }) => point.z <= this.#cutHeight);
  }

  /** The x and y under the pointer, on the horizontal plane at height `z`. */
  planeAt(pointer: ScreenPoint, z: number): Point | undefined {
    const hit = this.#ray(pointer).ray.intersectPlane(
      new Plane(new Vector3(0, 0, 1), -z),
      new Vector3(),
    );
    return hit?.toArray().slice(0, 2);
  }

  buildingAt(pointer: ScreenPoint): { building: Building; z: number } | undefined {
    const hit = this.#ray(pointer)
      .intersectObject(this.props)
      .find(({ object }) => object.userData.building);
    return hit && { building: hit.object.userData.building, z: hit.point.z };
  }

  /** A point's position in pixels from the view's top left corner. Undefined if out of view. */
  toScreen([x = 0, y = 0, z = 0]: Point): [number, number] | undefined {
    const projected = new Vector3(x, y, z).project(this.cameras.active);
    if (projected.toArray().some((part) => Math.abs(part) > 1)) return undefined;
    const size = this.#renderer.getSize(new Vector2());
    return [((1 + projected.x) * size.x) / 2, ((1 - projected.y) * size.y) / 2];
  }

  #ray({ clientX, clientY }: ScreenPoint): Raycaster {
    const [{ x, y, width, height }, caster] = [
      this.canvas.getBoundingClientRect(),
      new Raycaster(),
    ];
    this.cameras.update();
    caster.setFromCamera(
      new Vector2((2 * (clientX - x)) / width - 1, 1 - (2 * (clientY - y)) / height),
      this.cameras.active,
    );
    return caster;
  }

  #resize(): void {
    const [width, height] = [
      Math.max(1, this.canvas.clientWidth),
      Math.max(1, this.canvas.clientHeight),
    ];
    this.#renderer.setDrawingBufferSize(width, height, Math.min(devicePixelRatio, 2));
    this.cameras.resize(width / height);
    this.redraw();
  }

  #draw(): void {
    this.#isDrawScheduled = false;
    this.cameras.update();
    const [target, viewRadius] = this.cameras.focus;
    const distance = this.cameras.active.position.distanceTo(target);
    [this.#fog.near, this.#fog.far] = [distance + 0.3 * viewRadius, distance + 5 * viewRadius];
    // The shadow map covers only the visible area, so that shadows sharpen as the camera zooms in.
    const { shadow } = this.#sun;
    this.#sun.target.position.copy(target);
    this.#sun.position.copy(target).addScaledVector(SUN_DIRECTION, 2 * viewRadius + 100);
    Object.assign(shadow.camera, {
      left: -viewRadius,
      right: viewRadius,
      bottom: -viewRadius,
      top: viewRadius,
      far: 4 * viewRadius + 200,
    });
    shadow.camera.updateProjectionMatrix();
    const { looksDown } = this.cameras;
    shadow.intensity = looksDown ? SHADOW_INTENSITY.fromAbove : SHADOW_INTENSITY.fromTheSide;
    this.agentDots.visible = looksDown;
    shadow.normalBias = viewRadius / 500;
    this.#renderer.render(this.#scene, this.cameras.active);
    this.drawCount.value++;
  }
}
