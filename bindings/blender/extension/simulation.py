"""Plays a set-up on a thread of its own, which never touches Blender's data."""

import threading
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Generic, TypeVar

import numpy as np
from numpy.typing import NDArray

from muster import MusterError
from muster._take import INSTANCE, Figure, Prototype, Surface, Take

from .set_up import SCENE_NAME, SetUp

Result = TypeVar("Result")

# Frames times agents. At 44 bytes each, that is 4.4 GB in the .blend file.
MAX_SAMPLES = 100_000_000
ABSENT = -1


class Cancelled(Exception):
    pass


class Job(Generic[Result]):
    """The engine releases Python's lock while it works, so Blender's window stays alive."""

    def __init__(self, set_up: SetUp, work: Callable[[Take, Iterator[None]], Result]) -> None:
        """`work` gets the take, and an iterator that advances it from frame to frame."""
        self.set_up, self.progress = set_up, 0.0
        self.warnings = list(set_up.warnings)
        self.is_cancelled = False
        self._outcome: list[Result | Exception] = []
        self._thread = threading.Thread(target=self._run, args=[work], daemon=True)
        self._thread.start()

    def is_running(self) -> bool:
        return self._thread.is_alive()

    def result(self) -> Result:
        """Waits for the end, and raises whatever the thread did."""
        self._thread.join()
        if isinstance(outcome := self._outcome[0], Exception):
            raise outcome
        return outcome

    def _run(self, work: Callable[[Take, Iterator[None]], Result]) -> None:
        try:
            take = Take(SCENE_NAME, self.set_up.all_files())
            self._outcome.append(work(take, self._frames(take)))
            self.warnings += map(self.set_up.explain, take.warnings())
        except Exception as error:  # noqa: BLE001
            self._outcome.append(error)

    def _frames(self, take: Take) -> Iterator[None]:
        for is_frame, progress in take.play():
            self.progress = progress
            if self.is_cancelled:
                raise Cancelled
            if is_frame:
                yield


@dataclass
class Shot:
    fps: float
    state_hash: str
    samples: NDArray[np.void]
    """Frames by figures, of the type `INSTANCE`."""
    figures: list[Figure]
    prototypes: list[Prototype]
    surfaces: dict[int, Surface]
    """By model."""


def play(take: Take, frames: Iterator[None], max_samples: int = MAX_SAMPLES) -> Shot:
    rows = []
    for _ in frames:
        rows.append(take.instances())
        if len(rows[-1]) * take.frames > max_samples:
            raise MusterError(
                f"{len(rows[-1]):,} agents in {take.frames:,} frames are too many for Blender",
                f"keep their product below {max_samples:,}, or write the scene and export USD",
                SCENE_NAME,
            )
    prototypes = take.prototypes()
    surfaces = {model: take.surface(model) for model in {it.model for it in prototypes}}
    figures = take.figures()
    samples = _table(rows, len(figures))
    return Shot(take.fps, take.state_hash(), samples, figures, prototypes, surfaces)


def _table(rows: list[NDArray[np.void]], figures: int) -> NDArray[np.void]:
    """Before a figure enters it stands where it will, so that it never blurs in from afar."""
    samples = np.zeros((len(rows), figures), INSTANCE)
    later = samples[-1]
    for table_row in samples[::-1]:
        row = rows.pop()
        table_row[len(row) :] = later[len(row) :]
        table_row[len(row) :]["prototype"] = ABSENT
        table_row[: len(row)] = row
        later = table_row
    return samples


def play_chosen(take: Take, frames: Iterator[None], ids: Sequence[int]) -> tuple[str, bytes]:
    """The state hash, and these agents as a .glb file."""
    take.choose(ids)
    for _ in frames:
        take.record_chosen()
    return take.state_hash(), take.chosen_glb()
