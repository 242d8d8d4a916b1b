"""Groups and selections, which take orders."""

from __future__ import annotations

from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from ._types import Area, Part, Point, Points, Table, shape_of

if TYPE_CHECKING:
    from ._world import World


@dataclass(frozen=True)
class Party(ABC):
    """Agents who take orders together: a `Group`, or a `Selection`."""

    world: World

    @abstractmethod
    def _who(self) -> object: ...

    @property
    def is_done(self) -> bool:
        """Whether each agent that can do so has arrived or left."""
        return bool(self.world._call("is_done", who=self._who()))

    def order(self, **verb: object) -> None:
        """Gives any order of the scene file, such as `track=[[0, 0, 0], [5, 9, 0]]`."""
        self.world._call("order", who=self._who(), **verb)

    def go(
        self,
        to: Point | None = None,
        *,
        each: Points | None = None,
        via: Points | None = None,
        facing: float | None = None,
        leave: float | None = None,
        queue: bool | None = None,
        formation: str | Table | None = None,
        stop_for: tuple[Group | str, float] | None = None,
        **more: object,
    ) -> None:
        """Sends the agents `to` one goal, or `each` to its own. Each leaves once within `leave` of it.

        With `queue` they first finish their earlier orders, and with `formation` they march in that
        shape. `stop_for` is a group and a range: each stops while one of that group is so near.
        """
        self.order(
            go=dict(to=to, each=each, via=via, facing=facing, leave=leave, **more),
            queue=queue,
            formation=shape_of(formation),
            stop_for=stop_for and {"group": stop_for[0], "range": stop_for[1]},
        )

    def patrol(self, points: Points, **more: object) -> None:
        """Makes the agents repeat a closed pattern."""
        self.order(patrol=dict(points=points, **more))

    def drive(self, herd: Group | str, into: Area, **more: object) -> None:
        """Makes the agents shepherds, who bring a herd in."""
        self.order(drive=dict(herd=herd, into=into, **more))

    def steer(self, velocity: Point) -> None:
        """Makes the agents move at a velocity, as far as walls and other agents allow."""
        self.order(steer=velocity)

    def follow(self, agent: int, distance: float) -> None:
        """Makes the agents keep within `distance` of an agent."""
        self.order(follow={"agent": agent, "distance": distance})

    def chase(self, group: Group | str) -> None:
        """Each agent goes after the nearest member of another group."""
        self.order(chase=group)

    def set(self, **settings: object) -> None:
        """Changes settings, such as `speed`. This interrupts nothing."""
        self.order(set=settings)

    def halt(self) -> None:
        """Stops the agents."""
        self.order(halt=True)

    def pause(self) -> None:
        """Stops the agents where they are. They keep their orders."""
        self.world._call("pause", who=self._who())

    def resume(self) -> None:
        """Lets paused agents go on."""
        self.world._call("resume", who=self._who())


@dataclass(frozen=True)
class Selection(Party):
    """Some agents, of any groups."""

    agents: tuple[int, ...]

    def _who(self) -> object:
        return self.agents

    def remove(self) -> None:
        """Takes the agents out of the world."""
        self.world._call("remove_agents", agents=self.agents)


@dataclass(frozen=True)
class Group(Party):
    """A crowd, formation, flock or herd."""

    id: int

    def _who(self) -> object:
        return self.id

    def __index__(self) -> int:
        return self.id

    @property
    def name(self) -> str | None:
        """Its name, if it has one."""
        name: str | None = self.world._call("group", group=self.id)["name"]
        return name

    @property
    def members(self) -> NDArray[np.int64]:
        """Its members' ids, oldest first."""
        return np.array(self.world._call("members", group=self.id), dtype=np.int64)

    def add_agent(self, at: Point) -> int:
        """Adds one member, and gives its id."""
        return int(self.world._call("add_agent", group=self.id, at=at))

    def form(
        self,
        shape: str | Table | None = None,
        *,
        spacing: float | None = None,
        facing: float | None = None,
        **more: object,
    ) -> None:
        """Changes a formation's shape or front. A shape without keys can be just its kind."""
        self.order(form=dict(shape=shape_of(shape), spacing=spacing, facing=facing, **more))

    def split(self, into: Group | str, count: int, part: Part) -> None:
        """The members that stand in that part of the formation join another group."""
        self.order(split={"into": into, "count": count, "part": part})

    def merge(self, into: Group | str) -> None:
        """All members join another group."""
        self.order(merge={"into": into})

    def remove(self) -> None:
        """Takes it and its members out of the world."""
        self.world._call("remove_group", group=self.id)
