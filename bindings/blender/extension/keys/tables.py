"""A table of keys as a group of properties, and the field that suits each key's schema."""

from collections.abc import Collection, Iterator
from dataclasses import replace
from typing import Any

import bpy

from muster._take import form_schema

from ..places import AREA_KEYS, Table
from . import fields
from .fields import Field, Reading, Writing

SCHEMA: Table = form_schema()
# The property groups that have been made, each after those that it holds.
CLASSES: list[type] = []
# A model has a rider, which is a model; below this depth a table is typed as text.
MAX_DEPTH = 3
PAUSE = "wait"


class TableField(Field):
    """A table whose keys are all optional. It is left out while none of them is set."""

    selector: str | None = None
    """The key whose choice decides which keys with `x-cases` the table has."""

    def __init__(self, key: str, schema: Table, path: str, omit: Collection[str] = ()) -> None:
        super().__init__(key, schema)
        keys = {
            name: _resolved(it) for name, it in schema["properties"].items() if name not in omit
        }
        self.has_own_area = all(name in keys for name in AREA_KEYS)
        if self.has_own_area:
            keys = {name: it for name, it in keys.items() if name not in AREA_KEYS}
            keys["area"] = {"x-definition": "area", "x-rank": -1, "description": "Where it lies"}
        for name in keys.keys() & schema.get("required", ()):
            keys[name]["x-required"] = True
        ranked = sorted(keys.items(), key=lambda pair: pair[1].get("x-rank", -1))
        self.fields = {name: field_for(name, it, f"{path}.{name}") for name, it in ranked}
        declared = {k: v for field in self.fields.values() for k, v in field.declare().items()}
        self.group = type(
            f"MUSTER_PG_{path.replace('.', '_')}",
            (bpy.types.PropertyGroup,),
            {"__annotations__": declared},
        )
        CLASSES.append(self.group)

    def is_set(self, owner: Any) -> bool:
        held = getattr(owner, self.attribute)
        chosen = self.present(held, None)
        return any(field.is_set(held) and not _is_always_set(field) for field in chosen)

    def read(self, owner: Any, reading: Reading) -> Any:
        return (
            self.read_keys(getattr(owner, self.attribute), reading) if self.is_set(owner) else None
        )

    def write(self, owner: Any, value: Any, writing: Writing) -> Any:
        if not isinstance(value, dict):
            return value
        return self.write_keys(getattr(owner, self.attribute), value, writing) or None

    def draw(self, layout: bpy.types.UILayout, owner: Any, kind: str | None) -> None:
        header, body = layout.panel(self.group.__name__, default_closed=True)
        header.label(text=self.label, icon="DOT" if self.is_set(owner) else "BLANK1")
        if body:
            self.draw_keys(body.column(), getattr(owner, self.attribute), kind)

    def present(self, held: Any, kind: str | None) -> Iterator[Field]:
        """The fields that the table has in a group of this kind, as its selector stands."""
        case = getattr(held, self.selector) if self.selector else None
        for field in self.fields.values():
            suits_kind = kind is None or kind in field.schema.get("x-kinds", [kind])
            if suits_kind and case in field.schema.get("x-cases", [case]):
                yield field

    def read_keys(self, held: Any, reading: Reading) -> Table:
        values = {it.key: it.read(held, reading) for it in self.present(held, reading.kind)}
        if self.has_own_area:
            values = (values.pop("area") or {}) | values
        return {key: value for key, value in values.items() if value is not None}

    def write_keys(self, held: Any, table: Table, writing: Writing) -> Table:
        """Returns the part of the table that the properties cannot hold."""
        if self.has_own_area:
            area = {key: table[key] for key in AREA_KEYS if key in table}
            table = {key: it for key, it in table.items() if key not in area} | {"area": area}
        rest = {
            key: self.fields[key].write(held, value, writing) if key in self.fields else value
            for key, value in table.items()
        }
        return {key: value for key, value in rest.items() if value is not None}

    def draw_keys(self, layout: bpy.types.UILayout, held: Any, kind: str | None) -> None:
        for field in sorted(self.present(held, kind), key=lambda it: isinstance(it, TableField)):
            field.draw(layout, held, kind)

    def _property(self, **common: Any) -> Any:
        return bpy.props.PointerProperty(type=self.group, **common)


