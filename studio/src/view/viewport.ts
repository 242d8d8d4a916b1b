// The 3D view. It draws only when something has changed.

import { signal } from "@preact/signals";
import type { Stage } from "muster-crowd/editing";
import {
  Color,
  DirectionalLight,
  Fog,
  Group,
  HemisphereLight,
  type Mesh,
  type MeshLambertMaterial,
  Plane,
  Raycaster,
  Scene,
  Vector2,
  Vector3,
  WebGLRenderer,
} from "three";
import type { Building } from "../scene/buildings";
import type { Point } from "../scene/model";
import { Cameras } from "./cameras";
import { Figures } from "./figures";
import { groundOf } from "./ground";
import { Props } from "./props";
import { Strokes } from "./strokes";

const SKY = "#d5e3ea";
const TO_SUN = new Vector3(-0.55, -0.3, 0.72).normalize();

/** A place on the page, in pixels. */
export interface Spot {
  clientX: number;
  clientY: number;
}

export class Viewport {
  readonly figures = new Figures();
  readonly props = new Props();
  readonly workings = new Strokes(1.3);
  readonly marks = new Strokes(3);
  readonly cameras: Cameras;
  /** Counts the pictures, so that labels can follow them. */
  readonly drawn = signal(0);
  readonly #renderer: WebGLRenderer;
  readonly #scene = new Scene();
  readonly #fog = new Fog(SKY);
  readonly #sun = new DirectionalLight("#fff1d6", 2.2);
  readonly #ground = new Group();
  #level: Mesh | undefined;
  #isDue = false;

  constructor(readonly canvas: HTMLCanvasElement) {
    this.#renderer = new WebGLRenderer({ canvas, antialias: true });
    this.#renderer.shadowMap.enabled = true;
    this.#sun.castShadow = true;
    this.#sun.shadow.mapSize.setScalar(2048);
    const sky = new HemisphereLight("#e8f0ff", "#e6d9bd", 1.85);
    sky.position.set(0, 0, 1);
    [this.#scene.background, this.#scene.fog] = [new Color(SKY), this.#fog];
    this.#scene.add(
      sky,
      this.#sun,
      this.#sun.target,
      this.#ground,
      this.props,
      this.figures,
      this.workings,
      this.marks,
    );
    this.cameras = new Cameras(canvas, () => this.redraw());
    this.#resize();
    new ResizeObserver(() => this.#resize()).observe(canvas);
    canvas.addEventListener("webglcontextrestored", () => this.redraw());
  }

  setGround(stage: Stage): void {
    for (const { geometry, material } of this.#ground.children as Mesh<
      never,
      MeshLambertMaterial
    >[]) {
      for (const held of [geometry, material, material.alphaMap]) held?.dispose();
    }
    const meshes = groundOf(stage);
    this.#ground.clear().add(...meshes);
    this.#level = stage.level.length > 0 ? meshes[0] : undefined;
  }

  redraw(): void {
    if (this.#isDue) return;
    this.#isDue = true;
    requestAnimationFrame(() => this.#draw());
  }

  /** The point of the ground at a spot. It has a z only on a level. */
  groundAt(spot: Spot): Point | undefined {
    if (!this.#level) return this.planeAt(spot, 0);
    return this.#ray(spot).intersectObject(this.#level)[0]?.point.toArray();
  }

  /** The x and y at which a spot lies at this height. */
  planeAt(spot: Spot, z: number): Point | undefined {
    const hit = this.#ray(spot).ray.intersectPlane(
      new Plane(new Vector3(0, 0, 1), -z),
      new Vector3(),
    );
    return hit?.toArray().slice(0, 2);
  }

  buildingAt(spot: Spot): { building: Building; z: number } | undefined {
    const hit = this.#ray(spot)
      .intersectObject(this.props)
      .find(({ object }) => object.userData.building);
    return hit && { building: hit.object.userData.building, z: hit.point.z };
  }

  /** Where a point is, in pixels from the view's corner, unless it is out of sight. */
  onScreen([x = 0, y = 0, z = 0]: Point): [number, number] | undefined {
    const seen = new Vector3(x, y, z).project(this.cameras.active);
    if (seen.toArray().some((part) => Math.abs(part) > 1)) return undefined;
    const size = this.#renderer.getSize(new Vector2());
    return [((1 + seen.x) * size.x) / 2, ((1 - seen.y) * size.y) / 2];
  }

  #ray({ clientX, clientY }: Spot): Raycaster {
    const [{ x, y, width, height }, caster] = [
      this.canvas.getBoundingClientRect(),
      new Raycaster(),
    ];
    this.cameras.aim();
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
    this.#isDue = false;
    this.cameras.aim();
    const [target, reach] = this.cameras.focus;
    const distance = this.cameras.active.position.distanceTo(target);
    [this.#fog.near, this.#fog.far] = [distance + 0.3 * reach, distance + 5 * reach];
    // The shadows' map covers what is on view, so that they sharpen as one comes near.
    const { shadow } = this.#sun;
    this.#sun.target.position.copy(target);
    this.#sun.position.copy(target).addScaledVector(TO_SUN, 2 * reach + 100);
    Object.assign(shadow.camera, {
      left: -reach,
      right: reach,
      bottom: -reach,
      top: reach,
      far: 4 * reach + 200,
    });
    shadow.camera.updateProjectionMatrix();
    shadow.normalBias = reach / 500;
    this.#renderer.render(this.#scene, this.cameras.active);
    this.drawn.value++;
  }
}
