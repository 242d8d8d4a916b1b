"""What the add-on's buttons do. Each operator is one step of undo."""
