"""Makes the objects that stand for the scene file's points, ways and areas."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import bpy

from .places import Point, Table


@dataclass(frozen=True)
class Markers:
    """Takes metres, and adds objects to a collection."""

    scene: bpy.types.Scene
    collection: bpy.types.Collection

    def add(self, name: str, data: bpy.types.ID | None = None) -> bpy.types.Object:
        obj = bpy.data.objects.new(name, data)
        self.collection.objects.link(obj)
        return obj

    def point(self, name: str, at: Point, display: str = "PLAIN_AXES") -> bpy.types.Object:
        obj = self.add(name)
        obj.location, obj.empty_display_type = self.position(at), display
        obj.empty_display_size = self._length(1)
        return obj

    def curve(
        self, name: str, points: Sequence[Point], is_closed: bool = False
    ) -> bpy.types.Object:
        curve = bpy.data.curves.new(name, "CURVE")
        curve.dimensions = "3D"
        spline = curve.splines.new("POLY")
        spline.points.add(len(points) - 1)
        spline.points.foreach_set("co", [n for at in points for n in (*self.position(at), 1)])
        spline.use_cyclic_u = is_closed
        return self.add(name, curve)

    def mesh(
        self, name: str, points: Sequence[Point], faces: Sequence[Sequence[int]] = ()
    ) -> bpy.types.Object:
        mesh = bpy.data.meshes.new(name)
        mesh.from_pydata([self.position(at) for at in points], [], faces)
        return self.add(name, mesh)

    def area(self, name: str, area: Table) -> bpy.types.Object:
        if "polygon" in area:
            return self.curve(name, area["polygon"], is_closed=True)
        if "circle" in area:
            obj = self.point(name, area["circle"]["at"], "SPHERE")
            obj.scale = (area["circle"]["radius"], area["circle"]["radius"], 1)
            return obj
        box = area["box"]
        obj = self.point(name, box["at"], "CUBE")
        obj.scale = (box["size"][0] / 2, box["size"][1] / 2, 1)
        obj.rotation_euler.z = math.radians(box.get("angle", 0))
        return obj

    def _length(self, metres: float) -> float:
        return metres / float(self.scene.unit_settings.scale_length)

    def position(self, at: Point) -> list[float]:
        return [self._length(metres) for metres in [*at, 0][:3]]
