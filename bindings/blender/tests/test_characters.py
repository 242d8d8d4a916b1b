"""Groups that wear an armature of the file, and agents that are made real."""

import bpy
import numpy as np
import pytest

import puppet
from stage import add_group, gap, instances, muster, render, send, share_of, simulate, vertices


@pytest.fixture
def army(scene):
    armature = puppet.add()
    armature.location, armature.rotation_euler.z = (50, 50, 0), 1
    army = add_group("formation", 4, (0, 0, 0), "Army")
    army.muster.armature = armature
    send(army, (30, 0, 0))
    return army


def instance_vertices(id, frame):
    bpy.context.scene.frame_set(frame)
    for it in bpy.context.evaluated_depsgraph_get().object_instances:
        if it.is_instance and it.persistent_id[0] == id:
            return np.array([it.matrix_world @ vertex.co for vertex in it.object.data.vertices])


def state_of_the_file():
    armature = bpy.data.objects["Puppet"]
    pose = [tuple(bone.rotation_quaternion) for bone in armature.pose.bones]
    names = [
        set(getattr(bpy.data, kind).keys()) for kind in ("actions", "armatures", "images", "scenes")
    ]
    animation = armature.animation_data.action.name, len(armature.animation_data.nla_tracks)
    return pose, names, animation, bpy.context.object, bpy.context.scene.frame_current


def test_a_group_wears_an_armature_with_its_material_and_actions(scene, army, tmp_path):
    bpy.ops.muster.add_order(verb="act")
    army.muster.orders[1].act.action, army.muster.orders[1].time = "cheer", 1.2
    scene.frame_end = 60
    scene.frame_set(7)
    bpy.data.objects["Puppet"].pose.bones["arm.L"].rotation_quaternion.y = 0.3
    bpy.context.view_layer.update()
    before = state_of_the_file()
    state_hash = simulate()
    assert state_of_the_file() == before and scene.muster.warnings == ""
    strides = [np.ptp(instance_vertices(0, frame)[:, 0]) for frame in range(14, 28)]
    assert max(strides) > 1.5 * min(strides)
    assert instance_vertices(0, 20)[:, 2].max() < 1.85 < instance_vertices(0, 55)[:, 2].max()
    poses = [obj for obj in bpy.data.objects if obj.name.startswith("Muster pose")]
    assert {slot.name for obj in poses for slot in obj.material_slots} == {"Cloth"}
    pixels = render(tmp_path / "shot.png", (5, 0, 1), (0, 0, 0.9), 1)
    low, high = np.split(pixels, 2)
    assert min(share_of(low, 2), share_of(high, 1)) > 0.02 > share_of(high, 2)
    bpy.ops.muster.write_scene(filepath=str(tmp_path / "a.toml"))
    assert muster("run", tmp_path / "a.toml", "-o", tmp_path / "a.csv") == state_hash

    bpy.ops.wm.read_homefile(use_empty=True)
    bpy.ops.muster.read_scene(filepath=str(tmp_path / "a.toml"))
    simulate()
    assert np.abs(render(tmp_path / "again.png", (5, 0, 1), (0, 0, 0.9), 1) - pixels).mean() < 0.02


def test_chosen_agents_become_armatures_that_a_new_simulation_leaves_alone(scene, army):
    scene.render.fps_base, scene.frame_start, scene.frame_end = 1.25, 101, 140
    simulate()
    expected = {frame: instance_vertices(2, frame) for frame in (101, 125, 140)}
    scene.cursor.location = instances(125)[2][:3, 3]
    assert bpy.ops.muster.make_real(count=1) == {"FINISHED"}
    made = bpy.data.collections["Close-ups"].objects
    (rig,) = (obj for obj in made if obj.type == "ARMATURE")
    assert set(puppet.BONES) <= set(rig.pose.bones.keys()) and scene.render.fps_base == 1.25
    assert {slot.name for obj in made for slot in obj.material_slots} == {"Cloth"}
    for frame, points in expected.items():
        assert gap(vertices(made, frame), points) < 0.15
        assert vertices(made, frame)[:, 0].mean() == pytest.approx(points[:, 0].mean(), abs=0.04)
    assert instances(125).keys() == {0, 1, 3}

    army.muster.group.speed = 2
    with pytest.raises(RuntimeError, match="simulate it again"):
        bpy.ops.muster.make_real(ids="1")
    mended = vertices(made, 125)
    simulate()
    assert instances(125).keys() == {0, 1, 3} and (vertices(made, 125) == mended).all()
    bpy.data.batch_remove(list(made))
    simulate()
    assert len(instances(125)) == 4


def test_a_figure_can_be_made_real_too(scene):
    send(add_group("crowd", 3, (0, 0, 0), "Town"), (9, 0, 0))
    simulate()
    points = instance_vertices(1, 30)
    bpy.ops.muster.make_real(ids="1")
    assert gap(vertices(bpy.data.collections["Close-ups"].objects, 30), points) < 0.1


def test_a_wrong_action_is_named_with_the_group(scene, army):
    army.muster.group.model.walk = "Stroll"
    with pytest.raises(RuntimeError, match=r'"Army": .*no clip `Stroll`.*`Walk`'):
        bpy.ops.muster.simulate()
