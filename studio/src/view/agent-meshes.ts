// Draws all agents, each model at the finest level of detail that fits the triangle budget.

import { AGENT_SAMPLE, AGENT_SAMPLE_LENGTH } from "muster-crowd/editing";
import { Group } from "three";
import type { ModelLods } from "../sim/protocol";
import { InstancedAgentMesh } from "./instanced-mesh";
import { animalTint, plainTint } from "./tints";

const MAX_TRIANGLES_PER_MODEL = 1_500_000;

export class AgentMeshes extends Group {
  #models: ModelLods[] = [];
  /** Indexed by model, then by level of detail from finest to coarsest. */
  #meshes: InstancedAgentMesh[][] = [];

  show(models: ModelLods[], agentSamples: Float32Array): void {
    if (models !== this.#models) this.#setModels(models);
    const byModel = models.map((): Float32Array[] => []);
    for (let start = 0; start < agentSamples.length; start += AGENT_SAMPLE_LENGTH) {
      const sample = agentSamples.subarray(start, start + AGENT_SAMPLE_LENGTH);
      byModel[sample[AGENT_SAMPLE.model] ?? 0]?.push(sample);
    }
    this.#meshes.forEach((lods, model) => {
      const instances = byModel[model] ?? [];
      const fits = (mesh: InstancedAgentMesh) =>
        mesh.triangleCount * instances.length <= MAX_TRIANGLES_PER_MODEL;
      const selected = lods.find(fits) ?? lods.at(-1);
      const tint = models[model]?.figure === "animal" ? animalTint : plainTint;
      for (const mesh of lods) mesh.show(mesh === selected ? instances : [], tint);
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
