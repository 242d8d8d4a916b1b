"""The meshes that the crowd's instances show. An instance cannot deform, so each pose is one."""

import bpy
import numpy as np
from numpy.typing import NDArray

from muster._take import Surface

from . import materials
from .simulation import Shot

POSE = "muster_pose"


def build(shot: Shot) -> bpy.types.Collection:
    """A collection that is in no scene. Nodes number its objects by their names."""
    collection = bpy.data.collections.new("Muster poses")
    welds = {model: _welded(surface) for model, surface in shot.surfaces.items()}
    first: dict[tuple[int, int], bpy.types.Mesh] = {}
    for number, prototype in enumerate(shot.prototypes):
        name, key = f"Muster pose {number:05}", (prototype.model, prototype.colour)
        surface, (kept, index) = shot.surfaces[prototype.model], welds[prototype.model]
        # A copy shares its faces and texture coordinates with the first.
        if key in first:
            mesh = first[key].copy()
            mesh.name = name
        else:
            mesh = first[key] = _mesh(name, surface, len(kept), index)
            for material in materials.of_surface(surface, prototype.colour):
                mesh.materials.append(material)
        mesh.vertices.foreach_set("co", prototype.vertices[kept].ravel())
        mesh.update()
        obj = bpy.data.objects.new(name, mesh)
        obj[POSE] = True
        collection.objects.link(obj)
    return collection


def remove_if_unused(collection: bpy.types.Collection) -> None:
    if not collection.users:
        objects = [obj for obj in collection.objects if POSE in obj and obj.users == 1]
        meshes = [obj.data for obj in objects if obj.data.users == 1]
        bpy.data.batch_remove([collection, *objects, *meshes])


def _welded(surface: Surface) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
    """Joins the vertices that only a texture's seam parts, so that shading is smooth across it.

    Returns those that are kept, and each vertex's index among them.
    """
    if surface.identities is None:
        every = np.arange(surface.triangles.max() + 1)
        return every, every
    rounded = np.round(surface.identities, 4) + 0.0
    _, kept, index = np.unique(rounded, axis=0, return_index=True, return_inverse=True)
    return kept, index.ravel()


def _mesh(name: str, surface: Surface, vertices: int, index: NDArray[np.intp]) -> bpy.types.Mesh:
    corners = index[surface.triangles]
    has_area = (corners != np.roll(corners, 1, axis=1)).all(axis=1)
    corners = corners[has_area].astype(np.int32).ravel()
    mesh = bpy.data.meshes.new(name)
    mesh.vertices.add(vertices)
    mesh.loops.add(len(corners))
    mesh.polygons.add(len(corners) // 3)
    mesh.loops.foreach_set("vertex_index", corners)
    mesh.polygons.foreach_set("loop_start", np.arange(0, len(corners), 3, dtype=np.int32))
    mesh.polygons.foreach_set("material_index", surface.parts[has_area])
    mesh.update(calc_edges=True)
    if surface.uvs is not None:
        mesh.uv_layers.new().uv.foreach_set(
            "vector", surface.uvs[surface.triangles[has_area]].ravel()
        )
    if surface.identities is None:
        mesh.shade_flat()
    return mesh
