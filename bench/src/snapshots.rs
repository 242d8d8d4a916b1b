//! What a snapshot, a restore and a hash cost, beside a step of the same world.

use std::hint::black_box;

use muster::{Area, Go, Ground, Group, Shape, World};

use crate::{BenchResult, timed};

const STEP_SECONDS: f64 = 1.0 / 30.0;
const RUNS: usize = 30;

/// A crowd and a formation of equal size, one second into passing a hill.
fn marching(agents: usize) -> BenchResult<World> {
    let (mut world, side) = (World::new(Ground::endless())?, (agents as f64).sqrt());
    world.add_obstacle(Area::circle([0.0, 0.0], 6.0))?;
    for (group, x) in [(Group::crowd(), -1.0), (Group::formation(Shape::disc()), 1.0)] {
        let group = world.add_group(group.count(agents / 2).at([x * (8.0 + 0.6 * side), 0.0]))?;
        world.order(group, Go::to([-x * 2.0 * side, 0.0]))?;
    }
    (0..30).for_each(|_| world.step(STEP_SECONDS));
    Ok(world)
}

pub fn print() -> BenchResult<()> {
    println!(
        "| agents | kB | step | snapshot | restore | hash | `clone` |\n|--:|--:|--:|--:|--:|--:|--:|"
    );
    for agents in [100, 1_000, 10_000] {
        let (mut world, mut quickest) = (marching(agents)?, [f64::INFINITY; 5]);
        for _ in 0..RUNS {
            let (bytes, snapshot) = timed(|| world.snapshot());
            let hash = timed(|| black_box(world.state_hash())).1;
            let clone = timed(|| black_box(world.clone())).1;
            let step = timed(|| world.step(STEP_SECONDS)).1;
            let (restored, restore) = timed(|| world.restore(&bytes));
            restored?;
            let seconds = [step, snapshot, restore, hash, clone];
            quickest = std::array::from_fn(|k| quickest[k].min(seconds[k]));
        }
        let cells = quickest.map(|seconds| format!("{:.3}", 1e3 * seconds));
        println!("| {agents} | {} | {} |", world.snapshot().len() / 1000, cells.join(" | "));
    }
    Ok(())
}
