//! A restored player goes on as the original, whatever its groups are doing.

use std::path::Path;

use muster::{Lanes, SnapshotError};
use muster_scene::{Folder, Player, Scene};
use muster_shot::Overlays;

use crate::take::{examples, scene};

/// Each scene is interrupted this many times, and the copy is then followed for this many frames.
const MOMENTS: u64 = 7;
const FOLLOWED: u64 = 20;

/// Panics unless a new player, restored at each of the frames, takes the same frames after it.
fn assert_resumes(name: &str, scene: &Scene, moments: impl IntoIterator<Item = u64>) {
    let (mut original, mut taken) = (Player::new(scene, Lanes::Widest, Overlays::default()), 0);
    for moment in moments {
        for _ in taken..moment {
            original.next_frame().unwrap();
        }
        taken = taken.max(moment) + FOLLOWED;
        let mut copy = Player::new(scene, Lanes::Four, Overlays::default());
        copy.restore(&original.snapshot()).unwrap();
        for _ in 0..FOLLOWED {
            let [ours, theirs] = [&mut original, &mut copy].map(|player| {
                muster_store::hash(&player.next_frame().unwrap().map(|frame| &frame.agents))
            });
            assert_eq!(ours, theirs, "{name}, restored at frame {moment}");
        }
        assert_eq!(copy.world().state_hash(), original.world().state_hash(), "{name}, {moment}");
        assert_eq!(copy.warnings(), original.warnings(), "{name}");
    }
}

/// Returns how many scenes it found.
fn assert_all_resume(folder: &Path) -> usize {
    let check = |path: &Path| {
        let name = path.file_name().unwrap().to_str().unwrap();
        if path.is_dir() {
            return assert_all_resume(path);
        } else if !name.ends_with(".toml") {
            return 0;
        }
        let scene = Scene::read(name, &Folder::new(folder), None).unwrap();
        let frames = scene.set().frames;
        assert_resumes(name, &scene, (0..MOMENTS).map(|k| k * frames / (MOMENTS + 1)));
        1
    };
    folder.read_dir().unwrap().map(|entry| check(&entry.unwrap().path())).sum()
}

#[test]
fn every_example_goes_on_bit_for_bit_from_a_snapshot() {
    assert!(assert_all_resume(&examples()) > 30);
}

const STROLL: &str = r#"
duration = 4
fps = 100
group = [{ name = "pair", kind = "crowd", positions = [[0, 0], [0, 2]] }]
order = [{ group = "pair", go = { to = [2, 0] } }, { group = "pair", time = 2, go = { to = [0, 9] } }]
"#;

#[test]
fn frames_between_two_steps_survive() {
    assert_resumes("stroll", &scene(STROLL).unwrap(), [31, 62, 93, 190]);
}

#[test]
fn a_snapshot_of_another_scene_or_of_a_bare_world_is_refused() {
    let scenes = [STROLL, &STROLL.replace('9', "8")].map(|text| scene(text).unwrap());
    let [mut ours, theirs] =
        scenes.each_ref().map(|scene| Player::new(scene, Lanes::Widest, Overlays::default()));
    assert_eq!(ours.restore(&theirs.snapshot()), Err(SnapshotError::OtherScene.into()));
    assert_eq!(ours.restore(&theirs.world().snapshot()), Err(SnapshotError::Foreign.into()));
}
