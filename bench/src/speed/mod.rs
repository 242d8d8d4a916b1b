//! The speed of a step against its targets, and the quality of the motion beside it.

mod dodgy;
mod memory;
mod ours;
mod peers;
mod plot;
mod take;
mod workload;

use std::path::Path;

use muster_avoid::Lanes;
use muster_geom::Vec2;

pub use self::memory::print_own;
use self::peers::Quality;
use self::take::{CROSSING, Take};
use self::workload::{Layout, Town, Workload};
use crate::Outcome;

const USUAL: usize = 10_000;
/// Each figure is the best of this many runs, taken in turns.
const ROUNDS: usize = 7;
const TOWN: &str = "movingai/Berlin_0_256.map";

type Contender<'a> = &'a dyn Fn() -> Outcome<Take>;

/// The nanoseconds of each for an agent and a step.
fn race<const N: usize>(rounds: usize, contenders: [Contender<'_>; N]) -> Outcome<[f64; N]> {
    let mut best = [f64::INFINITY; N];
    for _ in 0..rounds {
        for (run, best) in contenders.iter().zip(&mut best) {
            *best = best.min(run()?.nanoseconds);
        }
    }
    Ok(best)
}

fn whole(work: &Workload) -> Outcome<Take> {
    Ok(ours::whole(work, ours::walking(work)?))
}

#[derive(Clone, Copy)]
enum Target {
    /// Muster is at least this many times as fast.
    Faster(f64),
    /// It costs at most this many times as much.
    Within(f64),
}

fn row(case: &str, ours: f64, (against, theirs): (&str, f64), target: Target) {
    let (ratio, bound, is_met) = match target {
        Target::Faster(least) => {
            (format!("{:.1} × as fast", theirs / ours), least, theirs / ours >= least)
        }
        Target::Within(most) => {
            (format!("{:.2} × the cost", ours / theirs), most, ours / theirs <= most)
        }
    };
    let verdict = if is_met { "" } else { ", missed" };
    println!("| {case} | {ours:.0} | {against} | {theirs:.0} | {ratio} | {bound}{verdict} |");
}

pub fn print(drivers: &Path, data: Option<&Path>) -> Outcome<()> {
    let town = data.map(|data| Town::read(data, TOWN)).transpose()?;
    println!(
        "| case | Muster, ns | against | its ns | ratio | target |\n|---|--:|---|--:|--:|--:|"
    );
    let mut bars = Vec::new();
    for layout in [Layout::Blocks, Layout::Mixed] {
        bars.push(in_the_open(drivers, layout)?);
    }
    if let Some(town) = &town {
        bars.push(in_town(drivers, town)?);
    }
    few(drivers, town.as_ref())?;
    uneven()?;
    many()?;
    println!("\n{:.0} bytes for each of 1,000,000 agents.", memory::bytes_each()?);
    if town.is_none() {
        println!("\nThe rows of the town need its map, in a folder named with --data.");
    }
    print_motion(drivers, town.as_ref())?;
    let picture = drivers.join("speed.svg");
    plot::draw(&picture, &bars)?;
    println!("\nThe plot is {}.", picture.display());
    Ok(())
}

fn in_the_open(drivers: &Path, layout: Layout) -> Outcome<plot::Bars> {
    let (work, name) = (&Workload::open(layout, USUAL), layout.name());
    let on_lanes = |lanes| {
        let mut world = ours::walking(work)?;
        world.set_lanes(lanes);
        Ok(ours::whole(work, world))
    };
    let [rvo2, dodgy, bare, step, bare_on_8, on_8, on_4] = race(
        ROUNDS,
        [
            &|| peers::rvo2(drivers, work),
            &|| Ok(dodgy::run(work)),
            &|| Ok(ours::bare(work, Lanes::Widest)),
            &|| whole(work),
            &|| Ok(ours::bare(work, Lanes::Eight)),
            &|| on_lanes(Lanes::Eight),
            &|| on_lanes(Lanes::Four),
        ],
    )?;
    for (case, ours, least) in [
        (format!("Search and ORCA, {name}"), bare, 12.0),
        ("… on 8 lanes".into(), bare_on_8, 12.0),
        (format!("Whole step, {name}"), step, 6.0),
        ("… on 8 lanes".into(), on_8, 6.0),
        ("… on 4 lanes".into(), on_4, 6.0),
    ] {
        row(&case, ours, ("RVO2", rvo2), Target::Faster(least));
    }
    let bars = [
        ("RVO2", rvo2),
        ("dodgy_2d", dodgy),
        ("Muster, whole step", step),
        ("Muster, ORCA alone", bare),
    ];
    Ok((name, bars.into()))
}

fn in_town(drivers: &Path, town: &Town) -> Outcome<plot::Bars> {
    let work = &Workload::in_town(town, USUAL);
    let [high, low, step] = race(
        2,
        [
            &|| peers::detour_crowd(drivers, work, Quality::High),
            &|| peers::detour_crowd(drivers, work, Quality::Low),
            &|| whole(work),
        ],
    )?;
    let peers = [("DetourCrowd, high", high), ("DetourCrowd, low", low)];
    peers.iter().for_each(|&peer| row("Whole step, town", step, peer, Target::Faster(15.0)));
    Ok(("town", peers.into_iter().chain([("Muster, whole step", step)]).collect()))
}

fn few(drivers: &Path, town: Option<&Town>) -> Outcome<()> {
    for layout in [Layout::Blocks, Layout::Mixed] {
        let work = &Workload::open(layout, 50);
        let [rvo2, dodgy, step] =
            race(30, [&|| peers::rvo2(drivers, work), &|| Ok(dodgy::run(work)), &|| whole(work)])?;
        let quickest = if rvo2 < dodgy { ("RVO2", rvo2) } else { ("dodgy_2d", dodgy) };
        row(&format!("50 agents, {}", layout.name()), step, quickest, Target::Faster(1.0));
    }
    if let Some(work) = &town.map(|town| Workload::in_town(town, 50)) {
        let [low, step] =
            race(3, [&|| peers::detour_crowd(drivers, work, Quality::Low), &|| whole(work)])?;
        row("50 agents, town", step, ("DetourCrowd, low", low), Target::Faster(1.0));
    }
    Ok(())
}

fn uneven() -> Outcome<()> {
    let work = &Workload::open(Layout::Mixed, USUAL);
    let mut apart = Workload::open(Layout::Mixed, USUAL / 2);
    for points in [&mut apart.starts, &mut apart.goals] {
        *points = points
            .iter()
            .copied()
            .chain(points.iter().map(|&point| point + Vec2::new(8e3, 6e3)))
            .collect();
    }
    let [usual, crowd, formation, apart, giant] = race(
        ROUNDS,
        [
            &|| whole(work),
            &|| Ok(ours::whole(work, ours::resting(work, false)?)),
            &|| Ok(ours::whole(work, ours::resting(work, true)?)),
            &|| whole(&apart),
            &|| Ok(ours::whole(work, ours::with_a_giant(work)?)),
        ],
    )?;
    for (case, ours, most) in [
        ("A crowd at rest", crowd, 0.1),
        ("A formation at rest", formation, 0.1),
        ("Two crowds 10 km apart", apart, 1.5),
        ("One giant among them", giant, 1.5),
    ] {
        row(case, ours, ("10,000 walkers", usual), Target::Within(most));
    }
    Ok(())
}

fn many() -> Outcome<()> {
    let [usual, large, huge] =
        [USUAL, 100_000, memory::AGENTS].map(|count| Workload::open(Layout::Mixed, count));
    let pool = rayon::ThreadPoolBuilder::new().num_threads(2).build()?;
    let on_two = || ours::walking(&large).map(|world| pool.install(|| ours::whole(&large, world)));
    let [one, two] = race(5, [&|| whole(&large), &on_two])?;
    row("Two threads, 100,000 agents", two, ("one thread", one), Target::Faster(1.7));
    let [huge] = race(2, [&|| whole(&huge)])?;
    let [usual] = race(ROUNDS, [&|| whole(&usual)])?;
    row("1,000,000 agents", huge, ("10,000 walkers", usual), Target::Within(1.5));
    Ok(())
}

/// 1,000 agents, watched until all should have crossed the open or the town.
fn print_motion(drivers: &Path, town: Option<&Town>) -> Outcome<()> {
    println!("\n| case | engine | deepest overlap, % | arrived, % | mean time, s | last, s |");
    println!("|---|---|--:|--:|--:|--:|");
    let line = |case: &str, engine: &str, work: &Workload, take: Take| {
        let (times, overlap) = (take.arrivals(work), 100.0 * take.deepest_overlap());
        let (mean, last) = (
            times.iter().sum::<f32>() / times.len() as f32,
            times.iter().copied().fold(0.0, f32::max),
        );
        let share = 100.0 * times.len() as f32 / work.starts.len() as f32;
        println!("| {case} | {engine} | {overlap:.1} | {share:.1} | {mean:.1} | {last:.1} |");
    };
    for layout in [Layout::Blocks, Layout::Mixed] {
        let work = &Workload::open(layout, 1_000).watched(120.0);
        let case = &format!("{}, {CROSSING} m", layout.name());
        line(case, "RVO2", work, peers::rvo2(drivers, work)?);
        line(case, "dodgy_2d", work, dodgy::run(work));
        line(case, "Muster", work, whole(work)?);
    }
    if let Some(work) = &town.map(|town| Workload::in_town(town, 1_000).watched(300.0)) {
        line("town", "DetourCrowd, high", work, peers::detour_crowd(drivers, work, Quality::High)?);
        line("town", "Muster", work, whole(work)?);
    }
    Ok(())
}
