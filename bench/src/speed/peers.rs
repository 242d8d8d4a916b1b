//! RVO2 and DetourCrowd, through their drivers.

use std::io::Write;
use std::path::Path;

use muster_geom::DVec2;

use super::measurement::Measurement;
use super::workload::{
    HORIZON_SECONDS, MAX_NEIGHBOURS, NEIGHBOUR_RANGE_METRES, RADIUS_METRES, STEP_SECONDS,
    STEPS_PER_FRAME, WALK_SPEED, Workload,
};
use crate::BenchResult;

/// How many velocities DetourCrowd samples: the lowest of its demo's four settings, or the default.
#[derive(Clone, Copy)]
pub enum AvoidanceQuality {
    Low,
    High,
}

pub fn rvo2(drivers: &Path, work: &Workload) -> BenchResult<Measurement> {
    run_workload(
        &drivers.join("rvo2"),
        work,
        &format!("{MAX_NEIGHBOURS} {NEIGHBOUR_RANGE_METRES} {HORIZON_SECONDS}"),
    )
}

pub fn detour_crowd(
    drivers: &Path,
    work: &Workload,
    quality: AvoidanceQuality,
) -> BenchResult<Measurement> {
    let tiles = &work.town.as_ref().ok_or("DetourCrowd needs a map")?.tiles;
    let centres: Vec<String> = tiles.iter().map(|tile| format!("{} {}", tile.x, tile.y)).collect();
    let settings = format!("{} {} {}", quality as u8, tiles.len(), centres.join("\n"));
    run_workload(&drivers.join("crowd"), work, &settings)
}

fn run_workload(driver: &Path, work: &Workload, driver_input: &str) -> BenchResult<Measurement> {
    let (count, Workload { warm_up, timed, frames, .. }) = (work.starts.len(), work);
    let mut input = Vec::new();
    writeln!(
        input,
        "{count} {warm_up} {timed} {frames} {STEPS_PER_FRAME} {RADIUS_METRES} {WALK_SPEED} {STEP_SECONDS}"
    )?;
    for (start, goal) in work.starts.iter().zip(&work.goals) {
        writeln!(input, "{} {} {} {}", start.x, start.y, goal.x, goal.y)?;
    }
    writeln!(input, "{driver_input}")?;
    let (seconds, numbers) = crate::peer::run_driver(driver, &input)?;
    let frame =
        |numbers: &[f64]| numbers.chunks(2).map(|xy| DVec2::from_slice(xy).as_vec2()).collect();
    Ok(work.measurement(seconds, numbers.chunks_exact(2 * count).map(frame).collect()))
}
