"""A whole scene, played into arrays."""

import warnings
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ._error import MusterError
from ._results import Floats
from ._types import Axes
from ._world import Files, Scene, World

# By array: its type, the value for an absent agent, and the shape of one entry.
_ARRAYS: dict[str, tuple[type, float, tuple[int, ...]]] = {
    "positions": (np.float64, np.nan, (3,)),
    "velocities": (np.float32, np.nan, (3,)),
    "headings": (np.float32, np.nan, ()),
    "pitches": (np.float32, np.nan, ()),
    "rolls": (np.float32, np.nan, ()),
    "phases": (np.float32, np.nan, ()),
    "gaits": (np.int8, -1, ()),
    "memberships": (np.int32, -1, ()),
}


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class Shot:
    """A scene that has been played.

    The arrays are those of `World`, indexed by frame and by agent's id. Where an agent has left or has
    not yet entered, they hold NaN, or -1 for whole numbers.
    """

    times: Floats
    positions: Floats
    velocities: NDArray[np.float32]
    headings: NDArray[np.float32]
    pitches: NDArray[np.float32]
    rolls: NDArray[np.float32]
    phases: NDArray[np.float32]
    gaits: NDArray[np.int8]
    memberships: NDArray[np.int32]
    groups: dict[str, int]
    """By name, each group's id."""
    state_hash: int
    """Of the world after the last frame."""

    def __repr__(self) -> str:
        frames, agents = self.memberships.shape
        return f"<muster.Shot of {frames} frames and {agents} agents in {list(self.groups)}>"

    def members(self, group: str) -> NDArray[np.intp]:
        """The ids of the agents that are ever in the group of this name."""
        if group not in self.groups:
            raise MusterError(f"no group is named `{group}`", f"use one of {list(self.groups)}")
        return np.flatnonzero((self.memberships == self.groups[group]).any(axis=0))


def run(
    scene: Scene, *, seed: int | None = None, axes: Axes = "z_up", files: Files | None = None
) -> Shot:
    """Plays a scene: a file, or a dictionary as `tomllib` reads one.

    `seed` replaces its own, and `files` are looked for before those on disk. What is doubtful in it
    is reported as a `MusterWarning`.
    """
    world = World.load(scene, seed=seed, axes=axes, files=files)
    times, width = np.empty(world._call("scene")["frames"]), world.count
    arrays, room = _blank(len(times), width), width
    for frame in range(len(times)):
        world.next_frame()
        times[frame], ids = world.time, world.ids
        width = max(width, int(ids.max(initial=-1)) + 1)
        if width > room:
            arrays, room = _widened(arrays, len(times), width + room // 2), width + room // 2
        for name, array in arrays.items():
            array[frame, ids] = getattr(world, name)
    for warning in world.warnings:
        warnings.warn(warning, stacklevel=2)
    return Shot(
        times=times,
        groups={group["name"]: group["id"] for group in world._call("groups")},
        state_hash=world.state_hash(),
        **{name: np.ascontiguousarray(array[:, :width]) for name, array in arrays.items()},
    )


def _blank(frames: int, agents: int) -> dict[str, NDArray[Any]]:
    return {
        name: np.full((frames, agents, *entry), absent, kind)
        for name, (kind, absent, entry) in _ARRAYS.items()
    }


def _widened(arrays: dict[str, NDArray[Any]], frames: int, agents: int) -> dict[str, NDArray[Any]]:
    wider = _blank(frames, agents)
    for name, array in arrays.items():
        wider[name][:, : array.shape[1]] = array
    return wider
