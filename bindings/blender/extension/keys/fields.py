"""One key of the scene file as properties: how it is declared, read, written and drawn."""

import zlib
from dataclasses import dataclass, replace
from typing import Any

import bpy
from bpy import props

from .. import colours, toml_text
from ..markers import Markers
from ..places import Places, Table

UNSET = "DEFAULT"
MAX_INTEGER = 2**31 - 1
FILE_KEYS = ("file", "font")
GAIT_KEYS = ("stand", "walk", "run", "glide", "fly")
# Blender 4.5 and later warn of a path that starts with `//`, unless it is declared to take one.
PATH_OPTIONS = {"PATH_SUPPORTS_BLEND_RELATIVE"} if bpy.app.version >= (4, 5) else set()


@dataclass(frozen=True)
class Reading:
    places: Places
    kind: str | None = None
    """Of the group whose keys or orders are read, if it has one."""


@dataclass(frozen=True)
class Writing:
    markers: Markers
    name: str
    """Starts the names of the objects that are made."""


class DoesNotFit(Exception):
    """A value has a form that its field cannot show."""


class Field:
    """A key whose value is one property. While that is not set, the engine's default holds."""

    def __init__(self, key: str, schema: Table) -> None:
        self.key, self.schema = key, schema
        is_taken = key != "name" and hasattr(bpy.types.PropertyGroup, key)
        self.attribute = f"{key}_" if is_taken else key
        self.label = key.replace("_", " ").title()

    def declare(self) -> Table:
        return {self.attribute: self._property(**self._common())}

    def is_set(self, owner: Any) -> bool:
        return bool(owner.is_property_set(self.attribute))

    def read(self, owner: Any, reading: Reading) -> Any:
        """The value for the scene file, or `None`."""
        return self._plain(getattr(owner, self.attribute), reading) if self.is_set(owner) else None

    def write(self, owner: Any, value: Any, writing: Writing) -> Any:
        """Sets the properties, and returns what they cannot hold of the value, or `None`."""
        try:
            setattr(owner, self.attribute, self._held(value, writing))
        except (DoesNotFit, TypeError, ValueError):
            return value
        return None

    def draw(self, layout: bpy.types.UILayout, owner: Any, kind: str | None) -> None:
        split = layout.split(factor=0.4, align=True)
        label = split.row()
        label.alignment = "RIGHT"
        unit = self.schema.get("x-unit", "")
        label.label(text=f"{self.label} ({unit})" if 0 < len(unit) <= 4 else self.label)
        self._draw_value(split.row(align=True), owner)

    def _draw_value(self, row: bpy.types.UILayout, owner: Any) -> None:
        self._draw_optional(row, owner, self.attribute, "default" in self.schema, "Default")

    def _draw_optional(
        self, row: bpy.types.UILayout, owner: Any, attribute: str, has_default: bool, blank: str
    ) -> None:
        """A default is drawn dimmed. Without one there is no value to draw, but a button."""
        is_set = owner.is_property_set(attribute)
        row.context_pointer_set("muster_keys", owner)
        if is_set or has_default:
            value = row.row(align=True)
            value.active = is_set
            value.prop(owner, attribute, text="")
        if is_set or not has_default:
            look = {"text": "", "icon": "X"} if is_set else {"text": blank}
            row.operator("muster.toggle_key", **look).attribute = attribute

    def _common(self) -> Table:
        # The engine reads the keys once, so no keyframe on them could take effect.
        description = self.schema.get("description", "").removesuffix(".")
        return {"name": self.label, "description": description, "options": set()}

    def _property(self, **common: Any) -> Any:
        raise NotImplementedError

    def _plain(self, held: Any, reading: Reading) -> Any:
        return held

    def _held(self, value: Any, writing: Writing) -> Any:
        return value


class FlagField(Field):
    def _property(self, **common: Any) -> Any:
        return props.BoolProperty(default=self.schema.get("default", False), **common)


class IntegerField(Field):
    def _property(self, **common: Any) -> Any:
        low, high = self.schema.get("minimum", 0), self.schema.get("maximum", MAX_INTEGER)
        default = self.schema.get("default", low)
        return props.IntProperty(min=low, max=min(high, MAX_INTEGER), default=default, **common)


def _limits(schema: Table) -> Table:
    return {"min": schema.get("minimum", -1e9), "max": schema.get("maximum", 1e9), "precision": 3}


def _decimal(single: float) -> float:
    """The number as it was typed, before Blender stored it in single precision."""
    return float(f"{single:.7g}")


class NumberField(Field):
    def _property(self, **common: Any) -> Any:
        limits, default = _limits(self.schema), self.schema.get("default", 0)
        default = default[0] if isinstance(default, list) else default
        return props.FloatProperty(default=max(default, limits["min"]), **limits, **common)

    def _plain(self, held: Any, reading: Reading) -> Any:
        return _decimal(held)


class SpreadField(NumberField):
    """A number, or a range if it has a high end."""

    @property
    def high(self) -> str:
        return f"{self.key}_high"

    def declare(self) -> Table:
        label = {"name": f"{self.label} Up To"}
        return super().declare() | {self.high: self._property(**self._common() | label)}

    def is_set(self, owner: Any) -> bool:
        return super().is_set(owner) or owner.is_property_set(self.high)

    def read(self, owner: Any, reading: Reading) -> Any:
        low = super().read(owner, reading)
        return (
            [low, _decimal(getattr(owner, self.high))] if owner.is_property_set(self.high) else low
        )

    def write(self, owner: Any, value: Any, writing: Writing) -> Any:
        if isinstance(value, list):
            value, high = value
            setattr(owner, self.high, high)
        return super().write(owner, value, writing)

    def _draw_value(self, row: bpy.types.UILayout, owner: Any) -> None:
        super()._draw_value(row, owner)
        self._draw_optional(row, owner, self.high, False, "Up To")


