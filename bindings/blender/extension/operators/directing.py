"""The operators that build a set-up."""

from typing import Any

import bpy
from bpy import props
from mathutils import Vector

from ..keys import sections
from ..keys.tables import SCHEMA
from ..markers import Markers
from ..properties import GROUP_ROLES, SET_ROLES, next_rank

DEFAULT_COUNT = 100
# A new goal stands this far ahead of the group, or beyond its last goal.
GOAL_DISTANCE_METRES = 20
# A new flock flies between these heights above the 3D cursor.
FLOCK_ALTITUDE_METRES = (10, 20)
FLOCK_SPEED = 8

KINDS = SCHEMA["properties"]["group"]["items"]["properties"]["kind"]["enum"]
VERBS = sections.ORDER.table.fields["verb"].schema["x-notes"]


class UndoableOperator(bpy.types.Operator):
    bl_options = {"REGISTER", "UNDO"}  # noqa: RUF012


class MUSTER_OT_mark(UndoableOperator):
    """Give the selected objects, or the active collection, a role in the shot"""

    bl_idname = "muster.mark"
    bl_label = "Mark"

    role: props.EnumProperty(name="Role", items=SET_ROLES + GROUP_ROLES)
    collection: props.BoolProperty(name="Active Collection", options={"SKIP_SAVE"})

    def execute(self, context: bpy.types.Context) -> set[str]:
        if self.collection:
            if context.collection == context.scene.collection or self.role not in [
                it[0] for it in SET_ROLES
            ]:
                self.report(
                    {"ERROR"}, "Make a collection active, and mark it as ground or obstacles"
                )
                return {"CANCELLED"}
            context.collection.muster.role = self.role
            return {"FINISHED"}
        if not context.selected_objects:
            self.report({"ERROR"}, "Select the objects to mark")
            return {"CANCELLED"}
        for rank, obj in enumerate(context.selected_objects, next_rank(context.scene)):
            obj.muster.role, obj.muster.rank = self.role, obj.muster.rank or rank
            if self.role == "GROUP" and not obj.muster.group.is_property_set("count"):
                obj.muster.group.count = DEFAULT_COUNT
        return {"FINISHED"}


class MUSTER_OT_add_group(UndoableOperator):
    """Add a group of agents at the 3D cursor"""

    bl_idname = "muster.add_group"
    bl_label = "Add Group"

    kind: props.EnumProperty(name="Kind", items=[(kind, kind.title(), "") for kind in KINDS])
    count: props.IntProperty(name="Count", default=DEFAULT_COUNT, min=1)

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        return bool(context.mode == "OBJECT")

    def execute(self, context: bpy.types.Context) -> set[str]:
        scene = context.scene
        at = list(scene.cursor.location * scene.unit_settings.scale_length)
        obj = Markers(scene, context.collection).point(self.kind.title(), at, "ARROWS")
        obj.show_name = True
        obj.muster.role, obj.muster.rank = "GROUP", next_rank(scene)
        group = obj.muster.group
        group.kind, group.count = self.kind, self.count
        if self.kind == "flock":
            group.altitude = [at[2] + height for height in FLOCK_ALTITUDE_METRES]
            group.speed = FLOCK_SPEED
        for other in context.selected_objects:
            other.select_set(False)
        obj.select_set(True)
        context.view_layer.objects.active = obj
        return {"FINISHED"}


class OrdersOperator(UndoableOperator):
    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        return bool(context.object and context.object.muster.has_orders)


class MUSTER_OT_add_order(OrdersOperator):
    """Add an order for the active group. Go takes another selected empty or curve, or makes a goal"""

    bl_idname = "muster.add_order"
    bl_label = "Add Order"

    verb: props.EnumProperty(
        name="Verb",
        items=[(verb, verb.title(), note.removesuffix(".")) for verb, note in VERBS.items()],
        default="go",
    )

    def execute(self, context: bpy.types.Context) -> set[str]:
        own = context.object.muster
        order = own.orders.add()
        order.verb, own.active_order = self.verb, len(own.orders) - 1
        if self.verb == "go":
            selected = (it for it in context.selected_objects if it.muster.role == "NONE")
            chosen = next((it for it in selected if it.type in ("EMPTY", "CURVE")), None)
            place = chosen or _new_goal(context)
            setattr(order.go, "along" if place.type == "CURVE" else "to", place)
        return {"FINISHED"}


