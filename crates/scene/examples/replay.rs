//! Plays a scene as the programs in `bindings/replay` do, in Rust.

use std::error::Error;
use std::hint::black_box;
use std::time::Instant;

use muster::Lanes;
use muster_scene::{Folder, Player, Scene};
use muster_shot::Overlays;

fn main() -> Result<(), Box<dyn Error>> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let [path, steps, snapshots @ ..] = &arguments[..] else {
        return Err("usage: replay SCENE STEPS [FROM [TO]]".into());
    };
    let (folder, name) = path.rsplit_once(std::path::is_separator).unwrap_or((".", path));
    let scene = Scene::read(name, &Folder::new(folder), None)?;
    let mut player = Player::new(&scene, Lanes::default(), Overlays::default());
    if let Some(from) = snapshots.first().filter(|from| !from.is_empty()) {
        player.restore(&std::fs::read(from)?)?;
    }
    let mut seconds = Vec::new();
    for _ in 0..steps.parse()? {
        let started = Instant::now();
        player.advance()?;
        black_box((player.world().positions(), player.world().headings()));
        seconds.push(started.elapsed().as_secs_f64());
    }
    if let Some(to) = snapshots.get(1) {
        std::fs::write(to, player.snapshot())?;
    }
    seconds.iter().for_each(|seconds| println!("{seconds}"));
    println!("{:016x}", player.world().state_hash());
    Ok(())
}
