import numpy as np
import pytest

from shots import Table, assert_pose, muster, named, read_gltf, shoot, sliding


@pytest.fixture(scope="module")
def table(fair):
    return Table.read(fair / "shot.csv")


@pytest.fixture(scope="module")
def found(fair, table):
    return read_gltf(fair / "shot.glb", table.times)


def test_agents_are_where_the_table_has_them_and_nowhere_else(table, found):
    agents = {node["id"]: node["frames"] for node in found["nodes"] if "id" in node}
    assert agents.keys() == {id for rows in table.frames.values() for id in rows}
    first, last = table.frames[0].keys(), table.frames[216].keys()
    assert first - last and last - first, "some are to leave, and some to enter"
    rolls = [float(rows[17]["roll"]) for rows in table.frames.values()]
    assert max(map(abs, rolls)) > 10, "some are to bank"
    for frame, rows in table.frames.items():
        for id, frames in agents.items():
            left, _, ahead, position = frames[frame]
            if id in rows:
                assert_pose(rows[id], position, ahead, left)
            else:
                assert not ahead.any()


def test_keys_are_thinned(table, found):
    assert np.mean(found["keys"]) < len(table.times) / 2


def test_agents_are_named_grouped_coloured_and_of_different_sizes(found):
    members = [node for node in found["nodes"] if node.get("parent") == "=SUM(1,2)"]
    assert [node["name"] for node in members] == [f"=SUM(1,2)_{id}" for id in range(9)]
    assert {node["colour"] for node in members} == {"336699"}
    heights = {node["frames"][0, 1, 2] for node in members}
    assert len(heights) == 9 and min(heights) >= 1.62 and max(heights) <= 1.98
    assert named(found, '军团 "one",\n\\two_9')["colour"] == "1f6fb5"


def test_obstacles_stand_on_time(table, found):
    stands = named(found, "cart")["frames"][:, 0].any(axis=1)
    assert list(stands) == [2 <= time < 5 for time in table.times]
    assert named(found, 'the "tower", 塔')["frames"][:, 0].any(axis=1).all()


def test_cameras_have_their_lens_and_follow(table, found):
    still, dolly = named(found, "still 相机"), named(found, "dolly")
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
        model = "{figure}"
    """
    shoot(tmp_path, scene, "-o shot.glb")
    times = np.arange(180) / 60
    vertices = read_gltf(tmp_path / "shot.glb", times, "a_0")["vertices"]
    assert [vertices[..., 2].min(), vertices[..., 2].max()] == pytest.approx([0, 1.5], abs=0.06)
    assert sliding(vertices, times) < 0.1


@pytest.mark.parametrize("scene", ["duration = 0", "duration = 1\nground.size = [4, 4]"])
def test_a_shot_without_motion_is_valid(tmp_path, scene):
    shoot(tmp_path, scene, "-o shot.glb")
    assert named(read_gltf(tmp_path / "shot.glb", [0]), "ground")["parent"] == "set"


def test_a_large_crowd_is_sent_to_usd(tmp_path):
    group = '{ name = "a", kind = "formation", count = 10000, at = [0, 0] }'
    (tmp_path / "scene.toml").write_text(f"duration = 0.1\ngroup = [{group}]")
    done = muster(tmp_path, "run scene.toml -o shot.glb")
    assert (done.returncode, done.stderr.count("warning"), ".usda" in done.stderr) == (0, 1, True)
