"""Objects as triangles, after their modifiers and with their instances."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import bpy
import numpy as np
from mathutils import Matrix
from numpy.typing import NDArray

SURFACE_TYPES = ("MESH", "CURVE", "SURFACE", "FONT", "META")


@dataclass(frozen=True)
class Shape:
    points: NDArray[np.float64]
    triangles: NDArray[np.int32]
    """Indices of points, anticlockwise from outside."""

    @property
    def corners(self) -> NDArray[np.float64]:
        return self.points[self.triangles]


def of_data(mesh: bpy.types.Mesh, matrix: Matrix) -> Shape:
    points = np.empty((len(mesh.vertices), 3), np.float32)
    triangles = np.empty((len(mesh.loop_triangles), 3), np.int32)
    mesh.vertices.foreach_get("co", points.ravel())
    mesh.loop_triangles.foreach_get("vertices", triangles.ravel())
    affine = np.array(matrix, np.float64)
    placed = points @ affine[:3, :3].T + affine[:3, 3]
    return Shape(placed, triangles[:, ::-1] if matrix.is_negative else triangles)


def of_objects(
    objects: Iterable[bpy.types.Object], depsgraph: bpy.types.Depsgraph
) -> dict[bpy.types.Object, list[Shape]]:
    """Each object's own surface and those of its instances, in metres."""
    to_metres = Matrix.Scale(depsgraph.scene.unit_settings.scale_length, 4)
    found: dict[bpy.types.Object, list[Shape]] = {obj: [] for obj in objects}
    for instance in depsgraph.object_instances:
        if instance.is_instance and instance.parent.original in found:
            found[instance.parent.original] += _of(
                instance.object, to_metres @ instance.matrix_world
            )
    for obj, shapes in found.items():
        # Blender lists the surface of a visible curve or text as an instance.
        if obj.type == "MESH" or not shapes:
            shapes += _of(obj.evaluated_get(depsgraph), to_metres @ obj.matrix_world)
    return found


def joined(shapes: Sequence[Shape]) -> Shape:
    starts = np.cumsum([0, *(len(shape.points) for shape in shapes)])
    triangles = [shape.triangles + start for shape, start in zip(shapes, starts, strict=False)]
    points = np.concatenate([shape.points for shape in shapes])
    return Shape(points, np.concatenate(triangles).astype(np.int32))


def _of(evaluated: bpy.types.Object, matrix: Matrix) -> list[Shape]:
    if evaluated.type not in SURFACE_TYPES:
        return []
    mesh = evaluated.to_mesh()
    shapes = [of_data(mesh, matrix)] if mesh and mesh.polygons else []
    evaluated.to_mesh_clear()
    return shapes
