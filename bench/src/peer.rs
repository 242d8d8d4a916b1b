//! Peers in C++, through the drivers in `bench/drivers`.

use std::io::Write;
use std::path::Path;
use std::process::{Command, Stdio};

use crate::BenchResult;

/// Runs a driver on `input`, and returns the numbers that it prints, line by line.
pub fn run_driver(driver: &Path, input: &[u8]) -> BenchResult<Vec<Vec<f64>>> {
    let mut child = Command::new(driver).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn()?;
    child.stdin.take().ok_or("the driver has no input")?.write_all(input)?;
    let output = String::from_utf8(child.wait_with_output()?.stdout)?;
    if output.is_empty() {
        return Err(format!("{} printed nothing", driver.display()).into());
    }
    let numbers = |line: &str| line.split_whitespace().map(str::parse).collect();
    Ok(output.lines().map(numbers).collect::<Result<_, _>>()?)
}
