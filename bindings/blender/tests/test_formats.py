"""FBX as Blender exports it, and USD's skeletons as Blender imports them."""

import subprocess

import bpy
import numpy as np
import pytest

import puppet
from stage import MUSTER, add_box, gap, muster, read_csv, render, share_of, vertices

SCENE = """
duration = 4
fps = 24
group = [{{ name = "a", kind = "crowd", positions = [[0, 0]], model = {model} }}]
order = [
  {{ group = "a", time = 0.5, go = {{ to = [30, 9] }} }},
  {{ group = "a", time = 2, go = {{ to = [30, 0] }}, speed = 4 }},
  {{ group = "a", time = 3, act = {{ action = "cheer", duration = 2 }} }},
]
"""
SKELETONS = ("--skeletons", "--no-instancing")
FRAMES = range(0, 97, 8)


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    """The puppet as one glTF file, and as Mixamo gives it: one FBX for its mesh and each clip."""
    folder = tmp_path_factory.mktemp("puppet")
    bpy.ops.wm.read_homefile(use_empty=True)
    armature, scene = puppet.add(), bpy.context.scene
    bpy.ops.export_scene.gltf(filepath=str(folder / "whole.glb"))
    bpy.ops.export_scene.gltf(filepath=str(folder / "bare.glb"), export_animations=False)
    embedded = {"path_mode": "COPY", "embed_textures": True}
    bpy.ops.export_scene.fbx(filepath=str(folder / "whole.fbx"), **embedded)
    bpy.ops.export_scene.fbx(filepath=str(folder / "bare.fbx"), bake_anim=False, **embedded)
    one = {"bake_anim_use_all_actions": False, "bake_anim_use_nla_strips": False}
    scene.name = "mixamo.com"
    for name, (frames, *_) in puppet.ACTIONS.items():
        puppet.play(armature, name)
        scene.frame_end = 1 + frames
        # One is written in other units and axes, and from an object of another name.
        armature.name = "Rig" if name == "Walk" else "Puppet"
        other = {"axis_up": "Z", "axis_forward": "Y", "apply_scale_options": "FBX_SCALE_ALL"}
        options = one | (other if name == "Walk" else {})
        path = str(folder / f"{name}.fbx")
        bpy.ops.export_scene.fbx(filepath=path, object_types={"ARMATURE"}, **options)
    return folder


def shot(folder, model, output="shot.glb", *flags):
    """Imports the shot into an empty file, and returns the agent's vertices at some frames."""
    (folder / "scene.toml").write_text(SCENE.format(model=model))
    muster("run", folder / "scene.toml", "-o", folder / output, *flags)
    bpy.ops.wm.read_homefile(use_empty=True)
    if output.endswith(".glb"):
        bpy.ops.import_scene.gltf(filepath=str(folder / output), disable_bone_shape=True)
    else:
        bpy.ops.wm.usd_import(filepath=str(folder / output))
    bpy.data.objects.remove(bpy.data.objects["ground"])
    return [vertices(bpy.data.objects, frame) for frame in FRAMES]


def assert_is_textured(folder):
    low, high = np.split(render(folder / "shot.png", (3, 0, 0.9), (0, 0, 0.9), 0), 2)
    assert min(share_of(low, 2), share_of(high, 1)) > 0.02 > share_of(high, 2)


@pytest.fixture(scope="module")
def in_gltf(folder):
    poses = shot(folder, '"whole.glb"')
    assert poses[-1][:, 2].max() > 1.9 and poses[-1][:, 0].mean() > 4
    return poses


@pytest.mark.parametrize(
    "model",
    [
        '{ file = "bare.fbx", clips = ["Idle.fbx", "Walk.fbx", "Run.fbx", "Cheer.fbx"] }',
        (
            '{ file = "bare.glb", stand = "Idle.fbx", walk = "Walk.fbx", run = "Run.fbx",'
            ' actions = { cheer = "Cheer.fbx" } }'
        ),
        '{ file = "bare.fbx", clips = ["whole.glb"] }',
        '"whole.fbx"',
    ],
)
def test_a_character_from_separate_files_walks_as_in_gltf(folder, in_gltf, model):
    assert max(map(gap, shot(folder, model), in_gltf)) < 0.015
    assert_is_textured(folder)


@pytest.mark.parametrize("flags", ["", "--up y --units cm"])
def test_blender_plays_usds_skeletons_with_their_textures(folder, in_gltf, flags):
    poses = shot(folder, '"whole.glb"', "shot.usda", *SKELETONS, *flags.split())
    if flags and bpy.app.version < (4, 4):
        poses = [points / 100 for points in poses]
    else:
        assert_is_textured(folder)
    assert max(map(gap, poses, in_gltf)) < 0.005


def test_blender_plays_a_figure_in_usd_by_its_blend_shapes(folder):
    poses = shot(folder, '"walker"', "shot.usda", *SKELETONS)
    assert max(map(gap, poses, shot(folder, '"walker"'))) < 0.02


def test_clips_of_another_skeleton_are_refused(folder):
    bpy.ops.wm.read_homefile(use_empty=True)
    add_box((0, 0, 0), (1, 1, 1)).keyframe_insert("location", frame=1)
    bpy.context.object.location.x = 1
    bpy.context.object.keyframe_insert("location", frame=9)
    bpy.ops.export_scene.fbx(filepath=str(folder / "box.fbx"))
    for keys, words in [
        ('walk = "box.fbx"', "another skeleton, without `hips`"),
        ('walk = "whole.fbx"', 'clips = ["whole.fbx"]'),
        ('clips = ["bare.fbx"]', "it has no animation"),
    ]:
        (folder / "bad.toml").write_text(SCENE.format(model=f'{{ file = "bare.fbx", {keys} }}'))
        done = subprocess.run(
            [MUSTER, "check", folder / "bad.toml"], check=False, capture_output=True, text=True
        )
        assert done.returncode == 2 and words in done.stderr


def test_a_level_in_fbx_is_walked_as_in_gltf(tmp_path):
    bpy.ops.wm.read_homefile(use_empty=True)
    add_box((0, 0, 0), (16, 8, 0.4)).rotation_euler.y = -0.1
    add_box((0, 1, 1), (1, -4, 3))
    add_box((3, 0, 1), (1, 9, 3), name="Spare")
    bpy.ops.export_scene.gltf(filepath=str(tmp_path / "set.glb"))
    bpy.ops.export_scene.fbx(filepath=str(tmp_path / "set.fbx"))
    ends = []
    for kind in ("glb", "fbx"):
        (tmp_path / "scene.toml").write_text(f"""
            duration = 12
            ground = {{ level = "set.{kind}", leave_out = ["Spare"] }}
            group = [{{ name = "a", kind = "crowd", positions = [[-5, 1]] }}]
            order = [{{ group = "a", go = {{ to = [5, 1] }} }}]
        """)
        muster("run", tmp_path / "scene.toml", "-o", tmp_path / "shot.csv")
        rows = [frame[0] for frame in read_csv(tmp_path / "shot.csv").values()]
        ends.append(np.array([[float(row[axis]) for axis in "xyz"] for row in rows]))
    assert (
        ends[1][-1] == pytest.approx([5, 1, 0.7], abs=0.1) and np.abs(ends[1][:, 1] - 1).max() > 2
    )
    assert np.abs(ends[0] - ends[1]).max() < 0.2
