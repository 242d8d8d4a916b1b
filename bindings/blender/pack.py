"""Packs the extension and the Python package's wheels into a zip, and prints its path.

Usage: python pack.py FOLDER WHEEL...
"""

import json
import sys
import zipfile
from pathlib import Path

HERE = Path(__file__).parent
MANIFEST = "blender_manifest.toml"
# Blender's names, by a part of a wheel's platform tag.
SYSTEMS = {"linux": "linux", "macosx": "macos", "win": "windows"}
PROCESSORS = {"x86_64": "x64", "amd64": "x64", "aarch64": "arm64", "arm64": "arm64"}


def platform_of(wheel: Path) -> str:
    tag = wheel.stem.rpartition("-")[2]
    names = [[name for part, name in it.items() if part in tag] for it in (SYSTEMS, PROCESSORS)]
    if not all(names):
        sys.exit(f"error: {wheel} is not a wheel for a platform that Blender runs on")
    return f"{names[0][0]}-{names[1][0]}"


def pack(folder: Path, wheels: list[Path]) -> Path:
    platforms, version = sorted(map(platform_of, wheels)), wheels[0].name.split("-")[1]
    keys = {"version": version, "platforms": platforms}
    keys["wheels"] = [f"./wheels/{wheel.name}" for wheel in wheels]
    source = HERE / "extension"
    manifest = "".join(f"{key} = {json.dumps(value)}\n" for key, value in keys.items())
    target = folder / f"muster_crowd-{version}-{'+'.join(platforms)}.zip"
    folder.mkdir(parents=True, exist_ok=True)
    with zipfile.ZipFile(target, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr(MANIFEST, manifest + (source / MANIFEST).read_text("utf-8"))
        for path in sorted(source.rglob("*.py")):
            archive.write(path, path.relative_to(source))
        for path in sorted(HERE.parent.parent.glob("LICENSE-*")):
            archive.write(path, path.name)
        for wheel in wheels:
            archive.write(wheel, f"wheels/{wheel.name}", zipfile.ZIP_STORED)
    return target


if __name__ == "__main__":
    if len(sys.argv) < 3:
        sys.exit(__doc__)
    print(pack(Path(sys.argv[1]), [Path(argument) for argument in sys.argv[2:]]))
