"""Colours as the engine writes them, 0xRRGGBB in sRGB, and as Blender holds them, in linear light."""

from collections.abc import Iterable

from mathutils import Color


def linear(colour: int) -> tuple[float, ...]:
    channels = [channel / 255 for channel in colour.to_bytes(3, "big")]
    return tuple(Color(channels).from_srgb_to_scene_linear())


def packed(light: Iterable[float]) -> int:
    channels = Color(tuple(light)).from_scene_linear_to_srgb()
    return int.from_bytes(bytes(round(255 * min(max(it, 0), 1)) for it in channels), "big")
