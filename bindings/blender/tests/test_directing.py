"""From an empty file to a rendered shot, through the add-on's own operators."""

import json
import subprocess
import sys
from pathlib import Path

import bpy
import numpy as np
import pytest

from stage import (
    add_box,
    add_group,
    instances,
    muster,
    position,
    read_csv,
    render,
    send,
    share_of,
    simulate,
)

WITHOUT_ADD_ON = """
import json, sys, bpy, stage
bpy.ops.wm.open_mainfile(filepath=sys.argv[1])
assert not hasattr(bpy.types.Scene, "muster") and "muster" not in sys.modules
pixels = stage.render(sys.argv[2], (-4, -14, 6), (-6, 0, 1), 40)
at = {id: matrix[:3, 3].tolist() for id, matrix in stage.instances(40).items()}
json.dump([at, stage.share_of(pixels, 0)], open(sys.argv[3], "w"))
"""


def assert_matches(rows, shown, metres=1):
    assert shown.keys() == rows.keys()
    for id, matrix in shown.items():
        assert np.linalg.norm(matrix[:3, 3] * metres - position(rows[id])) < 0.002
        heading = np.degrees(np.arctan2(matrix[1, 0], matrix[0, 0]))
        assert abs((heading - float(rows[id]["heading"]) + 180) % 360 - 180) < 0.1


def written_csv(folder):
    """The rows of the program's run of the set-up, whose hash has to be the add-on's."""
    assert bpy.ops.muster.write_scene(filepath=str(folder / "shot.toml")) == {"FINISHED"}
    assert muster("run", folder / "shot.toml", "-o", folder / "shot.csv") == simulate()
    return read_csv(folder / "shot.csv")


def test_a_formation_and_a_flock_are_where_the_csv_has_them_and_render_without_the_add_on(
    scene, tmp_path
):
    scene.render.fps, scene.render.fps_base = 24, 1.001
    scene.frame_start, scene.frame_end = 11, 83
    bpy.ops.mesh.primitive_plane_add(size=80)
    bpy.ops.muster.mark(role="GROUND")
    add_box((-2, 0, 2), (1, 1, 4), "OBSTACLE").modifiers.new("Bevel", "BEVEL")
    army = add_group("formation", 40, (-8, 0, 0), "Army")
    army.muster.group.shape.kind, army.muster.group.speed = "wedge", 2.2
    send(army, (20, 3, 0))
    rooks = add_group("flock", 30, (0, 10, 0), "Rooks")
    bpy.ops.curve.primitive_bezier_circle_add(radius=20, location=(0, 0, 14))
    bpy.context.view_layer.objects.active = rooks
    bpy.ops.muster.add_order(verb="go")
    assert rooks.muster.orders[0].go.along.type == "CURVE"

    frames = written_csv(tmp_path)
    assert (len(frames), len(frames[0]), scene.muster.warnings) == (73, 70, "")
    assert position(frames[72][0])[0] - position(frames[0][0])[0] > 3
    assert all(position(frames[72][id])[2] > 5 for id in range(40, 70))
    for frame in (72, 0, 29, 30, 5):
        assert_matches(frames[frame], instances(11 + frame))
    assert_matches(frames[72], instances(200))
    midway = (position(frames[29][50]) + position(frames[30][50])) / 2
    assert instances(40.5)[50][:3, 3] == pytest.approx(midway, abs=0.002)

    bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "shot.blend"))
    files = [tmp_path / name for name in ("shot.blend", "shot.png", "seen.json")]
    bare = {"BLENDER_USER_RESOURCES": str(tmp_path), "PYTHONPATH": str(Path(__file__).parent)}
    subprocess.run([sys.executable, "-B", "-c", WITHOUT_ADD_ON, *files], env=bare, check=True)
    at, red = json.loads(files[2].read_text())
    assert len(at) == 70 and red > 0.02
    assert all(
        np.linalg.norm(at[str(id)] - position(row)) < 0.002 for id, row in frames[29].items()
    )


def test_a_set_in_centimetres_with_a_slope_and_agents_who_come_and_go(scene, tmp_path):
    scene.unit_settings.scale_length, scene.frame_end = 0.01, 145
    bpy.ops.mesh.primitive_plane_add(size=1200, rotation=(0, -0.15, 0))
    bpy.ops.muster.mark(role="GROUND")
    town = add_group("crowd", 8, (-200, 0, -30), "Town")
    town.empty_display_type, town.empty_display_size = "SPHERE", 150
    town.muster.group.rate = 3
    send(town, (300, 0, 45)).go.leave = 1
    frames = written_csv(tmp_path)
    counts = [len(frames.get(frame, {})) for frame in range(145)]
    assert counts[0] < max(counts) > counts[-1]
    for frame in range(0, 145, 12):
        assert_matches(frames.get(frame, {}), instances(1 + frame), metres=0.01)
    matrix = next(iter(instances(60).values()))
    assert matrix[2, 3] == pytest.approx(np.tan(0.15) * matrix[0, 3], abs=1)
    assert np.linalg.norm(matrix[:3, 2]) == pytest.approx(180)


