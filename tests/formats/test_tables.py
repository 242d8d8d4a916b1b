import json
from itertools import combinations

import numpy as np
import pyarrow.csv
import pyarrow.parquet
import pytest

from shots import FROM_Y_UP, CsvShot, muster, numbers, run_scene


def assert_same_columns(folder):
    options = pyarrow.csv.ParseOptions(newlines_in_values=True)
    expected = pyarrow.csv.read_csv(folder / "shot.csv", parse_options=options)
    found = pyarrow.parquet.read_table(folder / "shot.parquet")
    assert found.column_names == expected.column_names
    for name in found.column_names:
        if name in ("group", "state", "action"):
            assert found[name].to_pylist() == [
                (text or "").lstrip("'") for text in expected[name].to_pylist()
            ]
        else:
            tolerance = 0.006 if name in ("heading", "pitch", "roll") else 2e-4
            assert np.abs(found[name].to_numpy() - expected[name].to_numpy()).max() < tolerance


def test_parquet_has_the_columns_of_the_csv(full_shot):
    assert_same_columns(full_shot)


def test_parquet_with_many_row_groups_matches_the_csv(tmp_path):
    scene = """
        duration = 1
        fps = 600
        group = [{ name = "a", kind = "formation", count = 900, at = [0, 0] }]
        order = [{ group = "a", go = { to = [50, 0] } }]
    """
    run_scene(tmp_path, scene, "-o shot.csv -o shot.parquet --up y --units ft")
    assert pyarrow.parquet.ParquetFile(tmp_path / "shot.parquet").num_row_groups > 2
    assert_same_columns(tmp_path)


def test_names_stay_text_in_the_csv(full_shot):
    rows = CsvShot.read(full_shot / "shot.csv").frames[0]
    assert (rows[0]["group"], rows[9]["group"]) == ("'=SUM(1,2)", '军团 "one",\n\\two')


def test_units_and_up_change_only_positions_and_velocities(full_shot, tmp_path):
    scene = (full_shot / "scene.toml").read_text(encoding="utf-8")
    run_scene(tmp_path, scene, "-o shot.csv --units cm --up y --frames 40")
    (found,) = CsvShot.read(tmp_path / "shot.csv").frames.values()
    for id, row in CsvShot.read(full_shot / "shot.csv").frames[40].items():
        for names in ("x y z", "vx vy vz"):
            metres = numbers(found[id], names) @ FROM_Y_UP / 100
            assert metres == pytest.approx(numbers(row, names), abs=1e-4)
        assert (found[id]["heading"], found[id]["time"]) == (row["heading"], row["time"])


def test_the_report_tells_who_arrived_when(full_shot):
    report = json.loads((full_shot / "report.json").read_text(encoding="utf-8"))
    table = CsvShot.read(full_shot / "shot.csv")
    leavers = [arrival for arrival in report["arrivals"] if arrival["left"]]
    assert [arrival["id"] for arrival in leavers] == list(range(9, 17))
    for arrival in leavers:
        last = max(frame for frame, rows in table.frames.items() if arrival["id"] in rows)
        assert arrival["time"] == pytest.approx(table.times[last], abs=0.08)
    ranks, town = report["groups"][:2]
    assert (ranks["name"], ranks["arrived"], town["left"]) == ("=SUM(1,2)", 9, 8)
    stdout = (full_shot / "stdout.txt").read_text(encoding="utf-8")
    assert f"=SUM(1,2): 9 of 9 arrived at {ranks['last_arrival']:.1f} s" in stdout
    assert report["hash"] in stdout and report["seconds"]["total"] > 0


@pytest.mark.parametrize(("until", "blocked"), [(99, [0]), (3, [])])
def test_the_report_tells_who_is_blocked_and_where(tmp_path, until, blocked):
    (tmp_path / "scene.toml").write_text(f"""
        duration = 6
        ground.size = [40, 6]
        obstacle = [{{ box = {{ at = [0, 0], size = [2, 8] }}, until = {until} }}]
        group = [{{ name = "a", kind = "crowd", positions = [[-5, 1]] }}]
        order = [{{ group = "a", go = {{ to = [19, 1] }} }}]
    """)
    stdout = muster(tmp_path, "run scene.toml -o shot.csv --report report.json").stdout
    found = json.loads((tmp_path / "report.json").read_text())["blocked"]
    assert [agent["id"] for agent in found] == blocked
    assert all(agent["at"] == pytest.approx([-1.3, 1, 0], abs=0.1) for agent in found)
    assert ("1 blocked near (-1.3, 1.0)" in stdout) == bool(blocked)


@pytest.mark.parametrize("seed", range(4))
def test_the_worst_overlap_is_that_of_brute_force(tmp_path, seed):
    points = np.random.default_rng(seed).uniform(-12, 12, (150, 2)).round(3).tolist()
    scene = f"""
        duration = 0.1
        group = [
          {{ name = "a", kind = "crowd", positions = {points[:-1]} }},
          {{ name = "b", kind = "crowd", positions = {points[-1:]}, radius = {0.3 + seed} }},
        ]
    """
    run_scene(tmp_path, scene, "-o shot.csv --report report.json")
    radii = [0.3] * 149 + [0.3 + seed]
    worst = 0
    for rows in CsvShot.read(tmp_path / "shot.csv").frames.values():
        at = [numbers(row, "x y") for row in rows.values()]
        for a, b in combinations(range(150), 2):
            worst = max(worst, 1 - np.linalg.norm(at[a] - at[b]) / (radii[a] + radii[b]))
    found = json.loads((tmp_path / "report.json").read_text())["worst_overlap"]
    assert worst > 0.1 and found["percent"] == pytest.approx(100 * worst, abs=0.05)
