//! Muster and its peers on the same work, in the same run. `bench/run` builds the peers and calls this.

mod bindings;
mod flocks;
mod formations;
mod frames;
mod navigation;
mod peer;
mod shots;
mod snapshots;
mod speed;
mod table;

use std::path::PathBuf;
use std::time::Instant;

type BenchResult<T> = Result<T, Box<dyn std::error::Error>>;

const PARTS: [&str; 14] = [
    "speed",
    "scaling",
    "threads",
    "frames",
    "motion",
    "formations",
    "flocks",
    "ways",
    "edit",
    "levels",
    "pieces",
    "snapshots",
    "bindings",
    "shots",
];

fn main() -> BenchResult<()> {
    rayon::ThreadPoolBuilder::new().num_threads(1).use_current_thread().build_global()?;
    if std::env::args().any(|argument| argument == "--memory") {
        return speed::memory::print_bytes_per_agent();
    }
    let (mut arguments, mut parts, mut data) = (std::env::args().skip(1), Vec::new(), None);
    let peers = PathBuf::from(arguments.next().ok_or("run this through bench/run")?);
    while let Some(argument) = arguments.next() {
        match PARTS.iter().find(|&&part| part == argument) {
            Some(&part) => parts.push(part),
            None if argument == "--data" => data = arguments.next().map(PathBuf::from),
            None => {
                return Err(format!("`{argument}` is none of --data, {}", PARTS.join(", ")).into());
            }
        }
    }
    for part in if parts.is_empty() { PARTS.to_vec() } else { parts } {
        println!("\n## {part}\n");
        match (part, &data) {
            ("speed", _) => speed::whole_shots::print(&peers, data.as_deref())?,
            ("scaling", _) => speed::scaling::print()?,
            ("threads", _) => speed::scaling::print_threads()?,
            ("motion", _) => speed::motion::print(&peers, data.as_deref())?,
            ("frames", Some(data)) => frames::print(&peers, data)?,
            ("formations", _) => formations::print()?,
            ("flocks", _) => flocks::print()?,
            ("edit", _) => navigation::edit::print()?,
            ("pieces", _) => navigation::pieces::print()?,
            ("snapshots", _) => snapshots::print()?,
            ("bindings", _) => bindings::print(&peers.join("bindings"))?,
            ("shots", _) => shots::print(&peers.join("shots"))?,
            ("ways", Some(data)) => navigation::paths::print(data)?,
            ("levels", Some(data)) => navigation::levels::print(&peers.join("recast"), data)?,
            _ => println!("Skipped: it needs public maps, in a folder named with --data."),
        }
    }
    Ok(())
}

/// The result of `work`, and the seconds that it took.
fn timed<T>(work: impl FnOnce() -> T) -> (T, f64) {
    let started = Instant::now();
    (work(), started.elapsed().as_secs_f64())
}
