"""Any mesh as a stack of upright prisms, which is what the engine takes as obstacles.

The mesh is cut into bands, and each band is the mesh's cross-section there. So an arch stays open,
a courtyard stays hollow, and a tree has a thin trunk.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise
from typing import TypeAlias

import numpy as np
from mathutils import geometry
from numpy.typing import NDArray

from .meshes import Shape

Polygon: TypeAlias = list[list[float]]
Edge: TypeAlias = tuple[int, int]
Floats: TypeAlias = NDArray[np.float64]

# Where a mesh with sloping sides is cut, in metres above its foot: most finely where people walk.
SLOPE_CUTS = np.array([0.5, 1, 1.5, 2, *(3 * 1.5**k for k in range(16))])
# A mesh is also cut at its level faces, though only at this many of the largest, and only at
# those that have this share of its surface.
MAX_LEVEL_CUTS = 16
MIN_LEVEL_SHARE = 0.002
MIN_BAND_METRES = 0.02
# A shorter piece of a wall without thickness is dropped.
MIN_SHEET_LENGTH_METRES = 0.005
WELD_METRES = 1e-4
# The thickness of a wall that was modelled without any.
SHEET_METRES = 0.04


@dataclass
class Prism:
    polygon: Polygon
    bottom: float
    top: float


def prisms(shape: Shape) -> list[Prism]:
    corners = shape.corners
    # Blender triangulates in single precision, which is finest near the origin.
    centre = np.round(corners.mean(axis=(0, 1)) * (1, 1, 0))
    corners = corners - centre
    found: list[Prism] = []
    below: dict[frozenset[tuple[float, ...]], Prism] = {}
    for bottom, top in pairwise(_cuts(corners)):
        band = {}
        for polygon in _polygons(_section(corners, (bottom + top) / 2)):
            key = frozenset(tuple(corner) for corner in np.round(polygon, 3).tolist())
            if key not in below:
                found.append(Prism((polygon + centre[:2]).tolist(), bottom, top))
            band[key] = below.get(key) or found[-1]
            band[key].top = top
        below = band
    return found


def outline(shape: Shape) -> Polygon | None:
    """The edge of a mesh that is one sheet without holes, seen from above."""
    places, index = np.unique(np.round(shape.points / WELD_METRES), axis=0, return_inverse=True)
    triangles = index.reshape(-1)[shape.triangles].astype(np.int64)
    starts, ends = triangles.ravel(), np.roll(triangles, -1, axis=1).ravel()
    is_free = ~np.isin(starts * len(places) + ends, ends * len(places) + starts)
    following = dict(zip(starts[is_free].tolist(), ends[is_free].tolist(), strict=True))
    if not following or len(following) != is_free.sum():
        return None
    loop = _loop(following)
    if len(loop) != len(following):
        return None
    polygon: Polygon = _simplified(places[loop, :2] * WELD_METRES).tolist()
    return polygon


def _cuts(corners: Floats) -> list[float]:
    heights = corners[..., 2]
    bottom, top = heights.min(), heights.max()
    normals = np.cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0])
    is_level = np.ptp(heights, axis=1) < WELD_METRES
    # A wall that has no lid ends at its own top edge, so upright faces count as well.
    is_upright = np.abs(normals[:, 2]) <= 1e-3 * np.linalg.norm(normals, axis=1)
    areas, is_square = np.linalg.norm(normals, axis=1), is_level | is_upright
    levels, index = np.unique(np.round(heights[is_square], 4), return_inverse=True)
    weights = np.bincount(index.ravel(), np.repeat(areas[is_square] / 3, 3), len(levels))
    largest = np.argsort(-weights, kind="stable")[:MAX_LEVEL_CUTS]
    wanted = levels[largest[weights[largest] > MIN_LEVEL_SHARE * areas.sum()]].tolist()
    if not is_square.all() or len(wanted) < len(levels):
        wanted += (bottom + SLOPE_CUTS).tolist()
    cuts = [float(bottom), float(top)]
    for height in wanted:
        if bottom < height < top and min(abs(height - cut) for cut in cuts) >= MIN_BAND_METRES:
            cuts.append(height)
    return sorted(cuts)


def _section(corners: Floats, height: float) -> Floats:
    """The segments in which a level plane cuts the triangles, each with the solid on its left."""
    is_above = corners[..., 2] > height
    is_cut = is_above.any(axis=1) & ~is_above.all(axis=1)
    corners, is_above = corners[is_cut], is_above[is_cut]
    following, is_next_above = np.roll(corners, -1, axis=1), np.roll(is_above, -1, axis=1)

    def crossing(edges: NDArray[np.bool_]) -> Floats:
        start, along = corners[edges], (following - corners)[edges]
        points: Floats = start + along * ((height - start[:, 2]) / along[:, 2])[:, None]
        return points[:, :2]

    ends = [crossing(is_above & ~is_next_above), crossing(~is_above & is_next_above)]
    segments = np.stack(ends, axis=1)
    is_long: NDArray[np.bool_] = np.linalg.norm(ends[1] - ends[0], axis=1) > WELD_METRES
    return segments[is_long]


def _polygons(segments: Floats) -> Iterator[Floats]:
    """Polygons without holes that together cover what the segments enclose, and the loose ones."""
    if not len(segments):
        return
    pairs = np.arange(2 * len(segments)).reshape(-1, 2).tolist()
    vertices, edges, faces, _, origins, _ = geometry.delaunay_2d_cdt(
        segments.reshape(-1, 2).tolist(), pairs, [], 0, WELD_METRES
    )
    points = np.array(vertices, np.float64)
    walls = {frozenset(edge) for edge, origin in zip(edges, origins, strict=True) if origin}
    # By each edge of a triangle, anticlockwise, the corner that is opposite.
    apexes = {(face[k - 2], face[k - 1]): face[k] for face in faces for k in range(3)}
    solid: dict[Edge, int] = {}
    for region in _regions(apexes, walls):
        triangles = points[[(*edge, apex) for edge, apex in region.items()]]
        sides = triangles[:, 1:] - triangles[:, :1]
        areas = sides[:, 0, 0] * sides[:, 1, 1] - sides[:, 0, 1] * sides[:, 1, 0]
        if abs(_winding(segments, triangles[areas.argmax()].mean(axis=0))) > 0.9:
            solid |= region
    loose = walls - {frozenset(edge) for edge in solid}
    while solid:
        polygon = _simplified(points[_take_disc(solid)])
        if len(polygon) >= 3:
            yield polygon
    for start, end in sorted(map(sorted, loose)):
        along = points[end] - points[start]
        across = np.array([-along[1], along[0]]) * SHEET_METRES / 2 / np.linalg.norm(along)
        if np.linalg.norm(along) > MIN_SHEET_LENGTH_METRES:
            yield points[[start, end, end, start]] + np.outer([-1, -1, 1, 1], across)


def _regions(apexes: dict[Edge, int], walls: set[frozenset[int]]) -> Iterator[dict[Edge, int]]:
    """The sets of triangles that no wall parts."""
    left = dict(apexes)
    while left:
        region: dict[Edge, int] = {}
        waiting = [next(reversed(left))]
        while waiting:
            start, end = waiting.pop()
            if (start, end) in left:
                apex = left[start, end]
                for edge in ((start, end), (end, apex), (apex, start)):
                    region[edge] = left.pop(edge)
                    waiting += [] if frozenset(edge) in walls else [(edge[1], edge[0])]
        yield region


def _winding(segments: Floats, point: Floats) -> float:
    """How often the segments go round a point; a fraction if they leave a gap."""
    start, end = ((segments[:, k] - point) @ np.array([1, 1j]) for k in (0, 1))
    return float(np.angle(end * start.conj()).sum() / (2 * np.pi))


def _take_disc(solid: dict[Edge, int]) -> list[int]:
    """Removes joined triangles for as long as they have one simple outline, and returns that."""
    first, second = next(reversed(solid))
    following, waiting = {first: second, second: first}, [(first, second), (second, first)]
    while waiting:
        start, end = waiting.pop()
        apex = solid.get((end, start))
        if apex is None or following.get(start) != end:
            continue
        if apex not in following:
            following[start], following[apex] = apex, end
            waiting += [(start, apex), (apex, end)]
        elif apex == following[end]:
            following[start] = following.pop(end)
            waiting.append((start, apex))
        elif following[apex] == start:
            following[apex] = following.pop(start)
            waiting.append((apex, end))
        else:
            # This triangle would close a ring round a hole.
            continue
        for edge in ((end, start), (start, apex), (apex, end)):
            del solid[edge]
    return _loop(following)


def _loop(following: dict[int, int]) -> list[int]:
    loop = [min(following)]
    while len(loop) <= len(following) and following.get(loop[-1], loop[0]) != loop[0]:
        loop.append(following[loop[-1]])
    return loop


def _simplified(polygon: Floats) -> Floats:
    """Without the corners that lie on a straight side, or double another."""
    kept = [complex(x, y) for x, y in polygon.tolist()]
    for index in reversed(range(len(kept))):
        before, after = kept[index - 1], kept[(index + 1) % len(kept)]
        side = after - before
        if abs(((kept[index] - before) * side.conjugate()).imag) <= WELD_METRES * 2 * abs(side):
            del kept[index]
    return np.array([(corner.real, corner.imag) for corner in kept]).reshape(-1, 2)
