"""Muster in Blender: direct a crowd on the artist's own set, and play it on the timeline."""

import bpy

from . import panels, properties
from .operators import directing, files, running

CLASSES = [
    *properties.CLASSES,
    *directing.CLASSES,
    *running.CLASSES,
    *files.CLASSES,
    *panels.CLASSES,
]


def register() -> None:
    for each in CLASSES:
        bpy.utils.register_class(each)
    properties.attach()


def unregister() -> None:
    running.cancel()
    properties.detach()
    for each in reversed(CLASSES):
        bpy.utils.unregister_class(each)
