//! The scenes in `scenes/`. Each is played once, and the tests share what that found.

use std::collections::{BTreeMap, BTreeSet};
use std::panic::{RefUnwindSafe, catch_unwind};
use std::sync::{Arc, LazyLock};

use muster::Lanes;
use muster_scene::{Player, Scene};
use muster_shot::Overlays;
use rayon::prelude::*;
use twox_hash::XxHash3_64;

use crate::expectations::misses;
use crate::motion::Motion;
use crate::recording::{Recording, example, examples};
use crate::trajectory::TrajectoryHash;

/// A copy is restored from a snapshot this many times in each scene.
const RESUMPTIONS: usize = 7;
/// The copy is then compared with the original for this many steps.
const COMPARED_STEPS: usize = 60;

/// The results of `job` by the name of each scene, computed on all cores.
pub fn for_each_example<T: Send>(
    job: impl Fn(&str) -> T + Sync + RefUnwindSafe,
) -> BTreeMap<String, T> {
    let entries = |folder: &str| {
        let entries = examples().join(folder).read_dir().into_iter().flatten();
        entries.map(|entry| entry.unwrap().file_name().into_string().unwrap())
    };
    let mut names = Vec::new();
    for folder in entries("") {
        let scenes = entries(&folder).filter(|name| name.ends_with(".toml"));
        names.extend(scenes.map(|name| format!("{folder}/{name}")));
    }
    assert!(names.len() >= 50, "scenes are missing");
    let run = |name: String| {
        let result = catch_unwind(|| job(&name)).unwrap_or_else(|_| panic!("{name} panics"));
        (name, result)
    };
    names.into_iter().par_bridge().map(run).collect()
}

/// Fails with each scene's failures, if any scene has one.
#[track_caller]
pub fn assert_no_failures<'a>(scenes: impl IntoIterator<Item = (&'a String, &'a Vec<String>)>) {
    let lines = scenes.into_iter().flat_map(|(name, failures)| {
        failures.iter().map(move |failure| format!("\n{name}: {failure}"))
    });
    let report: String = lines.collect();
    assert!(report.is_empty(), "{report}");
}

/// The steps from the start of the pre-roll to the last frame.
pub fn step_count(scene: &Scene) -> usize {
    let info = scene.shot_info();
    let seconds = (info.frames - 1) as f64 / info.fps - scene.world().time();
    (seconds / scene.step()).round() as usize
}

struct Outcome {
    trajectory_hash: u64,
    state_hash: u64,
    missed_expectations: Vec<String>,
    failed_resumptions: Vec<String>,
}

static OUTCOMES: LazyLock<BTreeMap<String, Outcome>> = LazyLock::new(|| for_each_example(play));

fn play(name: &str) -> Outcome {
    let (text, scene) = (example(name), Scene::load(examples().join(name)).unwrap());
    let last_step = step_count(&scene);
    let (mut step, mut trajectory, mut state_hash) = (0, TrajectoryHash::default(), None);
    let (mut copies, mut failed_resumptions) = (Vec::<Resumption>::new(), Vec::new());
    let motion = Motion::record(&text, scene, 0.0, |player| {
        trajectory.add_step(player.world());
        copies.retain_mut(|copy| {
            let is_last = step == last_step.min(copy.start_step + COMPARED_STEPS);
            let failure = copy.follow(player, is_last).err();
            failed_resumptions.extend(
                failure.map(|cause| format!("restored at step {}, {cause}", copy.start_step)),
            );
            failure.is_none() && !is_last
        });
        if (0..RESUMPTIONS).any(|count| step == count * last_step / RESUMPTIONS) {
            match Resumption::start(player, step) {
                Ok(copy) => copies.push(copy),
                Err(error) => failed_resumptions.push(format!("at step {step}, {error}")),
            }
        }
        if step == last_step {
            state_hash = Some(player.world().state_hash());
        }
        step += 1;
    });
    Outcome {
        trajectory_hash: trajectory.finish(),
        state_hash: state_hash.unwrap(),
        missed_expectations: misses(&text, &motion, 0.0),
        failed_resumptions,
    }
}

/// A new player on other SIMD lanes, restored from a snapshot of the original.
struct Resumption {
    player: Player,
    start_step: usize,
}

impl Resumption {
    fn start(original: &Player, start_step: usize) -> Result<Self, muster::Error> {
        let mut player =
            Player::new(Arc::clone(original.scene()), Lanes::Four, Overlays::default());
        player.restore(&original.snapshot())?;
        Ok(Self { player, start_step })
    }

