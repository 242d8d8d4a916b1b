"""Writes the set-up as a scene file, and makes a set-up from one."""

import os
import tempfile
from dataclasses import replace
from pathlib import Path

import bpy
import numpy as np

from muster._take import Take

from . import set_up
from .errors import SetUpError, quoted
from .footprints import MIN_BAND_METRES
from .keys import sections
from .keys.fields import Writing
from .keys.sections import remember
from .keys.tables import SCHEMA
from .markers import Markers
from .places import Places, Table
from .properties import next_rank
from .scenery import Scenery

CIRCLE_CORNERS = 32


def write(context: bpy.types.Context, path: Path) -> None:
    """Its meshes go into a folder beside it. No file is replaced until all have been written."""
    found = set_up.gather(context, path)
    files = {path.parent / name: content for name, content in found.files.items()}
    files[path] = found.text.encode()
    with tempfile.TemporaryDirectory(prefix=".muster-", dir=path.parent) as folder:
        parts = {target: Path(folder, str(number)) for number, target in enumerate(files)}
        for target, part in parts.items():
            part.write_bytes(files[target])
            target.parent.mkdir(exist_ok=True)
        for target, part in parts.items():
            part.replace(target)


def read(context: bpy.types.Context, path: Path) -> None:
    """Adds a collection of new objects. The timeline and all that was there stay as they are."""
    scene = context.scene
    _check_is_blank(scene)
    if path.suffix.lower() == ".zip":
        raise SetUpError(
            quoted(path.name), "it is an archive", "unpack it, and read its .toml file"
        )
    take = Take(str(path))
    document = set_up.with_files(take.document(), lambda name: _blender_path(path.parent, name))
    collection = bpy.data.collections.new(path.stem)
    scene.collection.children.link(collection)
    reader = _Reader(Markers(scene, collection), document)
    reader.add_all(take)
    reader.remember_all(context)


def _check_is_blank(scene: bpy.types.Scene) -> None:
    owners = [*scene.objects, *scene.collection.children_recursive]
    used = [quoted(it.name) for it in owners if it.muster.role != "NONE"]
    used += [f"{key.title()} 1" for key in sections.OTHERS if getattr(scene.muster, key)]
    if used:
        cause = "this scene has a set-up already, which a file would mix with its own"
        raise SetUpError(used[0], cause, "add a new scene, and read the file into that")


def _blender_path(folder: Path, name: str) -> str | None:
    path = os.path.abspath(folder / name.replace("\\", "/"))
    if not os.path.isfile(path):
        return None
    is_near = bpy.data.filepath and Path(bpy.data.filepath).anchor == Path(path).anchor
    return str(bpy.path.relpath(path)) if is_near else path


def _outline(area: Table) -> list[list[float]]:
    if "polygon" in area:
        corners = np.array([complex(*corner[:2]) for corner in area["polygon"]])
    elif circle := area.get("circle"):
        turns = np.exp(2j * np.pi * np.arange(CIRCLE_CORNERS) / CIRCLE_CORNERS)
        corners = complex(*circle["at"][:2]) + circle["radius"] * turns
    else:
        box, half = area["box"], complex(*area["box"]["size"]) / 2
        corners = np.array([half, -half.conjugate(), -half, half.conjugate()])
        corners = complex(*box["at"][:2]) + corners * np.exp(1j * np.radians(box.get("angle", 0)))
    if (corners.conj() * np.roll(corners, -1)).imag.sum() < 0:
        corners = corners[::-1]
    return [[corner.real, corner.imag] for corner in corners.tolist()]


def _with_model_table(group: Table) -> Table:
    """The panel shows a model as a table, for which a figure's or a file's name is short."""
    model = group.get("model")
    if not isinstance(model, str) or ".usd" in model.lower():
        return group
    return group | {"model": {"file" if "." in model else "figure": model}}


def _split(table: Table, keys: tuple[str, ...]) -> tuple[Table, Table]:
    chosen = {key: value for key, value in table.items() if key in keys}
    return chosen, {key: value for key, value in table.items() if key not in keys}


def _unless_named(obj: bpy.types.Object, keys: Table) -> Table:
    """Without a `name` that the object has anyway, so that a duplicate of it gets its own."""
    return _split(keys, ("name",))[1] if keys.get("name") == obj.name else keys


