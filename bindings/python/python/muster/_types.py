"""The scene file's values as Python types, and their JSON."""

import json
import os
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, Literal, TypeAlias

import numpy as np
from numpy.typing import NDArray

from ._error import MusterError

Axes: TypeAlias = Literal["z_up", "y_up", "y_up_left"]
"""Right-handed with z or y up, or left-handed with y up."""

Point: TypeAlias = Sequence[float] | NDArray[Any]
"""Three numbers, or two on the ground: (x, z) where y is up."""

Points: TypeAlias = Sequence[Point] | NDArray[Any]
Agents: TypeAlias = Iterable[int] | NDArray[np.integer[Any]]
Table: TypeAlias = Mapping[str, object]
Area: TypeAlias = Mapping[str, object]
"""What `circle`, `box` and `polygon` give."""

Part: TypeAlias = Literal["front", "rear", "left", "right", "flanks", "centre", "edge"]


def circle(at: Point, radius: float) -> Area:
    """A circle on the ground."""
    return {"circle": {"at": at, "radius": radius}}


def box(at: Point, size: Point, angle: float | None = None) -> Area:
    """A rectangle on the ground, turned by `angle` degrees about the up axis."""
    return {"box": {"at": at, "size": size, "angle": angle}}


def polygon(corners: Points) -> Area:
    """A polygon on the ground, in either winding."""
    return {"polygon": corners}


def shape_of(shape: str | Table | None) -> Table | None:
    return {"kind": shape} if isinstance(shape, str) else shape


def as_json(keys: Table) -> str:
    try:
        return json.dumps(keys, default=_plain, allow_nan=False)
    except ValueError as error:
        raise MusterError(f"a value cannot be used: {error}", "give finite numbers") from None


def _plain(value: object) -> object:
    if isinstance(value, np.ndarray | np.generic):
        return value.tolist()
    if isinstance(value, os.PathLike):
        return os.fspath(value)
    if isinstance(value, Mapping):
        return dict(value)
    if isinstance(value, Iterable):
        return list(value)
    if hasattr(value, "__index__"):
        return value.__index__()
    raise TypeError(f"a scene cannot hold a value of type {type(value).__name__}")
