"""`--skeletons`, held against OpenUSD's own skinning and against the .glb in three.js."""

import json

import numpy as np
import pytest
from pxr import Usd, UsdGeom, UsdShade, UsdSkel

import skater
import strider
from shots import FROM_Y_UP, CsvShot, assert_pose, open_usd, read_gltf, run_scene

SCENE = """
duration = 4
fps = 10
[[group]]
name = "a"
kind = "crowd"
positions = [[2000, 0], [2000, 3]]
model = { file = "strider.gltf", actions = { cheer = "Run" } }
[[group]]
name = "late"
kind = "crowd"
positions = [[2000, 9]]
from = 1
[[order]]
group = "a"
go = { to = [2009, 9] }
[[order]]
group = "a"
time = 2.5
act = { action = "cheer", duration = 3 }
[[order]]
group = "late"
go = { to = [2003, 9], leave = 1 }
"""


def skinned_points(root, frame):
    """The vertices under a SkelRoot, in the stage's coordinates."""
    cache, points = UsdSkel.Cache(), []
    cache.Populate(UsdSkel.Root(root), Usd.TraverseInstanceProxies())
    (binding,) = cache.ComputeSkelBindings(UsdSkel.Root(root), Usd.TraverseInstanceProxies())
    skeleton = cache.GetSkelQuery(binding.GetSkeleton())
    assert skeleton.GetAnimQuery()
    to_world = np.array(binding.GetSkeleton().ComputeLocalToWorldTransform(frame))
    for target in binding.GetSkinningTargets():
        own = UsdGeom.Mesh(target.GetPrim()).GetPointsAttr().Get()
        assert target.ComputeSkinnedPoints(skeleton.ComputeSkinningTransforms(frame), own, frame)
        points += list(np.array(own) @ to_world[:3, :3] + to_world[3, :3])
    return np.array(points)


@pytest.fixture(scope="module", params=["", "--units cm --up y"])
def folder(request, tmp_path_factory):
    folder = tmp_path_factory.mktemp("skeletons")
    strider.write(folder)
    run_scene(folder, SCENE, "-o shot.glb -o shot.csv")
    run_scene(folder, SCENE, f"-o shot.usda --skeletons {request.param}")
    return folder


def to_muster_axes(stage):
    is_y_up = UsdGeom.GetStageUpAxis(stage) == "Y"
    return (FROM_Y_UP if is_y_up else np.eye(3)) * UsdGeom.GetStageMetersPerUnit(stage)


def test_each_agent_is_an_instance_that_matches_the_csv(folder):
    stage, frames = open_usd(folder / "shot.usda"), CsvShot.read(folder / "shot.csv").frames
    agents = stage.GetPrimAtPath("/Shot/Crowd").GetChildren()
    assert [agent.GetName() for agent in agents] == ["a_0", "a_1", "late_2"]
    assert all(agent.GetChild("character").IsInstance() for agent in agents)
    assert len(stage.GetPrototypes()) == 2 and 2 not in {*frames[0], *frames[40]}
    for frame, rows in frames.items():
        for agent in map(UsdGeom.Xform, agents):
            id = UsdGeom.PrimvarsAPI(agent).GetPrimvar("id").Get()
            assert (agent.ComputeVisibility(frame) != "invisible") == (id in rows)
            if id in rows:
                matrix = np.array(agent.ComputeLocalToWorldTransform(frame))
                left, _, ahead, position = matrix[:, :3] @ to_muster_axes(stage)
                assert_pose(rows[id], position, ahead, left)


def test_the_skin_moves_as_in_gltf_through_a_walk_and_an_action(folder):
    stage = Usd.Stage.Open(str(folder / "shot.usda"))
    gltf = read_gltf(folder / "shot.glb", np.arange(41) / 10, "a_1_skin")
    root = stage.GetPrimAtPath("/Shot/Crowd/a_1/character")
    for frame, expected in enumerate(gltf["vertices"]):
        points = skinned_points(root, frame) @ to_muster_axes(stage)
        assert np.abs(points - expected).max() < 0.003


