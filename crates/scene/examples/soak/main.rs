//! Plays random scenes, and checks them from the positions alone. See `docs/soak.md`.

mod check;
mod make;
mod site;

use std::collections::BTreeMap;
use std::error::Error;
use std::path::Path;
use std::process::ExitCode;
use std::time::Instant;

use check::Outcome;

const USAGE: &str = "usage: soak SEEDS... [--keep FOLDER], with seeds such as 7 or 0..1000";

fn main() -> Result<ExitCode, Box<dyn Error>> {
    let (mut arguments, mut seeds, mut folder) = (std::env::args().skip(1), Vec::new(), None);
    while let Some(argument) = arguments.next() {
        if argument == "--keep" {
            folder = Some(arguments.next().ok_or(USAGE)?);
        } else {
            seeds.push(range(&argument).ok_or(USAGE)?);
        }
    }
    if seeds.is_empty() {
        return Err(USAGE.into());
    }
    let mut tally = Tally::default();
    for seed in seeds.into_iter().flatten() {
        let (script, started) = (make::script(seed), Instant::now());
        let outcome = check::play(&script);
        for (kind, what) in &outcome.faults {
            println!("seed {seed}: {kind}: {what}");
        }
        tally.add(seed, &outcome, started.elapsed().as_secs_f64());
        if let Some(folder) = folder.as_deref().map(Path::new) {
            std::fs::create_dir_all(folder)?;
            for (name, text) in script.files(outcome.seconds) {
                std::fs::write(folder.join(name), text)?;
            }
        }
    }
    tally.print();
    Ok(if tally.failed == 0 { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

fn range(text: &str) -> Option<std::ops::Range<u64>> {
    match text.split_once("..") {
        Some((first, end)) => Some(first.parse().ok()?..end.parse().ok()?),
        None => text.parse().ok().map(|seed: u64| seed..seed.saturating_add(1)),
    }
}

#[derive(Default)]
struct Tally {
    scenes: usize,
    failed: usize,
    seeds: BTreeMap<&'static str, Vec<u64>>,
    sent: usize,
    arrived: usize,
    blocked: usize,
    overlap: f64,
    /// In seconds, and the seed.
    slowest: (f64, u64),
}

impl Tally {
    fn add(&mut self, seed: u64, outcome: &Outcome, seconds: f64) {
        self.scenes += 1;
        self.failed += usize::from(!outcome.faults.is_empty());
        outcome.faults.keys().for_each(|kind| self.seeds.entry(kind).or_default().push(seed));
        self.sent += outcome.sent;
        self.arrived += outcome.arrived;
        self.blocked += outcome.blocked;
        self.overlap = self.overlap.max(outcome.overlap);
        self.slowest = if seconds > self.slowest.0 { (seconds, seed) } else { self.slowest };
    }

    fn print(&self) {
        let Self { scenes, failed, sent, arrived, blocked, slowest: (seconds, seed), .. } = self;
        println!("{} of {scenes} scenes hold", scenes - failed);
        println!("of {sent} who were sent, {arrived} arrived and {blocked} were blocked");
        println!("deepest overlap {:.2} %", 100.0 * self.overlap);
        println!("slowest scene {seconds:.1} s, seed {seed}");
        for (kind, seeds) in &self.seeds {
            println!("{kind}: {} scenes, {seeds:?}", seeds.len());
        }
    }
}

/// A sample of the faults that have been found: in bakes, links, gates, drives, crevices and exits.
#[cfg(test)]
const ONCE_FAILED: [u64; 21] = [
    54, 61, 65, 122, 131, 137, 169, 184, 188, 192, 273, 283, 363, 374, 429, 524, 575, 617, 619,
    632, 906,
];

#[test]
fn a_sample_of_random_scenes_holds() {
    for seed in (0..40).chain(ONCE_FAILED) {
        assert_eq!(check::play(&make::script(seed)).faults, BTreeMap::new(), "seed {seed}");
    }
}
