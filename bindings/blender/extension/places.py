"""Objects as the scene file's points and areas, in metres."""

import math
from dataclasses import dataclass
from typing import Any, TypeAlias

import bpy
import numpy as np
from mathutils import Matrix, geometry

from . import footprints, meshes
from .errors import SetUpError, quoted

Table: TypeAlias = dict[str, Any]
Point: TypeAlias = list[float]

AREA_KEYS = ("circle", "box", "polygon")
ROUND_EMPTIES = ("SPHERE", "CIRCLE")
# Lengths and angles are rounded, so that the noise of single precision never reaches a scene.
DECIMALS = 4


def rounded(number: float) -> float:
    return round(float(number), DECIMALS) + 0.0


def heading_of(obj: bpy.types.Object) -> float:
    """Where the object's x axis points, in degrees."""
    axis = obj.matrix_world.col[0]
    return rounded(math.degrees(math.atan2(axis.y, axis.x)))


def is_area(obj: bpy.types.Object) -> bool:
    return bool(obj.type != "EMPTY" or obj.empty_display_type in (*ROUND_EMPTIES, "CUBE"))


@dataclass(frozen=True)
class Places:
    """Reads objects as they stand at the current frame."""

    scene: bpy.types.Scene
    depsgraph: bpy.types.Depsgraph
    keeps_zero: bool = False
    """Whether a z of 0 is written. It picks a storey, but would send flyers to the ground."""
    is_local: bool = False
    """Whether points are relative to their object's origin, as those of a formation's shape are."""

    def point(self, obj: bpy.types.Object) -> Point:
        return self._point(self._matrix(obj).translation)

    def points(self, obj: bpy.types.Object) -> list[Point]:
        """A mesh's vertices or the points along a curve. Any other object is one point."""
        if obj.type not in ("MESH", "CURVE"):
            return [self.point(obj)]
        matrix = self._matrix(obj)
        if obj.type == "CURVE":
            return [self._point(matrix @ at) for at in _curve_points(obj)]
        vertices = obj.evaluated_get(self.depsgraph).data.vertices
        return [self._point(matrix @ vertex.co) for vertex in vertices]

    def outline(self, obj: bpy.types.Object) -> list[Point]:
        """A curve, the edge of a flat mesh, or else the convex hull of a mesh, seen from above."""
        points = self.points(obj)
        if obj.type != "MESH" or not points:
            return points
        shape = meshes.of_data(obj.evaluated_get(self.depsgraph).data, self._matrix(obj))
        corners = footprints.outline(shape)
        if corners is None:
            corners = [points[k] for k in geometry.convex_hull_2d([at[:2] for at in points])]
        height = float(np.min(shape.points[:, 2]))
        return [self._point((x, y, height)) for x, y, *_ in corners]

    def area(self, obj: bpy.types.Object) -> Table:
        if obj.type != "EMPTY":
            return {"polygon": self.outline(obj)}
        reach = self._matrix(obj).to_scale() * obj.empty_display_size
        if obj.empty_display_type != "CUBE":
            return {"circle": {"at": self.point(obj), "radius": rounded(abs(reach.x))}}
        size = [rounded(2 * abs(half)) for half in reach[:2]]
        return {"box": {"at": self.point(obj), "size": size, "angle": heading_of(obj)}}

    def _matrix(self, obj: bpy.types.Object) -> Matrix:
        if self.scene not in obj.users_scene:
            cause = "it is used, but is no longer in the scene"
            raise SetUpError(quoted(obj.name), cause, "choose another object where it is named")
        matrix = obj.matrix_world.copy()
        if self.is_local:
            matrix.translation = (0, 0, 0)
        return Matrix.Scale(self.scene.unit_settings.scale_length, 4) @ matrix

    def _point(self, at: Any) -> Point:
        x, y, z = map(rounded, at)
        return [x, y, z] if (z or self.keeps_zero) and not self.is_local else [x, y]


def _curve_points(obj: bpy.types.Object) -> list[Any]:
    """Along the curve itself, whatever bevel or fill it is drawn with."""
    if len(obj.data.splines) != 1:
        cause = f"it has {len(obj.data.splines)} splines"
        raise SetUpError(quoted(obj.name), cause, "a way or an outline is one spline")
    bare = bpy.data.objects.new(obj.name, obj.data.copy())
    curve = bare.data
    try:
        curve.dimensions, curve.bevel_mode = "3D", "ROUND"
        curve.bevel_depth = curve.extrude = curve.offset = 0
        return [vertex.co.copy() for vertex in bare.to_mesh().vertices]
    finally:
        bpy.data.batch_remove([bare, curve])
