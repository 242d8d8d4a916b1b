"""The operators that simulate. From a button they run beside the window; from a script they wait."""

from functools import partial
from typing import Any

import bpy
import numpy as np
from bpy import props

from muster import MusterError

from .. import close_ups, crowd, player, set_up, simulation
from ..errors import SetUpError, quoted
from ..simulation import Cancelled, Job

POLL_SECONDS = 0.1

job: Job[Any] | None = None
"""The simulation that is under way."""


def cancel() -> None:
    global job
    if job:
        job.is_cancelled = True
    job = None


class JobOperator(bpy.types.Operator):
    """Blender's data changes only at the end, so a run that is cancelled or fails changes nothing."""

    bl_options = {"UNDO"}  # noqa: RUF012

    def start(self, context: bpy.types.Context) -> Job[Any]:
        raise NotImplementedError

    def apply(self, context: bpy.types.Context, result: Any) -> None:
        raise NotImplementedError

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        return job is None

    def execute(self, context: bpy.types.Context) -> set[str]:
        return self._finish(context) if self._begin(context) else {"CANCELLED"}

    def invoke(self, context: bpy.types.Context, event: bpy.types.Event) -> set[str]:
        if not self._begin(context):
            return {"CANCELLED"}
        self._timer = context.window_manager.event_timer_add(POLL_SECONDS, window=context.window)
        context.window_manager.modal_handler_add(self)
        return {"RUNNING_MODAL"}

    def modal(self, context: bpy.types.Context, event: bpy.types.Event) -> set[str]:
        is_escape = event.type == "ESC" and event.value == "PRESS"
        if event.type != "TIMER" and not is_escape:
            return {"PASS_THROUGH"}
        for area in (area for it in context.window_manager.windows for area in it.screen.areas):
            if area.type == "VIEW_3D":
                area.tag_redraw()
        # An undo may replace the scene, so it is known only by its name.
        if is_escape or self._job.is_cancelled or context.scene.name != self._scene_name:
            self.cancel(context)
            self.report({"INFO"}, "The simulation was cancelled")
            return {"CANCELLED"}
        if self._job.is_running() or context.mode != "OBJECT":
            return {"PASS_THROUGH"}
        context.window_manager.event_timer_remove(self._timer)
        return self._finish(context)

    def cancel(self, context: bpy.types.Context) -> None:
        """Blender also calls this before it opens another file."""
        context.window_manager.event_timer_remove(self._timer)
        if job is self._job:
            cancel()

    def _begin(self, context: bpy.types.Context) -> bool:
        global job
        try:
            job = self._job = self.start(context)
        except SetUpError as error:
            self.report({"ERROR"}, str(error))
            return False
        self._scene_name = context.scene.name
        return True

    def _finish(self, context: bpy.types.Context) -> set[str]:
        try:
            self.apply(context, self._job.result())
        except MusterError as error:
            self.report({"ERROR"}, self._job.set_up.explain(error))
        except SetUpError as error:
            self.report({"ERROR"}, str(error))
        except Cancelled:
            self.report({"INFO"}, "The simulation was cancelled")
        else:
            return {"FINISHED"}
        finally:
            cancel()
        return {"CANCELLED"}


class MUSTER_OT_simulate(JobOperator):
    """Simulate the shot, and put the crowd on the timeline. Esc cancels"""

    bl_idname = "muster.simulate"
    bl_label = "Simulate"

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        return job is None and context.mode == "OBJECT"

    def start(self, context: bpy.types.Context) -> Job[Any]:
        if not set_up.group_objects(context.scene):
            raise SetUpError(set_up.SHOT_CULPRIT, "it has no group", "add one with Add Group")
        most = simulation.MAX_SAMPLES if player.HAS_INTEGER_MATH else player.MAX_FLOAT_INDEX
        return Job(set_up.gather(context), partial(simulation.play, max_samples=most))

    def apply(self, context: bpy.types.Context, result: simulation.Shot) -> None:
        scene = context.scene
        crowd.hide(crowd.show(scene, result), close_ups.members_in(scene))
        scene.muster.warnings = "\n".join(self._job.warnings)
        agents = len({figure.id for figure in result.figures})
        self.report({"INFO"}, f"Simulated {agents:,} agents; state hash {result.state_hash}")
        for warning in self._job.warnings:
            self.report({"WARNING"}, warning)


class MUSTER_OT_make_real(JobOperator):
    """Turn some agents into armatures of their own, for close-ups and for mending by hand"""

    bl_idname = "muster.make_real"
    bl_label = "Make Agents Real"

    count: props.IntProperty(
        name="Nearest",
        description="How many of the agents nearest to the 3D cursor, at the current frame",
        default=1,
        min=1,
        soft_max=50,
    )
    ids: props.StringProperty(
        name="Or These Ids", description="As in the CSV, between commas", options={"SKIP_SAVE"}
    )

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        return job is None and context.mode == "OBJECT" and bool(crowd.crowd_of(context.scene))

    def start(self, context: bpy.types.Context) -> Job[Any]:
        scene, shot = context.scene, context.scene.muster.crowd
        if self.ids:
            self._figures = self._listed(shot, close_ups.members_in(scene))
        else:
            at = crowd.positions(shot, scene.frame_current)
            cursor = np.array(scene.cursor.location)
            nearest = sorted(at, key=lambda figure: float(np.linalg.norm(at[figure] - cursor)))
            self._figures = nearest[: self.count]
        if not self._figures:
            raise SetUpError(quoted(shot.name), "it shows no agent now", "go to another frame")
        ids = [figure.id for figure in self._figures]
        return Job(set_up.gather(context), partial(simulation.play_chosen, ids=ids))

    def _listed(self, shot: bpy.types.Object, real: set[tuple[str, int]]) -> list[Any]:
        figures = crowd.Record.of(shot).figures
        known = {str(it.id): it for it in figures if (it.group, it.member) not in real}
        words = self.ids.replace(",", " ").split()
        for word in words:
            if word not in known:
                cause = f"it has no instance of the agent `{word}`"
                raise SetUpError(
                    quoted(shot.name), cause, "give the ids of agents that are not real yet"
                )
        return [known[word] for word in words]

    def apply(self, context: bpy.types.Context, result: tuple[str, bytes]) -> None:
        state_hash, file = result
        shot = crowd.crowd_of(context.scene)
        if shot is None or crowd.Record.of(shot).state_hash != state_hash:
            cause = "the set-up has changed since it was simulated"
            raise SetUpError(set_up.SHOT_CULPRIT, cause, "simulate it again first")
        close_ups.add(context, file, self._figures)


class MUSTER_OT_cancel(bpy.types.Operator):
    """Stop the simulation, and keep the last shot"""

    bl_idname = "muster.cancel"
    bl_label = "Cancel"

    def execute(self, context: bpy.types.Context) -> set[str]:
        cancel()
        return {"FINISHED"}


CLASSES = [MUSTER_OT_simulate, MUSTER_OT_make_real, MUSTER_OT_cancel]
