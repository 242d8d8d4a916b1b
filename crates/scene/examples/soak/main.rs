//! Plays random scenes, and checks them from the positions alone. See `docs/soak.md`.

mod check;
mod generate;
mod geometry;

use std::collections::BTreeMap;
use std::error::Error;
use std::path::Path;
use std::process::ExitCode;
use std::time::Instant;

use check::Findings;

const USAGE: &str = "usage: soak SEEDS... [--keep FOLDER], with seeds such as 7 or 0..1000";

fn main() -> Result<ExitCode, Box<dyn Error>> {
    let (mut arguments, mut seeds, mut folder) = (std::env::args().skip(1), Vec::new(), None);
    while let Some(argument) = arguments.next() {
        if argument == "--keep" {
            folder = Some(arguments.next().ok_or(USAGE)?);
        } else {
            seeds.push(parse_seeds(&argument).ok_or(USAGE)?);
        }
    }
    if seeds.is_empty() {
        return Err(USAGE.into());
    }
    let mut totals = Totals::default();
    for seed in seeds.into_iter().flatten() {
        let (generated, started) = (generate::scene(seed), Instant::now());
        let findings = check::play(&generated);
        for (kind, what) in &findings.faults {
            println!("seed {seed}: {kind}: {what}");
        }
        totals.add(seed, &findings, started.elapsed().as_secs_f64());
        if let Some(folder) = folder.as_deref().map(Path::new) {
            std::fs::create_dir_all(folder)?;
            for (name, text) in generated.files(findings.seconds) {
                std::fs::write(folder.join(name), text)?;
            }
        }
    }
    totals.print();
    Ok(if totals.failed == 0 { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

fn parse_seeds(text: &str) -> Option<std::ops::Range<u64>> {
    match text.split_once("..") {
        Some((first, end)) => Some(first.parse().ok()?..end.parse().ok()?),
        None => text.parse().ok().map(|seed: u64| seed..seed.saturating_add(1)),
    }
}

#[derive(Default)]
struct Totals {
    scenes: usize,
    failed: usize,
    seeds: BTreeMap<&'static str, Vec<u64>>,
    sent: usize,
    arrived: usize,
    blocked: usize,
    overlap: f64,
    /// The wall time of the slowest scene in seconds, and its seed.
    slowest: (f64, u64),
}

impl Totals {
    fn add(&mut self, seed: u64, findings: &Findings, seconds: f64) {
        self.scenes += 1;
        self.failed += usize::from(!findings.faults.is_empty());
        findings.faults.keys().for_each(|kind| self.seeds.entry(kind).or_default().push(seed));
        self.sent += findings.sent;
        self.arrived += findings.arrived;
        self.blocked += findings.blocked;
        self.overlap = self.overlap.max(findings.overlap);
        self.slowest = if seconds > self.slowest.0 { (seconds, seed) } else { self.slowest };
    }

    fn print(&self) {
        let Self { scenes, failed, sent, arrived, blocked, slowest: (seconds, seed), .. } = self;
        println!("{} of {scenes} scenes hold", scenes - failed);
        println!("of {sent} agents with a goal, {arrived} arrived and {blocked} were blocked");
        println!("deepest overlap {:.2} %", 100.0 * self.overlap);
        println!("slowest scene {seconds:.1} s, seed {seed}");
        for (kind, seeds) in &self.seeds {
            println!("{kind}: {} scenes, {seeds:?}", seeds.len());
        }
    }
}

/// Only scenes with few agents are played, since a large one can take a minute.
#[test]
fn a_sample_of_random_scenes_holds() {
    use rayon::prelude::*;

    let scenes = (0..).map(generate::scene);
    let small =
        scenes.filter(|scene| scene.groups.iter().map(|group| group.count).sum::<usize>() <= 120);
    small.take(40).par_bridge().for_each(|scene| {
        assert_eq!(check::play(&scene).faults, BTreeMap::new(), "seed {}", scene.seed);
    });
}

/// In this scene a queue forms round a body that stands on a crowd's goal.
#[test]
fn one_who_is_nearly_there_is_not_sent_round_a_queue_for_ever() {
    assert_eq!(check::play(&generate::scene(7308)).faults, BTreeMap::new());
}
