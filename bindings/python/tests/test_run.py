import pickle
import subprocess
import sys
import tomllib
from pathlib import Path

import numpy as np
import pytest
from distributed import LocalCluster

import muster

EXAMPLES = Path(__file__).parents[1] / "examples"
SCENE = """
duration = 6
fps = 24
group = [
  { name = "stays", kind = "crowd", count = 2, area.circle = { at = [0, 9], radius = 3 } },
  { name = "goes", kind = "crowd", positions = "start.csv" },
]
order = [{ group = "goes", go = { to = [5, 0], leave = 1 } }]
"""
FILES = {"start.csv": b"x,y\n0,0\n"}


@pytest.fixture
def path(tmp_path):
    (tmp_path / "start.csv").write_bytes(FILES["start.csv"])
    (tmp_path / "scene.toml").write_text(SCENE)
    return tmp_path / "scene.toml"


def test_positions_are_frames_by_agents_by_three_with_nan_for_those_who_have_left(path):
    shot = muster.run(str(path))
    assert shot.positions.shape == (145, 3, 3)
    assert shot.times == pytest.approx(np.arange(145) / 24)
    (leaver,) = shot.members("goes")
    is_there = ~np.isnan(shot.positions[:, leaver, 0])
    last = np.flatnonzero(is_there)[-1]
    assert is_there[: last + 1].all() and shot.times[last] == pytest.approx(4 / 1.4, abs=0.4)
    assert shot.positions[last, leaver] == pytest.approx((4, 0, 0), abs=0.1)
    assert shot.gaits[-1, leaver] == -1 and not np.isnan(shot.positions[:, :2]).any()
    assert np.array_equal(pickle.loads(pickle.dumps(shot)).gaits, shot.gaits)


def test_a_dictionary_plays_as_its_file_and_the_seed_counts(path):
    shot = muster.run(path, seed=4)
    assert muster.run(tomllib.loads(SCENE), seed=4, files=FILES).state_hash == shot.state_hash
    assert muster.run(path).state_hash != shot.state_hash
    turned = muster.run(path, seed=4, axes="y_up_left")
    assert np.array_equal(turned.positions[..., [0, 2, 1]], shot.positions, equal_nan=True)


def test_faults_and_warnings_name_their_line(path):
    path.write_text(SCENE.replace("fps", "fsp"))
    with pytest.raises(muster.MusterError, match=r"scene\.toml:3: .*did you mean `fps`"):
        muster.run(path)
    path.write_text(SCENE.replace("[5, 0]", "[50, 0]") + "ground.size = [30, 30]")
    with pytest.warns(muster.MusterWarning, match=r"scene\.toml:8: .*cannot reach"):
        muster.run(path)
    with pytest.raises(muster.MusterError, match=r"^[^:]*`fsp`.*did you mean `fps`"):
        muster.run({"duration": 1, "fsp": 2})


def output_of(example, folder, *arguments):
    command = [sys.executable, EXAMPLES / example, *arguments]
    return subprocess.run(command, cwd=folder, check=True, stdout=subprocess.PIPE, text=True).stdout


def test_the_notebook_plots(tmp_path):
    assert "the room is empty after" in output_of("doorway.py", tmp_path)
    assert (tmp_path / "doorway.png").read_bytes().startswith(b"\x89PNG")


def test_the_sweep_gives_one_table_here_and_on_a_cluster(tmp_path):
    small = ["--seeds", "2", "--count", "6"]
    table = output_of("sweep.py", tmp_path, *small)
    seconds = [float(row.split()[2]) for row in table.splitlines()[1:]]
    assert len(seconds) == 6 and seconds[0] > seconds[-1] > 0
    with LocalCluster(n_workers=1, host="127.0.0.1", dashboard_address=None) as cluster:
        address = cluster.scheduler_address
        assert output_of("sweep.py", tmp_path, *small, "--cluster", address) == table
        assert cluster.scheduler.n_tasks == 12


def test_those_who_enter_late_are_nan_until_then():
    stream = {"name": "a", "kind": "crowd", "count": 7, "from": 1, "rate": 2}
    shot = muster.run({"duration": 5, "group": [stream | {"area": muster.circle((0, 0), 9)}]})
    is_there = ~np.isnan(shot.positions[..., 0])
    assert shot.positions.shape == (151, 7, 3) and is_there[-1].all()
    assert shot.times[is_there.argmax(axis=0)] == pytest.approx(1 + np.arange(7) / 2, abs=0.6)
