"""Runs the program, and reads its files with independent readers."""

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


def run_scene(folder, scene, arguments):
    """Runs a scene, asserts that it gives no warning, and returns the standard output."""
    (folder / "scene.toml").write_text(scene, encoding="utf-8")
    done = muster(folder, f"run scene.toml {arguments}")
    assert (done.returncode, done.stderr) == (0, "")
    return done.stdout


@dataclass
class CsvShot:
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
    """Asserts that a position and two axes, with z up, match a row of the CSV."""
    assert np.linalg.norm(position - numbers(row, "x y z")) < 0.002
    ahead, left = ahead / np.linalg.norm(ahead), left / np.linalg.norm(left)
    up = np.cross(ahead, left)
    angles = [np.arctan2(ahead[1], ahead[0]), np.arcsin(ahead[2]), np.arctan2(left[2], up[2])]
    errors = np.degrees(angles) - numbers(row, "heading pitch roll")
    assert np.abs((errors + 180) % 360 - 180).max() < 1


def read_gltf(path, times, node_name=""):
    """Checks a file with Khronos's validator, and returns the scene as three.js loads it."""
    command = ["node", HERE / "read_gltf.js", path, ",".join(map(str, times)), node_name]
    gltf = json.loads(subprocess.run(command, stdout=subprocess.PIPE, check=True).stdout)
    assert gltf["problems"] == []
    for node in gltf["nodes"]:
        # For each time, the node's three axes and its origin.
        node["frames"] = np.reshape(node.pop("matrices"), (-1, 4, 4))[..., :3] @ FROM_Y_UP
    gltf["vertices"] = np.array(gltf["vertices"]) @ FROM_Y_UP if node_name else None
    return gltf


def node_named(gltf, name):
    return next(node for node in gltf["nodes"] if node["name"] == name)


def open_usd(path):
    """Opens a stage, and checks it with all of USD's own validators."""
    stage = Usd.Stage.Open(str(path))
    validators = UsdValidation.ValidationRegistry().GetOrLoadAllValidators()
    assert len(validators) > 10
    errors = UsdValidation.ValidationContext(validators).Validate(stage)
    assert [error.GetErrorAsString() for error in errors] == []
    return stage


def foot_slide_ratio(vertices, times):
    """The median speed of the vertex on the ground, as a fraction of the body's speed."""
    heights = np.maximum(vertices[1:, :, 2], vertices[:-1, :, 2])
    moves = np.diff(vertices[..., :2], axis=0)[np.arange(len(heights)), heights.argmin(axis=1)]
    speeds = np.linalg.norm(moves, axis=1) / np.diff(times)
    is_planted = heights.min(axis=1) < 0.015 * vertices[..., 2].max()
    assert is_planted.mean() > 0.2
    travel = vertices[-1, :, :2].mean(axis=0) - vertices[0, :, :2].mean(axis=0)
    return np.median(speeds[is_planted]) / (np.linalg.norm(travel) / (times[-1] - times[0]))
