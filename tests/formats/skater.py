"""A character with knees, whose walk clip has sliding feet.

Its legs swing like pendulums, the left farther than the right, so its feet skate. Its loop lacks
the last key. It is 2 units tall, and faces +z.
"""

import numpy as np

from gltf_writer import GltfWriter

BONE_LENGTH = 0.45
# For each leg its hip, knee, ankle, heel and two toes, and then the head.
LEG = np.array(
    [[0, 1, 0], [0, 0.55, 0], [0, 0.1, 0], [0, 0, -0.05], [0.03, 0, 0.15], [-0.03, 0, 0.15]]
)
HEAD = [[-0.1, 1.8, 0], [0.1, 1.8, 0], [0, 2, 0]]
SIDES = np.array([[0.1, 0, 0], [-0.1, 0, 0]])


def rotations_about_x(angles):
    return np.c_[np.sin(angles / 2), np.zeros((len(angles), 2)), np.cos(angles / 2)]


def leg(amplitude, phase_offset):
    """The keys of a thigh, a shin and a foot."""
    phases = 2 * np.pi * (np.arange(16) / 16 + phase_offset)
    hip, knee = amplitude * np.sin(phases), 0.1 + 0.9 * np.maximum(0, -np.cos(phases))
    return [rotations_about_x(angles) for angles in (hip - knee / 2, knee, -hip - knee / 2)]


def write(folder):
    writer = GltfWriter()
    joints = np.array([[0, 1, 0], *(LEG[:3] + SIDES[0]), *(LEG[:3] + SIDES[1])])
    nodes = [{"name": "pelvis", "translation": [0, 1, 0], "children": [1, 4]}]
    for side in SIDES:
        nodes.append({"translation": side.tolist(), "children": [len(nodes) + 1]})
        nodes.append({"translation": [0, -BONE_LENGTH, 0], "children": [len(nodes) + 1]})
        nodes.append({"translation": [0, -BONE_LENGTH, 0]})
    binds = np.tile(np.eye(4), (len(joints), 1, 1))
    binds[:, 3, :3] = -joints
    vertex_joints = [1, 2, 3, 3, 3, 3, 4, 5, 6, 6, 6, 6, 0, 0, 0]
    skin = {
        "POSITION": writer.add([*(LEG + SIDES[0]), *(LEG + SIDES[1]), *HEAD], "VEC3"),
        "JOINTS_0": writer.add([[joint, 0, 0, 0] for joint in vertex_joints], "VEC4", "<u2"),
        "WEIGHTS_0": writer.add([[1, 0, 0, 0]] * len(vertex_joints), "VEC4"),
    }
    still = rotations_about_x(np.zeros(2))
    walk = [still, *leg(0.4, 0), *leg(0.3, 0.5)]
    document = {
        "asset": {"version": "2.0"},
        "scenes": [{"nodes": [0, len(nodes)]}],
        "nodes": [*nodes, {"mesh": 0, "skin": 0}],
        "skins": [{"joints": list(range(7)), "inverseBindMatrices": writer.add(binds, "MAT4")}],
        "meshes": [{"primitives": [{"attributes": skin}]}],
        "animations": [
            writer.clip("Idle", 1, [still], "rotation"),
            writer.clip("Walk", 1.2, walk, "rotation"),
        ],
    }
    writer.write(folder, "skater", document)
