"""Actions, riders and colours, as real readers find them in each format."""

import json

import numpy as np
import pyarrow.parquet
import pytest
from pxr import UsdGeom

import strider
from shots import CsvShot, muster, node_named, open_usd, read_gltf, run_scene

SCENE = """
    duration = 4
    fps = 10
    order = [{{ group = "a", time = 1, members = [0], act = {{ action = "{action}" }} }}]
    [[group]]
    name = "a"
    kind = "crowd"
    positions = [[0, 0], [0, 5]]
    {keys}
"""
OUTPUTS = "-o shot.glb -o shot.usda -o shot.csv -o shot.parquet"


def usd_top(stage, frame, index):
    """The height of an instance's highest point."""
    crowd = UsdGeom.PointInstancer(stage.GetPrimAtPath("/Shot/Crowd"))
    path = crowd.GetPrototypesRel().GetTargets()[crowd.GetProtoIndicesAttr().Get(frame)[index]]
    parts = stage.GetPrimAtPath(path).GetChildren()
    points = np.concatenate([UsdGeom.Mesh(part).GetPointsAttr().Get() for part in parts])
    up = 1 if UsdGeom.GetStageUpAxis(stage) == "Y" else 2
    size = crowd.GetScalesAttr().Get(frame)[index][up]
    return crowd.GetPositionsAttr().Get(frame)[index][up] + size * points[:, up].max()


@pytest.mark.parametrize(
    ("keys", "suffix"), [("", ""), ('model = "strider.gltf"', "_skin")], ids=["figure", "character"]
)
def test_a_fall_shows_in_every_format(tmp_path, keys, suffix):
    strider.write(tmp_path)
    run_scene(tmp_path, SCENE.format(action="fall", keys=keys), OUTPUTS)
    for agent, lies in enumerate([True, False]):
        heights = read_gltf(tmp_path / "shot.glb", [0.5, 3.5], f"a_{agent}{suffix}")["vertices"]
        before, after = heights[..., 2].max(axis=1)
        assert before == pytest.approx(1.8, abs=0.02) and (after < 0.5) == lies
        assert (usd_top(open_usd(tmp_path / "shot.usda"), 35, agent) < 0.5) == lies

    rows = CsvShot.read(tmp_path / "shot.csv").frames[35]
    assert [row["action"] for row in rows.values()] == ["fall", ""]
    assert [float(row["action_time"]) for row in rows.values()] == pytest.approx([2.5, 0], abs=0.04)
    table = pyarrow.parquet.read_table(tmp_path / "shot.parquet")[70:72]
    assert table["action"].to_pylist() == ["fall", ""]
    assert table["action_time"].to_pylist() == pytest.approx([2.5, 0], abs=0.04)
    stage = open_usd(tmp_path / "shot.usda")
    primvars = UsdGeom.PrimvarsAPI(stage.GetPrimAtPath("/Shot/Crowd"))
    assert list(primvars.GetPrimvar("action").ComputeFlattened(35)) == ["fall", ""]


def test_a_character_plays_the_clip_that_its_model_names(tmp_path):
    strider.write(tmp_path)
    keys = 'model = { file = "strider.gltf", actions = { jig = ["Walk"] } }'
    assert 'jig = "Walk"' in run_scene(tmp_path, SCENE.format(action="jig", keys=keys), OUTPUTS)
    vertices = read_gltf(tmp_path / "shot.glb", np.arange(40) / 10, "a_0_skin")["vertices"]
    moves = np.abs(vertices - vertices[0]).max(axis=(1, 2))
    assert moves[:10].max() < 0.01 and moves[13:22].max() > 0.2 and moves[30:].max() < 0.01
    stage = open_usd(tmp_path / "shot.usda")
    names = UsdGeom.PrimvarsAPI(stage.GetPrimAtPath("/Shot/Crowd")).GetPrimvar("clipName")
    assert list(names.ComputeFlattened(16)) == ["Walk", "Idle"]

    (tmp_path / "scene.toml").write_text(
        SCENE.format(action="jig", keys=keys.replace("Walk", "Wlak"))
    )
    assert "no clip `Wlak`" in muster(tmp_path, "check scene.toml").stderr


def test_a_rider_is_drawn_but_is_no_agent(tmp_path):
    keys = 'length = 2.4\nradius = 0.5\nmodel = { rider = "soldier" }'
    run_scene(tmp_path, SCENE.format(action="cheer", keys=keys), f"{OUTPUTS} --report report.json")
    gltf = read_gltf(tmp_path / "shot.glb", [0], "a_1_rider")
    assert [node["id"] for node in gltf["nodes"] if "id" in node] == [0, 1]
    assert node_named(gltf, "a_1_rider")["parent"] == "a"
    assert gltf["vertices"][..., 2].min() > 0.4
    assert usd_top(open_usd(tmp_path / "shot.usda"), 0, 3) == pytest.approx(
        gltf["vertices"][..., 2].max(), abs=0.01
    )
    assert list(CsvShot.read(tmp_path / "shot.csv").frames[0]) == [0, 1]
    assert json.loads((tmp_path / "report.json").read_text())["agents"] == 2


def test_a_colour_changes_on_cue_in_gltf_and_usd(tmp_path):
    scene = SCENE.format(action="", keys='colour = "#0000FF"')
    scene = scene.replace('act = { action = "" }', 'set = { colour = "#FF0000" }')
    run_scene(tmp_path, scene, OUTPUTS)
    gltf = read_gltf(tmp_path / "shot.glb", [0.5, 2])
    parts = [node for node in gltf["nodes"] if node.get("parent") == "a_0"]
    shown = [[part["colour"] for part in parts if part["frames"][k, :3].any()] for k in (0, 1)]
    assert shown == [["0000ff"], ["ff0000"]]
    stage = open_usd(tmp_path / "shot.usda")
    crowd = UsdGeom.PointInstancer(stage.GetPrimAtPath("/Shot/Crowd"))
    paths = crowd.GetPrototypesRel().GetTargets()
    for frame, expected in [(5, [(0, 0, 1), (0, 0, 1)]), (20, [(1, 0, 0), (0, 0, 1)])]:
        indices = crowd.GetProtoIndicesAttr().Get(frame)
        meshes = [UsdGeom.Mesh.Get(stage, paths[index].AppendChild("part0")) for index in indices]
        assert [tuple(mesh.GetDisplayColorAttr().Get()[0]) for mesh in meshes] == expected
