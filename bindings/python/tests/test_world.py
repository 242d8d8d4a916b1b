import math
import multiprocessing
import pickle
import sys
import threading
from pathlib import Path

import numpy as np
import pytest

import muster


def finish(party):
    events = []
    while True:
        party.world.step()
        events += party.world.events
        assert party.world.time < 60
        if party.is_done:
            return events


def test_all_axes_give_one_motion():
    hashes = set()
    for axes, goal, reached, heading in [
        ("z_up", (0, 3), (0, 3, 0), 90),
        ("y_up", (0, -3), (0, 0, -3), 90),
        ("y_up_left", (0, 3), (0, 0, 3), -90),
    ]:
        world = muster.World(axes=axes)
        one = world.add_group("crowd", positions=np.zeros((1, 2)))
        one.go(goal)
        (event,) = finish(one)
        assert (event.kind, event.agent, event.group) == ("arrived", 0, one.id)
        assert world.positions[0] == pytest.approx(reached, abs=0.5)
        assert world.headings == pytest.approx([heading], abs=1)
        hashes.add(world.state_hash())
    assert len(hashes) == 1


def test_selections_take_orders_and_arrays_are_copies():
    world = muster.World()
    assert world.positions.shape == (0, 3)
    pair = world.add_group("crowd", name="pair", radius=np.float32(0.25))
    first, second = pair.add_agent((0, 0)), pair.add_agent(np.array([0, 4]))
    before = world.positions
    world.select(world.ids[:1]).steer((1, 0))
    world.select([second]).follow(first, 1)
    world.step(1)
    assert before[0, 0] == 0 and world.velocities[0] == pytest.approx((1, 0, 0), abs=0.05)
    assert list(world.gaits) == [muster.Gait.WALK] * 2 and list(world.radii) == [0.25] * 2
    pair.halt()
    world.teleport(second, (20, 0))
    world.select(world.agents_near((0, 0), 5)).remove()
    assert list(pair.members) == [second] and world.index_of(second) == 0
    assert world.groups == [world.group("pair")] and pair.name == "pair"


def test_formations_change_shape_split_and_merge():
    world = muster.World(size=(40, 40))
    legion = world.add_group("formation", count=8, at=(0, 0), shape={"kind": "block", "files": 2})
    legion.set(speed=2)
    legion.form("ring", spacing=2)
    finish(legion)
    assert np.linalg.norm(world.positions, axis=1) == pytest.approx(
        [1 / math.sin(math.pi / 8)] * 8, abs=0.2
    )
    wing = world.add_group("formation")
    legion.split(wing, 3, "left")
    assert (world.positions[world.memberships == wing.id, 1] > 1).sum() == 3
    wing.merge(legion)
    assert len(legion.members) == 8


def test_flocks_fly_dogs_drive_and_guards_patrol():
    world = muster.World()
    world.add_group("flock", count=5, at=(0, 90), altitude=(5, 9), speed=8)
    sheep = world.add_group("herd", count=5, at=(0, 0))
    world.add_group("crowd", positions=[(-20, 0)]).drive(sheep, muster.circle((20, 0), 5))
    world.add_group("crowd", positions=[(60, 0)]).patrol([(60, 9), (69, 9), (60, 0)])
    world.step(1)
    assert (world.positions[:5, 2] > 4).all() and (world.gaits[:5] >= muster.Gait.FLAP).all()
    assert world.gaits[10] != muster.Gait.STAND and world.positions[11, 1] > 0.5
    sheep.set(fears=[world.group(3)])
    world.group(3).chase(sheep)
    world.step(1)
    assert world.velocities[11, 0] < -1


def test_ways_follow_edits():
    world = muster.World(size=(20, 10))
    one = world.add_group("crowd", positions=[(-4, 0)])
    wall = world.add_obstacle(muster.box((0, 0), (2, 4)), height=2)
    assert world.obstacles[wall]["height"] == 2
    route = world.path((-4, 0), (4, 0), radius=0.01)
    assert route.length == pytest.approx(2 + 2 * math.sqrt(13), abs=0.05)
    assert world.raycast((-4, 0), (4, 0), group=one).at == pytest.approx((-1.3, 0, 0), abs=0.05)
    assert world.nearest((0.9, 0)) == pytest.approx((1.3, 0, 0), abs=0.05)

    world.replace_obstacle(wall, muster.polygon([(-1, -6), (1, -6), (1, 6), (-1, 6)]))
    assert world.path((-4, 0), (4, 0)) is None
    link = world.add_link((-2, 0), (2, 0))
    one.go((4, 0))
    assert world.crossing(0) is None and list(world.route(0).points[-1]) == [4, 0, 0]
    for _ in range(3):
        world.step(1)
    assert world.crossing(0).link == link
    world.remove_link(link)
    world.remove_obstacle(wall)
    zone = world.add_zone(muster.box((-3, 0), (1, 12)), closed_to=[one])
    assert world.path((-5, 0), (4, 0), group=one) is None
    world.remove_zone(zone)
    assert world.raycast((-5, 0), (4, 0), group=one) is None


