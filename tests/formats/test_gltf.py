import numpy as np
import pytest

from shots import CsvShot, assert_pose, foot_slide_ratio, muster, node_named, read_gltf, run_scene


@pytest.fixture(scope="module")
def table(full_shot):
    return CsvShot.read(full_shot / "shot.csv")


@pytest.fixture(scope="module")
def gltf(full_shot, table):
    return read_gltf(full_shot / "shot.glb", table.times)


def test_agents_match_the_csv_and_are_hidden_when_absent(table, gltf):
    agents = {node["id"]: node["frames"] for node in gltf["nodes"] if "id" in node}
    assert agents.keys() == {id for rows in table.frames.values() for id in rows}
    first, last = table.frames[0].keys(), table.frames[216].keys()
    assert first - last and last - first, "some agents must leave, and some enter"
    rolls = [float(rows[17]["roll"]) for rows in table.frames.values()]
    assert max(map(abs, rolls)) > 10, "a flyer must bank"
    for frame, rows in table.frames.items():
        for id, frames in agents.items():
            left, _, ahead, position = frames[frame]
            if id in rows:
                assert_pose(rows[id], position, ahead, left)
            else:
                assert not ahead.any()


def test_keyframes_are_reduced(table, gltf):
    assert np.mean(gltf["keys"]) < len(table.times) / 2


def test_agents_are_named_grouped_coloured_and_of_different_sizes(gltf):
    members = [node for node in gltf["nodes"] if node.get("parent") == "=SUM(1,2)"]
    assert [node["name"] for node in members] == [f"=SUM(1,2)_{id}" for id in range(9)]
    assert {node["colour"] for node in members} == {"336699"}
    heights = {node["frames"][0, 1, 2] for node in members}
    assert len(heights) == 9 and min(heights) >= 1.62 and max(heights) <= 1.98
    assert node_named(gltf, '军团 "one",\n\\two_9')["colour"] == "1f6fb5"


def test_obstacles_appear_and_vanish_on_time(table, gltf):
    is_visible = node_named(gltf, "cart")["frames"][:, 0].any(axis=1)
    assert list(is_visible) == [2 <= time < 5 for time in table.times]
    assert node_named(gltf, 'the "tower", 塔')["frames"][:, 0].any(axis=1).all()


def test_cameras_have_their_lens_and_follow(table, gltf):
    still, dolly = node_named(gltf, "still 相机"), node_named(gltf, "dolly")
    assert still["fov"] == pytest.approx(2 * np.degrees(np.arctan(36 / (16 / 9) / 2 / 24)))
    right, _, back, eye = still["frames"][-1]
    assert eye == pytest.approx([60000, -20, 6], abs=1e-3)
    assert [*right, *back] == pytest.approx([1, 0, 0, *np.array([0, -20, 5]) / 425**0.5], abs=1e-4)
    for frame, rows in table.frames.items():
        centre = np.mean([[float(rows[id][axis]) for axis in "xy"] for id in range(9)], axis=0)
        assert dolly["frames"][frame, 3, :2] - centre == pytest.approx([8, -9], abs=0.003)


@pytest.mark.parametrize(
    ("figure", "speed", "fps"),
    [("walker", 0.5, 30), ("walker", 1.4, 5), ("walker", 4, 24), ("animal", 1, 24)],
)
def test_a_figure_stands_on_the_ground_and_its_feet_do_not_slide(tmp_path, figure, speed, fps):
    scene = f"""
        duration = 3
        preroll = 2
        fps = {fps}
        order = [{{ group = "a", go = {{ to = [70, 70] }} }}]
        [[group]]
        name = "a"
        kind = "crowd"
        positions = [[0, 0]]
        speed = {speed}
        height = 1.5
        length = {2.25 if figure == "animal" else 0.6}
        model = "{figure}"
    """
    run_scene(tmp_path, scene, "-o shot.glb")
    times = np.arange(180) / 60
    vertices = read_gltf(tmp_path / "shot.glb", times, "a_0")["vertices"]
    assert [vertices[..., 2].min(), vertices[..., 2].max()] == pytest.approx([0, 1.5], abs=0.06)
    assert foot_slide_ratio(vertices, times) < 0.1


@pytest.mark.parametrize("scene", ["duration = 0", "duration = 1\nground.size = [4, 4]"])
def test_a_shot_without_motion_is_valid(tmp_path, scene):
    run_scene(tmp_path, scene, "-o shot.glb")
    assert node_named(read_gltf(tmp_path / "shot.glb", [0]), "ground")["parent"] == "set"


def test_a_large_crowd_gets_a_warning_that_suggests_usd(tmp_path):
    group = '{ name = "a", kind = "formation", count = 10000, at = [0, 0] }'
    (tmp_path / "scene.toml").write_text(f"duration = 0.1\ngroup = [{group}]")
    done = muster(tmp_path, "run scene.toml -o shot.glb")
    assert (done.returncode, done.stderr.count("warning"), ".usda" in done.stderr) == (0, 1, True)
