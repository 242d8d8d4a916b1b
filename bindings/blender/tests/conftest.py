import os
import tempfile

import pytest

# Blender reads this as it starts, so that no test touches the user's own settings and extensions.
HOME = tempfile.TemporaryDirectory()
os.environ["BLENDER_USER_RESOURCES"] = HOME.name
pytest.register_assert_rewrite("stage")

import bpy


@pytest.fixture(scope="session")
def extension():
    """Installs the zip as dropping it on Blender does."""
    path = os.environ["MUSTER_EXTENSION"]
    done = bpy.ops.extensions.package_install_files(filepath=path, repo="user_default")
    assert (
        done == {"FINISHED"}
        and "bl_ext.user_default.muster_crowd" in bpy.context.preferences.addons
    )
    import bl_ext.user_default.muster_crowd as module

    return module


@pytest.fixture
def scene(extension):
    """An empty file, with a timeline of two seconds."""
    bpy.ops.wm.read_homefile(use_empty=True)
    bpy.context.scene.frame_end = 49
    return bpy.context.scene
