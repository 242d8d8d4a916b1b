"""Renders one frame of a shot in Blender, through its first camera and under a sun.

Usage: blender --background --python scripts/render.py -- SHOT FPS FRAME PICTURE.png
With the package bpy from PyPI, run `python scripts/render.py SHOT FPS FRAME PICTURE.png`.
"""

import sys
from pathlib import Path

import bpy

WIDTH = 1280
SAMPLES = 24


def render(shot: Path, fps: float, frame: int, picture: Path) -> None:
    bpy.ops.wm.read_factory_settings(use_empty=True)
    scene = bpy.context.scene
    # glTF counts in seconds, which Blender turns into frames as it imports.
    scene.render.fps, scene.render.fps_base = round(fps), round(fps) / fps
    load = bpy.ops.import_scene.gltf if shot.suffix == ".glb" else bpy.ops.wm.usd_import
    load(filepath=str(shot.resolve()))
    scene.camera = next((obj for obj in bpy.data.objects if obj.type == "CAMERA"), None)
    if scene.camera is None:
        sys.exit(f"{shot} has no camera; add a [[camera]] to its scene")

    bpy.ops.object.light_add(type="SUN", rotation=(0.9, 0, 0.3))
    bpy.context.object.data.energy = 3
    scene.world = bpy.data.worlds.new("sky")
    scene.world.node_tree.nodes["Background"].inputs["Color"].default_value = (0.4, 0.5, 0.68, 1)

    scene.render.engine, scene.cycles.samples, scene.cycles.max_bounces = "CYCLES", SAMPLES, 2
    scene.view_settings.view_transform = "Standard"
    scene.render.resolution_x, scene.render.resolution_y = WIDTH, WIDTH * 9 // 16
    scene.render.filepath = str(picture.resolve())
    scene.render.image_settings.file_format = "PNG" if picture.suffix == ".png" else "JPEG"
    scene.frame_set(frame)
    bpy.ops.render.render(write_still=True)


if __name__ == "__main__":
    if len(sys.argv) < 5:
        sys.exit(__doc__)
    render(Path(sys.argv[-4]), float(sys.argv[-3]), int(sys.argv[-2]), Path(sys.argv[-1]))
