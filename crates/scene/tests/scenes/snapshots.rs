//! What a player's snapshot adds to a world's. `examples.rs` resumes every example from snapshots.

use muster::{Lanes, SnapshotError};
use muster_scene::Player;
use muster_shot::Overlays;

use crate::recording::scene;

const TWO_WALKERS: &str = r#"
duration = 4
fps = 100
group = [{ name = "pair", kind = "crowd", positions = [[0, 0], [0, 2]] }]
order = [{ group = "pair", go = { to = [2, 0] } }, { group = "pair", time = 2, go = { to = [0, 9] } }]
"#;

#[test]
fn frames_between_two_steps_survive() {
    let scene = scene(TWO_WALKERS).unwrap();
    let new_player = || Player::new(&scene, Lanes::Widest, Overlays::default());
    let (mut original, mut copy) = (new_player(), new_player());
    for index in 0..=400 {
        if index % 7 == 0 {
            copy = new_player();
            copy.restore(&original.snapshot()).unwrap();
        }
        let [expected, found] = [&mut original, &mut copy]
            .map(|player| format!("{:?}", player.next_frame().unwrap().unwrap().agents));
        assert_eq!(found, expected, "frame {index}");
    }
}

#[test]
fn warnings_survive_with_their_lines() {
    let text =
        format!("obstacle = [{{ circle = {{ at = [0, 9], radius = 3 }}, from = 1 }}]{TWO_WALKERS}");
    let [mut original, mut copy] = [(); 2].map(|()| scene(&text).unwrap().play());
    (0..90).for_each(|_| original.advance().unwrap());
    assert!(original.warnings().len() > copy.warnings().len());
    copy.restore(&original.snapshot()).unwrap();
    assert_eq!(copy.warnings(), original.warnings());
}

#[test]
fn a_snapshot_of_another_scene_or_of_a_bare_world_is_refused() {
    let scenes = [TWO_WALKERS, &TWO_WALKERS.replace('9', "8")].map(|text| scene(text).unwrap());
    let [mut ours, theirs] =
        scenes.each_ref().map(|scene| Player::new(scene, Lanes::Widest, Overlays::default()));
    assert_eq!(ours.restore(&theirs.snapshot()), Err(SnapshotError::OtherScene.into()));
    assert_eq!(ours.restore(&theirs.world().snapshot()), Err(SnapshotError::Foreign.into()));
}