def _new_goal(context: bpy.types.Context) -> bpy.types.Object:
    group, scene = context.object, context.scene
    context.view_layer.update()
    last = [group, *(order.go.to for order in group.muster.orders if order.go.to)][-1]
    start = last.matrix_world.translation * scene.unit_settings.scale_length
    at = start + group.matrix_world.to_quaternion() @ Vector((GOAL_DISTANCE_METRES, 0, 0))
    goal = Markers(scene, context.collection).point(f"{group.name} goal", list(at))
    goal.show_name = True
    return goal


class MUSTER_OT_remove_order(OrdersOperator):
    """Remove the active order. The objects that it names stay"""

    bl_idname = "muster.remove_order"
    bl_label = "Remove Order"

    def execute(self, context: bpy.types.Context) -> set[str]:
        own = context.object.muster
        own.orders.remove(own.active_order)
        own.active_order = min(own.active_order, len(own.orders) - 1)
        return {"FINISHED"}


class MUSTER_OT_move_order(OrdersOperator):
    """Give the active order sooner or later"""

    bl_idname = "muster.move_order"
    bl_label = "Move Order"

    by: props.IntProperty(name="By")

    def execute(self, context: bpy.types.Context) -> set[str]:
        own = context.object.muster
        if not 0 <= own.active_order + self.by < len(own.orders):
            return {"CANCELLED"}
        own.orders.move(own.active_order, own.active_order + self.by)
        own.active_order += self.by
        return {"FINISHED"}


class MUSTER_OT_add_entry(UndoableOperator):
    """Add an entry to one of the shot's lists"""

    bl_idname = "muster.add_entry"
    bl_label = "Add"

    key: props.EnumProperty(
        name="List",
        items=[
            (key, key.title(), it.table.schema["description"])
            for key, it in sections.OTHERS.items()
        ],
    )

    def execute(self, context: bpy.types.Context) -> set[str]:
        getattr(context.scene.muster, self.key).add()
        return {"FINISHED"}


class MUSTER_OT_remove_entry(bpy.types.Operator):
    """Remove this entry. The objects that it names stay"""

    bl_idname = "muster.remove_entry"
    bl_label = "Remove"
    bl_options = {"UNDO", "INTERNAL"}  # noqa: RUF012

    key: props.StringProperty()
    index: props.IntProperty()

    def execute(self, context: bpy.types.Context) -> set[str]:
        getattr(context.scene.muster, self.key).remove(self.index)
        return {"FINISHED"}


class MUSTER_OT_toggle_key(bpy.types.Operator):
    """Set this key, or go back to its default"""

    bl_idname = "muster.toggle_key"
    bl_label = "Set or Clear Key"
    bl_options = {"UNDO", "INTERNAL"}  # noqa: RUF012

    attribute: props.StringProperty()

    @classmethod
    def description(cls, context: bpy.types.Context, properties: Any) -> str:
        keys = getattr(context, "muster_keys", None)
        if keys is None or keys.is_property_set(properties.attribute):
            return "Go back to the default"
        return str(keys.bl_rna.properties[properties.attribute].description)

    def execute(self, context: bpy.types.Context) -> set[str]:
        keys = context.muster_keys
        if keys.is_property_set(self.attribute):
            keys.property_unset(self.attribute)
        else:
            value = getattr(keys, self.attribute)
            setattr(keys, self.attribute, tuple(value) if hasattr(value, "__len__") else value)
        return {"FINISHED"}


CLASSES = [
    MUSTER_OT_mark,
    MUSTER_OT_add_group,
    MUSTER_OT_add_order,
    MUSTER_OT_remove_order,
    MUSTER_OT_move_order,
    MUSTER_OT_add_entry,
    MUSTER_OT_remove_entry,
    MUSTER_OT_toggle_key,
]
