//! RVO2 and DetourCrowd, through their drivers.

use std::path::Path;

use muster_geom::DVec2;

use super::take::Take;
use super::workload::{
    Exits, LEAVE_METRES, Orders, RADIUS_METRES, STEPS_PER_SECOND, WALK_SPEED, Workload,
};
use crate::BenchResult;

const MAX_NEIGHBOURS: usize = 10;
/// Measured from centre to centre.
const NEIGHBOUR_RANGE_METRES: f64 = 4.0;
const HORIZON_SECONDS: f64 = 2.0;

/// How many velocities DetourCrowd samples: the lowest of its demo's four settings, or the default.
#[derive(Clone, Copy)]
pub enum AvoidanceQuality {
    Low,
    High,
}

pub fn rvo2(drivers: &Path, work: &Workload) -> BenchResult<Take> {
    let (exits, leave) = match &work.orders {
        Orders::Exits(exits) => (exits.clone(), LEAVE_METRES),
        _ => (Exits::default(), 0.0),
    };
    let walls = listed(work.walls.iter().map(|wall| [wall.min, wall.max]));
    let (doors, stream) = (listed(exits.doors), listed(exits.stream.into_iter().map(|at| [at])));
    let settings = format!(
        "{MAX_NEIGHBOURS} {NEIGHBOUR_RANGE_METRES} {HORIZON_SECONDS} {walls} {doors} {leave} {} {stream}",
        exits.rate
    );
    run(&drivers.join("rvo2"), work, &settings)
}

pub fn detour_crowd(
    drivers: &Path,
    work: &Workload,
    quality: AvoidanceQuality,
) -> BenchResult<Take> {
    let tiles = &work.town.as_ref().ok_or("DetourCrowd needs a map")?.tiles;
    let settings = format!("{} {}", quality as u8, listed(tiles.iter().map(|&tile| [tile])));
    run(&drivers.join("crowd"), work, &settings)
}

/// The count, and then the entries.
fn listed<const N: usize>(entries: impl IntoIterator<Item = [DVec2; N]>) -> String {
    let points: Vec<String> =
        entries.into_iter().flatten().map(|point| format!("{} {}", point.x, point.y)).collect();
    format!("{}\n{}\n", points.len() / N, points.join("\n"))
}

fn run(driver: &Path, work: &Workload, settings: &str) -> BenchResult<Take> {
    let Workload { seconds, steps_per_frame, .. } = work;
    let agents = listed(work.starts.iter().zip(&work.goals).map(|(&start, &goal)| [start, goal]));
    let input = format!(
        "{seconds} {STEPS_PER_SECOND} {steps_per_frame} {RADIUS_METRES} {WALK_SPEED} {agents} {settings}"
    );
    let mut lines = crate::peer::run_driver(driver, input.as_bytes())?;
    let frame = |numbers: Vec<f64>| numbers.chunks(2).map(DVec2::from_slice).collect();
    Ok(Take { seconds: lines.remove(0), frames: lines.into_iter().map(frame).collect() })
}
