"""Runs the program, and reads its files with readers that owe nothing to it."""

import csv
import json
import os
import subprocess
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from pxr import Usd, UsdValidation

HERE = Path(__file__).parent
ROOT = HERE.parent.parent
MUSTER = os.environ.get("MUSTER", str(ROOT / "target" / "debug" / "muster"))
# From a row vector with y up to one with z up.
FROM_Y_UP = np.array([[1.0, 0, 0], [0, 0, 1], [0, -1, 0]])


def muster(folder, arguments, **options):
    command = [MUSTER, *arguments.split()]
    return subprocess.run(
        command, cwd=folder, check=False, capture_output=True, encoding="utf-8", **options
    )


def shoot(folder, scene, arguments):
    """Runs a scene that is to give no warning, and returns what was printed."""
    (folder / "scene.toml").write_text(scene, encoding="utf-8")
    done = muster(folder, f"run scene.toml {arguments}")
    assert (done.returncode, done.stderr) == (0, "")
    return done.stdout


@dataclass
class Table:
    """A CSV file's rows, by frame and then by id."""

    frames: dict[int, dict[int, dict[str, str]]]
    times: list[float]

    @classmethod
    def read(cls, path):
        frames, times = {}, {}
        with path.open(encoding="utf-8", newline="") as file:
            for row in csv.DictReader(file):
                frames.setdefault(int(row["frame"]), {})[int(row["id"])] = row
                times[int(row["frame"])] = float(row["time"])
        return cls(frames, list(times.values()))


def numbers(row, names):
    return np.array([float(row[name]) for name in names.split()])


def assert_pose(row, position, ahead, left):
    """Holds a place and two axes, with z up, against a row of the CSV."""
    assert np.linalg.norm(position - numbers(row, "x y z")) < 0.002
    ahead, left = ahead / np.linalg.norm(ahead), left / np.linalg.norm(left)
    up = np.cross(ahead, left)
    angles = [np.arctan2(ahead[1], ahead[0]), np.arcsin(ahead[2]), np.arctan2(left[2], up[2])]
    errors = np.degrees(angles) - numbers(row, "heading pitch roll")
    assert np.abs((errors + 180) % 360 - 180).max() < 1


def read_gltf(path, times, watched=""):
    """What three.js makes of a file that Khronos's validator has nothing against."""
    command = ["node", HERE / "read_gltf.js", path, ",".join(map(str, times)), watched]
    found = json.loads(subprocess.run(command, stdout=subprocess.PIPE, check=True).stdout)
    assert found["complaints"] == []
    for node in found["nodes"]:
        # By time: the node's three axes and its origin.
        node["frames"] = np.reshape(node.pop("matrices"), (-1, 4, 4))[..., :3] @ FROM_Y_UP
    found["vertices"] = np.array(found["vertices"]) @ FROM_Y_UP if watched else None
    return found


def named(found, name):
    return next(node for node in found["nodes"] if node["name"] == name)


def open_usd(path):
    """A stage that all of USD's own validators have nothing against."""
    stage = Usd.Stage.Open(str(path))
    validators = UsdValidation.ValidationRegistry().GetOrLoadAllValidators()
    assert len(validators) > 10
    errors = UsdValidation.ValidationContext(validators).Validate(stage)
    assert [error.GetErrorAsString() for error in errors] == []
    return stage


def sliding(vertices, times):
    """How fast what touches the ground moves, as a median share of the body's speed."""
    heights = np.maximum(vertices[1:, :, 2], vertices[:-1, :, 2])
    moves = np.diff(vertices[..., :2], axis=0)[np.arange(len(heights)), heights.argmin(axis=1)]
    speeds = np.linalg.norm(moves, axis=1) / np.diff(times)
    is_planted = heights.min(axis=1) < 0.015 * vertices[..., 2].max()
    assert is_planted.mean() > 0.2
    travel = vertices[-1, :, :2].mean(axis=0) - vertices[0, :, :2].mean(axis=0)
    return np.median(speeds[is_planted]) / (np.linalg.norm(travel) / (times[-1] - times[0]))
