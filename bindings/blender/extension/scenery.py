"""The objects that are marked as ground or as obstacles, as the scene file's keys."""

import hashlib
from dataclasses import dataclass

import bpy
import numpy as np

from . import footprints, meshes
from .errors import SetUpError, quoted
from .meshes import Shape
from .places import Table, rounded

# A ground that is this near to z = 0 all over needs no bake.
FLAT_METRES = 0.001


@dataclass
class Scenery:
    ground: dict[bpy.types.Object, list[Shape]]
    obstacles: dict[bpy.types.Object, list[Shape]]
    warnings: list[str]

    @classmethod
    def of(cls, scene: bpy.types.Scene, depsgraph: bpy.types.Depsgraph) -> "Scenery":
        roles = _roles(scene)
        present = [obj for obj in roles if obj.evaluated_get(depsgraph).is_evaluated]
        scenery = cls({}, {}, [])
        for obj, shapes in meshes.of_objects(present, depsgraph).items():
            if shapes:
                (scenery.ground if roles[obj] == "GROUND" else scenery.obstacles)[obj] = shapes
            elif obj.muster.role != "NONE":
                remedy = "give it some, or set its role to None"
                raise SetUpError(quoted(obj.name), "it has no faces", remedy)
        scenery.warnings = [
            f"{quoted(obj.name)} is left out, as it is excluded or disabled in viewports"
            for obj in sorted(roles.keys() - present, key=by_rank)
        ]
        return scenery

    def ground_shape(self) -> Shape | None:
        shapes = [shape for shapes in self.ground.values() for shape in shapes]
        return meshes.joined(shapes) if shapes else None

    def ground_culprit(self) -> str:
        names = [quoted(obj.name) for obj in self.ground]
        return f"The ground {', '.join(names[:3])}{' and more' * (len(names) > 3)}".strip()


def by_rank(obj: bpy.types.Object) -> tuple[int, str]:
    return obj.muster.rank, obj.name


def digest(shape: Shape | None) -> str | None:
    """Tells whether a ground has changed."""
    if shape is None:
        return None
    return hashlib.sha256(np.round(shape.corners * 1e4).astype("<i8").tobytes()).hexdigest()


def flat_outline(shape: Shape) -> list[list[float]] | None:
    """The ground's edge, if it is one level sheet at z = 0."""
    is_flat = np.abs(shape.corners[..., 2]).max() < FLAT_METRES
    outline = footprints.outline(shape) if is_flat else None
    return outline and [[rounded(x), rounded(y)] for x, y in outline]


def pieces(obj: bpy.types.Object, shapes: list[Shape]) -> list[Table]:
    """An obstacle's prisms. One that is only in a marked collection may be flat, and has none."""
    solids = [it for it in shapes if np.ptp(it.corners[..., 2]) >= footprints.MIN_BAND_METRES]
    if not solids and obj.muster.role != "NONE":
        remedy = "give it a height, or mark it as ground"
        raise SetUpError(quoted(obj.name), "an obstacle cannot be flat", remedy)
    return [
        {
            "polygon": [[rounded(x), rounded(y)] for x, y in prism.polygon],
            "base": rounded(prism.bottom),
            "height": rounded(prism.top - prism.bottom),
        }
        for solid in solids
        for prism in footprints.prisms(solid)
    ]


def _roles(scene: bpy.types.Scene) -> dict[bpy.types.Object, str]:
    """An object's own role comes before that of its collection, and that before its parent's."""
    roles: dict[bpy.types.Object, str] = {}
    for collection in scene.collection.children_recursive:
        if collection.muster.role != "NONE":
            roles |= dict.fromkeys(collection.all_objects, collection.muster.role)
    roles |= {obj: obj.muster.role for obj in scene.objects if obj.muster.role != "NONE"}
    # Muster's own output may have been moved into a marked collection.
    own = {obj for obj in roles if "muster_shot" in obj or "muster_close_up" in obj}
    marked = [obj for obj in roles.keys() - own if roles[obj] in ("GROUND", "OBSTACLE")]
    return {obj: roles[obj] for obj in sorted(marked, key=by_rank)}
