"""The shot in the .blend file: one object whose nodes place an instance for each agent.

Its mesh has a vertex for each frame and figure. All of it is Blender's own data, so it plays and
renders without the add-on.
"""

import json
from collections.abc import Collection
from dataclasses import dataclass

import bpy
import numpy as np
from numpy.typing import NDArray

from muster._take import Figure

from . import player, poses
from .simulation import ABSENT, Shot

# On the crowd's object, what `Record` holds.
RECORD = "muster_shot"
MODIFIER = "Muster"


@dataclass
class Record:
    """What the add-on needs to know of a shot that has been simulated."""

    state_hash: str
    fps: float
    start: int
    """The timeline's frame at which the shot starts."""
    rate: float
    """The shot's frames for each of the timeline's."""
    figures: list[Figure]

    @classmethod
    def of(cls, crowd: bpy.types.Object) -> "Record":
        record = cls(**json.loads(crowd[RECORD]))
        record.figures = [Figure(*figure) for figure in record.figures]
        return record


def crowd_of(scene: bpy.types.Scene) -> bpy.types.Object | None:
    crowd = scene.muster.crowd
    return crowd if crowd and RECORD in crowd and scene in crowd.users_scene else None


def show(scene: bpy.types.Scene, shot: Shot) -> bpy.types.Object:
    """Replaces the last shot. Its object stays, with whatever the artist has added to it."""
    metres = scene.unit_settings.scale_length
    rate = round(shot.fps * scene.render.fps_base / scene.render.fps, 6)
    record = Record(shot.state_hash, shot.fps, scene.frame_start, rate, shot.figures)
    mesh = _mesh(shot.samples.ravel(), [figure.id for figure in shot.figures], metres)
    nodes = player.build(poses.build(shot), shot.samples.shape, record.start, rate)
    crowd = crowd_of(scene)
    if crowd is None:
        crowd = scene.muster.crowd = bpy.data.objects.new("Crowd", mesh)
        crowd.lock_location = crowd.lock_rotation = crowd.lock_scale = (True,) * 3
        scene.collection.objects.link(crowd)
    modifier = crowd.modifiers.get(MODIFIER) or crowd.modifiers.new(MODIFIER, "NODES")
    old_mesh, old_nodes = crowd.data, modifier.node_group
    crowd.data, modifier.node_group, crowd[RECORD] = mesh, nodes, json.dumps(vars(record))
    _remove_unused(old_mesh, old_nodes)
    return crowd


def positions(crowd: bpy.types.Object, frame: float) -> dict[Figure, NDArray[np.float32]]:
    """Of the figures that are shown at this frame of the timeline, in the world's coordinates."""
    record = Record.of(crowd)
    if not record.figures:
        return {}
    prototypes = _column(crowd, "prototype", "value", np.int32).reshape(-1, len(record.figures))
    row = int(np.clip(round((frame - record.start) * record.rate), 0, len(prototypes) - 1))
    points = _column(crowd, "position", "vector", np.float32, 3).reshape(len(prototypes), -1, 3)[
        row
    ]
    matrix = np.array(crowd.matrix_world)
    points = points @ matrix[:3, :3].T + matrix[:3, 3]
    return {record.figures[k]: points[k] for k in np.flatnonzero(prototypes[row] != ABSENT)}


def hide(crowd: bpy.types.Object, members: Collection[tuple[str, int]]) -> None:
    """Takes the instances of these members out of the shot, by group and number."""
    figures = Record.of(crowd).figures
    columns = [k for k, figure in enumerate(figures) if (figure.group, figure.member) in members]
    if columns:
        prototypes = _column(crowd, "prototype", "value", np.int32).reshape(-1, len(figures))
        prototypes[:, columns] = ABSENT
        crowd.data.attributes["prototype"].data.foreach_set("value", prototypes.ravel())
        crowd.data.update()


def _column(
    crowd: bpy.types.Object, name: str, member: str, kind: type, width: int = 1
) -> NDArray[np.float32]:
    values: NDArray[np.float32] = np.empty(width * len(crowd.data.vertices), kind)
    crowd.data.attributes[name].data.foreach_get(member, values)
    return values


def _mesh(samples: NDArray[np.void], ids: list[int], metres: float) -> bpy.types.Mesh:
    mesh = bpy.data.meshes.new("Muster shot")
    mesh.vertices.add(len(samples))
    columns = [
        ("position", "FLOAT_VECTOR", "vector", samples["position"] / np.float32(metres)),
        ("rotation", "QUATERNION", "value", samples["rotation"]),
        ("size", "FLOAT", "value", samples["size"] / np.float32(metres)),
        ("prototype", "INT", "value", samples["prototype"]),
        ("colour", "INT", "value", samples["colour"]),
        ("agent", "INT", "value", np.resize(np.array(ids, np.int32), len(samples))),
    ]
    for name, kind, member, values in columns:
        attribute = mesh.attributes.get(name) or mesh.attributes.new(name, kind, "POINT")
        attribute.data.foreach_set(member, np.ascontiguousarray(values).ravel())
    return mesh


def _remove_unused(mesh: bpy.types.Mesh, nodes: bpy.types.NodeTree | None) -> None:
    """A copy that the artist has made of the crowd, to keep a take, still uses them."""
    if not mesh.users:
        bpy.data.meshes.remove(mesh)
    if nodes and not nodes.users and (collection := player.poses_of(nodes)):
        bpy.data.node_groups.remove(nodes)
        poses.remove_if_unused(collection)
