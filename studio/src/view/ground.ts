// The ground: a plane, an outline, a tile map or a level.

import type { SceneInfo } from "muster-crowd/editing";
import {
  Box2,
  BufferGeometry,
  CanvasTexture,
  Color,
  DoubleSide,
  Float32BufferAttribute,
  Mesh,
  MeshLambertMaterial,
  PlaneGeometry,
  Shape,
  ShapeGeometry,
  Vector2,
} from "three";
import { MIN_FLOOR_NORMAL_Z } from "./storeys";

type Ring = SceneInfo["ground"][number];
export type GroundMesh = Mesh<BufferGeometry, MeshLambertMaterial>;

const GRASS_COLOUR = "#b4c78f";
const PLANE_SIZE_METRES = 20_000;
const MAP_WALL_HEIGHT_METRES = 2;
const GROUND_THICKNESS_METRES = 1;

/** Grid lines every 2 and 10 m, which fade out where they are too dense on the screen. */
const GRID_SHADER = `
  vec2 pixelSize = fwidth(metres);
  for (float spacing = 2.0; spacing < 11.0; spacing *= 5.0) {
    vec2 gap = abs(fract(metres / spacing + 0.5) - 0.5) * spacing / pixelSize;
    float visibility = 1.0 - smoothstep(0.02, 0.12, max(pixelSize.x, pixelSize.y) / spacing);
    diffuseColor.rgb *= 1.0 - 0.075 * visibility * (1.0 - min(min(gap.x, gap.y), 1.0));
  }
`;

function surface(geometry: BufferGeometry, color: string, hasGrid = false) {
  const mesh = new Mesh(
    geometry,
    new MeshLambertMaterial({ color, flatShading: true, side: DoubleSide }),
  );
  mesh.receiveShadow = true;
  if (!hasGrid) return mesh;
  mesh.material.onBeforeCompile = (shader) => {
    shader.vertexShader = `varying vec2 metres;\n${shader.vertexShader.replace("#include <begin_vertex>", "$&\nmetres = position.xy;")}`;
    shader.fragmentShader = `varying vec2 metres;\n${shader.fragmentShader.replace("#include <color_fragment>", GRID_SHADER)}`;
  };
  return mesh;
}

function solid(corners: number[], colour: string) {
  const geometry = new BufferGeometry().setAttribute(
    "position",
    new Float32BufferAttribute(corners, 3),
  );
  geometry.computeVertexNormals();
  return Object.assign(surface(geometry, colour), { castShadow: true });
}

/** Floors are coloured by height, so that each stands out from the next, and from the walls. */
function levelMesh(corners: number[], lowest: number): GroundMesh {
  const [mesh, heights] = [solid(corners, "#fff"), corners.filter((_, index) => index % 3 === 2)];
  const span = heights.reduce((max, z) => Math.max(max, z - lowest), 1);
  const [low, high, wall] = [new Color(GRASS_COLOUR), new Color("#f3e3c6"), new Color("#a89a8c")];
  const normals = mesh.geometry.getAttribute("normal");
  const tints = heights.flatMap((z, corner) => {
    const isFloor = normals.getZ(corner) >= MIN_FLOOR_NORMAL_Z;
    return (isFloor ? low.clone().lerp(high, (z - lowest) / span) : wall).toArray();
  });
  mesh.geometry.setAttribute("color", new Float32BufferAttribute(tints, 3));
  mesh.material.vertexColors = true;
  return mesh;
}

/** The plane is drawn first and writes no depth, so that it never z-fights with the ground. */
function backgroundPlane(colour: string, z: number, hasGrid: boolean): GroundMesh {
  const mesh = surface(
    new PlaneGeometry(PLANE_SIZE_METRES, PLANE_SIZE_METRES, 40, 40),
    colour,
    hasGrid,
  );
  [mesh.position.z, mesh.renderOrder, mesh.material.depthWrite] = [z, -1, false];
  return mesh;
}

/** If the ground is a level, the level's mesh comes first. */
export function groundMeshes({
  ground: [boundary, ...holes],
  level,
}: Pick<SceneInfo, "ground" | "level">): GroundMesh[] {
  const backgroundColour = "#ccd5d2";
  if (level.length > 0) {
    const lowest = level.reduce(
      (low, value, index) => (index % 3 === 2 ? Math.min(low, value) : low),
      Infinity,
    );
    return [levelMesh(level, lowest), backgroundPlane(backgroundColour, lowest - 0.05, false)];
  }
  if (!boundary) return [backgroundPlane(GRASS_COLOUR, 0, true)];
  const outline = boundary.map((corner) => new Vector2(...corner));
  const floor = [
    surface(new ShapeGeometry(new Shape(outline)), GRASS_COLOUR, true),
    backgroundPlane(backgroundColour, -GROUND_THICKNESS_METRES, false),
    walls([boundary], -GROUND_THICKNESS_METRES, "#a58c68"),
  ];
  return holes.length > 0
    ? [
        ...floor,
        walls(holes, MAP_WALL_HEIGHT_METRES, "#fbf3e2"),
        roofs(holes, new Box2().setFromPoints(outline)),
      ]
    : floor;
}

function walls(rings: Ring[], z: number, colour: string): GroundMesh {
  const corners = rings.flatMap((ring) =>
    ring.flatMap((to, index) => {
      const from = ring.at(index - 1) ?? to;
      return [from, 0, to, 0, to, z, from, 0, to, z, from, z].flat();
    }),
  );
  return Object.assign(solid(corners, colour), { castShadow: z > 0 });
}

/**
 * The tops of a tile map's walls: one alpha-masked quad, which avoids triangulating nested rings.
 */
function roofs(rings: Ring[], bounds: Box2): GroundMesh {
  const [size, centre, textureSize] = [
    bounds.getSize(new Vector2()),
    bounds.getCenter(new Vector2()),
    4096,
  ];
  const canvas = Object.assign(document.createElement("canvas"), {
    width: textureSize,
    height: textureSize,
  });
  const [context, path] = [canvas.getContext("2d"), new Path2D()];
  for (const ring of rings) {
    path.moveTo(...(ring.at(-1) ?? [0, 0]));
    for (const [x, y] of ring) path.lineTo(x, y);
  }
  context?.scale(textureSize / size.x, -textureSize / size.y);
  context?.translate(-bounds.min.x, -bounds.max.y);
  if (context) context.fillStyle = "#fff";
  context?.fill(path, "evenodd");
  const mesh = surface(new PlaneGeometry(size.x, size.y), "#c9785a");
  Object.assign(mesh.material, { alphaMap: new CanvasTexture(canvas), alphaTest: 0.5 });
  mesh.position.set(centre.x, centre.y, MAP_WALL_HEIGHT_METRES);
  return Object.assign(mesh, { castShadow: true });
}
