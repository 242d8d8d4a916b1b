//! The scenes in `scenes/hashes.txt` end in the state that it pins, on every platform.

use muster_scene::Scene;

use crate::take::{example, examples};

fn line_of(name: &str) -> String {
    let mut player = Scene::load(examples().join(name)).unwrap().play();
    while player.next_frame().unwrap().is_some() {}
    format!("{name} {:016x}\n", player.world().state_hash())
}

#[test]
fn the_hashes_are_as_pinned() {
    let pinned = example("hashes.txt");
    let names = pinned.lines().filter_map(|line| line.split(' ').next());
    let found: String = names.map(line_of).collect();
    if std::env::var_os("UPDATE_HASHES").is_some() {
        return std::fs::write(examples().join("hashes.txt"), found).unwrap();
    }
    assert!(
        !found.is_empty() && found.lines().eq(pinned.lines()),
        "the motion or the stored state has changed; if that is meant, run `scripts/renew hashes`\n{found}"
    );
}
