"""A scene file and the set-up that is read from it give the same shot."""

import re
import shutil
import tomllib

import bpy
import pytest

from stage import ROOT, add_box, add_group, muster, send, simulate

EXAMPLES = sorted((ROOT / "scenes").glob("*/*.toml"))


@pytest.fixture
def every_key(tmp_path):
    """Cut short, and with the built-in font."""
    folder = shutil.copytree(ROOT / "crates/scene/tests/version1", tmp_path / "files")
    text = (folder / "every_key.toml").read_text("utf-8").replace(', font = "font.ttf"', "")
    text = re.sub(r"(?m)^duration = .*", "duration = 3", text, count=1)
    (folder / "every_key.toml").write_text(text, "utf-8")
    return folder / "every_key.toml"


def read(path):
    assert bpy.ops.muster.read_scene(filepath=str(path)) == {"FINISHED"}


def written(path):
    assert bpy.ops.muster.write_scene(filepath=str(path)) == {"FINISHED"}
    return tomllib.loads(path.read_text("utf-8"))


def comparable(document, folder):
    """Without what a set-up adds or sorts, and with files by their whole paths."""

    def plain(value):
        if isinstance(value, dict):
            value = {key.lower(): plain(it) for key, it in value.items()}
            if isinstance(model := value.get("model"), dict) and model.keys() in (
                {"figure"},
                {"file"},
            ):
                (value["model"],) = model.values()
            return value
        if isinstance(value, list):
            return [plain(item) for item in value]
        is_file = isinstance(value, str) and (folder / value).is_file()
        return (folder / value).resolve() if is_file else value

    document = {"fps": 30} | plain(document) | {"version": 1}
    for obstacle in document.get("obstacle", []):
        obstacle.pop("name", None)
    document.get("order", []).sort(key=lambda order: order["group"])
    return document


@pytest.mark.parametrize("path", EXAMPLES[::4], ids=lambda path: path.stem)
def test_a_file_is_written_as_it_was_read(scene, tmp_path, path):
    read(path)
    original = tomllib.loads(path.read_text("utf-8"))
    assert comparable(written(tmp_path / "a.toml"), tmp_path) == comparable(original, path.parent)


def test_a_file_and_its_set_up_give_one_hash_even_after_saving(scene, tmp_path, every_key):
    timeline = (scene.frame_end, scene.render.fps)
    read(every_key)
    assert (scene.frame_end, scene.render.fps) == timeline
    bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "shot.blend"))
    bpy.ops.wm.open_mainfile(filepath=str(tmp_path / "shot.blend"))
    assert simulate() == muster("run", every_key, "-o", tmp_path / "shot.csv")
    original = comparable(tomllib.loads(every_key.read_text("utf-8")), every_key.parent)
    assert comparable(written(tmp_path / "a.toml"), tmp_path) == original


def test_what_was_read_follows_its_objects_once_they_change(scene, tmp_path):
    (tmp_path / "a.toml").write_text("""
        duration = 1
        ground = { size = [40, 30] }
        obstacle = [{ name = "well", circle = { at = [3, 0], radius = 1.23456789 } }]
        group = [{ name = "town", kind = "crowd", count = 5, at = [-9, 0], speed = 1.23456789 }]
        order = [{ group = "town", go = { to = [9, 0] } }]
    """)
    read(tmp_path / "a.toml")
    town = bpy.data.objects["town"].muster
    town.orders[0].go.to.location.y, town.group.count = 4, 6
    bpy.data.objects["well"].location.x += 2
    bpy.data.objects["ground"].scale.x = 2
    scene.collection.objects.link(bpy.data.objects["well"].copy())
    edited = written(tmp_path / "b.toml")
    assert [obstacle["name"] for obstacle in edited["obstacle"]] == ["well", "well.001"]
    assert edited["order"] == [{"group": "town", "go": {"to": [9, 4]}}]
    assert (edited["group"][0]["count"], edited["group"][0]["speed"]) == (6, 1.23456789)
    assert max(x for x, _ in edited["obstacle"][0]["polygon"]) == pytest.approx(6.2346)
    assert sorted(edited["ground"]["outline"]) == [[-40, -15], [-40, 15], [40, -15], [40, 15]]


def test_a_set_up_comes_back_from_its_file_with_one_hash(scene, tmp_path):
    add_box((0, 0, -0.3), (12, 8, 1), "GROUND")
    add_box((0, 0, 1), (1, 2, 2), "OBSTACLE").rotation_euler.z = 0.5
    send(add_group("crowd", 6, (-4, 0, 0.2), 'Ünï "town"'), (4, 1, 0.2))
    first = simulate()
    assert written(tmp_path / "a.toml")["ground"]["level"] == "a_files/ground.glb"
    with pytest.raises(RuntimeError, match="has a set-up already"):
        read(tmp_path / "a.toml")
    bpy.ops.wm.read_homefile(use_empty=True)
    read(tmp_path / "a.toml")
    assert simulate() == first


def test_a_faulty_file_is_refused_with_its_line(scene, tmp_path):
    (tmp_path / "a.toml").write_text("duration = 1\n[[group]]\nname = 'a'\nkind = 'crowed'\n")
    with pytest.raises(RuntimeError, match=r"a\.toml:4: .*did you mean `crowd`"):
        read(tmp_path / "a.toml")
    with pytest.raises(RuntimeError, match="cannot be written"):
        written(tmp_path / "missing" / "a.toml")
    assert not bpy.data.objects and not bpy.data.collections
