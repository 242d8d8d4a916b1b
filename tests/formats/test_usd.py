import numpy as np
import pytest
from pxr import Usd, UsdGeom, UsdShade

from shots import FROM_Y_UP, CsvShot, assert_pose, numbers, open_usd, run_scene

ASSET = """#usda 1.0
(defaultPrim = "Arrow"; upAxis = "Y"; metersPerUnit = 0.01)
def Mesh "Arrow"
{
    point3f[] points = [(0, 0, 0), (0, 180, 0), (0, 0, 90)]
    int[] faceVertexCounts = [3]
    int[] faceVertexIndices = [0, 1, 2]
}
"""


def crowd_of(stage):
    return UsdGeom.PointInstancer(stage.GetPrimAtPath("/Shot/Crowd"))


def assert_crowd_matches(table, stage):
    crowd, is_y_up = crowd_of(stage), UsdGeom.GetStageUpAxis(stage) == "Y"
    to_muster_axes = (FROM_Y_UP if is_y_up else np.eye(3)) * UsdGeom.GetStageMetersPerUnit(stage)
    ids = np.array(crowd.GetIdsAttr().Get())
    assert (stage.GetStartTimeCode(), stage.GetEndTimeCode()) == (min(table), max(table))
    for frame, rows in table.items():
        is_shown = np.array(crowd.ComputeMaskAtTime(frame) or [True] * len(ids))
        assert list(ids[is_shown]) == list(rows)
        matrices = np.array(crowd.ComputeInstanceTransformsAtTime(frame, frame))
        matrices = matrices.reshape(-1, 4, 4) @ np.array(crowd.ComputeLocalToWorldTransform(frame))
        velocities = np.array(crowd.GetVelocitiesAttr().Get(frame))[is_shown] @ to_muster_axes
        for row, matrix, velocity in zip(rows.values(), matrices, velocities, strict=True):
            x, y, z, position = matrix[:, :3] @ to_muster_axes
            assert_pose(row, position, x, -z if is_y_up else y)
            assert velocity == pytest.approx(numbers(row, "vx vy vz"), abs=0.002)


def test_agents_match_the_csv(full_shot):
    stage = open_usd(full_shot / "shot.usda")
    assert (stage.GetTimeCodesPerSecond(), stage.GetDefaultPrim().GetName()) == (23.976, "Shot")
    assert_crowd_matches(CsvShot.read(full_shot / "shot.csv").frames, stage)


@pytest.mark.parametrize("flags", ["--units cm --up y", "--units ft"])
def test_a_range_in_other_units_is_a_part_of_the_same_shot(full_shot, tmp_path, flags):
    scene = (full_shot / "scene.toml").read_text(encoding="utf-8")
    run_scene(tmp_path, scene, f"-o shot.usda --frames 130-170 {flags}")
    whole = CsvShot.read(full_shot / "shot.csv").frames
    part = {frame: whole[frame] for frame in range(130, 171)}
    assert_crowd_matches(part, open_usd(tmp_path / "shot.usda"))


def test_arrays_keep_one_length_and_primvars_match_the_csv(full_shot):
    stage = Usd.Stage.Open(str(full_shot / "shot.usda"))
    crowd, before = crowd_of(stage), None
    ids, prototypes = list(crowd.GetIdsAttr().Get()), crowd.GetPrototypesRel().GetTargets()
    primvars = {var.GetPrimvarName(): var for var in UsdGeom.PrimvarsAPI(crowd).GetPrimvars()}
    assert all(stage.GetPrimAtPath(path).GetChildren() for path in prototypes)
    for frame, rows in CsvShot.read(full_shot / "shot.csv").frames.items():
        names = ["group", "state", "phase", "clipName", "clipTime"]
        values = {name: primvars[name].ComputeFlattened(frame) for name in names}
        assert {primvars[name].GetInterpolation() for name in names} == {"vertex"}
        indices = crowd.GetProtoIndicesAttr().Get(frame)
        assert {len(array) for array in [indices, *values.values()]} == {len(ids)}
        assert min(indices) >= 0 and max(indices) < len(prototypes)
        for id, row in rows.items():
            own = {name: array[ids.index(id)] for name, array in values.items()}
            assert (own["group"], own["state"]) == (row["group"].lstrip("'"), row["state"])
            assert own["phase"] == pytest.approx(float(row["phase"]), abs=2e-4)
            assert 0 <= own["clipTime"] <= 1.1001
        rotations = crowd.GetOrientationsAttr().Get(frame)
        rotations = np.array([[rotation.real, *rotation.imaginary] for rotation in rotations])
        assert np.linalg.norm(rotations, axis=1) == pytest.approx(1, abs=0.002)
        assert before is None or (rotations * before).sum(axis=1).min() > 0
        before = rotations
        low, high = crowd.GetExtentAttr().Get(frame)
        own_low, own_high = crowd.ComputeExtentAtTime(frame, frame)
        assert min(*(own_low - low), *(high - own_high)) >= 0
    clips = [primvars["clipName"].ComputeFlattened(frame) for frame in (0, 216)]
    assert (clips[0][0], clips[1][0]) == ("walk", "stand")


