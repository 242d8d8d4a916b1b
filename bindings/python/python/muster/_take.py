"""A scene that is played for a 3D editor. It serves Muster's add-on, and may change in any release."""

import json
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from . import _native
from ._error import MusterWarning

INSTANCE = np.dtype(
    [
        ("position", "<f4", 3),
        ("rotation", "<f4", 4),  # w, x, y, z
        ("size", "<f4"),
        ("prototype", "<i4"),  # -1 while the figure is not in the scene
        ("colour", "<i4"),  # 0xRRGGBB
    ]
)


class Figure(NamedTuple):
    """An agent, or the rider on it."""

    id: int
    group: str
    member: int


class Prototype(NamedTuple):
    """One pose of a model, in one group's colour."""

    model: int
    colour: int
    vertices: NDArray[np.float32]


class Part(NamedTuple):
    material: dict[str, Any] | None
    """As in glTF, or `None` for the agent's colour."""
    image: bytes | None
    """The file of its base colour."""


@dataclass
class Surface:
    """What all poses of a model share."""

    triangles: NDArray[np.uint32]
    parts: NDArray[np.int32]
    """For each triangle, an index into `materials`."""
    materials: list[Part]
    uvs: NDArray[np.float32] | None
    identities: NDArray[np.float32] | None
    """Vertices whose rows are equal differ only in their `uvs`. A figure has neither."""


def form_schema() -> dict[str, Any]:
    """The scene file's schema without aliases, and with `x-rank` and `x-names-group`."""
    schema: dict[str, Any] = json.loads(_native.form_schema())
    return schema


def likely_clips(names: Sequence[str], actions: Sequence[str]) -> list[str]:
    """Those of a character's clips that may be taken by their names, for a gait or an action."""
    return _native.likely_clips(list(names), list(actions))


class Take:
    def __init__(self, path: str, files: Mapping[str, bytes] | None = None) -> None:
        self._take = _native.Take.load(path, dict(files or {}))
        self.fps, self.frames, self._start, self.groups = self._take.info()

    def play(self) -> Iterator[tuple[bool, float]]:
        """Yields after each frame and each step of the pre-roll: which, and the share that is done."""
        length = self.frames / self.fps - self._start
        while (time := self._take.roll()) is not None:
            yield False, (time - self._start) / length
        done = 0
        while self._take.next_frame():
            done += 1
            yield True, (done / self.fps - self._start) / length

    def document(self) -> dict[str, Any]:
        """The scene's keys, in lower case."""
        document: dict[str, Any] = json.loads(self._take.document())
        return document

    def ground(self) -> tuple[NDArray[np.float64], NDArray[np.uint32]]:
        """Its points and its triangles."""
        points, triangles = self._take.ground()
        return _rows(points, np.float64, 3), _rows(triangles, np.uint32, 3)

    def spans(self) -> list[list[float]]:
        """The bottom and the top of each obstacle, and then of each edit."""
        return self._take.spans()

    def warnings(self) -> list[MusterWarning]:
        faults = json.loads(self._take.warnings())
        return [MusterWarning(it["cause"], it["remedy"], it["file"], it["line"]) for it in faults]

    def state_hash(self) -> str:
        return f"{self._take.state_hash():016x}"

    def instances(self) -> NDArray[np.void]:
        """For the present frame, an `INSTANCE` for each figure that has appeared so far."""
        return np.frombuffer(self._take.instances(), INSTANCE)

    def figures(self) -> list[Figure]:
        return [
            Figure(id, self.groups[group], member) for id, group, member in self._take.figures()
        ]

    def prototypes(self) -> list[Prototype]:
        """Those that `instances` has named."""
        found = self._take.prototypes()
        return [Prototype(model, colour, _rows(it, np.float32, 3)) for model, colour, it in found]

    def surface(self, model: int) -> Surface:
        parts, uvs, identities = self._take.surface(model)
        triangles = [_rows(corners, np.uint32, 3) for corners, _, _ in parts]
        return Surface(
            np.concatenate(triangles),
            np.repeat(np.arange(len(parts), dtype=np.int32), [len(it) for it in triangles]),
            [Part(json.loads(material), image) for _, material, image in parts],
            _rows(uvs, np.float32, 2) if uvs else None,
            _rows(identities, np.float32, 8) if identities else None,
        )

    def choose(self, ids: Sequence[int]) -> None:
        """Starts a .glb file of these agents, to which `record_chosen` adds the present frame."""
        self._take.choose(list(ids))

    def record_chosen(self) -> None:
        self._take.record_chosen()

    def chosen_glb(self) -> bytes:
        return self._take.chosen_glb()


def _rows(data: bytes, kind: type, width: int) -> NDArray[Any]:
    return np.frombuffer(data, kind).reshape(-1, width)
