"""A skinned character whose strides are known: a trunk, two feet, and a hat that is not skinned.

It is 200 units tall, hangs 50 units above its origin, and faces -x.
"""

import base64
import struct
import zlib

import numpy as np

from gltf_writer import GltfWriter

# For each clip: the stride's length in units, its seconds, and the number of strides.
GAITS = {"Walk": (150, 1.0, 1), "Run": (320, 0.6, 2)}
TRIANGLE = np.array([[-9, 0, 0], [9, 0, 4], [9, 0, -4]])


def one_pixel():
    def chunk(kind, data):
        return (
            struct.pack(">I", len(data)) + kind + data + struct.pack(">I", zlib.crc32(kind + data))
        )

    header = chunk(b"IHDR", struct.pack(">IIBBBBB", 1, 1, 8, 2, 0, 0, 0))
    body = chunk(b"IDAT", zlib.compress(b"\0\xff\x80\0")) + chunk(b"IEND", b"")
    return b"\x89PNG\r\n\x1a\n" + header + body


def foot(stride, strides, side):
    """A foot's keys: half of a stride on the ground, and half in the air."""
    phases = (np.arange(8 * strides + 1) + side) % 8
    back = np.interp(phases, [0, 4, 8], [-stride / 4, stride / 4, -stride / 4])
    return np.c_[back, np.interp(phases, [4, 5, 7, 8], [0, 12, 12, 0]), np.full(len(phases), side)]


def write(folder):
    """Writes strider.gltf, with its data in a file beside it and its image inside it."""
    writer = GltfWriter()
    add, clip = writer.add, writer.clip
    animations = [clip("Idle", 2, [[[0, 50, 0], [0, 50, 0]]])]
    for name, (stride, seconds, strides) in GAITS.items():
        # The run has root motion, as captured motion does, and starts on the other foot.
        is_run = name == "Run"
        root = [[0, 50, 0], [-stride * strides * is_run, 50, 0]]
        feet = [foot(stride, strides, side) for side in ((4, 0) if is_run else (0, 4))]
        animations.append(clip(name, seconds * strides, [root, *feet]))
    skin = {
        "POSITION": add([*(TRIANGLE + np.array([0, 120, 0])), *TRIANGLE, *TRIANGLE], "VEC3"),
        "TEXCOORD_0": add(np.zeros((9, 2)), "VEC2"),
        "JOINTS_0": add([[joint // 3] * 4 for joint in range(9)], "VEC4", "<u2"),
        "WEIGHTS_0": add([[0.5, 0.4, 0, 0]] * 9, "VEC4"),
    }
    hat = {"POSITION": add(TRIANGLE, "VEC3")}
    document = {
        "asset": {"version": "2.0", "copyright": "the strider's maker"},
        "scenes": [{"nodes": [0, 4]}],
        "nodes": [
            {"name": "hips", "translation": [0, 50, 0], "children": [1, 2, 3]},
            {"name": "left"},
            {"name": "right"},
            {"name": "hat", "translation": [0, 200, 0], "mesh": 1},
            {"mesh": 0, "skin": 0},
        ],
        "skins": [{"joints": [0, 1, 2]}],
        "meshes": [
            {"primitives": [{"attributes": skin, "material": 0}]},
            {"primitives": [{"attributes": hat}]},
        ],
        "materials": [{"pbrMetallicRoughness": {"baseColorTexture": {"index": 0}}}],
        "textures": [{"source": 0}],
        "images": [{"uri": "data:image/png;base64," + base64.b64encode(one_pixel()).decode()}],
        "animations": animations,
    }
    writer.write(folder, "strider", document)
