import json
import random
from collections import Counter

import numpy as np
import pytest
from pxr import UsdGeom

import skater
import strider
from shots import foot_slide_ratio, muster, node_named, open_usd, read_gltf, run_scene

SCENE = """
    duration = 3
    preroll = 2
    order = [{{ group = "a", go = {{ each = [[60, 80], [64, 77]] }} }}]
    [[group]]
    name = "a"
    kind = "crowd"
    positions = [[0, 0], [4, -3]]
    speed = {speed}
    height = 1.6
    model = {model}
"""


@pytest.fixture
def folder(tmp_path):
    strider.write(tmp_path)
    return tmp_path


@pytest.mark.parametrize(("speed", "clip"), [(0.4, "Walk"), (1.3, "Walk"), (2.3, None), (5, "Run")])
def test_a_character_is_scaled_and_turned_and_its_feet_do_not_slide(folder, speed, clip):
    run_scene(folder, SCENE.format(speed=speed, model='"strider.gltf"'), "-o shot.glb -o shot.usda")
    times = np.arange(180) / 60
    gltf = read_gltf(folder / "shot.glb", times, "a_0_skin")
    vertices = gltf["vertices"]
    assert [vertices[..., 2].min(), vertices[..., 2].max()] == pytest.approx([0, 1.6], abs=0.005)
    ahead = vertices[0, 0] - (vertices[0, 1] + vertices[0, 2]) / 2
    assert ahead / np.linalg.norm(ahead) == pytest.approx([0.6, 0.8, 0], abs=0.02)
    assert foot_slide_ratio(vertices, times) < 0.05
    assert gltf["asset"]["copyright"] == "the strider's maker"

    stage = open_usd(folder / "shot.usda")
    primvars = UsdGeom.PrimvarsAPI(stage.GetPrimAtPath("/Shot/Crowd"))
    first, second = np.array([primvars.GetPrimvar("clipTime").Get(k) for k in range(90)]).T
    assert np.median(np.abs(first - second)) > 0.01, "each agent has its own phase"
    assert clip is None or primvars.GetPrimvar("clipName").ComputeFlattened(9)[0] == clip
    if speed in (1.3, 5):
        stride, seconds, _ = strider.GAITS[clip]
        rate = speed / (stride * 1.6 / 200) * seconds
        assert 30 * np.median(np.diff(first)) == pytest.approx(rate, rel=0.02)


def slips(foot):
    """How far a foot's lowest point moves during each ground contact."""
    heights = np.maximum(foot[1:, :, 2], foot[:-1, :, 2])
    moves = np.diff(foot[..., :2], axis=0)[np.arange(len(heights)), heights.argmin(axis=1)]
    is_down = heights.min(axis=1) < 0.008
    contacts = np.split(moves * is_down[:, None], np.flatnonzero(np.diff(is_down)) + 1)
    assert is_down.mean() > 0.2
    return [
        np.linalg.norm(contact.cumsum(axis=0), axis=1).max()
        for contact in contacts
        if contact.any()
    ]


@pytest.mark.parametrize(
    ("speed", "preroll", "goal", "max_slip"),
    [
        (0.3, 2, "to = [90, 0]", 0.02),
        (1.2, 2, "to = [90, 0]", 0.02),
        (2.5, 2, "to = [90, 0]", 0.02),
        # The agent starts, turns a corner and stops. A planted foot pivots as the body turns.
        (1.2, 0, "via = [[2.5, 0]], to = [2.5, 3]", 0.1),
    ],
)
def test_ik_pins_the_feet_of_a_clip_that_slides(tmp_path, speed, preroll, goal, max_slip):
    skater.write(tmp_path)
    scene = f"""
        duration = 7
        preroll = {preroll}
        order = [{{ group = "a", go = {{ {goal} }} }}]
        [[group]]
        name = "a"
        kind = "crowd"
        positions = [[0, 0]]
        speed = {speed}
        height = 2
        model = "skater.gltf"
    """
    run_scene(tmp_path, scene, "-o shot.glb")
    vertices = read_gltf(tmp_path / "shot.glb", np.arange(420) / 60, "a_0_skin")["vertices"]
    assert vertices[..., 2].min() > -0.01
    for leg in (vertices[:, :6], vertices[:, 6:12]):
        assert np.linalg.norm(np.diff(leg[:, :3], axis=1), axis=2) == pytest.approx(
            skater.BONE_LENGTH, abs=0.002
        )
        steps = slips(leg[:, 3:])
        assert len(steps) >= 3 and max(steps) < max_slip
        jerks = np.linalg.norm(np.diff(leg[:, 2], 2, axis=0), axis=1)
        assert jerks.max() < 0.03 * max(1, speed) ** 2, "no foot jumps"


