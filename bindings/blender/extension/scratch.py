"""Keeps the side effects of Blender's importer and exporter out of the artist's file."""

from collections.abc import Iterator
from contextlib import contextmanager

import bpy

KINDS = (
    "actions",
    "armatures",
    "cameras",
    "collections",
    "images",
    "materials",
    "meshes",
    "objects",
    "scenes",
)


CHANNELS = ("location", "rotation_quaternion", "rotation_euler", "rotation_axis_angle", "scale")


def data_blocks() -> set[bpy.types.ID]:
    return {block for kind in KINDS for block in getattr(bpy.data, kind)}


@contextmanager
def scratch() -> Iterator[None]:
    """Removes whatever is made meanwhile."""
    before = data_blocks()
    try:
        yield
    finally:
        bpy.data.batch_remove(data_blocks() - before)


@contextmanager
def poses_kept(context: bpy.types.Context) -> Iterator[None]:
    """Showing a scene anew plays its animation, which undoes any pose that is not keyed yet."""
    objects = [obj for obj in context.scene.objects if obj.animation_data]
    bones = [bone for obj in objects if obj.pose for bone in obj.pose.bones]
    saved = [(it, name, tuple(getattr(it, name))) for it in objects + bones for name in CHANNELS]
    try:
        yield
    finally:
        context.view_layer.update()
        for owner, name, value in saved:
            if tuple(getattr(owner, name)) != value:
                setattr(owner, name, value)