def rotations_in_glb(path, times):
    """By node, its rotation at each time, for the nodes that a skin lists."""
    data = path.read_bytes()
    end = 20 + int.from_bytes(data[12:16], "little")
    gltf = json.loads(data[20:end])

    def numbers(index, width):
        accessor = gltf["accessors"][index]
        start = gltf["bufferViews"][accessor["bufferView"]]["byteOffset"] + accessor.get(
            "byteOffset", 0
        )
        kind = {5126: "<f4", 5122: "<i2"}[accessor["componentType"]]
        return np.frombuffer(data, kind, accessor["count"] * width, end + 8 + start).reshape(
            -1, width
        )

    joints, (clip,) = gltf["skins"][0]["joints"], gltf["animations"]
    found = {
        it: np.tile(gltf["nodes"][it].get("rotation", [0, 0, 0, 1]), (len(times), 1))
        for it in joints
    }
    for channel in clip["channels"]:
        if channel["target"]["path"] == "rotation" and channel["target"]["node"] in found:
            sampler = clip["samplers"][channel["sampler"]]
            keys, values = numbers(sampler["input"], 1)[:, 0], numbers(sampler["output"], 4)
            found[channel["target"]["node"]] = np.array(
                [np.interp(times, keys, it) for it in values.T]
            ).T
    rotations = np.stack(list(found.values()), axis=1)
    return rotations / np.linalg.norm(rotations, axis=2, keepdims=True)


def test_the_joints_are_those_of_the_glb_while_feet_are_planted_through_a_turn(tmp_path):
    skater.write(tmp_path)
    scene = """
        duration = 5
        group = [{ name = "a", kind = "crowd", positions = [[0, 0]], model = "skater.gltf" }]
        order = [{ group = "a", go = { via = [[2, 0]], to = [1, 2] } }]
    """
    run_scene(tmp_path, scene, "-o shot.glb -o shot.usda --skeletons")
    stage = open_usd(tmp_path / "shot.usda")
    attribute = UsdSkel.Animation(
        stage.GetPrimAtPath("/Shot/Crowd/a_0/animation")
    ).GetRotationsAttr()
    own = np.array([[[*it.imaginary, it.real] for it in attribute.Get(k)] for k in range(151)])
    own /= np.linalg.norm(own, axis=2, keepdims=True)
    cosines = np.abs(
        (own * rotations_in_glb(tmp_path / "shot.glb", np.arange(151) / 30)).sum(axis=2)
    )
    assert np.ptp(own, axis=0).max() > 0.2
    assert np.degrees(2 * np.arccos(min(cosines.min(), 1))) < 0.05


def test_the_texture_lies_beside_the_shot(folder):
    stage = Usd.Stage.Open(str(folder / "shot.usda"))
    mesh = stage.GetPrimAtPath("/Shot/Crowd/a_0/character/part1")
    shader = UsdShade.MaterialBindingAPI(mesh).ComputeBoundMaterial()[0].ComputeSurfaceSource()[0]
    texture = UsdShade.Shader(shader.GetInput("diffuseColor").GetConnectedSource()[0])
    file = texture.GetInput("file").Get()
    assert file.path.startswith("./shot_textures/")
    assert (folder / file.resolvedPath).read_bytes() == strider.one_pixel()


def test_every_feature_is_valid_with_skeletons(full_shot, tmp_path):
    scene = (full_shot / "scene.toml").read_text(encoding="utf-8")
    run_scene(tmp_path, scene, "-o shot.usda --skeletons --frames 100-110")
    assert open_usd(tmp_path / "shot.usda").GetPrimAtPath("/Shot/Crowd").GetChildren()
    assert not (tmp_path / "shot_textures").exists()