def test_a_flyer_has_its_wingspan_and_the_clip_of_its_state(folder):
    scene = """
        duration = 20
        fps = 5
        [[group]]
        name = "a"
        kind = "flock"
        positions = [[0, 0]]
        altitude = [10, 20]
        model = { file = "strider.gltf", glide = "Idle", fly = "Walk", size = 0.2, forward = "+z" }
    """
    run_scene(folder, scene, "-o shot.glb -o shot.usda")
    gltf = read_gltf(folder / "shot.glb", np.arange(600) / 30.1, "a_0_skin")
    left = node_named(gltf, "a_0")["frames"][:, 0] / 0.2
    spans = np.ptp(np.einsum("tvk,tk->tv", gltf["vertices"], left), axis=1)
    assert spans.max() == pytest.approx(0.2, abs=0.01)
    stage = open_usd(folder / "shot.usda")
    primvars = UsdGeom.PrimvarsAPI(stage.GetPrimAtPath("/Shot/Crowd"))
    names = [primvars.GetPrimvar(name) for name in ("state", "clipName")]
    pairs = Counter(
        tuple(primvar.ComputeFlattened(frame)[0] for primvar in names) for frame in range(100)
    )
    assert {pair for pair, _ in pairs.most_common(2)} == {("flap", "Walk"), ("glide", "Idle")}


@pytest.mark.parametrize(
    ("model", "message"),
    [
        ('{ file = "strider.gltf", walk = "walking" }', "has the clips `Idle`, `Walk`, `Run`"),
        ('{ file = "strider.gltf", fly = "Run" }', "a walker's model has no key `fly`"),
        ('{ file = "strider.gltf", forward = "+y" }', "use one of `+x`, `-x`, `+z`, `-z`"),
        ('"strider data.bin"', "it is not glTF"),
        ('"none.glb"', "none.glb cannot be read"),
        ('"none.usd"', "none.usd cannot be read"),
        ('["walker", "brid"]', "did you mean `bird`?"),
    ],
)
def test_a_fault_names_its_line_and_the_choices(folder, model, message):
    (folder / "scene.toml").write_text(SCENE.format(speed=1, model=model))
    done = muster(folder, "check scene.toml")
    assert done.returncode == 2 and message in done.stderr and "scene.toml:11:" in done.stderr


def json_entries(value):
    """Each entry in a JSON document, as its container and its key."""
    keys = (
        value if isinstance(value, dict) else range(len(value)) if isinstance(value, list) else []
    )
    return [entry for key in keys for entry in [(value, key), *json_entries(value[key])]]


def test_a_damaged_character_is_refused_or_written_but_never_a_crash(folder):
    original, rng, statuses = (folder / "strider.gltf").read_text(), random.Random(1), set()
    (folder / "scene.toml").write_text(SCENE.format(speed=3, model='"strider.gltf"'))
    for _ in range(150):
        document = json.loads(original)
        for container, key in rng.sample(json_entries(document), 2):
            container[key] = rng.choice([None, 0, 1, 3, -1, 2**40, 1e38, "VEC4", [], {}])
        (folder / "strider.gltf").write_text(json.dumps(document))
        done = muster(folder, "run scene.toml -o shot.glb -o shot.usda --frames 0-3")
        assert done.returncode in (0, 2), done.stderr
        statuses.add(done.returncode)
    assert statuses == {0, 2}
