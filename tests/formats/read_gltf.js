// Usage: node read_gltf.js FILE.glb TIME,TIME,… [NODE]
// Prints, as JSON, the problems that Khronos's validator finds in a file, each node's matrix in
// three.js at these times, and the vertices of NODE. All values are in glTF's axes.

import { readFileSync } from "node:fs";
import validator from "gltf-validator";
import { AnimationMixer, LoopOnce, Vector3 } from "three";
import { GLTFLoader } from "three/addons/loaders/GLTFLoader.js";

const [path, times, nodeName] = process.argv.slice(2);
const bytes = new Uint8Array(readFileSync(path));
const { issues } = await validator.validateBytes(bytes, { maxIssues: 0 });

// Node.js has nothing to decode an image with.
const loader = new GLTFLoader();
for (const name of ["bare", "EXT_texture_webp"]) {
  loader.register(() => ({ name, loadTexture: async () => null }));
}
const { scene, animations, parser } = await loader.parseAsync(bytes.buffer, "");
const mixer = new AnimationMixer(scene);
for (const clip of animations) {
  mixer.clipAction(clip).setLoop(LoopOnce).play().clampWhenFinished = true;
}

const nodes = [];
scene.traverse((object) => {
  const name = object.userData.name;
  if (name === undefined || object.isBone) return;
  const mesh = object.isMesh ? object : object.children[0];
  const info = {
    name,
    parent: object.parent.userData.name,
    id: object.userData.id,
    colour: mesh?.material?.color.getHexString(),
    fov: object.fov,
    matrices: [],
  };
  nodes.push({ object, info });
});

function verticesOf(object) {
  const vertices = [];
  object.traverse((mesh) => {
    for (let index = 0; mesh.isMesh && index < mesh.geometry.attributes.position.count; index++) {
      vertices.push(mesh.localToWorld(mesh.getVertexPosition(index, new Vector3())).toArray());
    }
  });
  return vertices;
}

const vertices = [];
for (const time of times.split(",").map(Number)) {
  mixer.update(time - mixer.time);
  scene.updateMatrixWorld(true);
  for (const { object, info } of nodes) {
    info.matrices.push(object.matrixWorld.toArray());
    if (info.name === nodeName) vertices.push(verticesOf(object));
  }
}

const problems = issues.messages.filter((message) => message.severity <= 1);
const { asset, accessors } = parser.json;
const keys = parser.json.animations?.[0].samplers.map(({ input }) => accessors[input].count) ?? [];
console.log(JSON.stringify({ problems, asset, keys, vertices, nodes: nodes.map((it) => it.info) }));
