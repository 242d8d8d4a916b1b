//! The memory of a large world, measured in a process of its own. It needs Linux.

use std::process::Command;

use super::ours;
use super::workload::Workload;
use crate::BenchResult;

pub const AGENTS: usize = 1_000_000;

pub fn bytes_per_agent() -> BenchResult<f64> {
    let output = Command::new(std::env::current_exe()?).arg("--memory").output()?;
    Ok(String::from_utf8(output.stdout)?.trim().parse()?)
}

/// Prints the growth of peak resident memory per agent, from before the world exists.
pub fn print_bytes_per_agent() -> BenchResult<()> {
    let work = Workload::mixed(AGENTS).lasting(2);
    let before = status_bytes("VmRSS:")?;
    ours::run(&work)?;
    println!("{}", (status_bytes("VmHWM:")? - before) / AGENTS as f64);
    Ok(())
}

fn status_bytes(field: &str) -> BenchResult<f64> {
    let status = std::fs::read_to_string("/proc/self/status")?;
    let line = status.lines().find_map(|line| line.strip_prefix(field)).ok_or("no such field")?;
    Ok(1024.0 * line.trim_end_matches("kB").trim().parse::<f64>()?)
}
