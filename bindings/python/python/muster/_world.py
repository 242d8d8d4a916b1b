"""A world that is stepped by hand."""

import json
import os
from collections.abc import Mapping, Sequence
from typing import Any, Literal, Self, TypeAlias

import numpy as np
from numpy.typing import NDArray

from ._error import MusterWarning
from ._native import Session
from ._parties import Group, Selection
from ._results import Crossing, Event, Floats, Hit, Route
from ._types import Agents, Area, Axes, Point, Points, Table, as_json, shape_of

Scene: TypeAlias = str | os.PathLike[str] | Table
Files: TypeAlias = Mapping[str, bytes]
Triangles: TypeAlias = Sequence[Points] | NDArray[Any]


class World:
    """A ground, its obstacles, and the groups of agents that move on it.

    The arrays are copies, with a row for each agent in the order of `ids`. All else releases the
    GIL, and calls on one world from several threads take turns.
    """

    def __init__(
        self,
        *,
        axes: Axes = "z_up",
        seed: int | None = None,
        files: Files | None = None,
        **ground: object,
    ) -> None:
        """An empty world with the keys of `[ground]`, such as `size`, or on a level's `triangles`.

        Without any, it is an endless plane. `files` are looked for before those on disk.
        """
        keys = as_json({"seed": seed, "ground": ground or None})
        self._session = Session.empty(keys, axes, dict(files or {}))

    @classmethod
    def load(
        cls,
        scene: Scene,
        *,
        axes: Axes = "z_up",
        seed: int | None = None,
        files: Files | None = None,
    ) -> Self:
        """A scene at its start: a file, or a dictionary as `tomllib` reads one.

        Its orders are given as the world is stepped. `seed` replaces its own.
        """
        world, given = cls.__new__(cls), dict(files or {})
        if isinstance(scene, Mapping):
            world._session = Session.of_scene(as_json(scene), seed, axes, given)
        else:
            world._session = Session.load(os.fspath(scene), seed, axes, given)
        return world

    def __repr__(self) -> str:
        return f"<muster.World of {self.count} agents at {self.time:.2f} s>"

    def step(self, seconds: float | None = None) -> None:
        """Advances by `seconds`, or else by 1/30. A scene takes only its own step."""
        self._session.step(seconds)

    def next_frame(self) -> bool:
        """Plays a scene on to its next frame, which the arrays then show. False after the last."""
        return self._session.next_frame()

    def add_group(
        self,
        kind: Literal["crowd", "formation", "flock", "herd"],
        *,
        name: str | None = None,
        count: int | None = None,
        positions: Points | str | os.PathLike[str] | None = None,
        area: Area | None = None,
        at: Point | None = None,
        shape: str | Table | None = None,
        **more: object,
    ) -> Group:
        """Adds a group, with any keys of `[[group]]`."""
        start = {"count": count, "positions": positions, "area": area, "at": at}
        keys = dict(kind=kind, name=name, shape=shape_of(shape), **start, **more)
        return Group(self, self._call("add_group", **keys))

    def prepare(self, kind: Literal["crowd", "formation", "flock", "herd"], **keys: object) -> None:
        """Builds and keeps the navigation meshes for a group with these keys, without adding it."""
        self._call("prepare", kind=kind, **keys)

    def set_path_budget(self, polygons: int | None) -> None:
        """Sets how many polygons one step's path searches may enter; `None` is the default."""
        self._call("set_path_budget", polygons=polygons)

    def is_path_pending(self, agent: int) -> bool:
        """Whether an agent waits for a path search that the last step had no budget left for."""
        return bool(self._call("is_path_pending", agent=agent))

    def add_obstacle(self, area: Area, **keys: float) -> int:
        """Puts up an obstacle, perhaps with a `height` and a `base`, and gives its id."""
        return int(self._call("add_obstacle", **area, **keys))

    def replace_obstacle(self, obstacle: int, area: Area, **keys: float) -> None:
        """Moves, turns or resizes an obstacle."""
        self._call("replace_obstacle", id=obstacle, **area, **keys)

    def remove_obstacle(self, obstacle: int) -> None:
        """Takes an obstacle away."""
        self._call("remove_obstacle", id=obstacle)

    def add_zone(
        self,
        area: Area,
        *,
        cost: float | None = None,
        closed_to: Sequence[Group | str] | None = None,
    ) -> int:
        """Lays out an area in which a metre counts as `cost`, or that is closed to some groups."""
        return int(self._call("add_zone", **area, cost=cost, closed_to=closed_to))

    def remove_zone(self, zone: int) -> None:
        """Takes a zone away."""
        self._call("remove_zone", id=zone)

    def add_link(
        self, start: Point, end: Point, *, one_way: bool | None = None, cost: float | None = None
    ) -> int:
        """Joins two points that the ground does not, and gives the link's id."""
        return int(self._call("add_link", ends=[start, end], one_way=one_way, cost=cost))

    def remove_link(self, link: int) -> None:
        """Takes a link away. Agents that are on it get across."""
        self._call("remove_link", id=link)

    def teleport(self, agent: int, to: Point) -> None:
        """Puts an agent down somewhere else."""
        self._call("teleport", agent=agent, to=to)

    def push(self, agents: Agents, vectors: Point | Points) -> None:
        """Moves each agent by its vector, or all by one, as far as walls and other bodies allow."""
        self._apply("push", agents, vectors)

    def set_desired_velocities(self, agents: Agents, velocities: Point | Points) -> None:
        """In the next step, each agent desires its velocity instead of what its order asks for."""
        self._apply("set_desired_velocities", agents, velocities)

    def add_desired_velocities(self, agents: Agents, velocities: Point | Points) -> None:
        """In the next step, each agent adds its velocity to what its order asks for."""
        self._apply("add_desired_velocities", agents, velocities)

    def lift(self, agent: int, to: Point) -> None:
        """Takes an agent off the ground and puts it at a point. Call it again to carry it on."""
        self._call("lift", agent=agent, to=to)

    def set_down(self, agent: int, at: Point) -> None:
        """Puts a lifted agent back on the ground. Its order goes on from there."""
        self._call("set_down", agent=agent, at=at)

    def set_tag(self, agent: int, tag: int) -> None:
        """Gives an agent a number of the game's own, of 64 bits. Snapshots keep it."""
        self._call("set_tag", agent=agent, tag=str(tag))

    def is_paused(self, agent: int) -> bool:
        """Whether an agent is paused."""
        return bool(self._call("is_paused", agent=agent))

    def is_lifted(self, agent: int) -> bool:
        """Whether an agent is lifted."""
        return bool(self._call("is_lifted", agent=agent))

    def queue_length(self, agent: int) -> int:
        """How many queued orders an agent has yet to start."""
        return int(self._call("queue_length", agent=agent))

    def add_piece(self, triangles: Triangles) -> int:
        """Adds triangles to the level, and gives the piece's id. They take effect once baked."""
        return int(self._call("add_piece", triangles=triangles))

    def replace_piece(self, piece: int, triangles: Triangles) -> None:
        """Gives a piece other triangles."""
        self._call("replace_piece", id=piece, triangles=triangles)

    def remove_piece(self, piece: int) -> None:
        """Takes a piece away."""
        self._call("remove_piece", id=piece)

    def finish_baking(self) -> None:
        """Lets all edits of pieces take effect now, however long their bake takes."""
        self._call("finish_baking")

    @property
    def is_baking(self) -> bool:
        """Whether an edit of a piece has yet to take effect."""
        return bool(self._call("is_baking"))

    def select(self, agents: Agents) -> Selection:
        """The agents with these ids, to give them orders."""
        return Selection(self, tuple(agent.__index__() for agent in agents))

    def group(self, name_or_id: str | int) -> Group:
        """One of the groups."""
        return Group(self, self._call("group", group=name_or_id)["id"])

    @property
    def groups(self) -> list[Group]:
        """The groups, oldest first."""
        return [Group(self, group["id"]) for group in self._call("groups")]

    @property
    def obstacles(self) -> dict[int, dict[str, Any]]:
        """By id, the keys of each obstacle that stands."""
        return {keys.pop("id"): keys for keys in self._call("obstacles")}

    @property
    def events(self) -> list[Event]:
        """What happened in the last step."""
        return [Event(**event | {"at": np.array(event["at"])}) for event in self._call("events")]

    @property
    def warnings(self) -> list[MusterWarning]:
        """The warnings from reading the scene or its level, and from playing it."""
        return [
            MusterWarning(one["cause"], one["remedy"], one["file"], one["line"])
            for one in self._call("warnings")
        ]

    @property
    def time(self) -> float:
        """The time that the arrays show."""
        return self._session.time()

    @property
    def count(self) -> int:
        """How many agents there are."""
        return self._session.count()

    @property
    def ids(self) -> NDArray[np.int64]:
        """The agents, oldest first. No id is used twice."""
        return self._column("ids").astype(np.int64)

    @property
    def memberships(self) -> NDArray[np.int64]:
        """The id of each agent's group."""
        return self._column("groups").astype(np.int64)

    @property
    def positions(self) -> Floats:
        """Agents by 3: where each agent's feet are, or a flyer's centre."""
        return self._column("positions").reshape(-1, 3)

    @property
    def velocities(self) -> Floats:
        """Agents by 3, in metres a second."""
        return self._column("velocities").reshape(-1, 3)

    @property
    def headings(self) -> Floats:
        """In degrees from +x about the up axis."""
        return self._column("headings")

    @property
    def pitches(self) -> Floats:
        """In degrees, positive with the nose up."""
        return self._column("pitches")

    @property
    def rolls(self) -> Floats:
        """In degrees, positive with the right wing down."""
        return self._column("rolls")

    @property
    def gaits(self) -> NDArray[np.int8]:
        """The number of each agent's `Gait`."""
        return self._column("gaits").astype(np.int8)

    @property
    def phases(self) -> Floats:
        """From 0 to 1 over a stride or a wing beat."""
        return self._column("phases")

    @property
    def radii(self) -> Floats:
        """In metres."""
        return self._column("radii")

    @property
    def lengths(self) -> Floats:
        """From nose to tail, in metres."""
        return self._column("lengths")

    @property
    def previous_positions(self) -> Floats:
        """Agents by 3: where each was before the last step, for drawing between two steps."""
        return self._column("previous_positions").reshape(-1, 3)

    @property
    def tags(self) -> NDArray[np.uint64]:
        """The game's own numbers: 0 until `set_tag` gives another."""
        return np.frombuffer(self._session.tags(), dtype=np.uint64)

    @property
    def actions(self) -> NDArray[np.int64]:
        """The action that each agent plays, as an index into `action_names`; 0 for none."""
        return self._column("actions").astype(np.int64)

    @property
    def action_times(self) -> Floats:
        """The seconds for which each agent has played its action."""
        return self._column("action_times")

    @property
    def colours(self) -> NDArray[np.int64]:
        """As 0xRRGGBB; -1 for an agent that has been given no `colour`."""
        return self._column("colours").astype(np.int64)

    @property
    def action_names(self) -> list[str]:
        """The names of the numbers in `actions`. The first is empty."""
        return list(self._call("action_names"))

    def index_of(self, agent: int) -> int:
        """An agent's row in the arrays. It holds until an agent leaves or is removed."""
        return int(self._call("index_of", agent=agent))

    def agents_near(self, at: Point, distance: float) -> NDArray[np.int64]:
        """The ids of the agents within `distance` of a point, nearest first."""
        return np.array(self._call("agents_near", at=at, distance=distance), dtype=np.int64)

    def route(self, agent: int) -> Route:
        """The path that an agent has yet to go, from where it is."""
        return _route(self._call("route", agent=agent))

    def crossing(self, agent: int) -> Crossing | None:
        """The link that an agent is on, if any."""
        found = self._call("crossing", agent=agent)
        return Crossing(**found | {"ends": np.array(found["ends"])}) if found else None

    def path(
        self,
        start: Point,
        goal: Point,
        *,
        group: Group | str | None = None,
        radius: float | None = None,
    ) -> Route | None:
        """The shortest path, if there is one, for a group's members or else a body of `radius`."""
        found = self._call("path", **{"from": start}, to=goal, group=group, radius=radius)
        return _route(found) if found else None

    def nearest(
        self, at: Point, *, group: Group | str | None = None, radius: float | None = None
    ) -> Floats | None:
        """The nearest point where such a body can stand, if there is any."""
        found = self._call("nearest", at=at, group=group, radius=radius)
        return np.array(found) if found else None

    def raycast(
        self,
        start: Point,
        end: Point,
        *,
        group: Group | str | None = None,
        radius: float | None = None,
    ) -> Hit | None:
        """Where a wall stops such a body on a straight line, if one does."""
        found = self._call("raycast", **{"from": start}, to=end, group=group, radius=radius)
        return Hit(at=np.array(found["at"]), normal=np.array(found["normal"])) if found else None

    def snapshot(self, *, with_level: bool = True) -> bytes:
        """The state as bytes. Without its 3D level, it fits only a world on that level."""
        return self._session.snapshot(with_level)

    def restore(self, snapshot: bytes | bytearray | memoryview) -> None:
        """Goes back, or on, to a snapshot. A scene's snapshot needs the same scene loaded."""
        self._session.restore(bytes(memoryview(snapshot)))

    def state_hash(self) -> int:
        """A hash that is equal after equal calls, in every language and on every platform."""
        return self._session.state_hash()

    def _call(self, method: str, /, **keys: object) -> Any:
        return json.loads(self._session.call(method, as_json(keys)))

    def _apply(self, method: str, agents: Agents, vectors: Point | Points) -> None:
        ids, numbers = np.fromiter(agents, dtype=np.uint64), np.asarray(vectors, dtype=np.float64)
        numbers = np.tile(numbers, len(ids)) if numbers.ndim == 1 else numbers
        self._session.apply_vectors(method, ids.tobytes(), numbers.tobytes())

    def _column(self, name: str) -> Floats:
        return np.frombuffer(self._session.column(name))


def _route(keys: Mapping[str, Any]) -> Route:
    return Route(points=np.array(keys["points"]), length=keys["length"])
