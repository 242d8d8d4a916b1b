//! Actions, cues, fights and panic in scenes and their snapshots.

use muster::{Action, World};

use crate::cache_loss::snapshot_of_another_release;
use crate::recording::scene;

const SKIRMISH: &str = r#"
duration = 20
group = [
  { name = "town", kind = "crowd", count = 30, area = { circle = { at = [0, 22], radius = 7 } }, party = [1, 3], fears = "dog", fear = 5 },
  { name = "dog", kind = "crowd", positions = [[-16, 22]] },
  { name = "guard", kind = "formation", count = 20, at = [-7, 0] },
  { name = "raiders", kind = "formation", count = 20, at = [7, 0], facing = 180 },
  { name = "band", kind = "formation", count = 9, at = [0, -20] },
  { name = "stand", kind = "crowd", count = 20, at = [0, -40] },
]
order = [
  { group = "town", wander = { circle = { at = [0, 22], radius = 7 } } },
  { group = "town", when = { near = "dog", distance = 1 }, act = { action = "fall" } },
  { group = "dog", go = { to = [16, 22] } },
  { group = "guard", fight = { group = "raiders", losses = 0.1 } },
  { group = "raiders", fight = { group = "guard", losses = 0.2 } },
  { group = "raiders", time = 12, stagger = 3, flee = { from = "guard" } },
  { group = "band", go = { to = [12, -20], duration = 18 } },
  { group = "stand", time = 1, ripple = { from = [-9, -40], speed = 1 }, act = { action = "kneel", hold = true } },
  { group = "stand", time = 2, stagger = 12, set = { speed = 2 } },
]"#;

/// The world of a scene after each whole second.
fn each_second(text: &str) -> Vec<World> {
    let mut player = scene(text).unwrap().play();
    let after_a_second = |_| {
        (0..30).for_each(|_| player.advance().unwrap());
        player.world().clone()
    };
    (0..19).map(after_a_second).collect()
}

fn stepped(mut world: World, steps: u32) -> World {
    (0..steps).for_each(|_| world.step(1.0 / 30.0));
    world
}

#[test]
fn a_world_that_acts_goes_on_bit_for_bit_from_any_snapshot() {
    for world in each_second(SKIRMISH) {
        let restored = World::from_snapshot(&world.snapshot()).unwrap();
        assert_eq!(stepped(restored, 20).state_hash(), stepped(world, 20).state_hash());
    }
}

#[test]
fn another_release_keeps_the_actions_the_fallen_the_cues_and_the_beat() {
    for world in each_second(SKIRMISH).into_iter().skip(2).step_by(3) {
        let restored = World::from_snapshot(&snapshot_of_another_release(&world)).unwrap();
        assert!(restored.performances().eq(world.performances()));
        let band = world.groups().nth(4).unwrap();
        let early = stepped(restored, (30.0 * (17.0 - world.time())) as u32);
        assert!(early.time() > 17.5 || !early.is_done(band).unwrap());
        let end = stepped(early, 75);
        assert!(end.is_done(band).unwrap());
        let (last, fell) =
            (end.actions().last().unwrap(), |it: &(usize, Action)| it.1 == Action::FALL);
        assert_eq!(end.action_name(last), "kneel");
        assert!(end.actions().skip(80).all(|action| action == last));
        let mut lay = world.actions().enumerate().filter(fell);
        assert!(lay.all(|(row, action)| end.actions().nth(row) == Some(action)));
    }
}

#[test]
fn an_order_with_a_trigger_does_not_wait_for_one_that_is_never_done() {
    let text = "duration = 20
        group = [{ name = 'a', kind = 'crowd', positions = [[0, 0]] }]
        order = [
          { group = 'a', patrol = { points = [[0, 0], [9, 0]] } },
          { group = 'a', when = { enters = { circle = { at = [6, 0], radius = 1 } } }, act = { action = 'sit' } },
        ]";
    let end = each_second(text).pop().unwrap();
    assert!(end.actions().eq([Action::SIT]) && (5.0..5.5).contains(&end.positions()[0][0]));
}

#[test]
fn too_short_a_duration_is_one_warning_however_the_members_start() {
    let text = "duration = 4
        group = [{ name = 'a', kind = 'crowd', count = 9, at = [0, 0] }]
        order = [{ group = 'a', stagger = 2, go = { to = [40, 0], duration = 5 } }]";
    let warnings = crate::recording::Recording::of(text).warnings;
    assert!(
        matches!(&warnings[..], [one] if one.contains("`a` cannot arrive so soon")),
        "{warnings:?}"
    );
}
