"""The scene file's keys as Blender's properties. All of them are made from the engine's schema."""