def test_ten_thousand_agents_are_instances(scene):
    scene.frame_end = 3
    add_group("formation", 10_000, (0, 0, 0), "Army")
    simulate()
    assert len(instances(2)) == 10_000 and len(bpy.data.objects) < 100


def test_each_agent_renders_in_its_own_colour(scene, tmp_path):
    add_group(
        "formation", 16, (0, 0, 0), "Army"
    ).muster.group.more = 'colour = ["#00FF00", "#0000FF"]'
    simulate()
    pixels = render(tmp_path / "shot.png", (7, 2, 2), (0, 0, 1), 1)
    assert min(share_of(pixels, 1), share_of(pixels, 2)) > 0.01 > share_of(pixels, 0)


def test_simulating_again_keeps_the_artists_changes_and_leaves_nothing_behind(scene):
    army = add_group("formation", 9, (0, 0, 0), "Army")
    send(army, (9, 0, 0))
    first = simulate()
    crowd, material = scene.muster.crowd, bpy.data.materials["Muster #C8402B"]
    crowd.modifiers.new("Mine", "WELD")
    material.roughness = 0.1
    counts = [len(it) for it in (bpy.data.objects, bpy.data.meshes, bpy.data.node_groups)]
    assert simulate() == first
    assert [len(it) for it in (bpy.data.objects, bpy.data.meshes, bpy.data.node_groups)] == counts
    assert crowd.modifiers.keys() == ["Muster", "Mine"] and material.users
    take = crowd.copy()
    scene.collection.objects.link(take)
    army.muster.group.count = 4
    assert simulate() != first
    shown = [
        it.parent.name for it in bpy.context.evaluated_depsgraph_get().object_instances if it.parent
    ]
    assert (shown.count(crowd.name), shown.count(take.name)) == (4, 9)


def test_undo_brings_back_the_last_shot(scene):
    bpy.ops.ed.undo_push()
    bpy.ops.muster.add_group("EXEC_DEFAULT", True, kind="crowd", count=5)
    bpy.ops.muster.simulate("EXEC_DEFAULT", True)
    bpy.ops.muster.add_group("EXEC_DEFAULT", True, kind="herd", count=3)
    bpy.ops.muster.simulate("EXEC_DEFAULT", True)
    shown = lambda: sum(
        it.is_instance for it in bpy.context.evaluated_depsgraph_get().object_instances
    )
    counts = [shown()]
    for step in [bpy.ops.ed.undo] * 3 + [bpy.ops.ed.redo] * 3:
        step()
        counts.append(shown())
    assert counts == [8, 5, 5, 0, 5, 5, 8]


def test_an_error_names_its_object_and_changes_nothing(scene):
    bpy.ops.mesh.primitive_plane_add(size=30)
    bpy.ops.muster.mark(role="GROUND")
    army = add_group("formation", 9, (0, 0, 0), "Army")
    order = send(army, (9, 0, 0))
    simulate()
    shot = scene.muster.crowd.data

    def assert_says(words):
        with pytest.raises(RuntimeError, match=words):
            bpy.ops.muster.simulate()
        assert scene.muster.crowd.data == shot

    army.location.x = 100
    assert_says('"Army": .*ground')
    army.location.x, order.verb = 0, "chase"
    assert_says('"Army", order 1: `chase` is blank')
    order.chase = "Amry"
    assert_says('"Army", order 1: .*did you mean `Army`')
    order.verb, order.more = "go", "speed = "
    assert_says('"Army", order 1: .*not written as in a scene file')
    order.more = ""
    goal = order.go.to
    scene.collection.objects.unlink(goal)
    assert_says('goal": it is used, but is no longer in the scene')
    scene.collection.objects.link(goal)
    flat = add_box((5, 5, 0), (1, 1, 0), "OBSTACLE", "Rug")
    assert_says('"Rug": an obstacle cannot be flat')
    flat.hide_viewport, order.time = True, 60
    simulate()
    assert '"Rug" is left out' in scene.muster.warnings
    assert '"Army", order 1: this order comes after' in scene.muster.warnings