class TaggedField(TableField):
    """A table whose `kind` decides which keys it has: a formation's shape."""

    selector = "kind"

    def __init__(self, key: str, schema: Table, path: str) -> None:
        keys: Table = {}
        notes = {}
        for variant in schema["anyOf"]:
            tag = variant["properties"]["kind"]
            notes[tag["enum"][0]] = tag["description"]
            for name, inner in variant["properties"].items():
                cases = keys[name]["x-cases"] if name in keys else []
                keys[name] = inner | {"x-cases": cases + tag["enum"]}
        keys["kind"] = {"enum": list(notes), "x-notes": notes}
        super().__init__(key, schema | {"properties": keys}, path)

    def read_keys(self, held: Any, reading: Reading) -> Table:
        return super().read_keys(
            held, replace(reading, places=replace(reading.places, is_local=True))
        )


class OrderField(TableField):
    """An order, of which one verb is shown and read."""

    selector = "verb"

    def __init__(self, key: str, schema: Table, path: str, omit: Collection[str]) -> None:
        verbs = [case["required"][0] for case in schema["oneOf"] if "not" not in case]
        keys = dict(schema["properties"])
        notes = {verb: keys[verb]["description"] for verb in verbs} | {PAUSE: "Only wait."}
        keys |= {verb: keys[verb] | {"x-cases": [verb], "x-rank": -1} for verb in verbs}
        keys["verb"] = {"enum": list(notes), "x-notes": notes, "x-required": True, "x-rank": -2}
        super().__init__(key, schema | {"properties": keys}, path, omit)

    def read_keys(self, held: Any, reading: Reading) -> Table:
        table = super().read_keys(held, reading)
        verb = self.fields[table.pop("verb")]
        if isinstance(verb, TableField):
            return table | {verb.key: verb.read_keys(getattr(held, verb.attribute), reading)}
        return table | {verb.key: True} if verb.schema.get("const") else table

    def write_keys(self, held: Any, table: Table, writing: Writing) -> Table:
        held.verb = next((key for key in table if "x-cases" in self.fields[key].schema), PAUSE)
        return super().write_keys(held, table, writing)

    def draw_keys(self, layout: bpy.types.UILayout, held: Any, kind: str | None) -> None:
        for field in self.present(held, kind):
            if field.key == held.verb and isinstance(field, TableField):
                field.draw_keys(layout.box().column(), getattr(held, field.attribute), kind)
            elif not field.schema.get("const"):
                field.draw(layout, held, kind)


def _is_always_set(field: Field) -> bool:
    return isinstance(field, fields.ChoiceField) and bool(field.schema.get("x-required"))


def _resolved(schema: Table) -> Table:
    name = schema.get("$ref", "").rpartition("/")[2]
    shared = SCHEMA["definitions"][name] | {"x-definition": name} if name else {}
    return shared | {key: value for key, value in schema.items() if key != "$ref"}


def _forms(schema: Table) -> list[Table]:
    """The ways in which a value may be written, each with the key's own annotations."""
    schema = _resolved(schema)
    if "anyOf" not in schema or "x-definition" in schema:
        return [schema]
    notes = {key: value for key, value in schema.items() if key != "anyOf"}
    return [form for option in schema["anyOf"] for form in _forms(option | notes)]


def field_for(key: str, schema: Table, path: str) -> Field:
    """Of a key's forms, the field shows the one that Blender has the best control for."""
    forms = _forms(schema)
    if {form.get("type") for form in forms} == {"number", "array"}:
        return fields.SpreadField(key, forms[0])
    for form in forms:
        if special := _special_field(key, form, path):
            return special
    form = forms[0]
    plain = {
        "boolean": fields.FlagField,
        "integer": fields.IntegerField,
        "number": fields.NumberField,
        "string": fields.TextField,
    }
    return plain.get(form.get("type", ""), fields.TomlField)(key, form)


def _special_field(key: str, form: Table, path: str) -> Field | None:
    definition, item = form.get("x-definition"), _resolved(form.get("items", {}))
    if "enum" in form:
        return fields.ChoiceField(key, form)
    if "pattern" in form:
        return fields.ColourField(key, form)
    if definition == "area":
        return fields.AreaField(key, form)
    if definition == "point":
        # A point with a default is an offset, and not a place.
        return (fields.NumbersField if "default" in form else fields.PointField)(key, form)
    if item.get("x-definition") == "point":
        return (fields.PolygonField if form.get("minItems") == 3 else fields.PointsField)(key, form)
    if item.get("type") == "number" and "maxItems" in form:
        return fields.NumbersField(key, form)
    if item.get("type") in ("string", "integer"):
        return fields.ListField(key, item | form | {"items": item})
    if path.count(".") < MAX_DEPTH and "anyOf" in form:
        return TaggedField(key, form, path)
    if path.count(".") < MAX_DEPTH and "properties" in form:
        return TableField(key, form, path)
    return None
