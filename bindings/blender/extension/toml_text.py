"""Writes a scene's tables as TOML, and remembers what each line came from."""

import json
import re
import tomllib
from dataclasses import dataclass, field
from typing import Any

from .places import Table


@dataclass
class SceneText:
    lines: list[str] = field(default_factory=list)
    culprits: list[str] = field(default_factory=list)
    """For each line, the object or panel that a message about it should name."""

    def add(self, header: str, table: Table, culprit: str) -> None:
        lines = ["", header] if header else []
        lines += [f"{_key(key)} = {value_text(value)}" for key, value in table.items()]
        self.lines += lines
        self.culprits += [culprit] * len(lines)

    def encode(self) -> bytes:
        return "\n".join([*self.lines, ""]).encode()


def value_text(value: Any) -> str:
    if isinstance(value, dict):
        return f"{{ {pairs_text(value)} }}" if value else "{}"
    if isinstance(value, list):
        return f"[{', '.join(map(value_text, value))}]"
    if isinstance(value, float):
        return repr(value)
    return json.dumps(value, ensure_ascii=False, default=str).replace("\x7f", "\\u007f")


def pairs_text(table: Table) -> str:
    return ", ".join(f"{_key(key)} = {value_text(value)}" for key, value in table.items())


def parse_value(text: str) -> Any:
    """Raises a `ValueError` if the text is not one value."""
    try:
        return tomllib.loads(f"value = {text}")["value"]
    except tomllib.TOMLDecodeError:
        raise ValueError(f"`{text}` is not written as in a scene file") from None


def _key(key: str) -> str:
    return key if re.fullmatch(r"[A-Za-z0-9_-]+", key) else value_text(key)
