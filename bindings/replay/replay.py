import sys
import time
from pathlib import Path

import muster


def replay(scene: str, steps: str, source: str = "", target: str = "") -> None:
    world = muster.World.load(scene)
    if source:
        world.restore(Path(source).read_bytes())
    seconds = []
    for _ in range(int(steps)):
        started = time.perf_counter()
        world.step()
        _state = world.positions, world.headings
        seconds.append(time.perf_counter() - started)
    if target:
        Path(target).write_bytes(world.snapshot())
    print(*seconds, f"{world.state_hash():016x}", sep="\n")


replay(*sys.argv[1:])
