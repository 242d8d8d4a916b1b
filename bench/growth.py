"""How time and memory grow with each dimension of a job: at a usual size, and at ten times that.

Usage: python3 bench/growth.py PROGRAM [CASE ...]
"""

import math
import os
import random
import struct
import subprocess
import sys
import tempfile
import zlib
from collections.abc import Callable, Iterable
from pathlib import Path

# Writes a job of the given size into the working folder, and returns the program's arguments.
Job = Callable[[int], str]
CASES: list[tuple[str, int, Job]] = []
CHECK = "check scene.toml"
ONE_AGENT = "group = [{ name = 'a', kind = 'crowd', positions = [[0, 0]] }]"
MARCH = """
    group = [{ name = 'a', kind = 'formation', count = 100, at = [0, 0] }]
    order = [{ group = 'a', patrol = { points = [[0, 0], [40, 0], [20, 30]] } }]
"""


def case(usual: int) -> Callable[[Job], Job]:
    def register(job: Job) -> Job:
        CASES.append((job.__name__, usual, job))
        return job

    return register


def scene(*lines: str, duration: float = 0) -> None:
    Path("scene.toml").write_text("\n".join([f"duration = {duration}", *lines]))


def toml_array(key: str, items: Iterable[str]) -> str:
    return f"{key} = [\n" + ",\n".join(items) + "]"


