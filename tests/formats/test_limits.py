"""Input past a limit is refused with a message that names the limit, in bounded memory and time."""

import base64
import json
import resource
import struct
import zlib

import pytest

from shots import muster

MAX_MEMORY_BYTES = 1 << 30
MAX_CPU_SECONDS = 10
CROWD = "kind = 'crowd', count = 1, at = [0, 0]"
FLOOR = "v 0 0 0\nv 0 0 {0}\nv {0} 0 0\n"


def limit_resources():
    resource.setrlimit(resource.RLIMIT_AS, (MAX_MEMORY_BYTES, MAX_MEMORY_BYTES))
    resource.setrlimit(resource.RLIMIT_CPU, (MAX_CPU_SECONDS, MAX_CPU_SECONDS))


def assert_refused(folder, arguments, message):
    done = muster(folder, arguments, preexec_fn=limit_resources)
    assert done.returncode == 2 and message in done.stderr and "help: " in done.stderr, done.stderr
    assert len(done.stderr) < 2000


def group(keys):
    return f"group = [{{ name = 'a', {keys} }}]"


def shaped(kind):
    return group(f"kind = 'formation', count = 9, at = [0, 0], shape = {{ kind = {kind} }}")


def gltf(vertices, nodes):
    """A glTF file in which every node instances the same mesh."""
    data = base64.b64encode(bytes(12 * vertices)).decode()
    return json.dumps(
        {
            "scenes": [{"nodes": list(range(nodes))}],
            "nodes": [{"mesh": 0}] * nodes,
            "meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}],
            "accessors": [
                {"bufferView": 0, "componentType": 5126, "count": vertices, "type": "VEC3"}
            ],
            "bufferViews": [{"buffer": 0, "byteLength": 12 * vertices}],
            "buffers": [{"uri": f"data:;base64,{data}"}],
        }
    )


def png(side):
    """A PNG that declares a size, and holds no pixels."""
    chunks = [b"IHDR" + struct.pack(">II5B", side, side, 8, 6, 0, 0, 0), b"IDAT", b"IEND"]
    return b"\x89PNG\r\n\x1a\n" + b"".join(
        struct.pack(">I", len(chunk) - 4) + chunk + struct.pack(">I", zlib.crc32(chunk))
        for chunk in chunks
    )


def svg(content):
    return f"<svg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 9 9'>{content}</svg>"


def exponential_svg(times):
    uses = (f"<g id='n{k + 1}'><use href='#n{k}'/><use href='#n{k}'/></g>" for k in range(times))
    return svg("<rect id='n0' width='9' height='9'/>" + "".join(uses))


def tile_map(side, row):
    rows = (row[k % 2 :][:side] + "\n" for k in range(side))
    return f"type octile\nheight {side}\nwidth {side}\nmap\n" + "".join(rows)


def many(key, count, keys):
    return f"{key} = [" + f"{{ {keys} }}," * count + "]"


