// Add, drag and resize buildings, and send characters round them.

import { init, World } from "muster-crowd";
import { groundUnderPointer, newBox, newCharacter, onScreen, SIDE, scene } from "./view.js";

const STEP = 1 / 30;
const HEIGHT = 3;

await init();
const world = new World({ ground: { size: [SIDE, SIDE] }, axes: "y_up_left" });
const town = world.addGroup({ kind: "crowd", count: 12, at: [-24, 0], radius: 0.4, speed: 4 });
const characters = Array.from(world.ids, newCharacter);

function build(at) {
  const box = { at, size: [8, 8] };
  const id = world.addObstacle({ box, height: HEIGHT });
  const [walls, corner] = [newBox("#e8dcc4"), newBox("#ffc400")];
  const change = (part) => {
    world.replaceObstacle(id, { box: Object.assign(box, part), height: HEIGHT });
    walls.position.set(box.at[0], HEIGHT / 2, box.at[1]);
    walls.scaling.set(box.size[0], HEIGHT, box.size[1]);
    corner.position.set(box.at[0] + box.size[0] / 2, 0.5, box.at[1] - box.size[1] / 2);
  };
  corner.scaling.setAll(1.6);
  // Each takes the point where a drag starts, and gives what to do with the points that follow.
  walls.metadata = (start) => {
    const grip = box.at.map((centre, axis) => centre - start[axis]);
    return (point) => change({ at: point.map((value, axis) => value + grip[axis]) });
  };
  corner.metadata = () => (point) =>
    change({ size: point.map((value, axis) => Math.max(1, 2 * Math.abs(value - box.at[axis]))) });
  change({});
}

let drag;
scene.onPointerDown = (_, { pickedMesh }) => {
  const point = groundUnderPointer();
  if (!point) return;
  drag = pickedMesh?.metadata?.(point);
  if (drag) return;
  if (document.forms[0].elements.click.value === "build") build(point);
  else world.order(town, { go: { to: point } });
};
scene.onPointerMove = () => {
  const point = drag && groundUnderPointer();
  if (point) drag(point);
};
scene.onPointerUp = () => {
  drag = undefined;
};

let owed = 0;
scene.onBeforeRenderObservable.add(() => {
  owed += Math.min(scene.getEngine().getDeltaTime() / 1000, 0.5);
  for (; owed >= STEP; owed -= STEP) world.step(STEP);
  const { positions, headings } = world;
  characters.forEach((character, index) => {
    character.position.fromArray(positions, 3 * index).y += 0.9;
    character.rotation.y = (headings[index] * Math.PI) / 180;
  });
  document.querySelector("output").value = world.isDone(town) ? "Standing" : "Walking";
});

// To try things in the browser's console.
globalThis.sandbox = { world, scene, characters, onScreen };
