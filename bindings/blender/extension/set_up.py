"""A Blender scene as a scene file. What is simulated is this very text."""

import os
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

import bpy

from muster import MusterError, MusterWarning

from . import characters, glb, scenery
from .errors import SetUpError, quoted
from .keys import sections
from .keys.fields import Reading
from .keys.sections import exact
from .places import Places, Table, heading_of, is_area
from .properties import VERSION
from .scenery import Scenery
from .toml_text import SceneText

SCENE_NAME = "the set-up"
SHOT_CULPRIT = "The shot"
# The keys whose text is never a file's name.
NAME_KEYS = ("name", "text", "group")


@dataclass
class SetUp:
    text: SceneText = field(default_factory=SceneText)
    files: dict[str, bytes] = field(default_factory=dict)
    """Those that were made from objects, by the names that the text gives them."""
    warnings: list[str] = field(default_factory=list)

    def all_files(self) -> dict[str, bytes]:
        return self.files | {SCENE_NAME: self.text.encode()}

    def explain(self, fault: MusterError | MusterWarning) -> str:
        """The engine's message, with the object in place of the line."""
        if fault.file != SCENE_NAME:
            return str(fault)
        culprit = self.text.culprits[fault.line - 1] if fault.line else SHOT_CULPRIT
        return f"{culprit}: {fault.cause}; {fault.remedy}"


def gather(context: bpy.types.Context, target: Path | None = None) -> SetUp:
    """Files are named as a scene file at `target` would name them, or else by absolute paths."""
    if context.scene.muster.version > VERSION:
        raise SetUpError(SHOT_CULPRIT, "a newer Muster made this set-up", "upgrade the add-on")
    for obj in context.objects_in_mode:
        obj.update_from_editmode()
    return _Gatherer(context, target).gather()


def group_objects(scene: bpy.types.Scene) -> list[bpy.types.Object]:
    return sorted((obj for obj in scene.objects if obj.muster.has_orders), key=scenery.by_rank)


def shown_shot(places: Places) -> Table:
    return sections.SHOT.shown(places.scene.muster.shot, Reading(places), SHOT_CULPRIT)


def shown_ground(places: Places, found: Scenery) -> Table:
    keys = sections.GROUND.shown(places.scene.muster.ground, Reading(places), "The ground")
    return keys | {"shape": scenery.digest(found.ground_shape())}


def shown_obstacle(places: Places, found: Scenery, obj: bpy.types.Object) -> Table:
    keys = sections.OBSTACLE.shown(obj.muster.obstacle, Reading(places), quoted(obj.name))
    return keys | {"pieces": scenery.pieces(obj, found.obstacles[obj])}


def shown_group(places: Places, obj: bpy.types.Object) -> Table:
    reading = _reading(places, obj)
    keys = sections.GROUP.shown(obj.muster.group, reading, quoted(obj.name))
    if is_area(obj) and not keys.keys() & {"area", "positions"}:
        keys["area"] = reading.places.area(obj)
    elif "positions" not in keys:
        keys["at"] = reading.places.point(obj)
    return {"name": obj.name} | keys | {"facing": heading_of(obj) or None}


def shown_order(places: Places, obj: bpy.types.Object, index: int) -> Table:
    order, culprit = obj.muster.orders[index], _order_culprit(obj, index)
    keys = sections.ORDER.shown(order, _reading(places, obj), culprit)
    if order.verb not in keys:
        raise SetUpError(culprit, f"`{order.verb}` is blank", "fill it in, or remove the order")
    return keys


def shown_other(places: Places, key: str, index: int) -> Table:
    held = getattr(places.scene.muster, key)[index]
    return sections.OTHERS[key].shown(held, Reading(places), f"{key.title()} {index + 1}")


def with_files(value: Any, renamed: Callable[[str], str | None]) -> Any:
    """Replaces each text that may be a file's name, unless `renamed` knows no such file."""
    if isinstance(value, dict):
        names = {key: it for key, it in value.items() if key in NAME_KEYS and isinstance(it, str)}
        return {key: with_files(it, renamed) for key, it in value.items()} | names
    if isinstance(value, list):
        return [with_files(item, renamed) for item in value]
    return (renamed(value) or value) if isinstance(value, str) and "." in value else value


def _order_culprit(obj: bpy.types.Object, index: int) -> str:
    return f"{quoted(obj.name)}, order {index + 1}"


def _reading(places: Places, obj: bpy.types.Object) -> Reading:
    flies = obj.muster.kind == "flock" and obj.muster.group.is_property_set("altitude")
    return Reading(replace(places, keeps_zero=places.keeps_zero and not flies), obj.muster.kind)