    /// Takes the step that the original has just taken. The slower comparisons wait for the last.
    fn follow(&mut self, original: &Player, is_last: bool) -> Result<(), &'static str> {
        self.player.advance().map_err(|_| "an order fails")?;
        let motion = |player: &Player| {
            let mut hash = TrajectoryHash::default();
            hash.add_step(player.world());
            hash.finish()
        };
        let shot = |player: &Player| {
            format!("{:?}", (player.agent_samples(), player.camera_poses(), player.warnings()))
        };
        if motion(&self.player) != motion(original) {
            Err("the motion differs")
        } else if is_last && self.player.world().state_hash() != original.world().state_hash() {
            Err("the state hash differs")
        } else if is_last && shot(&self.player) != shot(original) {
            Err("the animation, the cameras or the warnings differ")
        } else {
            Ok(())
        }
    }
}

/// Compares hashes with a file's `NAME HASH` lines, or with `UPDATE_HASHES` writes the file.
fn assert_pinned<'a>(file: &str, what: &str, hashes: impl Iterator<Item = (&'a str, u64)>) {
    let found: String = hashes.map(|(name, hash)| format!("{name} {hash:016x}\n")).collect();
    assert!(!found.is_empty());
    if std::env::var_os("UPDATE_HASHES").is_some() {
        return std::fs::write(examples().join(file), found).unwrap();
    }
    let pinned = example(file);
    let is_in = |text: &str, line: &str| text.lines().any(|other| other == line);
    let changed = found
        .lines()
        .chain(pinned.lines())
        .filter(|line| !(is_in(&found, line) && is_in(&pinned, line)));
    let names: BTreeSet<_> = changed.filter_map(|line| line.split(' ').next()).collect();
    assert!(
        names.is_empty(),
        "{what} differs from scenes/{file} in {names:#?}\nif that is meant, run `scripts/renew hashes`"
    );
}

#[test]
fn the_trajectories_are_as_pinned() {
    let hashes = OUTCOMES.iter().map(|(name, outcome)| (name.as_str(), outcome.trajectory_hash));
    assert_pinned("trajectories.txt", "the motion", hashes);
}

/// `hashes.txt` lists a few scenes, with the hashes that `muster run` prints for them.
#[test]
fn the_final_states_are_as_pinned() {
    let pinned = example("hashes.txt");
    let names = pinned.lines().filter_map(|line| line.split(' ').next());
    assert_pinned(
        "hashes.txt",
        "the final state",
        names.map(|name| (name, OUTCOMES[name].state_hash)),
    );
}

/// The engine stamps a snapshot's cache with its revision, and reads no cache of another.
#[test]
fn the_engines_revision_is_a_hash_of_what_is_pinned() {
    let hashes = OUTCOMES.values().flat_map(|it| [it.trajectory_hash, it.state_hash]);
    let bytes: Vec<u8> = hashes.flat_map(u64::to_le_bytes).collect();
    let revision = format!("{:016x}", XxHash3_64::oneshot(&bytes));
    let file = examples().join("../crates/engine/src/snapshot/revision.txt");
    if std::env::var_os("UPDATE_HASHES").is_some() {
        return std::fs::write(file, revision).unwrap();
    }
    let stamped = std::fs::read_to_string(file).unwrap();
    assert_eq!(
        stamped, revision,
        "the motion or the state has changed; run `scripts/renew hashes`"
    );
}

#[test]
fn each_meets_its_expectations_at_every_step() {
    assert_no_failures(OUTCOMES.iter().map(|(name, outcome)| (name, &outcome.missed_expectations)));
}

#[test]
fn each_goes_on_bit_for_bit_from_a_snapshot() {
    assert_no_failures(OUTCOMES.iter().map(|(name, outcome)| (name, &outcome.failed_resumptions)));
}

#[test]
fn the_scenes_in_the_manual_play_without_a_warning() {
    let root = examples().join("..");
    let pages = root.join("docs").read_dir().unwrap().map(|entry| entry.unwrap().path());
    let mut played = 0;
    for page in pages.chain([root.join("README.md")]).filter(|page| page.is_file()) {
        for block in std::fs::read_to_string(&page).unwrap().split("```toml").skip(1) {
            assert_eq!(
                Recording::of(block.split("```").next().unwrap()).warnings,
                [""; 0],
                "{page:?}"
            );
            played += 1;
        }
    }
    assert!(played >= 2);
}
