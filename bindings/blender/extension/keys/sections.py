"""The scene file's top-level tables, and what each holds beside its keys' fields."""

import json
from typing import Any

import bpy

from .. import toml_text
from ..errors import SetUpError
from ..places import AREA_KEYS, Table
from .fields import Reading, Writing
from .tables import SCHEMA, OrderField, TableField

GROUND_SHAPE_KEYS = tuple(
    key for key in SCHEMA["properties"]["ground"]["properties"] if key != "ceiling"
)
OBSTACLE_SHAPE_KEYS = (*AREA_KEYS, "base", "height")


class Section:
    """The keys of one table. Objects give the keys that its fields omit."""

    def __init__(self, table: TableField) -> None:
        self.table, self.group = table, table.group
        self.group.__annotations__ |= {
            "more": bpy.props.StringProperty(
                name="More Keys",
                description="Keys as a scene file writes them, between commas, for what the fields "
                'cannot hold: colour = ["#C8402B", "#1F6FB5"]',
            ),
            "exact": bpy.props.StringProperty(options={"HIDDEN"}),
        }

    def shown(self, held: Any, reading: Reading, culprit: str) -> Table:
        """The keys as the panel shows them."""
        try:
            more = toml_text.parse_value(f"{{ {held.more} }}")
            return _merged(more, self.table.read_keys(held, reading))
        except ValueError as error:
            raise SetUpError(culprit, str(error), "mend it in Muster's panel") from None

    def write(self, held: Any, table: Table, writing: Writing) -> None:
        held.more = toml_text.pairs_text(self.table.write_keys(held, table, writing))

    def draw(self, layout: bpy.types.UILayout, held: Any, kind: str | None = None) -> None:
        column = layout.column()
        self.table.draw_keys(column, held, kind)
        column.prop(held, "more", text="", placeholder="More keys")


def remember(held: Any, original: Table, shown: Table) -> None:
    """Notes each value of a scene file that Blender shows differently.

    Blender holds numbers in single precision and a circle as a mesh, and the least difference would
    give another shot. So the file's own value counts for as long as Blender's has not changed.
    """
    pairs = {key: [original.get(key), shown.get(key)] for key in {*original, *shown}}
    held.exact = json.dumps(
        {key: pair for key, pair in sorted(pairs.items()) if pair[0] != pair[1]}
    )


def exact(held: Any, shown: Table) -> Table:
    """Undoes what `remember` noted."""
    pairs = json.loads(held.exact or "{}").items()
    table = shown | {key: original for key, (original, then) in pairs if shown.get(key) == then}
    return {key: value for key, value in table.items() if value is not None}


def _merged(below: Table, above: Table) -> Table:
    both = [
        key for key in above if isinstance(above[key], dict) and isinstance(below.get(key), dict)
    ]
    return below | above | {key: _merged(below[key], above[key]) for key in both}


def _section(key: str, omit: tuple[str, ...] = ()) -> Section:
    schema = SCHEMA["properties"][key]
    return Section(TableField(key, schema | schema.get("items", {}), key, omit))


_LISTS = [key for key, schema in SCHEMA["properties"].items() if schema.get("type") == "array"]

# Unless these are set, the timeline gives them.
_TIMELINE = {
    "duration": {"type": "number", "description": "The shot's length. Default: the timeline's"},
    "fps": {"type": "number", "description": "Frames stored a second. Default: the timeline's"},
}
_SHOT = SCHEMA | {"properties": SCHEMA["properties"] | _TIMELINE}

SHOT = Section(TableField("shot", _SHOT, "shot", (*_LISTS, "ground", "version")))
GROUND = _section("ground", GROUND_SHAPE_KEYS)
OBSTACLE = _section("obstacle", OBSTACLE_SHAPE_KEYS)
GROUP = _section("group", ("at", "facing"))
ORDER = Section(OrderField("order", SCHEMA["properties"]["order"]["items"], "order", ("group",)))
# The lists that belong to no object, such as zones and links.
OTHERS = {key: _section(key) for key in _LISTS if key not in ("obstacle", "group", "order")}
