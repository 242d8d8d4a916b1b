"""How fast does a room empty? A sweep over seeds, door widths and paces, on Dask.

It runs on this machine, or with `--cluster ADDRESS` on a cluster whose workers have Muster
installed. Each scene travels as a dictionary, so the workers need no files.
"""

import argparse
import itertools

import numpy as np
from distributed import Client, LocalCluster

import muster

DOORS = (1.2, 1.8, 2.4)
SPEEDS = (1.0, 1.6)


def seconds_to_empty(door: float, speed: float, seed: int, count: int) -> float:
    room = muster.box((-6, 0), (10, 11))
    guests = {"name": "guests", "kind": "crowd", "count": count, "area": room, "speed": speed}
    scene = {
        "duration": 20 + count,
        "fps": 10,
        "ground": {"size": (24, 12)},
        "obstacle": [muster.box((0, side * (door / 2 + 4)), (0.6, 8)) for side in (-1, 1)],
        "group": [guests],
        "order": [{"group": "guests", "go": {"to": (4, 0), "leave": 1.5}}],
    }
    shot = muster.run(scene, seed=seed)
    return float(shot.times[(shot.positions[..., 0] < 0).any(axis=1)][-1])


def print_sweep(client: Client, seeds: int, count: int) -> None:
    runs = {
        setting: [client.submit(seconds_to_empty, *setting, seed, count) for seed in range(seeds)]
        for setting in itertools.product(DOORS, SPEEDS)
    }
    print("door, m  pace, m/s  empty after, s")
    for (door, speed), futures in runs.items():
        seconds = np.array(client.gather(futures))
        print(f"{door:7}  {speed:9}  {seconds.mean():8.1f} ± {seconds.std():.1f}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--cluster", metavar="ADDRESS", help="the address of a Dask scheduler")
    parser.add_argument("--seeds", type=int, default=8, help="runs for each setting")
    parser.add_argument("--count", type=int, default=80, help="people in the room")
    arguments = parser.parse_args()
    if arguments.cluster:
        with Client(arguments.cluster) as client:
            print_sweep(client, arguments.seeds, arguments.count)
    else:
        # Muster releases the GIL, so one worker with a thread for each core is enough.
        cluster = LocalCluster(n_workers=1, host="127.0.0.1", dashboard_address=None)
        with cluster, Client(cluster) as client:
            print_sweep(client, arguments.seeds, arguments.count)


if __name__ == "__main__":
    main()
