"""What the add-on stores on scenes, collections and objects."""

import bpy
from bpy import props

from .keys import sections, tables

# Of what a .blend file stores.
VERSION = 1

# A file stores the numbers.
SET_ROLES = [
    ("NONE", "None", "No part of the shot", 0),
    ("GROUND", "Ground", "Agents walk on it where it is level enough, and round the rest", 1),
    ("OBSTACLE", "Obstacle", "Agents go round it or under it, and never walk on it", 2),
]
GROUP_ROLES = [
    ("GROUP", "Group", "Agents start here, facing along its x axis", 3),
    ("DETACHMENT", "Detachment", "Holds the orders of a group that a split makes", 4),
]


class MUSTER_PG_object(bpy.types.PropertyGroup):
    role: props.EnumProperty(name="Role", items=SET_ROLES + GROUP_ROLES, options=set())
    # Its place in the scene file, which decides the agents' ids; ties go by name.
    rank: props.IntProperty(options={"HIDDEN"})
    obstacle: props.PointerProperty(type=sections.OBSTACLE.group)
    group: props.PointerProperty(type=sections.GROUP.group)
    armature: props.PointerProperty(
        name="Armature",
        description="The members wear this armature's meshes, and play the actions that fit it",
        type=bpy.types.Object,
        poll=lambda _, obj: obj.type == "ARMATURE",
    )
    orders: props.CollectionProperty(type=sections.ORDER.group)
    active_order: props.IntProperty(name="Order", min=0, options=set())

    @property
    def has_orders(self) -> bool:
        return self.role in ("GROUP", "DETACHMENT")

    @property
    def group_name(self) -> str:
        return str(self.group.name or self.id_data.name)

    @property
    def kind(self) -> str | None:
        return self.group.kind if self.role == "GROUP" else None


class MUSTER_PG_collection(bpy.types.PropertyGroup):
    role: props.EnumProperty(
        name="Role",
        description="Of the objects in it that have no role of their own",
        items=SET_ROLES,
        options=set(),
    )


class MUSTER_PG_scene(bpy.types.PropertyGroup):
    version: props.IntProperty(default=VERSION, options={"HIDDEN"})
    shot: props.PointerProperty(type=sections.SHOT.group)
    ground: props.PointerProperty(type=sections.GROUND.group)
    crowd: props.PointerProperty(type=bpy.types.Object)
    real_count: props.IntProperty(
        name="Agents Nearest to the Cursor", default=1, min=1, soft_max=50, options=set()
    )
    # Of the last simulation, with a line for each.
    warnings: props.StringProperty(options={"HIDDEN"})


MUSTER_PG_scene.__annotations__ |= {
    key: props.CollectionProperty(type=section.group) for key, section in sections.OTHERS.items()
}

OWNERS = {
    bpy.types.Object: MUSTER_PG_object,
    bpy.types.Collection: MUSTER_PG_collection,
    bpy.types.Scene: MUSTER_PG_scene,
}
CLASSES = [*tables.CLASSES, *OWNERS.values()]


def attach() -> None:
    for owner, group in OWNERS.items():
        owner.muster = props.PointerProperty(type=group)


def detach() -> None:
    for owner in OWNERS:
        del owner.muster


def next_rank(scene: bpy.types.Scene) -> int:
    """Whatever gives an object a role also stamps the scene with the format's version."""
    scene.muster.version = max(scene.muster.version, VERSION)
    return 1 + int(max((obj.muster.rank for obj in scene.objects), default=0))
