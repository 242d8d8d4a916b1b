"""The panels and the running simulation, with stand-ins for what only a window has."""

import json
import subprocess
import time
from types import SimpleNamespace
from unittest.mock import Mock

import bpy
import pytest

from stage import MUSTER, add_group, send, simulate

ICONS = bpy.types.UILayout.bl_rna.functions["label"].parameters["icon"].enum_items.keys()


class Layout:
    """Checks each call against Blender's own description of it, and notes what is shown."""

    def __init__(self, shown):
        self.__dict__["shown"] = shown

    def __setattr__(self, name, value):
        assert name in bpy.types.UILayout.bl_rna.properties

    def __getattr__(self, name):
        function = bpy.types.UILayout.bl_rna.functions[name]

        def call(*arguments, **options):
            assert options.keys() <= set(function.parameters.keys())
            assert options.get("icon", "NONE") in ICONS
            if name == "prop":
                assert arguments[1] in arguments[0].bl_rna.properties
                self.shown.append(arguments[1])
            if name.startswith("operator"):
                return Button(arguments[0], self.shown)
            return (self, self) if name == "panel" else self

        return call


class Button:
    def __init__(self, operator, shown):
        known = getattr(bpy.ops.muster, operator.removeprefix("muster.")).get_rna_type().properties
        self.__dict__.update(known=known, shown=shown)
        shown.append(operator)

    def __setattr__(self, name, value):
        assert name in self.known
        self.shown.append(value)


def drawn(extension, *titles):
    shown = []
    for panel in extension.panels.CLASSES[1:]:
        if panel.bl_label in titles and getattr(panel, "poll", bool)(bpy.context):
            panel.draw(SimpleNamespace(layout=Layout(shown)), bpy.context)
    return set(shown)


def keys_of(table):
    return json.loads(subprocess.check_output([MUSTER, "schema"]))["properties"][table]["items"]


@pytest.mark.parametrize("kind", keys_of("group")["properties"]["kind"]["enum"])
def test_the_panel_shows_each_key_of_a_kind_and_no_other(extension, scene, kind):
    add_group(kind, 1, (0, 0, 0), "Group")
    shown, held = drawn(extension, "Object"), bpy.context.object.muster.group
    for key, schema in keys_of("group")["properties"].items():
        is_table = isinstance(getattr(held, key, None), bpy.types.PropertyGroup)
        if key not in ("at", "facing", "color") and not is_table:
            assert (key in shown) == (kind in schema.get("x-kinds", [kind])), key
    assert "walk" in shown and ("weight" in shown) == (kind == "flock")


def test_every_verb_and_list_can_be_added_and_drawn(extension, scene):
    add_group("formation", 1, (0, 0, 0), "Group")
    for verb in (case["required"][0] for case in keys_of("order")["oneOf"]):
        bpy.ops.muster.add_order(verb=verb)
        shown = drawn(extension, "Orders")
        assert {"verb", "time"} <= shown and ("via" in shown) == (verb == "go")
    for key in ("zone", "link", "edit", "camera"):
        bpy.ops.muster.add_entry(key=key)
    shown = drawn(extension, "Shot", "Close-ups", "Settings and Files")
    assert {"muster.simulate", "preroll", "closed_to", "one_way", "lens"} <= shown


def test_orders_move_and_keys_go_back_to_their_defaults(scene):
    army = add_group("formation", 4, (0, 0, 0), "Army")
    send(army, (9, 0, 0))
    plain = simulate()
    bpy.ops.muster.add_order(verb="halt")
    bpy.ops.muster.move_order(by=-1)
    assert [order.verb for order in army.muster.orders] == ["halt", "go"]
    bpy.ops.muster.remove_order()
    with bpy.context.temp_override(muster_keys=army.muster.group):
        bpy.ops.muster.toggle_key(attribute="max_speed")
        assert army.muster.group.is_property_set("max_speed")
        army.muster.group.max_speed = 1.5
        assert simulate() != plain
        bpy.ops.muster.toggle_key(attribute="max_speed")
    assert simulate() == plain


class Window:
    """Drives the operator as Blender's event loop does."""

    def __init__(self, extension):
        running = extension.operators.running
        methods = vars(running.JobOperator) | vars(running.MUSTER_OT_simulate)
        methods = {name: it for name, it in methods.items() if name[:2] != "__" and callable(it)}
        self.operator = type("Simulate", (), methods | {"report": Mock()})()
        self.manager = Mock(windows=[])
        assert self.operator.invoke(self, None) == {"RUNNING_MODAL"}

    def __getattr__(self, name):
        return self.manager if name == "window_manager" else getattr(bpy.context, name)

    def send(self, kind):
        time.sleep(0.005)
        return self.operator.modal(self, SimpleNamespace(type=kind, value="PRESS"))


def test_a_simulation_runs_beside_the_window_and_shows_its_progress(extension, scene):
    scene.frame_end = 500
    send(add_group("formation", 50, (0, 0, 0), "Army"), (50, 0, 0))
    window, progress = Window(extension), set()
    assert window.send("MOUSEMOVE") == {"PASS_THROUGH"} and not bpy.ops.muster.simulate.poll()
    assert "muster.cancel" in drawn(extension, "Shot")
    while (answer := window.send("TIMER")) == {"PASS_THROUGH"}:
        progress.add(extension.operators.running.job.progress)
    assert answer == {"FINISHED"} and any(0 < share < 1 for share in progress)
    assert scene.muster.crowd and window.manager.event_timer_remove.call_count == 1


@pytest.mark.parametrize("how", ["ESC", "button"])
def test_a_cancelled_simulation_stops_and_keeps_the_last_shot(extension, scene, how):
    add_group("flock", 20, (0, 0, 0), "Rooks")
    simulate()
    shot, scene.muster.shot.preroll = scene.muster.crowd.data, 80_000
    window, job = Window(extension), extension.operators.running.job
    while not job.progress:
        assert window.send("TIMER") == {"PASS_THROUGH"}
    if how == "button":
        bpy.ops.muster.cancel()
    assert window.send("ESC" if how == "ESC" else "TIMER") == {"CANCELLED"}
    with pytest.raises(extension.simulation.Cancelled):
        job.result()
    assert job.progress < 0.1 and scene.muster.crowd.data == shot and bpy.ops.muster.simulate.poll()
