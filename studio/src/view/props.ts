// Buildings and zones.

import { Group, Mesh, MeshLambertMaterial, ShapeGeometry } from "three";
import { centre, corners } from "../scene/areas";
import type { Building } from "../scene/buildings";
import type { Area } from "../scene/model";
import { buildingGeometry, outline } from "./houses";

const opaque = (color: string) => new MeshLambertMaterial({ color });
/** The roof's material, then the walls'. */
const BUILDING_MATERIALS = [opaque("#c9785a"), opaque("#fbf3e2")];
const SELECTED_MATERIALS = [opaque("#f2b544"), opaque("#ffe6ae")];
const translucent = (color: string) =>
  new MeshLambertMaterial({
    color,
    transparent: true,
    opacity: 0.55,
    polygonOffset: true,
    polygonOffsetFactor: -2,
  });
const ZONE_MATERIALS = {
  mud: translucent("#6f5537"),
  road: translucent("#efe8d8"),
  closed: translucent("#c8402b"),
};

export class Props extends Group {
  /** Keyed by the JSON of the building or zone, so that only changed meshes are rebuilt. */
  #meshes = new Map<string, Mesh>();

  show(
    buildings: Building[],
    selected: number | undefined,
    zones: (Area & { cost?: number })[],
  ): void {
    const old = this.#meshes;
    this.#meshes = new Map();
    const getOrCreate = (description: object, make: () => Mesh) => {
      const key = JSON.stringify(description);
      const mesh = this.#meshes.get(key) ?? old.get(key) ?? make();
      old.delete(key);
      this.#meshes.set(key, mesh);
      if (!mesh.parent) this.add(mesh);
      return mesh;
    };
    for (const building of buildings) {
      getOrCreate(building, () => buildingMesh(building)).material =
        building.index === selected ? SELECTED_MATERIALS : BUILDING_MATERIALS;
    }
    for (const zone of zones) getOrCreate(zone, () => zoneMesh(zone));
    for (const mesh of old.values()) mesh.removeFromParent().geometry.dispose();
  }
}

function buildingMesh(building: Building): Mesh {
  const { area, base, height } = building;
  const mesh = new Mesh(buildingGeometry(area, height));
  [mesh.position.z, mesh.castShadow, mesh.receiveShadow, mesh.userData] = [
    base,
    true,
    true,
    { building },
  ];
  return mesh;
}

function zoneMesh(zone: Area & { cost?: number }): Mesh {
  const kind = zone.cost === undefined ? "closed" : zone.cost > 1 ? "mud" : "road";
  const mesh = new Mesh(new ShapeGeometry(outline(corners(zone))), ZONE_MATERIALS[kind]);
  [mesh.position.z, mesh.receiveShadow] = [(centre(zone)[2] ?? 0) + 0.02, true];
  return mesh;
}
