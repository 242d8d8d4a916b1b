"""Agents as objects of their own: a character as an armature, and a figure with shape keys.

They are the artist's from then on. A later simulation leaves them as they are, and keeps their
instances out of the crowd for as long as they are in the scene.
"""

import tempfile
from collections.abc import Sequence
from pathlib import Path

import bpy
import numpy as np

from muster._take import Figure

from . import crowd
from .characters import OWN_MATERIAL, curves_of
from .crowd import Record
from .scratch import data_blocks, poses_kept

# On all that an import made.
CLOSE_UP = "muster_close_up"
# On an agent's top object: its number in its group. Its id changes when other groups do.
MEMBER = "muster_member"


def members_in(scene: bpy.types.Scene) -> set[tuple[str, int]]:
    return {(obj.get("group"), obj[MEMBER]) for obj in scene.objects if MEMBER in obj}


def add(context: bpy.types.Context, file: bytes, figures: Sequence[Figure]) -> None:
    scene, shot = context.scene, crowd.crowd_of(context.scene)
    made = _imported(context, file)
    collection = bpy.data.collections.new("Close-ups")
    scene.collection.children.link(collection)
    by_id = {figure.id: figure for figure in figures}
    for block in made:
        block[CLOSE_UP] = True
        if isinstance(block, bpy.types.Action):
            _retime(block, scene, Record.of(shot))
        elif isinstance(block, bpy.types.Object):
            for other in block.users_collection:
                other.objects.unlink(block)
            collection.objects.link(block)
            if figure := by_id.get(block.get("id")):
                block["group"], block[MEMBER] = figure.group, figure.member
    _tidy(made)
    crowd.hide(shot, members_in(scene))


def _imported(context: bpy.types.Context, file: bytes) -> set[bpy.types.ID]:
    before = data_blocks()
    with poses_kept(context), tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "close-ups.glb")
        path.write_bytes(file)
        # The importer turns seconds into frames by the scene's rate, and gets a rate such as 23.976
        # wrong. So it is given whole frames, which `_retime` then puts right.
        render = context.scene.render
        base, render.fps_base = render.fps_base, 1
        try:
            bpy.ops.import_scene.gltf(filepath=str(path), disable_bone_shape=True)
        finally:
            render.fps_base = base
    return data_blocks() - before


def _retime(action: bpy.types.Action, scene: bpy.types.Scene, record: Record) -> None:
    stretch = record.fps / record.rate / scene.render.fps
    for curve in curves_of(action):
        keys = np.empty((len(curve.keyframe_points), 2), np.float32)
        curve.keyframe_points.foreach_get("co", keys.ravel())
        keys[:, 0] = record.start + keys[:, 0] * stretch
        curve.keyframe_points.foreach_set("co", keys.ravel())
        curve.update()


def _tidy(made: set[bpy.types.ID]) -> None:
    """Puts the artist's own materials in place of their copies, and drops the empty nodes."""
    unwanted = []
    for block in made:
        if isinstance(block, bpy.types.Material):
            if own := bpy.data.materials.get(str(block.get(OWN_MATERIAL))):
                unwanted += [block] if own != block else []
                block.user_remap(own)
        elif isinstance(block, bpy.types.Object):
            # The importer also stashes each action in a strip, at the times before `_retime`.
            for owner in (block, getattr(block.data, "shape_keys", None)):
                tracks = owner.animation_data.nla_tracks if owner and owner.animation_data else []
                for track in list(tracks):
                    tracks.remove(track)
            unwanted += [block] if block.type == "EMPTY" and not block.children else []
    bpy.data.batch_remove(unwanted)