def lattice(count: int, pitch: float) -> list[list[float]]:
    side = math.ceil(math.sqrt(count))
    return [[k % side * pitch, k // side * pitch] for k in range(count)]


def hills(side: int, pitch: float) -> str:
    """Bakes a square level of this many squares each way."""
    points = lattice((side + 1) ** 2, pitch)
    lines = [f"v {x} {math.sin(x / 7) * math.cos(z / 9):.4f} {z}" for x, z in points]
    firsts = (row * (side + 1) + column + 1 for row in range(side) for column in range(side))
    lines += (f"f {k} {k + side + 1} {k + side + 2} {k + 1}" for k in firsts)
    Path("level.obj").write_text("\n".join(lines))
    return "bake level.obj -o level.navmesh"


@case(20_000)
def agents(count: int) -> str:
    scene(f"group = [{{ name = 'a', kind = 'crowd', count = {count}, at = [0, 0] }}]")
    return CHECK


@case(1000)
def groups(count: int) -> str:
    group = "{{ name = '{}', kind = 'crowd', count = 10, at = {} }}".format
    scene(toml_array("group", (group(k, at) for k, at in enumerate(lattice(count, 8)))))
    return CHECK


@case(5000)
def orders(count: int) -> str:
    group = "{{ name = '{0}', kind = 'crowd', positions = [[{0}, 0]] }}".format
    order = "{{ group = '{}', after = '{}', go = {{ to = [{}, 9] }} }}".format
    chain = (order(k % 2, 1 - k % 2, k % 50) for k in range(1, count))
    scene(
        toml_array("group", map(group, "01")),
        toml_array("order", ["{group='0',halt=true}", *chain]),
    )
    return CHECK


@case(2000)
def obstacles(count: int) -> str:
    box = "{{ box = {{ at = [{}, {}], size = [2, 3], angle = 20 }} }}".format
    scene(ONE_AGENT, toml_array("obstacle", (box(x + 4, y + 4) for x, y in lattice(count, 8))))
    return CHECK


@case(60)
def seconds(duration: int) -> str:
    scene(MARCH, duration=duration)
    return "run scene.toml -o shot.csv --threads 1"


@case(5000)
def metres(far: int) -> str:
    """Two crowds and their obstacles, this far from the origin."""
    ends = [[-far, -far], [far, far]]
    group = "{{ name = '{0}', kind = 'crowd', count = 500, at = {0} }}".format
    order = "{{ group = '{}', go = {{ to = [0, 0] }} }}".format
    tower = "{{ circle = {{ at = {}, radius = 2 }} }}".format
    parts = [("group", group), ("order", order), ("obstacle", tower)]
    scene(*(toml_array(key, map(part, ends)) for key, part in parts), duration=5)
    return "run scene.toml -o shot.csv --fps 1 --threads 1"


@case(2000)
def corners(count: int) -> str:
    """A wavy shore, with a corner every metre or so."""
    turns = [(math.tau * k / count, count / 7 + 3 * math.sin(k / 3)) for k in range(count)]
    ring = [[round(far * math.cos(turn), 3), round(far * math.sin(turn), 3)] for turn, far in turns]
    scene(ONE_AGENT, f"ground = {{ outline = {ring} }}")
    return CHECK


@case(65_536)
def tiles(count: int) -> str:
    side, rng = math.isqrt(count), random.Random(1)
    rows = ("".join(rng.choices(".@", [50, 1], k=side)) for _ in range(side))
    Path("a.map").write_text(f"type octile\nheight {side}\nwidth {side}\nmap\n" + "\n".join(rows))
    return "bake a.map -o mesh.obj"


@case(100_000)
def triangles(count: int) -> str:
    side = math.isqrt(count // 2)
    return hills(side, 60 / side)


@case(400_000)
def voxel_columns(count: int) -> str:
    return hills(40, 0.15 * math.sqrt(count) / 40)


@case(1_000_000)
def pixels_read(count: int) -> str:
    side = math.isqrt(count)
    rows = b"".join(b"\0" + bytes(row) + b"\xff" * (side - row) for row in range(side))
    header = b"IHDR" + struct.pack(">II5B", side, side, 8, 0, 0, 0, 0)
    chunks = (
        struct.pack(">I", len(chunk) - 4) + chunk + struct.pack(">I", zlib.crc32(chunk))
        for chunk in [header, b"IDAT" + zlib.compress(rows), b"IEND"]
    )
    Path("a.png").write_bytes(b"\x89PNG\r\n\x1a\n" + b"".join(chunks))
    shape = "shape = { kind = 'image', file = 'a.png' }"
    scene(f"group = [{{ name = 'a', kind = 'formation', count = 200, at = [0, 0], {shape} }}]")
    return CHECK


@case(500_000)
def pixels_written(count: int) -> str:
    scene(MARCH, "camera = [{ follow = 'a', aspect = 1 }]", duration=0.2)
    return f"run scene.toml -o shot.gif --width {math.isqrt(count)} --threads 1"


@case(50_000)
def table_rows(count: int) -> str:
    Path("a.csv").write_text("x,y\n" + "\n".join(f"{x},{y}" for x, y in lattice(count, 1.5)))
    scene("group = [{ name = 'a', kind = 'crowd', positions = 'a.csv' }]")
    return CHECK


@case(1_000_000)
def scene_bytes(count: int) -> str:
    keys = [[k / 8, k % 97 / 4, k % 89 / 4] for k in range(count // 23)]
    scene(ONE_AGENT, f"order = [{{ group = 'a', track = {keys} }}]")
    return CHECK


def measure(program: Path, job: Job, size: int) -> tuple[float, float]:
    """The job's CPU seconds, and its peak memory in megabytes."""
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        # GNU time is small. A child of this script would count the script's own memory.
        command = ["time", "--format=%U %S %M", str(program), *job(size).split()]
        done = subprocess.run(command, capture_output=True, text=True, check=False)
    if done.returncode:
        sys.exit(done.stderr)
    user, system, kilobytes = map(float, done.stderr.splitlines()[-1].split())
    return user + system, kilobytes / 1024


def main() -> None:
    program, wanted = Path(sys.argv[1]).resolve(), sys.argv[2:]
    print("| dimension | usual size | seconds | at ten times | MB | at ten times |")
    print("|---|---|---|---|---|---|")
    for name, usual, job in CASES:
        if name in wanted or not wanted:
            (time, memory), (more_time, more_memory) = (
                measure(program, job, size) for size in (usual, 10 * usual)
            )
            figures = f"{time:.2f} | {more_time:.2f} | {memory:.0f} | {more_memory:.0f}"
            print(f"| {name.replace('_', ' ')} | {usual:,} | {figures} |", flush=True)


if __name__ == "__main__":
    main()
