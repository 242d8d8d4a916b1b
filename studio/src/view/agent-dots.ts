// A dot under each agent, in its colour. From above, a figure alone covers too few pixels.

import { AGENT_SAMPLE, AGENT_SAMPLE_LENGTH } from "muster-crowd/editing";
import { BufferAttribute, BufferGeometry, Points, PointsMaterial } from "three";
import { plainTint } from "./tints";

const DOT_PIXELS = 6;
const GROUND_OFFSET_METRES = 0.15;

export class AgentDots extends Points<BufferGeometry, PointsMaterial> {
  constructor() {
    super(
      new BufferGeometry(),
      new PointsMaterial({ size: DOT_PIXELS, sizeAttenuation: false, vertexColors: true }),
    );
    this.material.onBeforeCompile = (shader) => {
      const round = "if (length(gl_PointCoord - 0.5) > 0.5) discard;\n$&";
      shader.fragmentShader = shader.fragmentShader.replace("#include <color_fragment>", round);
    };
    [this.position.z, this.frustumCulled] = [GROUND_OFFSET_METRES, false];
  }

  show(agentSamples: Float32Array): void {
    const count = agentSamples.length / AGENT_SAMPLE_LENGTH;
    const [points, tints] = [new Float32Array(3 * count), new Float32Array(3 * count)];
    for (let row = 0; row < count; row++) {
      const start = row * AGENT_SAMPLE_LENGTH;
      points.set(agentSamples.subarray(start, start + 3), 3 * row);
      plainTint(agentSamples[start + AGENT_SAMPLE.colour] ?? 0).toArray(tints, 3 * row);
    }
    this.geometry.dispose();
    this.geometry = new BufferGeometry()
      .setAttribute("position", new BufferAttribute(points, 3))
      .setAttribute("color", new BufferAttribute(tints, 3));
  }
}
