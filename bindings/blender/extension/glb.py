"""The container of binary glTF, in which meshes and characters are handed to the engine."""

import json
import struct

import numpy as np
from numpy.typing import NDArray

from .places import Table

FLOAT = 5126


def packed(document: Table, data: bytes) -> bytes:
    text = json.dumps(document).encode()
    chunks = [(b"JSON", text + b" " * (-len(text) % 4)), (b"BIN\0", data + bytes(-len(data) % 4))]
    body = b"".join(struct.pack("<I4s", len(chunk), kind) + chunk for kind, chunk in chunks)
    return struct.pack("<4sII", b"glTF", 2, 12 + len(body)) + body


def unpacked(file: bytes) -> tuple[Table, bytes]:
    end = 20 + struct.unpack_from("<I", file, 12)[0]
    return json.loads(file[20:end]), file[end + 8 :]


def of_triangles(corners: NDArray[np.float64]) -> bytes:
    """Takes triangles with z up, and writes them with y up, as glTF asks."""
    points = (corners.reshape(-1, 3)[:, [0, 2, 1]] * (1, 1, -1)).astype("<f4")
    bounds = {"min": points.min(axis=0).tolist(), "max": points.max(axis=0).tolist()}
    accessor = {"bufferView": 0, "componentType": FLOAT, "type": "VEC3", "count": len(points)}
    document = {
        "asset": {"version": "2.0"},
        "scenes": [{"nodes": [0]}],
        "nodes": [{"name": "ground", "mesh": 0}],
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}],
        "accessors": [accessor | bounds],
        "bufferViews": [{"buffer": 0, "byteLength": points.nbytes}],
        "buffers": [{"byteLength": points.nbytes}],
    }
    return packed(document, points.tobytes())
