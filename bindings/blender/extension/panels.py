"""The tab "Muster" in the 3D view's sidebar."""

import textwrap
from typing import Any

import bpy

from .keys import sections
from .operators import running

WARNING_COLUMNS = 44
MAX_WARNINGS_SHOWN = 5


class Panel(bpy.types.Panel):
    bl_space_type = "VIEW_3D"
    bl_region_type = "UI"
    bl_category = "Muster"


class MUSTER_PT_shot(Panel):
    bl_label = "Shot"

    def draw(self, context: bpy.types.Context) -> None:
        layout, own = self.layout, context.scene.muster
        row = layout.row(align=True)
        row.scale_y = 1.5
        if job := running.job:
            waits = not job.is_running() and context.mode != "OBJECT"
            text = "Go to Object Mode" if waits else f"Simulating: {job.progress:.0%}"
            row.progress(factor=job.progress, text=text)
            row.operator("muster.cancel", text="", icon="X")
        else:
            row.operator("muster.simulate", icon="PLAY")
        for warning in own.warnings.splitlines()[:MAX_WARNINGS_SHOWN]:
            box = layout.box().column(align=True)
            for number, line in enumerate(textwrap.wrap(warning, WARNING_COLUMNS)):
                box.label(text=line, icon="BLANK1" if number else "ERROR")
        layout.operator_menu_enum("muster.add_group", "kind", icon="ADD")
        for label, is_collection in (("Selected", False), ("Collection", True)):
            row = layout.row(align=True)
            row.label(text=label)
            for role in ("GROUND", "OBSTACLE", "NONE"):
                button = row.operator("muster.mark", text=role.title())
                button.role, button.collection = role, is_collection
        if context.collection != context.scene.collection:
            layout.prop(context.collection.muster, "role", text=context.collection.name)


class MUSTER_PT_object(Panel):
    bl_label = "Object"

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        return context.object is not None

    def draw(self, context: bpy.types.Context) -> None:
        layout, own = self.layout, context.object.muster
        layout.prop(own, "role", text=context.object.name)
        if own.role == "OBSTACLE":
            sections.OBSTACLE.draw(layout, own.obstacle)
        elif own.role == "DETACHMENT":
            layout.prop(own.group, "name")
        elif own.role == "GROUP":
            layout.prop(own, "armature")
            sections.GROUP.draw(layout, own.group, own.kind)


class MUSTER_UL_orders(bpy.types.UIList):
    def draw_item(
        self,
        context: bpy.types.Context,
        layout: Any,
        data: Any,
        item: Any,
        icon: int,
        owner: Any,
        active: str,
    ) -> None:
        place = (item.go.to or item.go.along) if item.verb == "go" else None
        layout.label(text=f"{item.verb.title()} {place.name if place else ''}")
        if item.is_property_set("time"):
            layout.label(text=f"at {item.time:g} s")


class MUSTER_PT_orders(Panel):
    bl_label = "Orders"

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        return bool(context.object and context.object.muster.has_orders)

    def draw(self, context: bpy.types.Context) -> None:
        layout, own = self.layout, context.object.muster
        row = layout.row()
        row.template_list("MUSTER_UL_orders", "", own, "orders", own, "active_order", rows=4)
        buttons = row.column(align=True)
        buttons.operator_menu_enum("muster.add_order", "verb", text="", icon="ADD")
        buttons.operator("muster.remove_order", text="", icon="REMOVE")
        buttons.operator("muster.move_order", text="", icon="TRIA_UP").by = -1
        buttons.operator("muster.move_order", text="", icon="TRIA_DOWN").by = 1
        if own.active_order < len(own.orders):
            sections.ORDER.draw(layout, own.orders[own.active_order], own.kind)


class MUSTER_PT_close_ups(Panel):
    bl_label = "Close-ups"
    bl_options = {"DEFAULT_CLOSED"}  # noqa: RUF012

    def draw(self, context: bpy.types.Context) -> None:
        layout, own = self.layout, context.scene.muster
        layout.prop(own, "real_count")
        layout.operator("muster.make_real", icon="ARMATURE_DATA").count = own.real_count


class MUSTER_PT_settings(Panel):
    bl_label = "Settings and Files"
    bl_options = {"DEFAULT_CLOSED"}  # noqa: RUF012

    def draw(self, context: bpy.types.Context) -> None:
        layout, own = self.layout, context.scene.muster
        row = layout.row(align=True)
        row.operator("muster.read_scene", text="Read Scene", icon="IMPORT")
        row.operator("muster.write_scene", text="Write Scene", icon="EXPORT")
        sections.SHOT.draw(layout, own.shot)
        sections.GROUND.draw(layout, own.ground)
        layout.operator_menu_enum("muster.add_entry", "key", icon="ADD")
        for key, section in sections.OTHERS.items():
            for index, held in enumerate(getattr(own, key)):
                header, body = layout.panel(f"muster_{key}_{index}")
                header.label(text=f"{key.title()} {index + 1}")
                button = header.operator("muster.remove_entry", text="", icon="X", emboss=False)
                button.key, button.index = key, index
                if body:
                    section.draw(body, held)


# The orders come before the group's many keys.
CLASSES = [
    MUSTER_UL_orders,
    MUSTER_PT_shot,
    MUSTER_PT_orders,
    MUSTER_PT_object,
    MUSTER_PT_close_ups,
    MUSTER_PT_settings,
]
