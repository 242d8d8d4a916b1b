"""The materials of the crowd's poses. Each is made once, so that the artist's edits to it stay."""

import hashlib
import json
from collections.abc import Callable
from typing import Any

import bpy

from muster._take import Part, Surface

from . import colours
from .characters import OWN_MATERIAL
from .player import COLOUR_ATTRIBUTE

# On a material that Muster made, what it was made from.
SOURCE = "muster_source"
FIGURE_ROUGHNESS = 0.85


def of_surface(surface: Surface, colour: int) -> list[bpy.types.Material]:
    return [_of_part(part, colour) for part in surface.materials]


def _of_part(part: Part, colour: int) -> bpy.types.Material:
    if part.material is None:
        return _made(f"#{colour:06X}", f"Muster #{colour:06X}", lambda it: _tint(it, colour))
    extras = part.material.get("extras")
    own = isinstance(extras, dict) and bpy.data.materials.get(str(extras.get(OWN_MATERIAL)))
    source = hashlib.sha256(json.dumps(part.material).encode() + (part.image or b"")).hexdigest()
    name = str(part.material.get("name", "Muster"))
    return own or _made(source, name, lambda material: _shade(material, part))


def _made(source: str, name: str, fill: Callable[[bpy.types.Material], None]) -> bpy.types.Material:
    material = next((it for it in bpy.data.materials if it.get(SOURCE) == source), None)
    if material is None:
        material = bpy.data.materials.new(name)
        material[SOURCE] = source
        if material.node_tree is None:
            material.use_nodes = True
        fill(material)
    return material


def _shader(material: bpy.types.Material) -> Any:
    return next(node for node in material.node_tree.nodes if node.type == "BSDF_PRINCIPLED")


def _feed(material: bpy.types.Material, kind: str) -> Any:
    """Adds a node that gives the base colour."""
    node = material.node_tree.nodes.new(kind)
    node.location = (-400, 300)
    material.node_tree.links.new(node.outputs["Color"], _shader(material).inputs["Base Color"])
    return node


def _tint(material: bpy.types.Material, colour: int) -> None:
    """A render shows each agent's own colour, and the solid view that of its group."""
    material.diffuse_color = (*colours.linear(colour), 1)
    _shader(material).inputs["Roughness"].default_value = FIGURE_ROUGHNESS
    node = _feed(material, "ShaderNodeAttribute")
    node.attribute_type, node.attribute_name = "INSTANCER", COLOUR_ATTRIBUTE


def _shade(material: bpy.types.Material, part: Part) -> None:
    surface, inputs = (
        (part.material or {}).get("pbrMetallicRoughness", {}),
        _shader(material).inputs,
    )
    material.diffuse_color = surface.get("baseColorFactor", (1, 1, 1, 1))
    inputs["Base Color"].default_value = material.diffuse_color
    has_map = "metallicRoughnessTexture" in surface
    inputs["Metallic"].default_value = 0 if has_map else surface.get("metallicFactor", 1)
    inputs["Roughness"].default_value = surface.get("roughnessFactor", 1)
    if part.image:
        image = bpy.data.images.new(material.name, 1, 1)
        image.pack(data=part.image, data_len=len(part.image))
        image.source = "FILE"
        _feed(material, "ShaderNodeTexImage").image = image
