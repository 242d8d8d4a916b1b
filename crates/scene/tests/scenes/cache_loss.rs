//! Another release drops a snapshot's cache and plans anew. Its agents still carry out their orders.
//!
//! `MUSTER_SEED=7` picks other moments for the drops.

use muster::{Gait, World};
use muster_geom::Random;
use muster_scene::Scene;
use twox_hash::XxHash3_64;

use crate::examples::{assert_no_failures, for_each_example, step_count};
use crate::expectations::misses;
use crate::motion::Motion;
use crate::recording::{example, examples};

const DROPS_PER_SCENE: usize = 3;
/// A scene may take longer by a fixed time, plus a share of its length.
const SLACK_SECONDS: f64 = 3.0;
const SLACK_SHARE: f64 = 0.1;

/// The world's snapshot with another engine version in its stamp, and a checksum that fits.
pub fn snapshot_of_another_release(world: &World) -> Vec<u8> {
    const STAMP_PREFIX: &[u8] = b"muster-engine ";
    let mut bytes = world.snapshot_without_level();
    let (version, rest) = bytes[b"MUSTERWORLD".len()..].split_first_chunk_mut().unwrap();
    let (checksum, document) = rest.split_first_chunk_mut().unwrap();
    let stamp = document.windows(STAMP_PREFIX.len()).position(|window| window == STAMP_PREFIX);
    let Some(stamp) = stamp else { panic!("the snapshot has no stamp") };
    document[stamp + STAMP_PREFIX.len()] ^= 1;
    let seed = u32::from_le_bytes(*version).into();
    *checksum = XxHash3_64::oneshot_with_seed(seed, document).to_le_bytes();
    bytes
}

/// Returns whether the state has changed, which shows that something was dropped.
fn drop_cache(world: &mut World) -> bool {
    let original = world.clone();
    world.restore(&snapshot_of_another_release(&original)).unwrap();
    assert!(world.ids() == original.ids() && world.positions() == original.positions());
    assert!(world.velocities() == original.velocities() && world.time() == original.time());
    world.state_hash() != original.state_hash()
}

/// The expectations that the scene misses, and whether any drop changed the state.
fn play_with_drops(name: &str, seed: u64) -> (Vec<String>, bool) {
    let (text, scene) = (example(name), Scene::load(examples().join(name)).unwrap());
    let (steps, mut random) =
        (step_count(&scene), Random::keyed(&[seed, XxHash3_64::oneshot(name.as_bytes())]));
    let drop_steps = [(); DROPS_PER_SCENE].map(|()| random.below(steps));
    let slack_seconds = SLACK_SECONDS + SLACK_SHARE * steps as f64 * scene.step();
    let (mut step, mut drop_times, mut has_changed) = (0, Vec::new(), false);
    let motion = Motion::record(&text, scene, slack_seconds, |player| {
        if drop_steps.contains(&step) {
            has_changed |= drop_cache(player.world_mut());
            drop_times.push(player.world().time());
        }
        step += 1;
    });
    let context = format!("seed {seed}, drops at {drop_times:.2?} s, slack {slack_seconds:.1} s");
    let misses = misses(&text, &motion, slack_seconds).into_iter();
    (misses.map(|miss| format!("{miss} ({context})")).collect(), has_changed)
}

#[test]
fn each_example_meets_its_expectations_when_the_cache_is_dropped_at_random_moments() {
    let seed = std::env::var("MUSTER_SEED").map_or(0, |seed| seed.parse().unwrap());
    let results = for_each_example(|name| play_with_drops(name, seed));
    assert_no_failures(results.iter().map(|(name, (misses, _))| (name, misses)));
    let changed = results.values().filter(|(_, has_changed)| *has_changed).count();
    assert!(2 * changed > results.len(), "only {changed} scenes lost anything with their cache");
}

#[test]
fn crows_rise_and_settle_much_as_before_though_the_cache_is_dropped_again_and_again() {
    let scene = Scene::load(examples().join("film/roofs.toml")).unwrap();
    let [kept, dropped] = [false, true].map(|drops| {
        let mut world = scene.world().clone();
        let man = world.groups().nth(1).unwrap();
        world.order(man, muster::Go::to([40.0, -3.0])).unwrap();
        let down_after_a_second = |second| {
            // A bird's wait for a spot starts anew with each drop, so those become rarer.
            let is_due = (1..11).contains(&second) || [16, 21].contains(&second);
            assert!(!(drops && is_due) || drop_cache(&mut world));
            (0..30).for_each(|_| world.step(1.0 / 30.0));
            let is_down = |gait: &&Gait| matches!(gait, Gait::Stand | Gait::Walk);
            world.gaits()[..180].iter().filter(is_down).count()
        };
        (0..33).map(down_after_a_second).collect::<Vec<_>>()
    });
    for counts in [&kept, &dropped] {
        assert!(counts[..2] == [180; 2] && counts[8..11] == [0; 3], "{counts:?}");
        assert!(counts[32] >= 175, "{counts:?}");
    }
}
