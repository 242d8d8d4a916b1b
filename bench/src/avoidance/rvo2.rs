//! RVO2, through the driver in `bench/rvo2`.

use std::io::Write;
use std::path::Path;
use std::process::{Command, Stdio};

use muster_geom::Vec2;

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
    let mut child = Command::new(driver).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn()?;
    child.stdin.take().ok_or("the driver has no input")?.write_all(&input)?;
    let output = String::from_utf8(child.wait_with_output()?.stdout)?;
    let numbers: Vec<f32> = output.split_whitespace().map(str::parse).collect::<Result<_, _>>()?;
    let (seconds, ends) = numbers.split_first().ok_or("the driver printed nothing")?;
    Ok(Take {
        seconds: (*seconds).into(),
        ends: ends.chunks_exact(2).map(Vec2::from_slice).collect(),
    })
}
