// Draws all agents of a body at once, and moves their limbs on the graphics card.

import {
  type BufferGeometry,
  type Color,
  DoubleSide,
  DynamicDrawUsage,
  Group,
  InstancedBufferGeometry,
  InstancedInterleavedBuffer,
  InterleavedBufferAttribute,
  type Material,
  Mesh,
  MeshDepthMaterial,
  MeshLambertMaterial,
} from "three";
import { FIGURE, FIGURE_LENGTH } from "../sim/protocol";
import { bodies } from "./bodies";

/** How far limbs swing in each gait: stand, walk, run, flap and glide. */
const VIGOUR = [0, 1, 1.7, 1, 0];
const ATTRIBUTES = { place: 4, attitude: 3, stride: 2, dye: 3 };
const LENGTH = Object.values(ATTRIBUTES).reduce((sum, size) => sum + size);

const DECLARATIONS = `
  attribute vec4 paint, joint, place;
  attribute vec3 attitude, dye;
  attribute vec2 stride;
  varying vec3 tint;
  vec2 turn(vec2 v, float angle) { return v * cos(angle) + vec2(-v.y, v.x) * sin(angle); }
`;
const POSE = `
  vec3 transformed = position;
  float swing = sin(6.2832 * stride.x) * stride.y;
  transformed.xz = joint.xy + turn(transformed.xz - joint.xy, joint.z * swing);
  transformed.yz = turn(transformed.yz, joint.w * (swing + 0.15));
  transformed.yz = turn(transformed.yz, radians(attitude.z));
  transformed.xz = turn(transformed.xz, radians(attitude.y));
  transformed.xy = turn(transformed.xy, radians(attitude.x));
  transformed = place.xyz + place.w * transformed;
  tint = mix(paint.rgb, dye, paint.a);
`;

function posed<M extends Material>(material: M): M {
  material.onBeforeCompile = (shader) => {
    shader.vertexShader =
      DECLARATIONS + shader.vertexShader.replace("#include <begin_vertex>", POSE);
    shader.fragmentShader = `varying vec3 tint;\n${shader.fragmentShader.replace("#include <color_fragment>", "diffuseColor.rgb = tint;")}`;
  };
  return material;
}

class Troupe extends Mesh<InstancedBufferGeometry> {
  #buffer = new InstancedInterleavedBuffer(new Float32Array(), LENGTH);

  constructor(body: BufferGeometry) {
    super(
      new InstancedBufferGeometry(),
      posed(new MeshLambertMaterial({ flatShading: true, side: DoubleSide })),
    );
    Object.assign(this.geometry.attributes, body.attributes);
    this.customDepthMaterial = posed(new MeshDepthMaterial());
    [this.castShadow, this.frustumCulled, this.visible] = [true, false, false];
  }

  show(figures: Float32Array, starts: number[], colours: Color[]): void {
    if (starts.length > this.#buffer.count) this.#grow(2 * starts.length);
    starts.forEach((start, row) => {
      const of = (key: keyof typeof FIGURE) => figures[start + FIGURE[key]] ?? 0;
      const { r = 0, g = 0, b = 0 } = colours[of("group")] ?? {};
      this.#buffer.array.set(
        [
          of("x"),
          of("y"),
          of("z"),
          of("size"),
          of("heading"),
          of("pitch"),
          of("roll"),
          of("phase"),
          VIGOUR[of("gait")] ?? 0,
          r,
          g,
          b,
        ],
        row * LENGTH,
      );
    });
    this.#buffer.needsUpdate = true;
    [this.geometry.instanceCount, this.visible] = [starts.length, starts.length > 0];
  }

  #grow(count: number): void {
    this.geometry.dispose();
    this.#buffer = new InstancedInterleavedBuffer(new Float32Array(count * LENGTH), LENGTH);
    this.#buffer.setUsage(DynamicDrawUsage);
    let offset = 0;
    for (const [name, size] of Object.entries(ATTRIBUTES)) {
      this.geometry.setAttribute(name, new InterleavedBufferAttribute(this.#buffer, size, offset));
      offset += size;
    }
  }
}

export class Figures extends Group {
  readonly #troupes = bodies().map((body) => new Troupe(body));

  constructor() {
    super();
    this.add(...this.#troupes);
  }

  show(figures: Float32Array, colours: Color[]): void {
    const starts = Array.from(
      { length: figures.length / FIGURE_LENGTH },
      (_, row) => row * FIGURE_LENGTH,
    );
    this.#troupes.forEach((troupe, body) => {
      troupe.show(
        figures,
        starts.filter((start) => figures[start + FIGURE.body] === body),
        colours,
      );
    });
  }
}
