"""Obstacles are what Blender shows, which its own ray casts tell independently."""

import tomllib

import bpy
import numpy as np
import pytest
from mathutils import Vector

from stage import add_box, add_group, simulate


def obstacles(folder):
    """As they are written, after the engine has taken them."""
    add_group("crowd", 1, (90, 90, 0), "Someone")
    bpy.context.scene.frame_end = 2
    simulate()
    bpy.ops.muster.write_scene(filepath=str(folder / "set.toml"))
    return tomllib.loads((folder / "set.toml").read_text())["obstacle"]


def is_blocked(pieces, point):
    for piece in (it for it in pieces if 0 <= point[2] - it["base"] <= it["height"]):
        corners = np.array(piece["polygon"]) @ (1, 1j) - complex(*point[:2])
        if abs(np.angle(np.roll(corners, -1) / corners).sum()) > 1:
            return True
    return False


def cut(obj, at, size):
    cutter = add_box(at, size)
    cutter.hide_viewport = True
    obj.modifiers.new("Cut", "BOOLEAN").object = cutter


def gate():
    cut(wall := add_box((0, 0, 2), (6, 1, 4)), (0, 0, 1), (2, 3, 3))
    return wall


def courtyard():
    cut(keep := add_box((0, 0, 1.5), (6, 5, 3)), (0, 0, 1), (4, 3, 9))
    return keep


def colonnade():
    bpy.ops.mesh.primitive_cylinder_add(radius=0.5, depth=3, location=(2, 0, 1.5))
    bpy.context.object.modifiers.new("Row", "ARRAY").relative_offset_displace[0] = 1.7
    bpy.context.object.modifiers["Row"].count = 4
    bpy.context.object.scale.x = -1
    return bpy.context.object


def monkey():
    bpy.ops.mesh.primitive_monkey_add(size=4, location=(0, 0, 1.9))
    bpy.context.object.modifiers.new("Smooth", "SUBSURF")
    return bpy.context.object


@pytest.mark.parametrize(
    ("make", "margin"), [(gate, 0.01), (courtyard, 0.01), (colonnade, 0.01), (monkey, 0.5)]
)
def test_an_obstacle_blocks_where_its_mesh_is_after_its_modifiers(scene, tmp_path, make, margin):
    obj = make()
    obj.muster.role = "OBSTACLE"
    pieces = obstacles(tmp_path)
    shown, inside = obj.evaluated_get(bpy.context.evaluated_depsgraph_get()), []
    for point in np.random.default_rng(1).uniform((-4, -3, 0), (4, 3, 4), (1500, 3)):
        local = obj.matrix_world.inverted() @ Vector(point)
        nearest = shown.closest_point_on_mesh(local)[1]
        if (obj.matrix_world @ nearest - Vector(point)).length > margin:
            is_hit, _, normal, _ = shown.ray_cast(local, (0, 0, 1))
            inside.append(is_hit and normal.z > 0)
            assert is_blocked(pieces, point) == inside[-1], point
    assert 5 < sum(inside) < len(inside) - 100 and len(pieces) < 40


def test_a_marked_collection_counts_with_its_instances_and_thin_walls(scene, tmp_path):
    props, library = bpy.data.collections.new("Props"), bpy.data.collections.new("Library")
    crate = add_box((0, 0, 0.5), (1, 1, 1))
    scene.collection.objects.unlink(crate)
    library.objects.link(crate)
    scene.collection.children.link(props)
    layer = bpy.context.view_layer
    layer.active_layer_collection = layer.layer_collection.children["Props"]
    bpy.ops.muster.mark(role="OBSTACLE", collection=True)
    bpy.ops.object.collection_instance_add(collection="Library", location=(5, 5, 0))
    bpy.ops.mesh.primitive_plane_add(size=2, location=(-5, 0, 1), rotation=(np.pi / 2, 0, 0))
    bpy.context.object.hide_set(True)
    bpy.ops.object.light_add()
    pieces = obstacles(tmp_path)
    points = [(5, 5, 0.5), (-5.5, 0.01, 1), (0, 0, 0.5), (-5, 0.1, 1)]
    assert [is_blocked(pieces, point) for point in points] == [True, True, False, False]
