// The Babylon.js scene, which knows nothing of Muster.

import { ArcRotateCamera } from "@babylonjs/core/Cameras/arcRotateCamera.js";
import "@babylonjs/core/Culling/ray.js";
import { Engine } from "@babylonjs/core/Engines/engine.js";
import { HemisphericLight } from "@babylonjs/core/Lights/hemisphericLight.js";
import { StandardMaterial } from "@babylonjs/core/Materials/standardMaterial.js";
import { Color3, Color4 } from "@babylonjs/core/Maths/math.color.js";
import { Matrix, Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import { CreateBox } from "@babylonjs/core/Meshes/Builders/boxBuilder.js";
import { CreateCapsule } from "@babylonjs/core/Meshes/Builders/capsuleBuilder.js";
import { CreateGround } from "@babylonjs/core/Meshes/Builders/groundBuilder.js";
import { Scene } from "@babylonjs/core/scene.js";

export const SIDE = 64;

const engine = new Engine(document.querySelector("canvas"), true);
export const scene = new Scene(engine);
scene.clearColor = Color4.FromHexString("#1d232bff");
const camera = new ArcRotateCamera("camera", -Math.PI / 2, 0.6, 88, new Vector3(0, 0, -3), scene);
new HemisphericLight("sky", new Vector3(0.4, 1, -0.3), scene);
addEventListener("resize", () => engine.resize());
engine.runRenderLoop(() => scene.render());

function painted(mesh, colour) {
  mesh.material = new StandardMaterial(colour, scene);
  mesh.material.diffuseColor = Color3.FromHexString(colour);
  mesh.material.specularColor = Color3.Black();
  return mesh;
}

const ground = painted(CreateGround("ground", { width: SIDE, height: SIDE }, scene), "#7fa36b");

export const newBox = (colour) => painted(CreateBox("box", {}, scene), colour);

export function newCharacter() {
  const body = painted(CreateCapsule("character", { height: 1.8, radius: 0.4 }, scene), "#d8402f");
  const nose = newBox("#ffffff");
  nose.parent = body;
  nose.position.set(0.4, 0.5, 0);
  nose.scaling.setAll(0.3);
  body.isPickable = nose.isPickable = false;
  return body;
}

/** The `[x, z]` of the ground under the pointer, if there is any. */
export function groundUnderPointer() {
  const point = scene.pick(scene.pointerX, scene.pointerY, (mesh) => mesh === ground).pickedPoint;
  return point && [point.x, point.z];
}

/** Where a point is on the page. */
export function onScreen(x, y, z) {
  const canvas = engine.getRenderingCanvasClientRect();
  const viewport = camera.viewport.toGlobal(canvas.width, canvas.height);
  const spot = Vector3.Project(
    new Vector3(x, y, z),
    Matrix.Identity(),
    scene.getTransformMatrix(),
    viewport,
  );
  return [spot.x, spot.y];
}
