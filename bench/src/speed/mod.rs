//! Neighbour search and ORCA, on one thread.

mod dodgy;
mod ours;
mod rvo2;
mod workload;

use std::path::Path;

use muster_avoid::Lanes;

use self::workload::{Layout, Take, Workload};
use crate::Outcome;

/// Each figure is the best of this many runs, taken in turns.
const ROUNDS: usize = 7;

pub fn print(rvo2: &Path, sizes: &[usize]) -> Outcome<()> {
    type Contender<'a> = (&'a str, &'a dyn Fn(&Workload) -> Outcome<Take>);
    let contenders: [Contender<'_>; 6] = [
        ("RVO2", &|work| rvo2::run(rvo2, work)),
        ("dodgy_2d", &|work| Ok(dodgy::run(work))),
        ("Muster, 4 lanes", &|work| Ok(ours::bare(work, Lanes::Four))),
        ("Muster, 8 lanes", &|work| Ok(ours::bare(work, Lanes::Eight))),
        ("Muster, widest", &|work| Ok(ours::bare(work, Lanes::Widest))),
        ("Muster, whole step", &ours::whole),
    ];
    println!(
        "| layout | agents | engine | ns per agent and step | times RVO2's speed | headway, m | overlap, % |"
    );
    println!("|---|--:|---|--:|--:|--:|--:|");
    for (&size, layout) in
        sizes.iter().flat_map(|size| [(size, Layout::Blocks), (size, Layout::Mixed)])
    {
        let work = Workload::new(layout, size);
        let mut best: Vec<Take> =
            contenders.iter().map(|(_, run)| run(&work)).collect::<Outcome<_>>()?;
        for _ in 1..if size > 10_000 { 1 } else { ROUNDS } {
            for ((_, run), best) in contenders.iter().zip(&mut best) {
                best.seconds = best.seconds.min(run(&work)?.seconds);
            }
        }
        for ((name, _), take) in contenders.iter().zip(&best) {
            let (cost, ratio) = (work.nanoseconds_each(take), best[0].seconds / take.seconds);
            let (headway, overlap) = (work.headway(take), 100.0 * take.deepest_overlap());
            println!(
                "| {layout:?} | {size} | {name} | {cost:.0} | {ratio:.1} | {headway:.2} | {overlap:.1} |"
            );
        }
    }
    Ok(())
}
