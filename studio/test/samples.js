// Small scenes and files.

export const EMPTY = "duration = 10\nground = { size = [100, 60] }\n";

/** A formation of 12 that stands at the origin, and `rest`. */
export const legion = (rest = "", duration = 40) =>
  `duration = ${duration}\nground = { size = [60, 40] }\ngroup = [{ name = "legion", kind = "formation", count = 12, at = [0, 0] }]\n${rest}`;

const svg = (shape) => `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 4 4">${shape}</svg>`;
export const DISC_SVG = svg('<circle cx="2" cy="2" r="2"/>');
export const BAR_SVG = svg('<rect width="4" height="1"/>');

/** A tile map of 60 by 60, whose western half is solid. */
export const HALF_MAP = `type octile\nheight 60\nwidth 60\nmap\n${`${"@".repeat(30)}${".".repeat(30)}\n`.repeat(60)}`;

/** The corners of a square about the origin that faces up, with y up. */
const square = (half, y) =>
  [
    [-1, 1],
    [1, 1],
    [1, -1],
    [-1, 1],
    [1, -1],
    [-1, -1],
  ].map(([x, z]) => [half * x, y, half * z]);

const obj = (corners) =>
  `${corners.map((corner) => `v ${corner.join(" ")}\n`).join("")}${corners.map((_, at) => (at % 3 ? "" : `f ${at + 1} ${at + 2} ${at + 3}\n`)).join("")}`;

export const SMALL_FLOOR_OBJ = obj(square(4, 0));

/** Floors at 0 m and 4 m, under a roof at 8 m. Each but the lowest has a ceiling beneath it. */
export const ROOFED_OBJ = obj([
  ...[0, 4, 8].flatMap((y) => square(15, y)),
  ...[3.8, 7.8].flatMap((y) => square(15, y).reverse()),
]);

/** A glTF file's text, and its buffer. Without a `uri`, the text holds the buffer. */
function gltf(corners, uri) {
  const buffer = Buffer.from(Float32Array.from(corners.flat()).buffer);
  const json = {
    asset: { version: "2.0" },
    scenes: [{ nodes: [0] }],
    nodes: [{ mesh: 0 }],
    meshes: [{ primitives: [{ attributes: { POSITION: 0 } }] }],
    accessors: [{ bufferView: 0, componentType: 5126, count: corners.length, type: "VEC3" }],
    bufferViews: [{ buffer: 0, byteLength: buffer.length }],
    buffers: [
      {
        byteLength: buffer.length,
        uri: uri ?? `data:application/octet-stream;base64,${buffer.toString("base64")}`,
      },
    ],
  };
  return [JSON.stringify(json), buffer];
}

/** A model of one triangle, a metre high. */
export const [TRIANGLE_GLTF] = gltf([
  [-1, 0, 0],
  [1, 0, 0],
  [0, 1, 1],
]);

/** A floor whose corners are in `floor data.bin`. */
export const [FLOOR_GLTF, FLOOR_BIN] = gltf(square(25, 0), "floor%20data.bin");

/** As large as a level, as a character in centimetres is, but with a skin. */
export const SKINNED_GLTF = JSON.stringify({
  ...JSON.parse(
    gltf([
      [-90, 0, 0],
      [90, 0, 0],
      [0, 180, 90],
    ])[0],
  ),
  skins: [{ joints: [0] }],
});
