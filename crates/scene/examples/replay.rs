//! Plays a scene as the programs in `bindings/replay` do, in Rust.

use std::error::Error;
use std::hint::black_box;
use std::time::Instant;

use muster_scene::Scene;

fn main() -> Result<(), Box<dyn Error>> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let [path, steps, snapshots @ ..] = &arguments[..] else {
        return Err("usage: replay SCENE STEPS [FROM [TO]]".into());
    };
    let mut player = Scene::load(path)?.play();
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
