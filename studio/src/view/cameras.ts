// The orbit, top and scene cameras.

import { type Box3, MOUSE, OrthographicCamera, PerspectiveCamera, Vector3 } from "three";
import { OrbitControls } from "three/addons/controls/OrbitControls.js";

/** The orbit camera, the top camera, or the index of one of the scene's cameras. */
export type Viewpoint = "orbit" | "top" | number;

export interface SceneCamera {
  eye: number[];
  target: number[];
  /** The focal length in millimetres, on a film 36 mm wide. */
  lens: number;
  aspect: number;
}

const DEFAULT_EYE_DIRECTION = new Vector3(-0.22, -0.78, 0.58).normalize();
const TOP_CAMERA_HEIGHT_METRES = 1000;

export class Cameras {
  readonly #orbit = new PerspectiveCamera(35);
  readonly #top = new OrthographicCamera(-1, 1, 1, -1, 1, 3 * TOP_CAMERA_HEIGHT_METRES);
  readonly #sceneView = new PerspectiveCamera();
  readonly #orbitControls: OrbitControls;
  readonly #topControls: OrbitControls;
  #aspect = 1;
  #sceneCamera: SceneCamera | undefined;

  constructor(canvas: HTMLElement, onMove: () => void) {
    this.#orbit.up.set(0, 0, 1);
    this.#sceneView.up.set(0, 0, 1);
    this.#orbitControls = new OrbitControls(this.#orbit, canvas);
    this.#topControls = new OrbitControls(this.#top, canvas);
    Object.assign(this.#orbitControls, {
      maxPolarAngle: 1.52,
      screenSpacePanning: false,
      minDistance: 2,
      maxDistance: 5000,
    });
    this.#orbitControls.mouseButtons.MIDDLE = MOUSE.ROTATE;
    this.#topControls.mouseButtons.LEFT = MOUSE.PAN;
    this.#topControls.enableRotate = false;
    for (const controls of [this.#orbitControls, this.#topControls]) {
      controls.zoomToCursor = true;
      controls.addEventListener("change", onMove);
      controls.listenToKeyEvents(canvas);
    }
  }

  get active(): PerspectiveCamera | OrthographicCamera {
    if (this.#sceneCamera) return this.#sceneView;
    return this.#topControls.enabled ? this.#top : this.#orbit;
  }

  /** The camera's target, and the rough radius of the visible area round it, in metres. */
  get focus(): [Vector3, number] {
    if (this.#topControls.enabled)
      return [this.#topControls.target, Math.max(1, this.#aspect) / this.#top.zoom];
    const target = this.#sceneCamera
      ? new Vector3().fromArray(this.#sceneCamera.target)
      : this.#orbitControls.target;
    return [target, Math.max(15, this.active.position.distanceTo(target))];
  }

  /** A scene camera that sees about what the view shows. */
  get pose(): Omit<SceneCamera, "aspect"> {
    if (this.#sceneCamera) return this.#sceneCamera;
    const [target, viewRadius] = this.focus;
    const halfWidth = Math.tan((this.#orbit.fov * Math.PI) / 360) * this.#aspect;
    // A camera that looks straight down has no up, so this one leans a little.
    const eye = this.#topControls.enabled
      ? new Vector3(0, -0.05, 1).multiplyScalar(viewRadius / halfWidth).add(target)
      : this.#orbit.position;
    return { eye: eye.toArray(), target: target.toArray(), lens: 18 / halfWidth };
  }

  get looksDown(): boolean {
    return this.active.getWorldDirection(new Vector3()).z < -0.9;
  }

  select(viewpoint: Viewpoint, sceneCamera: SceneCamera | undefined): void {
    this.#sceneCamera = sceneCamera;
    this.#topControls.enabled = viewpoint === "top";
    this.#orbitControls.enabled = viewpoint !== "top" && !sceneCamera;
  }

  /** Fits a box in the view. A `zoom` above 1 moves the orbit camera closer. */
  frame(box: Box3, zoom: number): void {
    const [centre, size] = [
      box.getCenter(new Vector3()).setZ(box.min.z),
      box.getSize(new Vector3()),
    ];
    // The margin keeps the box clear of the toolbar.
    const halfExtent = 0.7 * Math.max(size.x / this.#aspect, size.y, 12);
    this.#orbitControls.target.copy(centre);
    this.#orbit.position
      .copy(centre)
      .addScaledVector(DEFAULT_EYE_DIRECTION, (3.4 * halfExtent) / zoom);
    this.#topControls.target.copy(centre);
    this.#top.position.copy(centre).setZ(TOP_CAMERA_HEIGHT_METRES);
    this.#top.zoom = 1 / halfExtent;
    this.#orbitControls.update();
    this.#topControls.update();
  }

  resize(aspect: number): void {
    [this.#aspect, this.#orbit.aspect, this.#top.left, this.#top.right] = [
      aspect,
      aspect,
      -aspect,
      aspect,
    ];
  }

  /** Updates the active camera's pose, clip planes and matrices. */
  update(): void {
    const [camera, [target, viewRadius]] = [this.active, this.focus];
    if (this.#sceneCamera) {
      // Widens the field of view until the scene camera's whole frame fits.
      const halfHeight =
        18 / this.#sceneCamera.lens / Math.min(this.#aspect, this.#sceneCamera.aspect);
      [this.#sceneView.fov, this.#sceneView.aspect] = [
        (360 / Math.PI) * Math.atan(halfHeight),
        this.#aspect,
      ];
      this.#sceneView.position.fromArray(this.#sceneCamera.eye);
      this.#sceneView.lookAt(target);
    }
    if (camera !== this.#top) [camera.near, camera.far] = [viewRadius / 60, viewRadius * 40];
    camera.updateProjectionMatrix();
    camera.updateMatrixWorld();
  }
}
