// Draws all agents, each model at the finest level of detail that fits the triangle budget.

import { AGENT_SAMPLE, AGENT_SAMPLE_LENGTH } from "muster-crowd/editing";
import { Color, Group } from "three";
import type { ModelLods } from "../sim/protocol";
import { InstancedAgentMesh } from "./instanced-mesh";

const MAX_TRIANGLES_PER_MODEL = 1_500_000;
/** Mixed into the built-in animal's colour, so that a green herd is visible on the grass. */
const WOOL_COLOUR = new Color("#fff8ea");

export class AgentMeshes extends Group {
  #models: ModelLods[] = [];
  /** Indexed by model, then by level of detail from finest to coarsest. */
  #meshes: InstancedAgentMesh[][] = [];

  show(models: ModelLods[], agentSamples: Float32Array, colours: Color[]): void {
    if (models !== this.#models) this.#setModels(models);
    const byModel = models.map((): Float32Array[] => []);
    for (let start = 0; start < agentSamples.length; start += AGENT_SAMPLE_LENGTH) {
      const sample = agentSamples.subarray(start, start + AGENT_SAMPLE_LENGTH);
      byModel[sample[AGENT_SAMPLE.model] ?? 0]?.push(sample);
    }
    const animalColours = colours.map((colour) => colour.clone().lerp(WOOL_COLOUR, 0.7));
    this.#meshes.forEach((lods, model) => {
      const instances = byModel[model] ?? [];
      const fits = (mesh: InstancedAgentMesh) =>
        mesh.triangleCount * instances.length <= MAX_TRIANGLES_PER_MODEL;
      const selected = lods.find(fits) ?? lods.at(-1);
      const groupColours = models[model]?.figure === "animal" ? animalColours : colours;
      for (const mesh of lods) mesh.show(mesh === selected ? instances : [], groupColours);
    });
  }

  #setModels(models: ModelLods[]): void {
    for (const mesh of this.#meshes.flat()) mesh.free();
    this.#models = models;
    this.#meshes = models.map(({ lods }) =>
      lods.map((bakedPoses) => new InstancedAgentMesh(bakedPoses)),
    );
    this.clear();
    for (const mesh of this.#meshes.flat()) this.add(mesh);
  }
}
