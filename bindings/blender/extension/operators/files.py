"""The operators that write and read scene files."""

import os
from collections.abc import Callable
from pathlib import Path

import bpy
from bpy import props
from bpy_extras.io_utils import ExportHelper, ImportHelper

from muster import MusterError

from .. import scene_file
from ..errors import SetUpError


class FileOperator(bpy.types.Operator):
    filename_ext = ".toml"

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        return bool(context.mode == "OBJECT")

    def run(
        self, context: bpy.types.Context, work: Callable[[bpy.types.Context, Path], None]
    ) -> set[str]:
        path = Path(os.path.abspath(bpy.path.abspath(self.filepath)))
        try:
            work(context, path)
        except (SetUpError, MusterError) as error:
            self.report({"ERROR"}, str(error))
        except OSError as error:
            self.report({"ERROR"}, f"{path} cannot be written: {error.strerror}")
        else:
            return {"FINISHED"}
        return {"CANCELLED"}


class MUSTER_OT_write_scene(FileOperator, ExportHelper):
    """Write the set-up as a scene file, for the muster program"""

    bl_idname = "muster.write_scene"
    bl_label = "Write Scene File"

    filter_glob: props.StringProperty(default="*.toml", options={"HIDDEN"})

    def execute(self, context: bpy.types.Context) -> set[str]:
        return self.run(context, scene_file.write)


class MUSTER_OT_read_scene(FileOperator, ImportHelper):
    """Make the set-up of a scene file, in a new collection"""

    bl_idname = "muster.read_scene"
    bl_label = "Read Scene File"
    bl_options = {"UNDO"}  # noqa: RUF012

    filter_glob: props.StringProperty(default="*.toml", options={"HIDDEN"})

    def execute(self, context: bpy.types.Context) -> set[str]:
        return self.run(context, scene_file.read)


CLASSES = [MUSTER_OT_write_scene, MUSTER_OT_read_scene]
