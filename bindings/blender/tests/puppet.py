"""A rigged, textured character with four actions, as an artist would have it in a file."""

import math

import bpy
import numpy as np

# Each bone's head, tail and parent. The puppet faces -y.
BONES = {
    "hips": ((0, 0, 0.9), (0, 0, 1.1), None),
    "chest": ((0, 0, 1.1), (0, 0, 1.8), "hips"),
    **{
        f"{name}.{side}": ((x * sign, *head), (x * sign, *tail), parent.format(side))
        for side, sign in (("L", 1), ("R", -1))
        for name, x, head, tail, parent in [
            ("thigh", 0.12, (0, 0.9), (-0.03, 0.5), "hips"),
            ("shin", 0.12, (-0.03, 0.5), (0, 0.1), "thigh.{}"),
            ("foot", 0.12, (0, 0.06), (-0.2, 0.06), "shin.{}"),
            ("arm", 0.3, (0, 1.5), (0, 0.9), "chest"),
        ]
    },
}
# Each action's frames, the swing of the legs and the lift of the arms, in radians.
ACTIONS = {"Idle": (24, 0, 0.05), "Walk": (24, 0.4, 0), "Run": (16, 0.8, 0), "Cheer": (24, 0, 2.8)}


def add():
    """Returns the armature."""
    armature = bpy.data.objects.new("Puppet", bpy.data.armatures.new("Puppet"))
    bpy.context.scene.collection.objects.link(armature)
    bpy.context.view_layer.objects.active = armature
    bpy.ops.object.mode_set(mode="EDIT")
    for name, (head, tail, parent) in BONES.items():
        bone = armature.data.edit_bones.new(name)
        bone.head, bone.tail = head, tail
        bone.parent = parent and armature.data.edit_bones[parent]
    bpy.ops.object.mode_set(mode="OBJECT")
    _add_skin(armature)
    for name, motion in ACTIONS.items():
        _add_action(armature, name, *motion)
    return armature


def play(armature, name):
    armature.animation_data.action = bpy.data.actions[name]
    if bpy.app.version >= (4, 4):
        armature.animation_data.action_slot = bpy.data.actions[name].slots[0]


def _add_skin(armature):
    corners = np.array([(x, y, z) for x in (0, 1) for y in (0, 1) for z in (0, 1)])
    sides = np.array(
        [(0, 1, 3, 2), (4, 6, 7, 5), (0, 4, 5, 1), (2, 3, 7, 6), (0, 2, 6, 4), (1, 5, 7, 3)]
    )
    points, faces = [], []
    for name, (head, tail, _) in BONES.items():
        margin = np.array([0.2 if "." not in name else 0.06, 0.06, 0.06 * ("foot" in name)])
        low, high = np.minimum(head, tail) - margin, np.maximum(head, tail) + margin
        faces += (sides + len(points)).tolist()
        points += (low + corners * (high - low)).tolist()
    mesh = bpy.data.meshes.new("Skin")
    mesh.from_pydata(points, [], faces)
    for loop, uv in zip(mesh.loops, mesh.uv_layers.new().uv, strict=True):
        uv.vector = (0.5, 0.05 + points[loop.vertex_index][2] / 2)
    mesh.materials.append(_cloth())
    skin = bpy.data.objects.new("Skin", mesh)
    bpy.context.scene.collection.objects.link(skin)
    skin.parent = skin.modifiers.new("Armature", "ARMATURE").object = armature
    for number, name in enumerate(BONES):
        skin.vertex_groups.new(name=name).add(range(8 * number, 8 * number + 8), 1, "REPLACE")


def _cloth():
    """Blue below the waist and green above, so that a flipped texture shows."""
    image = bpy.data.images.new("Cloth", 2, 16)
    image.pixels = [0, 0, 1, 1] * 16 + [0, 1, 0, 1] * 16
    image.pack()
    material = bpy.data.materials.new("Cloth")
    material.use_nodes = True
    tree = material.node_tree
    texture = tree.nodes.new("ShaderNodeTexImage")
    texture.image = image
    tree.links.new(texture.outputs["Color"], tree.nodes["Principled BSDF"].inputs["Base Color"])
    return material


def _add_action(armature, name, frames, swing, lift):
    armature.animation_data_create().action = None
    for frame in range(frames + 1):
        for side, offset in (("L", 0), ("R", math.pi)):
            phase = 2 * math.pi * frame / frames + offset
            thigh, shin = swing * math.sin(phase), 2 * swing * max(0, -math.cos(phase))
            arm = -thigh - lift * (0.8 + 0.2 * math.sin(phase))
            angles = {"thigh": thigh, "shin": shin, "foot": 0, "arm": arm}
            for part, angle in angles.items():
                bone = armature.pose.bones[f"{part}.{side}"]
                bone.rotation_quaternion = (math.cos(angle / 2), math.sin(angle / 2), 0, 0)
                bone.keyframe_insert("rotation_quaternion", frame=1 + frame)
    action = armature.animation_data.action
    action.name, action.use_fake_user = name, True
