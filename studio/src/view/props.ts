// Buildings and zones.

import { Group, Mesh, MeshLambertMaterial, ShapeGeometry } from "three";
import { centre, corners } from "../scene/areas";
import type { Building } from "../scene/buildings";
import type { Area } from "../scene/model";
import { houseOf, outline } from "./houses";

const painted = (color: string) => new MeshLambertMaterial({ color });
/** A roof, and walls. */
const USUAL = [painted("#c9785a"), painted("#fbf3e2")];
const CHOSEN = [painted("#f2b544"), painted("#ffe6ae")];
const wash = (color: string) =>
  new MeshLambertMaterial({
    color,
    transparent: true,
    opacity: 0.55,
    polygonOffset: true,
    polygonOffsetFactor: -2,
  });
const ZONES = { mud: wash("#6f5537"), road: wash("#efe8d8"), closed: wash("#c8402b") };

export class Props extends Group {
  /** By a description of what each shows, so that only what changes is built anew. */
  #meshes = new Map<string, Mesh>();

  show(
    buildings: Building[],
    chosen: number | undefined,
    zones: (Area & { cost?: number })[],
  ): void {
    const old = this.#meshes;
    this.#meshes = new Map();
    const need = (words: object, make: () => Mesh) => {
      const key = JSON.stringify(words);
      const mesh = this.#meshes.get(key) ?? old.get(key) ?? make();
      old.delete(key);
      this.#meshes.set(key, mesh);
      if (!mesh.parent) this.add(mesh);
      return mesh;
    };
    for (const building of buildings) {
      need(building, () => house(building)).material = building.index === chosen ? CHOSEN : USUAL;
    }
    for (const zone of zones) need(zone, () => patch(zone));
    for (const mesh of old.values()) mesh.removeFromParent().geometry.dispose();
  }
}

function house(building: Building): Mesh {
  const { area, base, height } = building;
  const mesh = new Mesh(houseOf(area, height));
  [mesh.position.z, mesh.castShadow, mesh.receiveShadow, mesh.userData] = [
    base,
    true,
    true,
    { building },
  ];
  return mesh;
}

function patch(zone: Area & { cost?: number }): Mesh {
  const kind = zone.cost === undefined ? "closed" : zone.cost > 1 ? "mud" : "road";
  const mesh = new Mesh(new ShapeGeometry(outline(corners(zone))), ZONES[kind]);
  [mesh.position.z, mesh.receiveShadow] = [(centre(zone)[2] ?? 0) + 0.02, true];
  return mesh;
}
