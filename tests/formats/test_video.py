import json
import os
import subprocess

import numpy as np
import pytest

from shots import muster, open_usd, read_gltf, run_scene

# A red walker crosses the picture, and passes behind a wall in the middle.
SCENE = """
    duration = 4
    fps = 23.976
    preroll = 1
    obstacle = [{ box = { at = [0, -3], size = [1.4, 0.2] }, height = 3 }]
    camera = [
      { name = "side", at = [0, -10, 1], look_at = [0, 0, 1], lens = 36, aspect = 2 },
      { name = "dolly", follow = "a", offset = [0, 5, 0], lag = 0 },
    ]
    group = [{ name = "a", kind = "crowd", positions = [[-5.5, 0]], speed = 2, colour = "#ff0000" }]
    order = [{ group = "a", go = { to = [50, 0] } }]
"""


def decode_video(path):
    """The stream's ffprobe data, and a mask of red pixels, indexed by frame, row and column."""
    probe = ["ffprobe", "-v", "error", "-show_streams", "-of", "json", path]
    (stream,) = json.loads(subprocess.check_output(probe))["streams"]
    decode = ["ffmpeg", "-v", "error", "-i", path, "-vsync", "0", "-pix_fmt", "rgb24"]
    pixels = np.frombuffer(subprocess.check_output([*decode, "-f", "rawvideo", "-"]), np.uint8)
    pixels = pixels.reshape(-1, stream["height"], stream["width"], 3).astype(int)
    return stream, pixels[..., 0] > pixels[..., 1] + 70


def red_columns(red):
    return [np.nonzero(frame)[1].mean() if frame.any() else None for frame in red]


@pytest.mark.parametrize("name", ["shot.mp4", "shot.gif"])
def test_a_camera_shows_an_agent_where_its_lens_puts_it(tmp_path, name):
    run_scene(tmp_path, SCENE, f"-o {name} -o shot.csv --width 320")
    stream, red = decode_video(tmp_path / name)
    assert (stream["width"], stream["height"], len(red)) == (320, 160, 97)
    xs = np.loadtxt(tmp_path / "shot.csv", delimiter=",", skiprows=1, usecols=4)
    assert xs.min() < -3 and xs.max() > 3
    for x, column in zip(xs, red_columns(red), strict=True):
        if abs(x) < 0.4:
            assert column is None
        elif abs(x) > 1.6:
            assert column == pytest.approx(160 + 32 * x, abs=3)
    assert np.nonzero(red[0])[0].min() == pytest.approx(80 - 32 * 0.8, abs=3)


def test_a_camera_keeps_its_group_in_the_middle(tmp_path):
    run_scene(tmp_path, SCENE, "-o shot.mp4 --width 160 --camera dolly --frames 10-30")
    stream, red = decode_video(tmp_path / "shot.mp4")
    assert (stream["r_frame_rate"], stream["pix_fmt"]) == ("24000/1001", "yuv420p")
    assert red_columns(red) == pytest.approx([80] * 21, abs=3)


def test_a_video_from_above_shows_the_whole_trajectory(tmp_path):
    run_scene(tmp_path, SCENE, "-o shot.mp4 --width 201 --above --fps 10")
    columns = red_columns(decode_video(tmp_path / "shot.mp4")[1])
    assert len(columns) == 41 and min(np.diff(columns)) > 0 and columns[-1] - columns[0] > 100


def test_a_missing_ffmpeg_is_named_and_nothing_is_written(tmp_path):
    (tmp_path / "scene.toml").write_text(SCENE)
    environment = {**os.environ, "PATH": str(tmp_path), "MUSTER_FFMPEG": "ffmpeg"}
    done = muster(tmp_path, "run scene.toml -o shot.csv -o shot.mp4", env=environment)
    assert done.returncode == 1 and "ffmpeg, which is missing" in done.stderr
    assert os.listdir(tmp_path) == ["scene.toml"]


def test_a_video_has_the_colours_of_a_gif(tmp_path):
    run_scene(tmp_path, SCENE, "-o shot.mp4 -o shot.gif --width 200 --above --frames 0")
    decode = ["-vframes", "1", "-vf", "crop=200:30:0:0", "-pix_fmt", "rgb24", "-f", "rawvideo", "-"]
    means = []
    for name in ("shot.mp4", "shot.gif"):
        pixels = subprocess.check_output(["ffmpeg", "-v", "error", "-i", tmp_path / name, *decode])
        means.append(np.frombuffer(pixels, np.uint8).reshape(-1, 3).mean(axis=0))
    assert means[0] == pytest.approx(means[1], abs=3)


@pytest.mark.parametrize(
    ("script", "cause"),
    [
        ("cat >/dev/null", "wrote nothing"),
        ("exit 0", "ffmpeg ended"),
        ("echo Unknown encoder >&2; exit 1", "ffmpeg says: Unknown encoder"),
    ],
)
def test_an_ffmpeg_that_makes_no_video_is_blamed_and_the_old_video_stays(tmp_path, script, cause):
    (tmp_path / "scene.toml").write_text(SCENE)
    (tmp_path / "shot.mp4").write_text("precious")
    (tmp_path / "ffmpeg").write_text(f"#!/bin/sh\n{script}\n")
    (tmp_path / "ffmpeg").chmod(0o755)
    environment = {**os.environ, "MUSTER_FFMPEG": str(tmp_path / "ffmpeg")}
    done = muster(tmp_path, "run scene.toml -o shot.mp4 --width 64", env=environment)
    assert done.returncode == 1 and cause in done.stderr and "disk" not in done.stderr
    assert (tmp_path / "shot.mp4").read_text() == "precious"


def test_a_member_keeps_its_colour_through_a_split_in_every_format(tmp_path):
    scene = """
        duration = 1
        fps = 2
        group = [{ name = "a", kind = "formation", count = 4, at = [0, 0], colour = "#ff0000" }]
        order = [{ group = "a", time = 0.2, split = { into = "wing", count = 2, part = "left" } }]
        camera = [{ at = [6, 0, 2], look_at = [0, 0, 1] }]
    """
    for view in ("--above", "--camera camera1"):
        run_scene(tmp_path, scene, f"-o shot.mp4 --width 200 {view}")
        before, _, after = decode_video(tmp_path / "shot.mp4")[1].sum(axis=(1, 2))
        assert after == pytest.approx(before, rel=0.1) and before > 50
    run_scene(tmp_path, scene, "-o shot.glb -o shot.usda --frames 2")
    nodes = read_gltf(tmp_path / "shot.glb", [0])["nodes"]
    assert [node["colour"] for node in nodes if "id" in node] == ["ff0000"] * 4
    stage = open_usd(tmp_path / "shot.usda")
    materials = stage.GetPrimAtPath("/Shot/Materials").GetChildren()
    assert not any("wing" in it.GetName() + it.GetDisplayName() for it in materials)