class NumbersField(Field):
    """A fixed count of numbers."""

    def _property(self, **common: Any) -> Any:
        size, limits = self.schema["maxItems"], _limits(self.schema["items"])
        default = self.schema.get("default", [max(0, limits["min"])] * size)
        return props.FloatVectorProperty(size=size, default=default, **limits, **common)

    def _plain(self, held: Any, reading: Reading) -> Any:
        return [_decimal(number) for number in held]


class ColourField(Field):
    def _property(self, **common: Any) -> Any:
        return props.FloatVectorProperty(subtype="COLOR", min=0, max=1, default=[0.5] * 3, **common)

    def _plain(self, held: Any, reading: Reading) -> Any:
        return f"#{colours.packed(held):06X}"

    def _held(self, value: Any, writing: Writing) -> Any:
        if not isinstance(value, str):
            raise DoesNotFit
        return colours.linear(int(value.removeprefix("#"), 16))


class BlankableField(Field):
    """A key whose property has a blank value of its own, which stands for the default."""

    def is_set(self, owner: Any) -> bool:
        return getattr(owner, self.attribute) not in (None, "", UNSET)

    def _draw_value(self, row: bpy.types.UILayout, owner: Any) -> None:
        row.prop(owner, self.attribute, text="")


class ChoiceField(BlankableField):
    def _property(self, **common: Any) -> Any:
        names, notes = self.schema["enum"], self.schema.get("x-notes", {})
        names = names if self.schema.get("x-required") else [UNSET, *names]
        # A file stores the number, which must not change when a later release adds a choice.
        items = [
            (name, name.title(), notes.get(name, ""), zlib.crc32(name.encode()) & MAX_INTEGER)
            for name in names
        ]
        return props.EnumProperty(items=items, default=names[0], **common)

    def _held(self, value: Any, writing: Writing) -> Any:
        return str(value).lower()


def _action_names(owner: Any, context: bpy.types.Context, text: str) -> list[str]:
    return list(bpy.data.actions.keys())


def _group_names(owner: Any, context: bpy.types.Context, text: str) -> list[str]:
    return [obj.muster.group_name for obj in context.scene.objects if obj.muster.has_orders]


class TextField(BlankableField):
    def _property(self, **common: Any) -> Any:
        if self.key in FILE_KEYS:
            return props.StringProperty(**common | {"options": PATH_OPTIONS}, subtype="FILE_PATH")
        if self.key in GAIT_KEYS:
            common["search"] = _action_names
        elif self.schema.get("x-names-group"):
            common["search"] = _group_names
        return props.StringProperty(**common)


class ListField(TextField):
    """Names or whole numbers, between commas."""

    def _plain(self, held: Any, reading: Reading) -> Any:
        items = [item.strip() for item in held.split(",") if item.strip()]
        is_text = self.schema["items"].get("type") == "string"
        return items if is_text else [toml_text.parse_value(item) for item in items]

    def _held(self, value: Any, writing: Writing) -> Any:
        items = [str(item) for item in (value if isinstance(value, list) else [value])]
        if not items or any("," in item or item != item.strip() for item in items):
            raise DoesNotFit
        return ", ".join(items)


class TomlField(BlankableField):
    """Any other value, typed as in a scene file."""

    def _property(self, **common: Any) -> Any:
        common["description"] += ". Write it as in a scene file"
        return props.StringProperty(**common)

    def _plain(self, held: Any, reading: Reading) -> Any:
        return toml_text.parse_value(held)

    def _held(self, value: Any, writing: Writing) -> Any:
        return toml_text.value_text(value)


class ObjectField(BlankableField):
    """A key whose value is where an object stands."""

    hint = ""

    def _property(self, **common: Any) -> Any:
        common["description"] += f". {self.hint}"
        return props.PointerProperty(type=bpy.types.Object, **common)

    def write(self, owner: Any, value: Any, writing: Writing) -> Any:
        if isinstance(value, str) or not value:
            return value
        return super().write(owner, value, replace(writing, name=f"{writing.name} {self.key}"))


class PointField(ObjectField):
    hint = "Choose an empty, or any object for its origin"

    def _plain(self, held: Any, reading: Reading) -> Any:
        return reading.places.point(held)

    def _held(self, value: Any, writing: Writing) -> Any:
        return writing.markers.point(writing.name, value)


class PointsField(ObjectField):
    hint = "Choose a curve, a mesh for its vertices, or an empty for one point"
    # The other lists are sets of places, between which no line should be drawn.
    WAYS = ("along", "via", "ends")

    def _plain(self, held: Any, reading: Reading) -> Any:
        return reading.places.points(held)

    def _held(self, value: Any, writing: Writing) -> Any:
        is_way = self.key in self.WAYS and len(value) > 1
        return (writing.markers.curve if is_way else writing.markers.mesh)(writing.name, value)


class PolygonField(ObjectField):
    hint = "Choose a closed curve or a mesh"

    def _plain(self, held: Any, reading: Reading) -> Any:
        return reading.places.outline(held)

    def _held(self, value: Any, writing: Writing) -> Any:
        return writing.markers.curve(writing.name, value, is_closed=True)


class AreaField(ObjectField):
    hint = "Choose an empty that is drawn as a sphere or a cube, a closed curve, or a mesh"

    def _plain(self, held: Any, reading: Reading) -> Any:
        return reading.places.area(held)

    def _held(self, value: Any, writing: Writing) -> Any:
        return writing.markers.area(writing.name, value)
