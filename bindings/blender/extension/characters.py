"""An armature of the file, with its meshes and actions, as a character for the engine.

Blender's glTF exporter poses what it exports, so it is given copies in a scene of their own.
"""

import re
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import bpy
from mathutils import Matrix

from muster._take import likely_clips

from . import glb
from .errors import SetUpError, quoted
from .places import Table
from .scratch import poses_kept, scratch

# In a glTF material's extras, the name of the material that it was made from.
OWN_MATERIAL = "muster_material"
# An armature with no more actions than this is exported with all, so that a message can list them.
FEW_ACTIONS = 8


def curves_of(action: bpy.types.Action) -> Iterator[bpy.types.FCurve]:
    if bpy.app.version < (4, 4):
        yield from action.fcurves
        return
    for strip in (strip for layer in action.layers for strip in layer.strips):
        yield from (curve for bag in strip.channelbags for curve in bag.fcurves)


def exported(
    context: bpy.types.Context,
    armature: bpy.types.Object,
    actions: list[bpy.types.Action],
    has_images: bool,
) -> bytes:
    """A .glb file. Without images, its materials only name the artist's own."""
    worn = [obj for obj in bpy.data.objects if _is_worn(obj, armature)]
    if not worn:
        cause, remedy = "it moves no mesh that renders", "parent the character's meshes to it"
        raise SetUpError(quoted(armature.name), cause, remedy)
    render = context.scene.render
    with poses_kept(context), scratch(), tempfile.TemporaryDirectory() as folder:
        stage = bpy.data.scenes.new("Muster's stage")
        stage.render.fps = round(render.fps / render.fps_base)
        copies = _copy_into(stage, armature, worn)
        names = {copy.name: obj.name for obj, copy in copies.items()}
        _add_tracks(copies[armature], actions)
        path = Path(folder, "character.glb")
        with _shown(context, stage):
            bpy.ops.export_scene.gltf(
                filepath=str(path),
                use_active_scene=True,
                export_apply=True,
                export_animation_mode="NLA_TRACKS",
                export_image_format="AUTO" if has_images else "NONE",
                will_save_settings=False,
            )
        document, data = glb.unpacked(path.read_bytes())
    for node in document["nodes"]:
        node["name"] = names.get(node["name"], node["name"])
    for material in document.get("materials", []):
        material["extras"] = {OWN_MATERIAL: material.get("name")}
    return glb.packed(document, data)


@contextmanager
def _shown(context: bpy.types.Context, stage: bpy.types.Scene) -> Iterator[None]:
    """The exporter switches the window to the scene that it exports, and leaves it there."""
    window = context.window
    scene, view_layer = window.scene, window.view_layer
    # A 3D view that looks through the camera stops doing so in a scene without one.
    stage.camera = bpy.data.objects.new("Camera", bpy.data.cameras.new("Camera"))
    stage.collection.objects.link(stage.camera)
    try:
        with context.temp_override(scene=stage, view_layer=stage.view_layers[0]):
            yield
    finally:
        window.scene = scene
        window.view_layer = view_layer


def _is_worn(obj: bpy.types.Object, armature: bpy.types.Object) -> bool:
    if obj.type != "MESH" or obj.hide_render or not obj.users_collection:
        return False
    ancestor = obj.parent
    while ancestor not in (None, armature):
        ancestor = ancestor.parent
    return bool(ancestor) or any(
        it.type == "ARMATURE" and it.object == armature for it in obj.modifiers
    )


def wanted_actions(armature: bpy.types.Object, tables: list[Table]) -> list[bpy.types.Action]:
    """Those that these models and orders may play. A character may have a hundred, and each is slow."""
    fitting = [it for it in bpy.data.actions if "muster_close_up" not in it and _fits(it, armature)]
    if len(fitting) <= FEW_ACTIONS:
        return fitting
    texts = sorted(set(_texts(tables)))
    wanted = {*texts, *likely_clips([action.name for action in fitting], texts)}
    return [it for it in fitting if it.name in wanted] or fitting[:FEW_ACTIONS]


def _texts(value: Any) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, dict | list):
        for item in value.values() if isinstance(value, dict) else value:
            yield from _texts(item)


def _fits(action: bpy.types.Action, armature: bpy.types.Object) -> bool:
    """Whether most of the bones that the action moves are the armature's."""
    paths = (re.match(r'pose\.bones\["(.*?)"\]', it.data_path) for it in curves_of(action))
    bones = {bpy.utils.unescape_identifier(path[1]) for path in paths if path}
    return 2 * len(bones & set(armature.data.bones.keys())) > len(bones)


def _copy_into(
    stage: bpy.types.Scene, armature: bpy.types.Object, worn: list[bpy.types.Object]
) -> dict[bpy.types.Object, bpy.types.Object]:
    """The copies face as the character was modelled, however it is turned on the set."""
    _, rotation, scale = armature.matrix_world.decompose()
    upright = rotation.to_euler()
    upright.z = 0
    placed = Matrix.LocRotScale(None, upright, scale)
    originals = {armature, *worn, *(it for it in armature.children_recursive if it.type == "EMPTY")}
    copies = {obj: obj.copy() for obj in sorted(originals, key=lambda obj: obj.name)}
    rig = copies[armature]
    rig.data = armature.data.copy()
    rig.data.pose_position = "POSE"
    for obj, copy in copies.items():
        stage.collection.objects.link(copy)
        copy.hide_viewport = copy.hide_render = False
        copy.animation_data_clear()
        if obj.type == "MESH" and obj.data.shape_keys:
            copy.data = obj.data.copy()
        for modifier in copy.modifiers:
            if modifier.type == "ARMATURE" and modifier.object == armature:
                modifier.object = rig
        if obj.parent in copies:
            inverse = obj.matrix_parent_inverse.copy()
            copy.parent, copy.matrix_parent_inverse = copies[obj.parent], inverse
            copy.parent_type, copy.parent_bone = obj.parent_type, obj.parent_bone
        elif obj != armature:
            copy.parent = rig
            copy.matrix_basis = armature.matrix_world.inverted_safe() @ obj.matrix_world
    rig.parent = None
    rig.matrix_basis = placed
    return copies


def _add_tracks(rig: bpy.types.Object, actions: list[bpy.types.Action]) -> None:
    for bone in rig.pose.bones if actions else ():
        bone.matrix_basis = Matrix()
    tracks = rig.animation_data_create().nla_tracks
    for action in actions:
        track = tracks.new()
        track.name = action.name
        track.strips.new(action.name, 0, action)
