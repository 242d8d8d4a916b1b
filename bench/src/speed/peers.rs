//! RVO2 and DetourCrowd, through their drivers.

use std::io::Write;
use std::path::Path;

use muster_geom::DVec2;

use super::take::Take;
use super::workload::{HORIZON, NEIGHBOURS, RADIUS, RANGE, SPEED, STEP, STEPS_PER_FRAME, Workload};
use crate::Outcome;

/// How many velocities DetourCrowd tries: the lowest of its demo's four settings, and the default.
#[derive(Clone, Copy)]
pub enum Quality {
    Low,
    High,
}

pub fn rvo2(drivers: &Path, work: &Workload) -> Outcome<Take> {
    ask(&drivers.join("rvo2"), work, &format!("{NEIGHBOURS} {RANGE} {HORIZON}"))
}

pub fn detour_crowd(drivers: &Path, work: &Workload, quality: Quality) -> Outcome<Take> {
    let tiles = &work.town.as_ref().ok_or("DetourCrowd needs a map")?.tiles;
    let middles: Vec<String> = tiles.iter().map(|tile| format!("{} {}", tile.x, tile.y)).collect();
    let own = format!("{} {} {}", quality as u8, tiles.len(), middles.join("\n"));
    ask(&drivers.join("crowd"), work, &own)
}

fn ask(driver: &Path, work: &Workload, own_input: &str) -> Outcome<Take> {
    let (count, Workload { warm_up, timed, frames, .. }) = (work.starts.len(), work);
    let mut input = Vec::new();
    writeln!(
        input,
        "{count} {warm_up} {timed} {frames} {STEPS_PER_FRAME} {RADIUS} {SPEED} {STEP}"
    )?;
    for (start, goal) in work.starts.iter().zip(&work.goals) {
        writeln!(input, "{} {} {} {}", start.x, start.y, goal.x, goal.y)?;
    }
    writeln!(input, "{own_input}")?;
    let (seconds, numbers) = crate::peer::ask(driver, &input)?;
    let frame =
        |numbers: &[f64]| numbers.chunks(2).map(|xy| DVec2::from_slice(xy).as_vec2()).collect();
    Ok(work.take(seconds, numbers.chunks_exact(2 * count).map(frame).collect()))
}
