"""Builds sets through Blender's operators, and reads back what Blender shows."""

import csv
import os
import re
import subprocess
from pathlib import Path

import bpy
import numpy as np

ROOT = Path(__file__).parents[3]
MUSTER = os.environ.get("MUSTER", str(ROOT / "target" / "debug" / "muster"))


def muster(*arguments):
    """Runs the program, and returns the state hash that it prints."""
    done = subprocess.run(
        [MUSTER, *map(str, arguments)], check=False, capture_output=True, text=True
    )
    assert done.returncode == 0, done.stderr
    return re.search(r"state hash: (\w+)", done.stdout)[1]


def read_csv(path):
    """By frame and by id, the rows."""
    frames = {}
    with path.open(encoding="utf-8", newline="") as file:
        for row in csv.DictReader(file):
            frames.setdefault(int(row["frame"]), {})[int(row["id"])] = row
    return frames


def position(row):
    return np.array([float(row[axis]) for axis in "xyz"])


def add_group(kind, count, at, name):
    bpy.context.scene.cursor.location = at
    bpy.ops.muster.add_group(kind=kind, count=count)
    bpy.context.object.name = name
    return bpy.context.object


def send(group, to):
    bpy.context.view_layer.objects.active = group
    bpy.ops.muster.add_order(verb="go")
    order = group.muster.orders[-1]
    order.go.to.location = to
    return order


def add_box(at, size, role=None, name="Box"):
    bpy.ops.mesh.primitive_cube_add(size=1, location=at)
    box = bpy.context.object
    box.name, box.scale = name, size
    if role:
        bpy.ops.muster.mark(role=role)
    return box


def simulate():
    """Returns the state hash."""
    assert bpy.ops.muster.simulate() == {"FINISHED"}
    return re.search(r'"state_hash": "(\w+)"', bpy.context.scene.muster.crowd["muster_shot"])[1]


def instances(frame):
    """By agent's id, the matrix of its instance."""
    bpy.context.scene.frame_set(int(frame), subframe=frame % 1)
    shown = bpy.context.evaluated_depsgraph_get().object_instances
    return {
        it.persistent_id[0]: np.array(it.matrix_world)
        for it in shown
        if it.is_instance and it.parent.name == "Crowd"
    }


def vertices(objects, frame):
    """Of these meshes as they are deformed, in the world's coordinates."""
    bpy.context.scene.frame_set(frame)
    depsgraph = bpy.context.evaluated_depsgraph_get()
    shown = [obj.evaluated_get(depsgraph) for obj in objects if obj.type == "MESH"]
    return np.array([obj.matrix_world @ it.co for obj in shown for it in obj.data.vertices])


def gap(these, those):
    """How far the worst point of either set is from the other set."""
    distances = np.linalg.norm(these[:, None] - those[None], axis=2)
    return max(distances.min(axis=0).max(), distances.min(axis=1).max())


def render(path, eye, target, frame):
    """A small picture under a white sky, as rows of sRGB pixels."""
    scene = bpy.context.scene
    scene.camera = bpy.data.objects.new("Camera", bpy.data.cameras.new("Camera"))
    scene.collection.objects.link(scene.camera)
    scene.camera.location = eye
    ahead = scene.camera.location.copy()
    ahead[:] = np.subtract(target, eye)
    scene.camera.rotation_euler = ahead.to_track_quat("-Z", "Y").to_euler()
    scene.world = bpy.data.worlds.new("Sky")
    scene.world.use_nodes = True
    scene.world.node_tree.nodes["Background"].inputs["Color"].default_value = (1, 1, 1, 1)
    scene.render.engine, scene.cycles.samples, scene.cycles.use_denoising = "CYCLES", 4, False
    scene.view_settings.view_transform = "Standard"
    scene.render.resolution_x, scene.render.resolution_y = 160, 120
    scene.render.filepath = str(path)
    scene.frame_set(frame)
    bpy.ops.render.render(write_still=True)
    return np.reshape(bpy.data.images.load(str(path)).pixels, (-1, 4))[:, :3]


def share_of(pixels, channel):
    """Of the pixels in which this channel clearly outweighs the others."""
    others = np.delete(pixels, channel, axis=1).max(axis=1)
    return (pixels[:, channel] > others + 0.2).mean()