def test_a_snapshot_carries_a_level_to_another_world():
    a, b, c, d = (0, 0, 0), (12, 0, 3), (12, 6, 3), (0, 6, 0)
    world, other = muster.World(triangles=np.array([[a, b, c], [a, c, d]])), muster.World()
    world.add_group("crowd", positions=[(2, 3)]).go((10, 3))
    world.step(1)
    with pytest.raises(muster.MusterError, match="without its level"):
        other.restore(world.snapshot(with_level=False))
    other.restore(bytearray(world.snapshot()))
    for each in (world, other):
        finish(each.group(0))
    assert other.state_hash() == world.state_hash() and other.positions[0, 2] > 2


@pytest.mark.parametrize(
    ("mistake", "message"),
    [
        (lambda world: world.add_group("crowd", sped=2), "did you mean `speed`"),
        (lambda world: world.add_group("crowd", speed=math.nan), "finite"),
        (lambda world: world.add_group("crowd", positions=Path("none.csv")), "none.csv"),
        (lambda world: world.group("nobody"), "nobody"),
        (lambda world: world.teleport(7, (0, 0)), "no longer"),
        (lambda world: world.path((0,), (1, 1)), "write a point"),
        (lambda world: world.restore(world.snapshot()[:-1]), "damaged"),
        (lambda world: muster.World(axes="x_up"), "no axes"),
    ],
)
def test_a_mistake_is_an_error_that_changes_nothing(mistake, message):
    world = muster.World()
    before = world.state_hash()
    with pytest.raises(muster.MusterError, match=message) as caught:
        mistake(world)
    assert str(pickle.loads(pickle.dumps(caught.value))) == str(caught.value)
    assert world.state_hash() == before


def army():
    world = muster.World()
    world.add_group("crowd", count=1500, at=(0, 0)).go((99, 0))
    return world


def test_other_threads_run_during_a_step():
    world, is_stepping, seen = army(), threading.Event(), []
    other = threading.Thread(target=lambda: is_stepping.wait() and seen.append(True))
    # With this, a thread keeps the GIL until it lets go of it.
    usual = sys.getswitchinterval()
    sys.setswitchinterval(1000)
    try:
        other.start()
        is_stepping.set()
        world.step(0.5)
        assert seen
    finally:
        sys.setswitchinterval(usual)


def hash_after_a_step(threads=None):
    if threads:
        muster.set_threads(threads)
    world = army()
    world.step()
    return world.state_hash()


@pytest.mark.skipif(sys.platform != "linux", reason="only there is forking usual")
@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_a_forked_process_gets_threads_of_its_own():
    here = hash_after_a_step(threads=3)
    with multiprocessing.get_context("fork").Pool(1) as pool:
        assert pool.apply_async(hash_after_a_step).get(timeout=60) == here


def test_a_path_is_pending_while_the_budget_is_too_small():
    world = muster.World()
    world.prepare("crowd", radius=0.5)
    world.add_obstacle(muster.circle((10, 0), 3))
    crowd = world.add_group("crowd", positions=[(0, 0)], radius=0.5)
    crowd.go((20, 0))
    for budget, is_pending in [(1, True), (None, False)]:
        world.set_path_budget(budget)
        world.step()
        assert world.is_path_pending(int(world.ids[0])) == is_pending


def test_a_game_moves_and_commands_its_units():
    world = muster.World(axes="y_up")
    pair = world.add_group("crowd", positions=[(0, 0), (0, 4)], length=1, colour="#102030")
    foe = world.add_group("crowd", positions=[(12, 2)])
    world.set_tag(1, 2**64 - 1)
    world.push([0, 1, 99], (1, -1))
    world.lift(2, (12, 3, 2))
    world.step()
    assert world.positions == pytest.approx(np.array([(1, 0, -1), (1, 0, 3), (12, 3, 2)]))
    assert world.previous_positions[1] == pytest.approx((0, 0, 4))
    assert (list(world.tags), list(world.lengths)) == ([0, 2**64 - 1, 0], [1, 1, 0.6])
    assert world.is_lifted(2) and list(world.colours) == [0x102030, 0x102030, -1]
    world.set_down(2, (12, 2))
    foe.pause()
    world.set_desired_velocities([0], [(0, 0, -0.5)])
    world.add_desired_velocities([0], [(0.2, 0)])
    world.step(1)
    assert world.velocities[0] == pytest.approx((0.2, 0, -0.5), abs=0.01) and world.is_paused(2)
    pair.go((4, 0), formation="line")
    pair.go((20, 2), queue=True, stop_for=(foe, 4))
    assert world.queue_length(0) == 1
    while not any(event.other == 2 for event in world.events):
        assert world.time < 60
        world.step()
    foe.resume()
    foe.order(act={"action": "wave"})
    world.step()
    assert world.action_names[world.actions[2]] == "wave" and world.action_times[2] > 0
    with pytest.raises(muster.MusterError, match="two or three numbers"):
        world.push([0], [(1, 2, 3, 4)])


def test_a_piece_joins_two_floors():
    def slab(west, east):
        a, b, c, d = (west, 0, -2), (east, 0, -2), (east, 0, 2), (west, 0, 2)
        return [(a, c, b), (a, d, c)]

    world = muster.World(axes="y_up", triangles=slab(0, 4) + slab(6, 10))
    bridge = world.add_piece(slab(3, 5))
    world.replace_piece(bridge, np.array(slab(3, 7)))
    assert world.is_baking
    world.finish_baking()
    assert world.path((1, 0), (9, 0)) and not world.is_baking
    world.remove_piece(bridge)
    assert world.path((1, 0), (9, 0)) is None
