"""The results of queries."""

from dataclasses import dataclass
from enum import IntEnum
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

Floats: TypeAlias = NDArray[np.float64]


class Gait(IntEnum):
    """Which animation suits an agent."""

    STAND = 0
    WALK = 1
    RUN = 2
    FLAP = 3
    GLIDE = 4


@dataclass(frozen=True, kw_only=True)
class Event:
    """Something that happened to an agent."""

    kind: str
    """`arrived`, `blocked`, `left`, `entered_link`, `left_link`, `late`, `sighted` or a later one."""
    agent: int
    group: int
    at: Floats
    link: int | None
    seconds: float | None
    """For a late change of shape, how long it takes."""
    other: int | None = None
    """The agent that was sighted."""


@dataclass(frozen=True, kw_only=True)
class Route:
    """A path: a row for each of its points, and its length in metres."""

    points: Floats
    length: float


@dataclass(frozen=True, kw_only=True)
class Hit:
    """Where a straight line meets a wall, and the unit vector away from the wall."""

    at: Floats
    normal: Floats


@dataclass(frozen=True, kw_only=True)
class Crossing:
    """An agent on a link: where it got on and gets off, and how far along it is, from 0 to 1."""

    link: int
    ends: Floats
    progress: float