ON_OBJ = f"ground = {{ level = 'a.obj', scale = 1, up = 'y' }}\n{group(CROWD)}"
ON_GLTF = "ground = { level = 'a.gltf' }"
IN_GLTF = group(f"{CROWD}, model = 'a.gltf'")
OF_SVG = shaped("'svg', file = 'a.svg'")
# For each case: the scene, the content of the file that the scene names, and the expected message.
CASES = {
    "agents": (group("kind = 'crowd', count = 4000001, at = [0, 0]"), None, "to 4000000"),
    "agents of many groups": (
        many("group", 3, "name = 'a', kind = 'crowd', count = 1500000, at = [0, 0]"),
        None,
        "more than 4000000 agents",
    ),
    "groups": (many("group", 10_001, CROWD), None, "more than 10000 groups"),
    "orders": (many("order", 100_001, "halt = true"), None, "more than 100000 entries"),
    "duration": ("preroll = 86401", None, "to 86400 s"),
    "frames": ("fps = 1001", None, "to 1000 frames"),
    "steps": ("step = 1e-9", None, "from 0.001"),
    "coordinates": (group("kind = 'crowd', positions = [[100001, 0]]"), None, "to 100000 m"),
    "corners": (
        f"obstacle = [{{ polygon = {[[k, k % 2] for k in range(20_001)]} }}]",
        None,
        "to 20000",
    ),
    "letters": (shaped(f"'text', text = '{'a' * 1001}'"), None, "to 1000 letters"),
    "nesting": ("seed = " + "[" * 100_000, None, "not TOML"),
    "a long key": ("k" * 1_000_000 + " = 1", None, "has no key"),
    "rows": (
        group("kind = 'crowd', positions = 'a.csv'"),
        lambda: "x,y\n" + "0,0\n" * 4_000_001,
        "more than 4000000 rows",
    ),
    "tiles": ("ground = { map = 'a.map' }", lambda: "height 8193\nwidth 1\nmap\n", "to 8192"),
    "corners of tiles": (
        "ground = { map = 'a.map' }",
        lambda: tile_map(2000, ".@" * 1001),
        "more than 2000000 corners",
    ),
    "triangles in OBJ": (
        ON_OBJ,
        lambda: FLOOR.format(9) + ("f" + " 1 2 3" * 5000 + "\n") * 700,
        "more than 10000000 triangles",
    ),
    "triangles in glTF": (ON_GLTF, lambda: gltf(30_000, 1001), "more than 10000000 triangles"),
    "values in glTF": (ON_GLTF, lambda: "[" + "0," * 4_000_001, "more than 4000000 values"),
    "columns of voxels": (
        ON_OBJ.replace(CROWD, f"{CROWD}, radius = 0.02, height = 0.1"),
        lambda: FLOOR.format(1000) + "f 1 2 3",
        "too large to bake",
    ),
    "voxels": (ON_OBJ, lambda: FLOOR.format(500) + "f 1 2 3\n" * 100, "million voxels"),
    "storeys": (
        ON_OBJ,
        lambda: "".join(f"v 0 {y} 0\nv 0 {y} 2\nv 2 {y} 0\nf -3 -2 -1\n" for y in range(0, 900, 3)),
        "more than 255 storeys",
    ),
    "vertices": (IN_GLTF, lambda: gltf(30_000, 100), "more than 2000000 vertices"),
    "bones": (IN_GLTF, lambda: gltf(3, 5000), "more than 4096 nodes"),
    "pixels": (shaped("'image', file = 'a.png'"), lambda: png(100_000), "8192 pixels"),
    "overdraw in a drawing": (
        OF_SVG,
        lambda: svg("<rect width='9' height='9'/>" * 1001),
        "1000 times over",
    ),
    "copies in a drawing": (OF_SVG, lambda: exponential_svg(40), "cannot be read"),
    "depth of a drawing": (OF_SVG, lambda: svg("<g>" * 100_000 + "</g>" * 100_000), "100 deep"),
}


def file_named_in(scene):
    return next(part for part in scene.split("'") if part.startswith("a."))


@pytest.mark.parametrize("case", CASES)
def test_too_much_is_refused(tmp_path, case):
    scene, content, message = CASES[case]
    (tmp_path / "scene.toml").write_text(f"duration = 1\n{scene}")
    if content:
        data = content()
        (tmp_path / file_named_in(scene)).write_bytes(
            data if isinstance(data, bytes) else data.encode()
        )
    assert_refused(tmp_path, "check scene.toml", message)


@pytest.mark.parametrize(
    ("scene", "megabytes"), [(None, 32), (OF_SVG, 32), (ON_OBJ, 256), (IN_GLTF, 256)]
)
def test_too_large_a_file_is_refused(tmp_path, scene, megabytes):
    (tmp_path / "scene.toml").write_text(f"duration = 1\n{scene}")
    with (tmp_path / (file_named_in(scene) if scene else "scene.toml")).open("ab") as file:
        file.truncate((megabytes << 20) + 1)
    assert_refused(tmp_path, "check scene.toml", f"larger than {megabytes} MB")


def test_a_file_without_an_end_is_refused(tmp_path):
    assert_refused(tmp_path, "check /dev/zero", "larger than 32 MB")


def test_too_many_pixels_are_not_drawn(tmp_path):
    done = muster(tmp_path, "run scene.toml -o a.png --width 8193", preexec_fn=limit_resources)
    assert done.returncode == 2 and "64..=8192" in done.stderr
