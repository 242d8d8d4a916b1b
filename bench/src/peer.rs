//! Peers in C++, through the drivers in `bench/drivers`.

use std::io::Write;
use std::path::Path;
use std::process::{Command, Stdio};

use crate::BenchResult;

/// Runs a driver on `input`, and returns the seconds that the driver reports and the numbers that
/// follow.
pub fn run_driver(driver: &Path, input: &[u8]) -> BenchResult<(f64, Vec<f64>)> {
    let mut child = Command::new(driver).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn()?;
    child.stdin.take().ok_or("the driver has no input")?.write_all(input)?;
    let output = String::from_utf8(child.wait_with_output()?.stdout)?;
    let mut numbers = output.split_whitespace().map(str::parse);
    Ok((numbers.next().ok_or("the driver printed nothing")??, numbers.collect::<Result<_, _>>()?))
}
