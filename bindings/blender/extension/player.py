"""The geometry nodes that play a shot: they pick two frames of samples, and blend between them."""

from typing import Any

import bpy

POSES_NODE = "Poses"
COLOUR_ATTRIBUTE = "agent_colour"
# Blender 4.2 can only work out an index in single precision, which is exact up to this.
HAS_INTEGER_MATH = bpy.app.version >= (4, 3)
MAX_FLOAT_INDEX = 2**24
NODES_IN_A_COLUMN = 5


class _Builder:
    def __init__(self) -> None:
        self.tree = bpy.data.node_groups.new("Muster player", "GeometryNodeTree")
        self.tree.is_modifier = True
        for side in ("INPUT", "OUTPUT"):
            self.tree.interface.new_socket(
                "Geometry", in_out=side, socket_type="NodeSocketGeometry"
            )
        self.samples = self.node("NodeGroupInput").outputs[0]

    def node(self, kind: str, inputs: dict[str | int, Any] | None = None, **settings: Any) -> Any:
        """An input is a socket to link, or a value."""
        column, row = divmod(len(self.tree.nodes), NODES_IN_A_COLUMN)
        node = self.tree.nodes.new(kind)
        node.location = (220 * column, -260 * row)
        for name, value in settings.items():
            setattr(node, name, value)
        for key, value in (inputs or {}).items():
            socket = node.inputs[key] if isinstance(key, int) else _enabled(node.inputs, key)
            if isinstance(value, bpy.types.NodeSocket):
                self.tree.links.new(value, socket)
            else:
                socket.default_value = value
        return node

    def output(self, kind: str, inputs: dict[str | int, Any] | None = None, **settings: Any) -> Any:
        return next(it for it in self.node(kind, inputs, **settings).outputs if it.enabled)

    def math(self, operation: str, *operands: Any, kind: str = "ShaderNodeMath") -> Any:
        return self.output(kind, dict(enumerate(operands)), operation=operation)

    def index(self, frame: Any, figures: int) -> Any:
        kind = "FunctionNodeIntegerMath" if HAS_INTEGER_MATH else "ShaderNodeMath"
        own = self.output("GeometryNodeInputIndex")
        return self.math("MULTIPLY_ADD", frame, figures, own, kind=kind)

    def sample(self, name: str, kind: str, index: Any) -> Any:
        value = self.output("GeometryNodeInputNamedAttribute", {"Name": name}, data_type=kind)
        inputs: dict[str | int, Any] = {"Geometry": self.samples, "Value": value, "Index": index}
        return self.output("GeometryNodeSampleIndex", inputs, data_type=kind)

    def linear_colour(self, packed: Any) -> Any:
        """From 0xRRGGBB in sRGB."""
        channels = []
        for unit in (2**16, 2**8, 1):
            byte = self.math("MODULO", self.math("FLOOR", self.math("DIVIDE", packed, unit)), 256)
            base = self.math("MULTIPLY_ADD", byte, 1 / 255 / 1.055, 0.055 / 1.055)
            channels.append(self.math("POWER", base, 2.4))
        return self.output("FunctionNodeCombineColor", dict(enumerate(channels)))


def _enabled(sockets: Any, name: str) -> Any:
    return next(socket for socket in sockets if socket.enabled and socket.name == name)


def build(
    poses: bpy.types.Collection, shape: tuple[int, ...], start: int, rate: float
) -> bpy.types.NodeTree:
    """`shape` is the frames and the figures. Before and after the shot, its ends are held."""
    nodes, (frames, figures) = _Builder(), shape
    frame = nodes.node("GeometryNodeInputSceneTime").outputs["Frame"]
    elapsed = nodes.math("MULTIPLY", nodes.math("SUBTRACT", frame, start), rate)
    time = nodes.math("MINIMUM", nodes.math("MAXIMUM", elapsed, 0), frames - 1)
    earlier, later, nearest = (
        nodes.index(nodes.math(operation, time), figures)
        for operation in ("FLOOR", "CEIL", "ROUND")
    )
    fraction = nodes.math("FRACT", time)

    def blended(name: str, kind: str, mix: str) -> Any:
        first, second = (nodes.sample(name, kind, index) for index in (earlier, later))
        inputs: dict[str | int, Any] = {"Factor": fraction, "A": first, "B": second}
        return nodes.output("ShaderNodeMix", inputs, data_type=mix)

    position = blended("position", "FLOAT_VECTOR", "VECTOR")
    points = nodes.output("GeometryNodePoints", {"Count": figures, "Position": position})
    agent = nodes.sample("agent", "INT", nearest)
    points = nodes.output("GeometryNodeSetID", {0: points, "ID": agent})
    colour = nodes.linear_colour(nodes.sample("colour", "INT", nearest))
    points = nodes.output(
        "GeometryNodeStoreNamedAttribute",
        {0: points, "Name": COLOUR_ATTRIBUTE, "Value": colour},
        data_type="FLOAT_COLOR",
    )
    choices: dict[str | int, Any] = {"Collection": poses, "Separate Children": True}
    prototype = nodes.sample("prototype", "INT", nearest)
    instances = nodes.output(
        "GeometryNodeInstanceOnPoints",
        {
            "Points": points,
            "Selection": nodes.math("GREATER_THAN", prototype, -0.5),
            "Instance": nodes.output("GeometryNodeCollectionInfo", choices, name=POSES_NODE),
            "Pick Instance": True,
            "Instance Index": prototype,
            "Rotation": blended("rotation", "QUATERNION", "ROTATION"),
            "Scale": nodes.sample("size", "FLOAT", nearest),
        },
    )
    nodes.node("NodeGroupOutput", {0: instances})
    return nodes.tree


def poses_of(tree: bpy.types.NodeTree) -> bpy.types.Collection | None:
    node = tree.nodes.get(POSES_NODE)
    return node.inputs["Collection"].default_value if node else None
