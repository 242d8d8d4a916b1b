"""Takes the steps of docs/first-shot.md, and renders its pictures.

Usage: blender --background --python bindings/blender/first_shot.py -- EXTENSION.zip FOLDER
With the package bpy from PyPI, run `python bindings/blender/first_shot.py EXTENSION.zip FOLDER`.
"""

import sys
from math import radians
from pathlib import Path

import bpy
import numpy as np


def direct() -> None:
    scene = bpy.context.scene
    bpy.data.objects.remove(bpy.data.objects["Cube"])
    bpy.ops.mesh.primitive_plane_add(size=400)
    bpy.ops.muster.mark(role="GROUND")
    bpy.ops.mesh.primitive_cylinder_add(radius=1, depth=9, location=(-8, 0, 4.5))
    bpy.ops.muster.mark(role="OBSTACLE")
    bpy.ops.muster.add_group(kind="formation")
    army = bpy.context.object
    army.location = (-28, 0, 0)
    army.muster.group.count, army.muster.group.looseness = 480, 0.15
    bpy.ops.muster.add_order(verb="go")
    army.muster.orders[0].go.to.location = (80, 0, 0)
    scene.muster.shot.preroll = 12
    bpy.ops.muster.simulate()
    sun = bpy.data.lights["Light"]
    sun.type, sun.energy = "SUN", 3
    scene.world.node_tree.nodes["Background"].inputs["Color"].default_value = (0.2, 0.35, 0.7, 1)


def render(frame: int, size: tuple[int, int], path: Path) -> None:
    scene = bpy.context.scene
    scene.render.engine, scene.cycles.samples, scene.cycles.max_bounces = "CYCLES", 8, 2
    scene.render.resolution_x, scene.render.resolution_y = size
    scene.render.image_settings.file_format, scene.render.filepath = "JPEG", str(path)
    scene.frame_set(frame)
    bpy.ops.render.render(write_still=True)


def render_pictures(folder: Path) -> None:
    camera = bpy.context.scene.camera
    camera.location, camera.data.lens = (22, -20, 9), 40
    camera.rotation_euler = (radians(79), 0, radians(53))
    render(120, (1024, 576), folder / "first_shot.jpg")

    camera.location, camera.rotation_euler = (-4, 0, 48), (0, 0, 0)
    path, (width, height), panels = folder / "first_shot_frames.jpg", (400, 260), []
    for frame in (1, 120, 250):
        render(frame, (width, height), path)
        panels.append(np.reshape(bpy.data.images.load(str(path)).pixels, (height, width, 4)))
        panels.append(np.ones((height, 4, 4)))
    pixels = np.hstack(panels[:-1])
    strip = bpy.data.images.new("Frames", pixels.shape[1], height)
    strip.pixels, strip.file_format = pixels.ravel(), "JPEG"
    strip.save(filepath=str(path))


if __name__ == "__main__":
    if len(sys.argv) < 3:
        sys.exit(__doc__)
    bpy.ops.wm.read_homefile(use_factory_startup=True)
    bpy.ops.extensions.package_install_files(filepath=sys.argv[-2], repo="user_default")
    direct()
    render_pictures(Path(sys.argv[-1]).resolve())
