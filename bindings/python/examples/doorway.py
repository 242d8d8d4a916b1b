# %% [markdown]
# # A crowd leaves a room
# Run this cell by cell in an editor that knows `# %%`, or as `python doorway.py`, which writes
# `doorway.png`.

# %%
import matplotlib.pyplot as plt
import numpy as np
from matplotlib.patches import Rectangle

import muster

DOOR = 1.6
walls = [((0, side * (DOOR / 2 + 4)), (0.6, 8)) for side in (-1, 1)]
room = muster.box((-7, 0), (10, 11))
shot = muster.run(
    {
        "duration": 45,
        "fps": 10,
        "ground": {"size": (26, 12)},
        "obstacle": [muster.box(at, size) for at, size in walls],
        "group": [{"name": "guests", "kind": "crowd", "count": 80, "area": room}],
        "order": [{"group": "guests", "go": {"to": (8, 0), "leave": 1.5}}],
    }
)
print(shot)

# %% [markdown]
# `positions` is frames by agents by 3, with NaN for those who have left.

# %%
x, y = shot.positions[..., 0], shot.positions[..., 1]
speeds = np.linalg.norm(shot.velocities, axis=2)
inside = (x < 0).sum(axis=1)
print(f"the room is empty after {shot.times[inside > 0][-1]:.1f} s")

# %%
figure, (plan, curve) = plt.subplots(
    1, 2, figsize=(12, 4), width_ratios=(2, 1), layout="constrained"
)
dots = plan.scatter(x, y, c=speeds, s=2, linewidths=0)
for (east, north), (width, depth) in walls:
    plan.add_patch(Rectangle((east - width / 2, north - depth / 2), width, depth, color="0.3"))
plan.set(title="Everyone's track", xlabel="m", xlim=(-13, 9), ylim=(-6, 6), aspect="equal")
figure.colorbar(dots, label="speed, m/s")
curve.plot(shot.times, inside)
curve.set(title="People in the room", xlabel="s")
figure.savefig("doorway.png", dpi=110)
