// Draws all agents that share a mesh in one call. The vertex shader blends baked poses.

import { AGENT_SAMPLE, type BakedPoses } from "muster-crowd/editing";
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

/** The attributes before the colour are copied from the start of the agent's `AGENT_SAMPLE` record. */
const INSTANCE_ATTRIBUTES = {
  placement: 4,
  angles: 3,
  animation: 2,
  actions: 4,
  held: 1,
  agentColour: 3,
};
const FLOATS_PER_INSTANCE = Object.values(INSTANCE_ATTRIBUTES).reduce((sum, size) => sum + size);
const COLOUR_OFFSET = FLOATS_PER_INSTANCE - INSTANCE_ATTRIBUTES.agentColour;
/** The widest texture that WebGL2 guarantees. */
const TEXTURE_WIDTH_TEXELS = 2048;

const SHADER_DECLARATIONS = `
  attribute vec4 placement, actions;
  attribute vec3 angles, agentColour;
  attribute vec2 animation;
  attribute float held;
  uniform highp sampler2D bakedPoses;
  uniform int beats, blends, cycles, vertices;
  varying vec3 tint;
  vec2 rotate2d(vec2 v, float angle) { return v * cos(angle) + vec2(-v.y, v.x) * sin(angle); }
  vec4 bakedPose(int pose) {
    int texel = pose * vertices + gl_VertexID;
    return texelFetch(bakedPoses, ivec2(texel % ${TEXTURE_WIDTH_TEXELS}, texel / ${TEXTURE_WIDTH_TEXELS}), 0);
  }
  vec4 sampleCycle(int cycle, float beat) {
    int first = min(cycle, cycles - 1) * beats;
    return mix(bakedPose(first + int(beat) % beats), bakedPose(first + (int(beat) + 1) % beats), fract(beat));
  }
  vec3 sampleAction(float pose) {
    return mix(bakedPose(int(pose)), bakedPose(int(ceil(pose))), fract(pose)).xyz;
  }
`;
const POSE_SHADER = `
  vec2 cursor = animation * vec2(blends, beats);
  vec4 point = mix(sampleCycle(int(cursor.x), cursor.y), sampleCycle(int(cursor.x) + 1, cursor.y), fract(cursor.x));
  vec3 transformed = point.xyz;
  if (actions.y > 0.0) {
    vec3 acted = sampleAction(actions.x) * actions.y + sampleAction(actions.z) * actions.w;
    transformed += acted - held * point.xyz - (actions.y + actions.w - held) * bakedPose(0).xyz;
  }
  transformed.yz = rotate2d(transformed.yz, radians(angles.z));
  transformed.xz = rotate2d(transformed.xz, radians(angles.y));
  transformed.xy = rotate2d(transformed.xy, radians(angles.x));
  transformed = placement.xyz + placement.w * transformed;
  tint = mix(agentColour, vec3(0.034, 0.037, 0.047), point.w);
`;

export class InstancedAgentMesh extends Mesh<InstancedBufferGeometry, Material> {
  readonly triangleCount: number;
  readonly #texture: DataTexture;
  #buffer = new InstancedInterleavedBuffer(new Float32Array(), FLOATS_PER_INSTANCE);

  constructor({ beats, blends, cycles, vertices, corners, points }: BakedPoses) {
    super(new InstancedBufferGeometry());
    const rows = Math.ceil(points.length / 4 / TEXTURE_WIDTH_TEXELS);
    const texels = new Float32Array(4 * TEXTURE_WIDTH_TEXELS * rows);
    texels.set(points);
    this.#texture = new DataTexture(texels, TEXTURE_WIDTH_TEXELS, rows, RGBAFormat, FloatType);
    this.#texture.needsUpdate = true;
    const uniforms = { bakedPoses: this.#texture, beats, blends, cycles, vertices };
    this.material = withPoseShader(
      new MeshLambertMaterial({ flatShading: true, side: DoubleSide }),
      uniforms,
    );
    this.customDepthMaterial = withPoseShader(new MeshDepthMaterial(), uniforms);
    // three.js counts vertices by the `position` attribute, although the shader does not read it.
    this.geometry.setAttribute("position", new BufferAttribute(new Float32Array(3 * vertices), 3));
    this.geometry.setIndex(new BufferAttribute(corners, 1));
    this.triangleCount = corners.length / 3;
    [this.castShadow, this.frustumCulled, this.visible] = [true, false, false];
  }

  show(agentSamples: Float32Array[], tint: (colour: number) => Color): void {
    if (agentSamples.length > this.#buffer.count) this.#grow(2 * agentSamples.length);
    agentSamples.forEach((sample, row) => {
      this.#buffer.array.set(sample.subarray(0, COLOUR_OFFSET), row * FLOATS_PER_INSTANCE);
      tint(sample[AGENT_SAMPLE.colour] ?? 0).toArray(
        this.#buffer.array,
        row * FLOATS_PER_INSTANCE + COLOUR_OFFSET,
      );
    });
    this.#buffer.needsUpdate = true;
    [this.geometry.instanceCount, this.visible] = [agentSamples.length, agentSamples.length > 0];
  }

  free(): void {
    for (const resource of [this.geometry, this.#texture, this.material, this.customDepthMaterial])
      resource?.dispose();
  }

  #grow(count: number): void {
    this.geometry.dispose();
    this.#buffer = new InstancedInterleavedBuffer(
      new Float32Array(count * FLOATS_PER_INSTANCE),
      FLOATS_PER_INSTANCE,
    );
    this.#buffer.setUsage(DynamicDrawUsage);
    let offset = 0;
    for (const [name, size] of Object.entries(INSTANCE_ATTRIBUTES)) {
      this.geometry.setAttribute(name, new InterleavedBufferAttribute(this.#buffer, size, offset));
      offset += size;
    }
  }
}

function withPoseShader(material: Material, uniforms: Record<string, unknown>): Material {
  material.onBeforeCompile = (shader) => {
    for (const [name, value] of Object.entries(uniforms)) shader.uniforms[name] = { value };
    shader.vertexShader =
      SHADER_DECLARATIONS + shader.vertexShader.replace("#include <begin_vertex>", POSE_SHADER);
    shader.fragmentShader = `varying vec3 tint;\n${shader.fragmentShader.replace("#include <color_fragment>", "diffuseColor.rgb = tint;")}`;
  };
  return material;
}