def test_the_scenery_has_its_names_lifetimes_and_colours(full_shot):
    stage = Usd.Stage.Open(str(full_shot / "shot.usda"))
    scenery = {
        prim.GetDisplayName(): prim for prim in stage.GetPrimAtPath("/Shot/Set").GetChildren()
    }
    assert list(scenery) == ["ground", 'the "tower", 塔', "cart"]
    for frame in range(217):
        is_shown = UsdGeom.Imageable(scenery["cart"]).ComputeVisibility(frame) != "invisible"
        assert is_shown == (2 <= frame / 23.976 < 5)
    box = UsdGeom.Imageable(scenery['the "tower", 塔']).ComputeWorldBound(0, "default")
    box = box.ComputeAlignedRange()
    assert [*box.min, *box.max] == pytest.approx([59998, 7, 0, 60002, 11, 7], abs=0.01)
    mesh = stage.GetPrimAtPath(crowd_of(stage).GetPrototypesRel().GetTargets()[0]).GetChild("part0")
    shader = UsdShade.MaterialBindingAPI(mesh).ComputeBoundMaterial()[0].ComputeSurfaceSource()[0]
    assert shader.GetInput("diffuseColor").Get() == pytest.approx([0.033, 0.133, 0.319], abs=1e-3)


def test_a_camera_has_its_position_and_lens(full_shot):
    stage = Usd.Stage.Open(str(full_shot / "shot.usda"))
    prim = stage.GetPrimAtPath("/Shot/Cameras").GetChildren()[0]
    camera = UsdGeom.Camera(prim).GetCamera(5)
    assert prim.GetDisplayName() == "still 相机"
    assert camera.horizontalFieldOfView == pytest.approx(2 * np.degrees(np.arctan(18 / 24)))
    assert [*camera.frustum.position] == pytest.approx([60000, -20, 6], abs=1e-3)
    direction = [*camera.frustum.ComputeViewDirection()]
    assert direction == pytest.approx(np.array([0, 20, -5]) / 425**0.5, abs=1e-4)


def test_a_prototype_can_be_the_users_asset(tmp_path):
    for folder in ("my assets", "out"):
        (tmp_path / folder).mkdir()
    (tmp_path / "my assets" / "arrow.usda").write_text(ASSET)
    scene = """
        duration = 0
        [[group]]
        name = "a"
        kind = "crowd"
        positions = [[3, 4]]
        facing = 90
        model = { usd = { file = "my assets/arrow.usda", size = 180 }, stand = "Wait", size = 2 }
    """
    run_scene(tmp_path, scene, "-o out/shot.usda")
    stage = open_usd(tmp_path / "out" / "shot.usda")
    crowd = crowd_of(stage)
    arrow = stage.GetPrimAtPath(crowd.GetPrototypesRel().GetTargets()[0].AppendPath("fit/asset"))
    transform = UsdGeom.Xformable(arrow).ComputeLocalToWorldTransform(0)
    transform *= crowd.ComputeInstanceTransformsAtTime(0, 0)[0]
    points = [transform.Transform(point) for point in UsdGeom.Mesh(arrow).GetPointsAttr().Get()]
    assert np.array(points) == pytest.approx(np.array([[3, 4, 0], [3, 4, 2], [3, 5, 0]]), abs=0.005)
    assert list(UsdGeom.PrimvarsAPI(crowd).GetPrimvar("clipName").ComputeFlattened(0)) == ["Wait"]


def test_a_shot_without_agents_is_valid(tmp_path):
    run_scene(tmp_path, "duration = 1", "-o shot.usda")
    stage = open_usd(tmp_path / "shot.usda")
    assert stage.GetPrimAtPath("/Shot/Set/ground")


def test_a_shot_may_start_empty(tmp_path):
    scene = """
        duration = 2
        group = [{ name = "a", kind = "crowd", count = 3, at = [5000, 0], from = 1 }]
        camera = [{ follow = "a", offset = [0, -9, 0] }]
    """
    run_scene(tmp_path, scene, "-o shot.usda -o shot.csv")
    stage, rows = open_usd(tmp_path / "shot.usda"), CsvShot.read(tmp_path / "shot.csv").frames
    assert min(rows) in (30, 31)
    assert_crowd_matches({frame: rows.get(frame, {}) for frame in range(61)}, stage)
    camera = UsdGeom.Camera(stage.GetPrimAtPath("/Shot/Cameras/camera1")).GetCamera(0)
    assert [*camera.frustum.position] == pytest.approx([5000, -9, 0])
