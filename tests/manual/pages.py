"""The manual's pages and their examples. Usage: pages.py LANGUAGE FOLDER

As a program it saves each example in that language as FOLDER/NUMBER.LANGUAGE.
"""

import re
import sys
from pathlib import Path
from typing import NamedTuple

ROOT = Path(__file__).resolve().parents[2]
PAGES = [
    ROOT / "README.md",
    ROOT / "CHANGELOG.md",
    *sorted(ROOT.glob("docs/*.md")),
    ROOT / "crates/engine/README.md",
    ROOT / "bindings/js/README.md",
]
FENCED = re.compile(r"^ *```(\S*)\n(.*?)^ *```$", re.MULTILINE | re.DOTALL)


class Example(NamedTuple):
    page: Path
    language: str
    text: str


def examples(language: str | None = None) -> list[Example]:
    found = (
        Example(page, *block) for page in PAGES for block in FENCED.findall(page.read_text("utf-8"))
    )
    return [example for example in found if language in (None, example.language)]


def save(language: str, folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    for number, example in enumerate(examples(language)):
        (folder / f"{number}.{language}").write_text(example.text, "utf-8")


if __name__ == "__main__":
    save(sys.argv[1], Path(sys.argv[2]))
