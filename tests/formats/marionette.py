"""A character of rigid parts, which the tests change: hips, a nose and two legs that swing.

It is 2 units tall, and faces +z.
"""

import numpy as np

from gltf_writer import GltfWriter
from skater import rotations_about_x

# A tetrahedron whose faces turn outwards.
CORNERS = np.array([[0, 0, 0], [1, 0, 0], [0, 1, 0], [0, 0, 1]])
FACES = [0, 2, 1, 0, 1, 3, 0, 3, 2, 1, 2, 3]


class Marionette:
    def __init__(self):
        self.writer = GltfWriter()
        self.document = {
            "asset": {"version": "2.0"},
            "scenes": [{"nodes": [2]}],
            "nodes": [
                {"name": "left", "mesh": 0, "translation": [0.2, 0, 0]},
                {"name": "right", "mesh": 0, "translation": [-0.2, 0, 0]},
                {"name": "hips", "mesh": 1, "translation": [0, 1, 0], "children": [0, 1, 3]},
                {"name": "nose", "mesh": 2},
            ],
            "meshes": [
                self.mesh([0.1, 1, 0.1], [0, -1, 0]),
                self.mesh([0.3, 1, 0.1], [0, 0, 0]),
                self.mesh([0.1, 0.1, 0.5], [0, 0.8, 0]),
            ],
            "animations": [self.walk("Walk")],
        }

    def mesh(self, size, origin):
        points = CORNERS * size + origin
        positions = self.writer.add(points, "VEC3")
        indices = self.writer.add(FACES, "SCALAR", "<u2")
        return {"primitives": [{"attributes": {"POSITION": positions}, "indices": indices}]}

    def primitive(self, mesh):
        return self.document["meshes"][mesh]["primitives"][0]

    def walk(self, name, direction=1):
        """Each leg swings, and is lifted while it swings in the direction of travel."""
        phases = [2 * np.pi * (np.arange(17) / 16 + side) for side in (0, 0.5)]
        swings = [rotations_about_x(0.4 * direction * np.sin(phase)) for phase in phases]
        lifts = [
            np.c_[np.full(17, x), 0.2 * np.maximum(0, -np.cos(phase)), np.zeros(17)]
            for x, phase in zip((0.2, -0.2), phases, strict=True)
        ]
        clip = self.writer.clip(name, 1, swings, "rotation")
        lifting = self.writer.clip(name, 1, lifts)
        clip["channels"] += [it | {"sampler": it["sampler"] + 2} for it in lifting["channels"]]
        clip["samplers"] += lifting["samplers"]
        return clip

    def write(self, folder):
        self.writer.write(folder, "marionette", self.document)
