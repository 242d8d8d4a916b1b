// The ground: a plane, an outline, a tile map or a level.

import type { Stage } from "muster-crowd/editing";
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

type Ring = Stage["ground"][number];

const MEADOW = "#b4c78f";
/** In metres. */
const HORIZON = 20_000;
const MAP_WALLS = 2;
const SOIL = 1;

/** Lines every 2 and 10 m, which fade where they would crowd. */
const GRID = `
  vec2 blur = fwidth(metres);
  for (float pitch = 2.0; pitch < 11.0; pitch *= 5.0) {
    vec2 gap = abs(fract(metres / pitch + 0.5) - 0.5) * pitch / blur;
    float clear = 1.0 - smoothstep(0.02, 0.12, max(blur.x, blur.y) / pitch);
    diffuseColor.rgb *= 1.0 - 0.075 * clear * (1.0 - min(min(gap.x, gap.y), 1.0));
  }
`;

function surface(shape: BufferGeometry, color: string, hasGrid = false) {
  const mesh = new Mesh(
    shape,
    new MeshLambertMaterial({ color, flatShading: true, side: DoubleSide }),
  );
  mesh.receiveShadow = true;
  if (!hasGrid) return mesh;
  mesh.material.onBeforeCompile = (shader) => {
    shader.vertexShader = `varying vec2 metres;\n${shader.vertexShader.replace("#include <begin_vertex>", "$&\nmetres = position.xy;")}`;
    shader.fragmentShader = `varying vec2 metres;\n${shader.fragmentShader.replace("#include <color_fragment>", GRID)}`;
  };
  return mesh;
}

function solid(corners: number[], colour: string) {
  const shape = new BufferGeometry().setAttribute(
    "position",
    new Float32BufferAttribute(corners, 3),
  );
  shape.computeVertexNormals();
  return Object.assign(surface(shape, colour), { castShadow: true });
}

/** Its colour changes with the height, so that one floor stands out from the next. */
function storeys(corners: number[], lowest: number): Mesh {
  const [mesh, heights] = [solid(corners, "#fff"), corners.filter((_, index) => index % 3 === 2)];
  const span = heights.reduce((most, z) => Math.max(most, z - lowest), 1);
  const [low, high] = [new Color(MEADOW), new Color("#f3e3c6")];
  const tints = heights.flatMap((z) =>
    low
      .clone()
      .lerp(high, (z - lowest) / span)
      .toArray(),
  );
  mesh.geometry.setAttribute("color", new Float32BufferAttribute(tints, 3));
  mesh.material.vertexColors = true;
  return mesh;
}

/** It is drawn first and hides nothing, so that it never flickers against the ground on it. */
function plain(colour: string, z: number, hasGrid: boolean): Mesh {
  const mesh = surface(new PlaneGeometry(HORIZON, HORIZON, 40, 40), colour, hasGrid);
  [mesh.position.z, mesh.renderOrder, mesh.material.depthWrite] = [z, -1, false];
  return mesh;
}

/** A level is the first of its meshes. */
export function groundOf({ ground: [edge, ...islands], level }: Stage): Mesh[] {
  const beyond = "#ccd5d2";
  if (level.length > 0) {
    const lowest = level.reduce(
      (low, value, index) => (index % 3 === 2 ? Math.min(low, value) : low),
      Infinity,
    );
    return [storeys(level, lowest), plain(beyond, lowest - 0.05, false)];
  }
  if (!edge) return [plain(MEADOW, 0, true)];
  const outline = edge.map((corner) => new Vector2(...corner));
  const floor = [
    surface(new ShapeGeometry(new Shape(outline)), MEADOW, true),
    plain(beyond, -SOIL, false),
    walls([edge], -SOIL, "#a58c68"),
  ];
  return islands.length > 0
    ? [
        ...floor,
        walls(islands, MAP_WALLS, "#fbf3e2"),
        roofs(islands, new Box2().setFromPoints(outline)),
      ]
    : floor;
}

function walls(rings: Ring[], z: number, colour: string): Mesh {
  const corners = rings.flatMap((ring) =>
    ring.flatMap((to, index) => {
      const from = ring.at(index - 1) ?? to;
      return [from, 0, to, 0, to, z, from, 0, to, z, from, z].flat();
    }),
  );
  return Object.assign(solid(corners, colour), { castShadow: z > 0 });
}

/** One sheet with the free tiles cut out: rings within rings need no triangles that way. */
function roofs(rings: Ring[], bounds: Box2): Mesh {
  const [size, middle, side] = [
    bounds.getSize(new Vector2()),
    bounds.getCenter(new Vector2()),
    4096,
  ];
  const canvas = Object.assign(document.createElement("canvas"), { width: side, height: side });
  const [pen, path] = [canvas.getContext("2d"), new Path2D()];
  for (const ring of rings) {
    path.moveTo(...(ring.at(-1) ?? [0, 0]));
    for (const [x, y] of ring) path.lineTo(x, y);
  }
  pen?.scale(side / size.x, -side / size.y);
  pen?.translate(-bounds.min.x, -bounds.max.y);
  if (pen) pen.fillStyle = "#fff";
  pen?.fill(path, "evenodd");
  const mesh = surface(new PlaneGeometry(size.x, size.y), "#c9785a");
  Object.assign(mesh.material, { alphaMap: new CanvasTexture(canvas), alphaTest: 0.5 });
  mesh.position.set(middle.x, middle.y, MAP_WALLS);
  return Object.assign(mesh, { castShadow: true });
}