class _Gatherer:
    def __init__(self, context: bpy.types.Context, target: Path | None) -> None:
        self.context, self.scene, self.target = context, context.scene, target
        self.places = Places(self.scene, context.evaluated_depsgraph_get())
        self.found = Scenery.of(self.scene, self.places.depsgraph)
        self.set_up = SetUp(warnings=self.found.warnings)

    def gather(self) -> SetUp:
        self._add("", self._shot(), SHOT_CULPRIT)
        if ground := self._ground():
            self._add("[ground]", ground, self.found.ground_culprit())
        self.places = replace(self.places, keeps_zero="level" in ground)
        for obj in self.found.obstacles:
            for piece in self._obstacle(obj):
                self._add("[[obstacle]]", piece, quoted(obj.name))
        for key in sections.OTHERS:
            for index, held in enumerate(getattr(self.scene.muster, key)):
                table = exact(held, shown_other(self.places, key, index))
                self._add(f"[[{key}]]", table, f"{key.title()} {index + 1}")
        self._add_groups()
        return self.set_up

    def _shot(self) -> Table:
        scene = self.scene
        fps = float(f"{scene.render.fps / scene.render.fps_base:.7g}")
        timeline = {"duration": (scene.frame_end - scene.frame_start) / fps, "fps": fps}
        return timeline | exact(scene.muster.shot, shown_shot(self.places))

    def _ground(self) -> Table:
        keys = exact(self.scene.muster.ground, shown_ground(self.places, self.found))
        original, shape = keys.pop("shape", None), self.found.ground_shape()
        if isinstance(original, dict):
            return original | keys
        if shape is None:
            return keys
        if outline := scenery.flat_outline(shape):
            return {"outline": outline} | keys
        level = self._add_file("ground", glb.of_triangles(shape.corners))
        return {"level": level, "up": "y", "scale": 1} | keys

    def _obstacle(self, obj: bpy.types.Object) -> Iterator[Table]:
        keys = exact(obj.muster.obstacle, shown_obstacle(self.places, self.found, obj))
        for number, piece in enumerate(keys.pop("pieces"), 1):
            name = keys.get("name", obj.name)
            yield keys | {"name": name if number == 1 else f"{name} ({number})"} | piece

    def _add_groups(self) -> None:
        objects = group_objects(self.scene)
        groups = {
            it: exact(it.muster.group, shown_group(self.places, it))
            for it in objects
            if it.muster.kind
        }
        orders = [
            (obj, index, exact(order, shown_order(self.places, obj, index)))
            for obj in objects
            for index, order in enumerate(obj.muster.orders)
        ]
        # Exporting an armature evaluates another scene, so all places have been read by now.
        self._dress(groups, [table for _, _, table in orders])
        for obj, table in groups.items():
            self._add("[[group]]", table, quoted(obj.name))
        for obj, index, table in orders:
            table = {"group": obj.muster.group_name} | table
            self._add("[[order]]", table, _order_culprit(obj, index))

    def _dress(self, groups: dict[bpy.types.Object, Table], orders: list[Table]) -> None:
        wearers: dict[bpy.types.Object, list[Table]] = {}
        for obj, table in groups.items():
            if obj.muster.armature:
                if not isinstance(table.setdefault("model", {}), dict):
                    cause = "it wears an armature, and has another model under More Keys"
                    raise SetUpError(quoted(obj.name), cause, "clear one of them")
                wearers.setdefault(obj.muster.armature, []).append(table["model"])
        for armature, models in wearers.items():
            actions = characters.wanted_actions(armature, [*models, *orders])
            content = characters.exported(self.context, armature, actions, bool(self.target))
            file = self._add_file(armature.name, content)
            for model in models:
                model["file"] = file

    def _add(self, header: str, table: Table, culprit: str) -> None:
        self.set_up.text.add(header, with_files(table, self._file_name), culprit)

    def _add_file(self, stem: str, content: bytes) -> str:
        folder = f"{self.target.stem}_files/" if self.target else ""
        stem = re.sub(r"[^\w-]", "_", stem)
        while (name := f"{folder}{stem}.glb").lower() in map(str.lower, self.set_up.files):
            stem += "_"
        self.set_up.files[name] = content
        return name

    def _file_name(self, text: str) -> str | None:
        path = os.path.abspath(os.path.join(bpy.path.abspath("//"), bpy.path.abspath(text)))
        if text in self.set_up.files or not os.path.isfile(path):
            return None
        if self.target and Path(path).anchor == self.target.anchor:
            path = os.path.relpath(path, self.target.parent)
        return Path(path).as_posix()
