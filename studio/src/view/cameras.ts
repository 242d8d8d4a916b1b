// The orbit, top and scene cameras.

import { type Box3, MOUSE, OrthographicCamera, PerspectiveCamera, Vector3 } from "three";
import { OrbitControls } from "three/addons/controls/OrbitControls.js";

/** One of the user's two, or the index of one of the scene's. */
export type Viewpoint = "orbit" | "top" | number;

export interface Shot {
  eye: number[];
  target: number[];
  /** In millimetres, on a film 36 mm wide. */
  lens: number;
  aspect: number;
}

const FROM = new Vector3(-0.22, -0.78, 0.58).normalize();
const CEILING = 1000;

export class Cameras {
  readonly #orbit = new PerspectiveCamera(35);
  readonly #top = new OrthographicCamera(-1, 1, 1, -1, 1, 3 * CEILING);
  readonly #film = new PerspectiveCamera();
  readonly #orbiting: OrbitControls;
  readonly #panning: OrbitControls;
  #aspect = 1;
  #shot: Shot | undefined;

  constructor(canvas: HTMLElement, onMove: () => void) {
    this.#orbit.up.set(0, 0, 1);
    this.#film.up.set(0, 0, 1);
    this.#orbiting = new OrbitControls(this.#orbit, canvas);
    this.#panning = new OrbitControls(this.#top, canvas);
    Object.assign(this.#orbiting, {
      maxPolarAngle: 1.52,
      screenSpacePanning: false,
      minDistance: 2,
      maxDistance: 5000,
    });
    this.#orbiting.mouseButtons.MIDDLE = MOUSE.ROTATE;
    this.#panning.mouseButtons.LEFT = MOUSE.PAN;
    this.#panning.enableRotate = false;
    for (const controls of [this.#orbiting, this.#panning]) {
      controls.zoomToCursor = true;
      controls.addEventListener("change", onMove);
      controls.listenToKeyEvents(canvas);
    }
  }

  get active(): PerspectiveCamera | OrthographicCamera {
    if (this.#shot) return this.#film;
    return this.#panning.enabled ? this.#top : this.#orbit;
  }

  /** The point that is looked at, and about how many metres are on view round it. */
  get focus(): [Vector3, number] {
    if (this.#panning.enabled)
      return [this.#panning.target, Math.max(1, this.#aspect) / this.#top.zoom];
    const target = this.#shot ? new Vector3().fromArray(this.#shot.target) : this.#orbiting.target;
    return [target, Math.max(15, this.active.position.distanceTo(target))];
  }

  choose(viewpoint: Viewpoint, shot: Shot | undefined): void {
    this.#shot = shot;
    this.#panning.enabled = viewpoint === "top";
    this.#orbiting.enabled = viewpoint !== "top" && !shot;
  }

  /** Brings all of a box into view, or its middle if `zoom` is more than 1. */
  frame(box: Box3, zoom: number): void {
    const [middle, size] = [
      box.getCenter(new Vector3()).setZ(box.min.z),
      box.getSize(new Vector3()),
    ];
    // The margin keeps it clear of the tools.
    const half = 0.7 * Math.max(size.x / this.#aspect, size.y, 12);
    this.#orbiting.target.copy(middle);
    this.#orbit.position.copy(middle).addScaledVector(FROM, (3.4 * half) / zoom);
    this.#panning.target.copy(middle);
    this.#top.position.copy(middle).setZ(CEILING);
    this.#top.zoom = 1 / half;
    this.#orbiting.update();
    this.#panning.update();
  }

  resize(aspect: number): void {
    [this.#aspect, this.#orbit.aspect, this.#top.left, this.#top.right] = [
      aspect,
      aspect,
      -aspect,
      aspect,
    ];
  }

  /** Brings the active camera up to date. */
  aim(): void {
    const [camera, [target, reach]] = [this.active, this.focus];
    if (this.#shot) {
      // Its whole picture fits the view.
      const halfHeight = 18 / this.#shot.lens / Math.min(this.#aspect, this.#shot.aspect);
      [this.#film.fov, this.#film.aspect] = [(360 / Math.PI) * Math.atan(halfHeight), this.#aspect];
      this.#film.position.fromArray(this.#shot.eye);
      this.#film.lookAt(target);
    }
    if (camera !== this.#top) [camera.near, camera.far] = [reach / 60, reach * 40];
    camera.updateProjectionMatrix();
    camera.updateMatrixWorld();
  }
}
