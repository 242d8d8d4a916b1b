//! The memory of a large world, measured in a process of its own. It needs Linux.

use std::process::Command;

use super::ours;
use super::workload::{Layout, STEP, Workload};
use crate::Outcome;

pub const AGENTS: usize = 1_000_000;

pub fn bytes_each() -> Outcome<f64> {
    let output = Command::new(std::env::current_exe()?).arg("--memory").output()?;
    Ok(String::from_utf8(output.stdout)?.trim().parse()?)
}

/// Prints by how much the peak of resident memory grows for each agent, from an empty world on.
pub fn print_own() -> Outcome<()> {
    let work = Workload::open(Layout::Mixed, AGENTS);
    let before = bytes("VmRSS:")?;
    let mut world = ours::walking(&work)?;
    (0..work.warm_up + work.timed).for_each(|_| world.step(STEP.into()));
    println!("{}", (bytes("VmHWM:")? - before) / AGENTS as f64);
    Ok(())
}

fn bytes(field: &str) -> Outcome<f64> {
    let status = std::fs::read_to_string("/proc/self/status")?;
    let line = status.lines().find_map(|line| line.strip_prefix(field)).ok_or("no such field")?;
    Ok(1024.0 * line.trim_end_matches("kB").trim().parse::<f64>()?)
}
