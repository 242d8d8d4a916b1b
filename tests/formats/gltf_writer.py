"""Builds the buffer, accessors and animations of a glTF file for a test."""

import json
from urllib.parse import quote

import numpy as np


class GltfWriter:
    def __init__(self):
        self.data, self.views, self.accessors = bytearray(), [], []

    def add(self, values, kind, dtype="<f4"):
        """Returns the accessor's index."""
        values = np.asarray(values, dtype)
        self.views.append({"buffer": 0, "byteOffset": len(self.data), "byteLength": values.nbytes})
        self.accessors.append(
            {
                "bufferView": len(self.views) - 1,
                "componentType": 5126 if dtype == "<f4" else 5123,
                "count": len(values),
                "type": kind,
            }
        )
        self.data.extend(values.tobytes())
        return len(self.accessors) - 1

    def clip(self, name, seconds, tracks, path="translation"):
        """`tracks` has evenly timed keys for each node, from the first on."""
        times = [self.add(np.linspace(0.1, 0.1 + seconds, len(keys)), "SCALAR") for keys in tracks]
        samplers = [
            {"input": at, "output": self.add(keys, f"VEC{len(keys[0])}")}
            for at, keys in zip(times, tracks, strict=True)
        ]
        channels = [{"sampler": k, "target": {"node": k, "path": path}} for k in range(len(tracks))]
        return {"name": name, "samplers": samplers, "channels": channels}

    def write(self, folder, name, document):
        """Writes NAME.gltf, with its data in a file beside it."""
        data = f"{name} data.bin"
        buffers = [{"uri": quote(data), "byteLength": len(self.data)}]
        lists = {"accessors": self.accessors, "bufferViews": self.views, "buffers": buffers}
        (folder / data).write_bytes(self.data)
        (folder / f"{name}.gltf").write_text(json.dumps(document | lists))
