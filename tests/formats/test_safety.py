"""A run that cannot finish leaves the folder as it found it."""

import resource
import signal
import subprocess
import time

import pytest

from shots import MUSTER, muster

SCENE = """
    duration = {duration}
    group = [{{ name = "a", kind = "crowd", count = 300, at = [0, 0] }}]
    order = [{{ group = "a", go = {{ to = [90, 0] }} }}]
    camera = [{{ follow = "a" }}]
"""
EXTENSIONS = ["csv", "parquet", "glb", "usda", "gif", "png", "mp4"]


def prepare(folder, duration, names):
    (folder / "scene.toml").write_text(SCENE.format(duration=duration))
    for name in names:
        (folder / name).write_text("precious")
    return contents(folder)


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


def fill_the_disk():
    """Makes writes fail as on a full disk, once a file has 4 kB."""
    resource.setrlimit(resource.RLIMIT_FSIZE, (4096, 4096))


@pytest.mark.parametrize("extension", EXTENSIONS)
def test_a_full_disk_keeps_the_old_file(tmp_path, extension):
    before = prepare(tmp_path, 1, [f"old.{extension}", "old.json"])
    arguments = f"run scene.toml -o old.{extension} --report old.json --width 300"
    done = muster(tmp_path, arguments, preexec_fn=fill_the_disk)
    assert done.returncode == 1 and "disk has room" in done.stderr
    assert contents(tmp_path) == before


@pytest.mark.parametrize("signal_number", [signal.SIGINT, signal.SIGTERM])
def test_an_interruption_keeps_the_old_files(tmp_path, signal_number):
    names = [f"old.{extension}" for extension in EXTENSIONS]
    before = prepare(tmp_path, 9000, names)
    command = [MUSTER, "run", "scene.toml", "--width", "64", *(f"-o{name}" for name in names)]
    with subprocess.Popen(command, cwd=tmp_path, stderr=subprocess.PIPE, text=True) as run:
        while run.poll() is None and not any(
            path.stat().st_size for path in tmp_path.glob(".*.part")
        ):
            time.sleep(0.02)
        run.send_signal(signal_number)
        assert "no file was changed" in run.communicate()[1]
    assert (run.returncode, contents(tmp_path)) == (130, before)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("-o shot.fbx", ".glb or .usda"),
        ("-o none/shot.glb", "folder does not exist"),
        ("--report none/report.json", "folder does not exist"),
        ("--report scene.toml", "is an input"),
        ("-o ./old.mp4", "named twice"),
        ("--camera crane", "use one of `camera1`"),
        ("--frames 9-3", "frames 0 to 2592000"),
        ("--fps 24/0", "--fps"),
    ],
)
def test_bad_flags_are_refused_before_the_simulation_starts(tmp_path, arguments, message):
    before = prepare(tmp_path, 86400, ["old.mp4"])
    above = "" if "camera" in arguments else "--above"
    done = muster(tmp_path, f"run scene.toml -o old.mp4 {above} {arguments}", timeout=30)
    assert done.returncode == 2 and message in done.stderr
    assert contents(tmp_path) == before
