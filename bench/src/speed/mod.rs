//! The speed of a step against its targets, and the quality of the motion beside it.

mod dodgy;
mod measurement;
mod memory;
mod ours;
mod peers;
mod plot;
mod workload;

use std::path::Path;

use muster_avoid::Lanes;
use muster_geom::Vec2;

use self::measurement::{CROSSING_METRES, Measurement};
pub use self::memory::print_bytes_per_agent;
use self::peers::AvoidanceQuality;
use self::workload::{OpenLayout, TownMap, Workload};
use crate::BenchResult;

const BASE_AGENTS: usize = 10_000;
/// Each figure is the best of this many runs, with the engines interleaved.
const ROUNDS: usize = 7;
const TOWN_MAP_FILE: &str = "movingai/Berlin_0_256.map";

type EngineRun<'a> = &'a dyn Fn() -> BenchResult<Measurement>;

/// Each engine's best time, in nanoseconds per agent and step.
fn best_costs<const N: usize>(rounds: usize, engines: [EngineRun<'_>; N]) -> BenchResult<[f64; N]> {
    let mut best = [f64::INFINITY; N];
    for _ in 0..rounds {
        for (run, best) in engines.iter().zip(&mut best) {
            *best = best.min(run()?.nanoseconds);
        }
    }
    Ok(best)
}

fn muster_step(work: &Workload) -> BenchResult<Measurement> {
    Ok(ours::full_step(work, ours::walking(work)?))
}

#[derive(Clone, Copy)]
enum SpeedTarget {
    /// Muster is at least this many times as fast.
    Faster(f64),
    /// Muster costs at most this many times as much.
    Within(f64),
}

fn print_row(case: &str, ours: f64, (against, theirs): (&str, f64), target: SpeedTarget) {
    let (ratio, bound, is_met) = match target {
        SpeedTarget::Faster(min_speedup) => {
            (format!("{:.1} × as fast", theirs / ours), min_speedup, theirs / ours >= min_speedup)
        }
        SpeedTarget::Within(max_ratio) => {
            (format!("{:.2} × the cost", ours / theirs), max_ratio, ours / theirs <= max_ratio)
        }
    };
    let verdict = if is_met { "" } else { ", missed" };
    println!("| {case} | {ours:.0} | {against} | {theirs:.0} | {ratio} | {bound}{verdict} |");
}

pub fn print(drivers: &Path, data: Option<&Path>) -> BenchResult<()> {
    let town = data.map(|data| TownMap::read(data, TOWN_MAP_FILE)).transpose()?;
    println!(
        "| case | Muster, ns | against | its ns | ratio | target |\n|---|--:|---|--:|--:|--:|"
    );
    let mut bars = Vec::new();
    for layout in [OpenLayout::Blocks, OpenLayout::Mixed] {
        bars.push(print_open_ground(drivers, layout)?);
    }
    if let Some(town) = &town {
        bars.push(print_town(drivers, town)?);
    }
    print_small_crowds(drivers, town.as_ref())?;
    print_uneven_crowds()?;
    print_large_crowds()?;
    println!("\n{:.0} bytes for each of 1,000,000 agents.", memory::bytes_per_agent()?);
    if town.is_none() {
        println!("\nThe rows of the town need its map, in a folder named with --data.");
    }
    print_motion(drivers, town.as_ref())?;
    let picture = drivers.join("speed.svg");
    plot::draw(&picture, &bars)?;
    println!("\nThe plot is {}.", picture.display());
    Ok(())
}

fn print_open_ground(drivers: &Path, layout: OpenLayout) -> BenchResult<plot::CaseCosts> {
    let (work, name) = (&Workload::open(layout, BASE_AGENTS), layout.name());
    let on_lanes = |lanes| {
        let mut world = ours::walking(work)?;
        world.set_lanes(lanes);
        Ok(ours::full_step(work, world))
    };
    let [rvo2, dodgy, orca, step, orca_on_8, on_8, on_4] = best_costs(
        ROUNDS,
        [
            &|| peers::rvo2(drivers, work),
            &|| Ok(dodgy::run(work)),
            &|| Ok(ours::orca_only(work, Lanes::Widest)),
            &|| muster_step(work),
            &|| Ok(ours::orca_only(work, Lanes::Eight)),
            &|| on_lanes(Lanes::Eight),
            &|| on_lanes(Lanes::Four),
        ],
    )?;
    for (case, ours, min_speedup) in [
        (format!("Search and ORCA, {name}"), orca, 12.0),
        ("… on 8 lanes".into(), orca_on_8, 12.0),
        (format!("Whole step, {name}"), step, 6.0),
        ("… on 8 lanes".into(), on_8, 6.0),
        ("… on 4 lanes".into(), on_4, 6.0),
    ] {
        print_row(&case, ours, ("RVO2", rvo2), SpeedTarget::Faster(min_speedup));
    }
    let bars = [
        ("RVO2", rvo2),
        ("dodgy_2d", dodgy),
        ("Muster, whole step", step),
        ("Muster, ORCA alone", orca),
    ];
    Ok((name, bars.into()))
}

fn print_town(drivers: &Path, town: &TownMap) -> BenchResult<plot::CaseCosts> {
    let work = &Workload::in_town(town, BASE_AGENTS);
    let [high, low, step] = best_costs(
        2,
        [
            &|| peers::detour_crowd(drivers, work, AvoidanceQuality::High),
            &|| peers::detour_crowd(drivers, work, AvoidanceQuality::Low),
            &|| muster_step(work),
        ],
    )?;
    let peers = [("DetourCrowd, high", high), ("DetourCrowd, low", low)];
    peers
        .iter()
        .for_each(|&peer| print_row("Whole step, town", step, peer, SpeedTarget::Faster(15.0)));
    Ok(("town", peers.into_iter().chain([("Muster, whole step", step)]).collect()))
}

fn print_small_crowds(drivers: &Path, town: Option<&TownMap>) -> BenchResult<()> {
    for layout in [OpenLayout::Blocks, OpenLayout::Mixed] {
        let work = &Workload::open(layout, 50);
        let [rvo2, dodgy, step] = best_costs(
            30,
            [&|| peers::rvo2(drivers, work), &|| Ok(dodgy::run(work)), &|| muster_step(work)],
        )?;
        let quickest = if rvo2 < dodgy { ("RVO2", rvo2) } else { ("dodgy_2d", dodgy) };
        print_row(
            &format!("50 agents, {}", layout.name()),
            step,
            quickest,
            SpeedTarget::Faster(1.0),
        );
    }
    if let Some(work) = &town.map(|town| Workload::in_town(town, 50)) {
        let [low, step] = best_costs(
            3,
            [&|| peers::detour_crowd(drivers, work, AvoidanceQuality::Low), &|| muster_step(work)],
        )?;
        print_row("50 agents, town", step, ("DetourCrowd, low", low), SpeedTarget::Faster(1.0));
    }
    Ok(())
}

fn print_uneven_crowds() -> BenchResult<()> {
    let work = &Workload::open(OpenLayout::Mixed, BASE_AGENTS);
    let mut apart = Workload::open(OpenLayout::Mixed, BASE_AGENTS / 2);
    for points in [&mut apart.starts, &mut apart.goals] {
        *points = points
            .iter()
            .copied()
            .chain(points.iter().map(|&point| point + Vec2::new(8e3, 6e3)))
            .collect();
    }
    let [base, crowd, formation, apart, giant] = best_costs(
        ROUNDS,
        [
            &|| muster_step(work),
            &|| Ok(ours::full_step(work, ours::resting(work, false)?)),
            &|| Ok(ours::full_step(work, ours::resting(work, true)?)),
            &|| muster_step(&apart),
            &|| Ok(ours::full_step(work, ours::with_a_giant(work)?)),
        ],
    )?;
    for (case, ours, max_ratio) in [
        ("A crowd at rest", crowd, 0.1),
        ("A formation at rest", formation, 0.1),
        ("Two crowds 10 km apart", apart, 1.5),
        ("One giant among them", giant, 1.5),
    ] {
        print_row(case, ours, ("10,000 walkers", base), SpeedTarget::Within(max_ratio));
    }
    Ok(())
}

fn print_large_crowds() -> BenchResult<()> {
    let [base, large, huge] = [BASE_AGENTS, 100_000, memory::AGENTS]
        .map(|count| Workload::open(OpenLayout::Mixed, count));
    let pool = rayon::ThreadPoolBuilder::new().num_threads(2).build()?;
    let on_two =
        || ours::walking(&large).map(|world| pool.install(|| ours::full_step(&large, world)));
    let [one, two] = best_costs(5, [&|| muster_step(&large), &on_two])?;
    print_row("Two threads, 100,000 agents", two, ("one thread", one), SpeedTarget::Faster(1.7));
    let [huge] = best_costs(2, [&|| muster_step(&huge)])?;
    let [base] = best_costs(ROUNDS, [&|| muster_step(&base)])?;
    print_row("1,000,000 agents", huge, ("10,000 walkers", base), SpeedTarget::Within(1.5));
    Ok(())
}

/// Records 1,000 agents until all should have crossed the open ground or the town, and prints the
/// overlap and the arrival times.
fn print_motion(drivers: &Path, town: Option<&TownMap>) -> BenchResult<()> {
    println!("\n| case | engine | deepest overlap, % | arrived, % | mean time, s | last, s |");
    println!("|---|---|--:|--:|--:|--:|");
    let line = |case: &str, engine: &str, work: &Workload, run: Measurement| {
        let (times, overlap) = (run.arrivals(work), 100.0 * run.deepest_overlap());
        let (mean, last) = (
            times.iter().sum::<f32>() / times.len() as f32,
            times.iter().copied().fold(0.0, f32::max),
        );
        let share = 100.0 * times.len() as f32 / work.starts.len() as f32;
        println!("| {case} | {engine} | {overlap:.1} | {share:.1} | {mean:.1} | {last:.1} |");
    };
    for layout in [OpenLayout::Blocks, OpenLayout::Mixed] {
        let work = &Workload::open(layout, 1_000).recorded_for(120.0);
        let case = &format!("{}, {CROSSING_METRES} m", layout.name());
        line(case, "RVO2", work, peers::rvo2(drivers, work)?);
        line(case, "dodgy_2d", work, dodgy::run(work));
        line(case, "Muster", work, muster_step(work)?);
    }
    if let Some(work) = &town.map(|town| Workload::in_town(town, 1_000).recorded_for(300.0)) {
        line(
            "town",
            "DetourCrowd, high",
            work,
            peers::detour_crowd(drivers, work, AvoidanceQuality::High)?,
        );
        line("town", "Muster", work, muster_step(work)?);
    }
    Ok(())
}
