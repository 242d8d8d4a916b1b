//! A minute of each workload, from the first order on, beside a peer's run of the same minute.

use std::path::Path;

use muster::Kind;
use muster_avoid::Lanes;

use super::peers::{self, AvoidanceQuality};
use super::take::Take;
use super::town::{BERLIN, TownMap};
use super::workload::{RADIUS_METRES, Workload};
use super::{ours, plot};
use crate::BenchResult;
use crate::table::Target;

pub const AGENTS: usize = 10_000;
const ROUNDS: usize = 2;
const MAX_DEAREST_SECOND: Target = Target::AtMost(2.0);

pub fn print(drivers: &Path, data: Option<&Path>) -> BenchResult<()> {
    println!(
        "| shot | Muster, ns | got | peer | its ns | got | times as fast | target | dearest second | target |"
    );
    println!("|---|--:|--:|---|--:|--:|--:|--:|--:|--:|");
    let mut bars = Vec::new();
    let gathering = Workload::to_one_point(Kind::Crowd, AGENTS);
    let [blocks, mixed, hall, army] =
        [Workload::blocks, Workload::mixed, Workload::hall, Workload::army].map(|of| of(AGENTS));
    for work in &[blocks, mixed, hall, gathering, army] {
        let [rvo2, widest, on_eight] = Take::best_of(
            ROUNDS,
            [&|| peers::rvo2(drivers, work), &|| ours::run(work), &|| {
                ours::run_on(Lanes::Eight, work)
            }],
        )?;
        bars.push(print_row(work.name, work, &widest, ("RVO2", &rvo2), 10.0));
        print_row("… on 8 lanes", work, &on_eight, ("RVO2", &rvo2), 8.0);
    }
    match data.map(|data| TownMap::read(data, BERLIN, RADIUS_METRES)).transpose()? {
        Some(town) => {
            let work = &Workload::in_town(&town, AGENTS);
            let detour = || peers::detour_crowd(drivers, work, AvoidanceQuality::Low);
            let [detour, muster] = Take::best_of(1, [&detour, &|| ours::run(work)])?;
            bars.push(print_row(work.name, work, &muster, ("DetourCrowd", &detour), 25.0));
        }
        None => println!("\nThe town needs its map, in a folder named with --data."),
    }
    let picture = drivers.join("speed.svg");
    plot::draw(&picture, &bars)?;
    println!("\nThe plot is {}.", picture.display());
    Ok(())
}

fn print_row(
    case: &str,
    work: &Workload,
    muster: &Take,
    (peer_name, peer): (&'static str, &Take),
    min_speedup: f64,
) -> plot::CaseCosts {
    let [ours, theirs] = [muster, peer].map(|take| take.nanoseconds(work));
    let (speedup, dearest) = (theirs / ours, muster.dearest_second_over_mean());
    println!(
        "| {case} | {ours:.0} | {} | {peer_name} | {theirs:.0} | {} | {speedup:.1} | {} | {dearest:.1} | {} |",
        muster.progress(work),
        peer.progress(work),
        Target::AtLeast(min_speedup).judge(speedup),
        MAX_DEAREST_SECOND.judge(dearest),
    );
    (work.name, vec![(peer_name, theirs), ("Muster", ours)])
}
