//! RVO2.

use std::io::Write;
use std::path::Path;

use muster_geom::DVec2;

use super::workload::{
    HORIZON, NEIGHBOURS, RADIUS, RANGE, SPEED, STEP, TIMED_STEPS, Take, WARM_UP_STEPS, Workload,
};
use crate::Outcome;

pub fn run(driver: &Path, work: &Workload) -> Outcome<Take> {
    let count = work.starts.len();
    let mut input = Vec::new();
    writeln!(
        input,
        "{count} {NEIGHBOURS} {WARM_UP_STEPS} {TIMED_STEPS} {RADIUS} {SPEED} {RANGE} {HORIZON} {STEP}"
    )?;
    for (start, wish) in work.starts.iter().zip(&work.wishes) {
        writeln!(input, "{} {} {} {}", start.x, start.y, wish.x, wish.y)?;
    }
    let (seconds, ends) = crate::peer::ask(driver, &input)?;
    Ok(Take {
        seconds,
        ends: ends.chunks_exact(2).map(|end| DVec2::from_slice(end).as_vec2()).collect(),
    })
}
