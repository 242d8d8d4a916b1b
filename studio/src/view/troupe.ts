// Draws many agents of one shape at once, and blends its stills on the graphics card.

import { FIGURE, type Stills } from "muster-crowd/editing";
import {
  BufferAttribute,
  type Color,
  DataTexture,
  DoubleSide,
  DynamicDrawUsage,
  FloatType,
  InstancedBufferGeometry,
  InstancedInterleavedBuffer,
  InterleavedBufferAttribute,
  type Material,
  Mesh,
  MeshDepthMaterial,
  MeshLambertMaterial,
  RGBAFormat,
} from "three";

/** All but the last are a figure's own first numbers. */
const ATTRIBUTES = { place: 4, attitude: 3, footwork: 2, dye: 3 };
const LENGTH = Object.values(ATTRIBUTES).reduce((sum, size) => sum + size);
const OWN = LENGTH - ATTRIBUTES.dye;
/** Of the stills' texture: the most that WebGL2 promises. */
const WIDTH = 2048;

const DECLARATIONS = `
  attribute vec4 place;
  attribute vec3 attitude, dye;
  attribute vec2 footwork;
  uniform highp sampler2D stills;
  uniform int beats, blends, strides, vertices;
  varying vec3 tint;
  vec2 turn(vec2 v, float angle) { return v * cos(angle) + vec2(-v.y, v.x) * sin(angle); }
  vec4 still(int stride, int beat) {
    int texel = (min(stride, strides - 1) * beats + beat % beats) * vertices + gl_VertexID;
    return texelFetch(stills, ivec2(texel % ${WIDTH}, texel / ${WIDTH}), 0);
  }
  vec4 during(int stride, float beat) {
    return mix(still(stride, int(beat)), still(stride, int(beat) + 1), fract(beat));
  }
`;
const POSE = `
  vec2 among = footwork * vec2(blends, beats);
  vec4 point = mix(during(int(among.x), among.y), during(int(among.x) + 1, among.y), fract(among.x));
  vec3 transformed = point.xyz;
  transformed.yz = turn(transformed.yz, radians(attitude.z));
  transformed.xz = turn(transformed.xz, radians(attitude.y));
  transformed.xy = turn(transformed.xy, radians(attitude.x));
  transformed = place.xyz + place.w * transformed;
  tint = mix(dye, vec3(0.034, 0.037, 0.047), point.w);
`;

export class Troupe extends Mesh<InstancedBufferGeometry, Material> {
  readonly triangles: number;
  readonly #texture: DataTexture;
  #buffer = new InstancedInterleavedBuffer(new Float32Array(), LENGTH);

  constructor({ beats, blends, vertices, corners, points }: Stills) {
    super(new InstancedBufferGeometry());
    const rows = Math.ceil(points.length / 4 / WIDTH);
    const texels = new Float32Array(4 * WIDTH * rows);
    texels.set(points);
    this.#texture = new DataTexture(texels, WIDTH, rows, RGBAFormat, FloatType);
    this.#texture.needsUpdate = true;
    const strides = points.length / 4 / vertices / beats;
    const uniforms = { stills: this.#texture, beats, blends, strides, vertices };
    this.material = posed(
      new MeshLambertMaterial({ flatShading: true, side: DoubleSide }),
      uniforms,
    );
    this.customDepthMaterial = posed(new MeshDepthMaterial(), uniforms);
    // three.js counts a shape's vertices by these, which the shader does not read.
    this.geometry.setAttribute("position", new BufferAttribute(new Float32Array(3 * vertices), 3));
    this.geometry.setIndex(new BufferAttribute(corners, 1));
    this.triangles = corners.length / 3;
    [this.castShadow, this.frustumCulled, this.visible] = [true, false, false];
  }

  /** `dyes` has a colour for each group. */
  show(figures: Float32Array[], dyes: Color[]): void {
    if (figures.length > this.#buffer.count) this.#grow(2 * figures.length);
    figures.forEach((figure, row) => {
      this.#buffer.array.set(figure.subarray(0, OWN), row * LENGTH);
      dyes[figure[FIGURE.group] ?? 0]?.toArray(this.#buffer.array, row * LENGTH + OWN);
    });
    this.#buffer.needsUpdate = true;
    [this.geometry.instanceCount, this.visible] = [figures.length, figures.length > 0];
  }

  free(): void {
    for (const held of [this.geometry, this.#texture, this.material, this.customDepthMaterial])
      held?.dispose();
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

function posed(material: Material, uniforms: Record<string, unknown>): Material {
  material.onBeforeCompile = (shader) => {
    for (const [name, value] of Object.entries(uniforms)) shader.uniforms[name] = { value };
    shader.vertexShader =
      DECLARATIONS + shader.vertexShader.replace("#include <begin_vertex>", POSE);
    shader.fragmentShader = `varying vec3 tint;\n${shader.fragmentShader.replace("#include <color_fragment>", "diffuseColor.rgb = tint;")}`;
  };
  return material;
}
