"""A deterministic crowd engine: direct groups, not individuals.

`run` plays a scene into NumPy arrays, and a `World` is stepped by hand. Keyword arguments are the
scene file's keys, with its defaults. Units are metres, seconds and degrees.
"""

from ._error import MusterError, MusterWarning
from ._native import __version__, set_threads
from ._parties import Group, Party, Selection
from ._results import Crossing, Event, Gait, Hit, Route
from ._shot import Shot, run
from ._types import Area, Axes, Point, box, circle, polygon
from ._world import World

__all__ = [
    "Area",
    "Axes",
    "Crossing",
    "Event",
    "Gait",
    "Group",
    "Hit",
    "MusterError",
    "MusterWarning",
    "Party",
    "Point",
    "Route",
    "Selection",
    "Shot",
    "World",
    "__version__",
    "box",
    "circle",
    "polygon",
    "run",
    "set_threads",
]