class _Reader:
    def __init__(self, markers: Markers, document: Table) -> None:
        self.markers, self.scene, self.document = markers, markers.scene, document
        self.rank = next_rank(self.scene)
        defaults = {"fps": SCHEMA["properties"]["fps"]["default"]}
        self.shot = defaults | _split(document, tuple(sections.SHOT.table.fields))[0]
        self.ground = document.get("ground", {})
        self.obstacles: dict[bpy.types.Object, Table] = {}
        self.groups: dict[bpy.types.Object, Table] = {}
        self.orders: dict[bpy.types.Object, list[Table]] = {}

    def add_all(self, take: Take) -> None:
        own, writing = self.scene.muster, Writing(self.markers, "shot")
        own.property_unset("shot")
        own.property_unset("ground")
        sections.SHOT.write(own.shot, self.shot, writing)
        shape, keys = _split(self.ground, sections.GROUND_SHAPE_KEYS)
        sections.GROUND.write(own.ground, keys, writing)
        self.ground = keys | {"shape": shape or None}
        if shape:
            points, triangles = take.ground()
            self._mark(self.markers.mesh("ground", points.tolist(), triangles.tolist()), "GROUND")
        # The engine knows where on the ground each obstacle stands.
        for table, span in zip(self.document.get("obstacle", []), take.spans(), strict=False):
            self._add_obstacle(table, span)
        for key, section in sections.OTHERS.items():
            for table in self.document.get(key, []):
                section.write(getattr(own, key).add(), table, replace(writing, name=key))
        by_name = {it["name"]: self._add_group(it) for it in self.document.get("group", [])}
        for name in take.groups:
            if name not in by_name:
                by_name[name] = self._mark(self.markers.point(name, [0, 0]), "DETACHMENT")
                by_name[name].muster.group.name = name
        for table in self.document.get("order", []):
            obj, keys = by_name[table["group"]], _split(table, ("group",))[1]
            sections.ORDER.write(obj.muster.orders.add(), keys, replace(writing, name=obj.name))
            self.orders.setdefault(obj, []).append(keys)

    def remember_all(self, context: bpy.types.Context) -> None:
        own, places = self.scene.muster, Places(self.scene, context.evaluated_depsgraph_get())
        found = Scenery.of(self.scene, places.depsgraph)
        remember(own.shot, self.shot, set_up.shown_shot(places))
        remember(own.ground, self.ground, set_up.shown_ground(places, found))
        places = replace(places, keeps_zero="level" in self.document.get("ground", {}))
        for obj, table in self.obstacles.items():
            remember(obj.muster.obstacle, table, set_up.shown_obstacle(places, found, obj))
        for key in sections.OTHERS:
            for index, table in enumerate(self.document.get(key, [])):
                remember(getattr(own, key)[index], table, set_up.shown_other(places, key, index))
        for obj, table in self.groups.items():
            remember(obj.muster.group, table, set_up.shown_group(places, obj))
        for obj, tables in self.orders.items():
            for index, table in enumerate(tables):
                remember(obj.muster.orders[index], table, set_up.shown_order(places, obj, index))

    def _mark(self, obj: bpy.types.Object, role: str) -> bpy.types.Object:
        obj.muster.role, obj.muster.rank = role, self.rank
        self.rank += 1
        return obj

    def _add_obstacle(self, table: Table, span: list[float]) -> None:
        piece, keys = _split(table, sections.OBSTACLE_SHAPE_KEYS)
        outline = _outline(piece)
        count, centre = len(outline), np.mean(outline, axis=0).tolist()
        # Around its own origin, so that it turns and scales on the spot.
        height = max(span[1] - span[0], 2 * MIN_BAND_METRES)
        points = [[x - centre[0], y - centre[1], z] for z in (0, height) for x, y in outline]
        sides = [(k, (k + 1) % count, (k + 1) % count + count, k + count) for k in range(count)]
        lids = [range(count)[::-1], range(count, 2 * count)]
        obj = self.markers.mesh(keys.get("name", "obstacle"), points, [*sides, *lids])
        obj.location = self.markers.position([*centre, span[0]])
        keys, writing = _unless_named(obj, keys), Writing(self.markers, obj.name)
        sections.OBSTACLE.write(self._mark(obj, "OBSTACLE").muster.obstacle, keys, writing)
        self.obstacles[obj] = keys | {"pieces": [piece]}

    def _add_group(self, table: Table) -> bpy.types.Object:
        table = _with_model_table(table)
        place, keys = _split(table, ("at", "facing"))
        # A box has an angle of its own, so it cannot also show where the group faces.
        if "circle" in table.get("area", {}) and "at" not in table:
            obj = self.markers.area(table["name"], keys.pop("area"))
        else:
            obj = self.markers.point(table["name"], table.get("at", [0, 0]), "ARROWS")
        obj.rotation_euler.z = np.radians(place.get("facing", 0))
        sections.GROUP.write(
            obj.muster.group, _unless_named(obj, keys), Writing(self.markers, obj.name)
        )
        self.groups[self._mark(obj, "GROUP")] = table
        return obj
