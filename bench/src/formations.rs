//! What a formation costs beside a crowd, and how good its assignment is.

use muster::{Area, Go, Ground, Group, Shape, World};
use muster_geom::{Bounds, DVec2, Random, assignment, dvec2};

use crate::{BenchResult, timed};

/// Each case's name, the side of its block, and whether it is a formation.
const CASES: [(&str, usize, bool); 3] =
    [("crowd", 100, false), ("formation", 100, true), ("formation", 316, true)];
const STEPS: usize = 240;
const ROUNDS: usize = 5;

pub fn print() -> BenchResult<()> {
    println!(
        "| group | members | ns per member and step | times the crowd's | worst step over the mean |\n|---|--:|--:|--:|--:|"
    );
    // The cases are interleaved, and each step counts with its best time, to filter out the
    // machine's noise.
    let (mut crowd, mut times) = (None, [[f64::INFINITY; STEPS]; CASES.len()]);
    for _ in 0..ROUNDS {
        for ((_, side, is_formation), seconds) in CASES.into_iter().zip(&mut times) {
            let mut world = marching(side, is_formation)?;
            seconds
                .iter_mut()
                .for_each(|best| *best = best.min(timed(|| world.step(1.0 / 30.0)).1));
        }
    }
    for ((name, side, _), seconds) in CASES.into_iter().zip(times) {
        let (mean, worst) = (
            seconds.iter().sum::<f64>() / STEPS as f64,
            seconds.iter().copied().fold(0.0, f64::max),
        );
        let each = 1e9 * mean / (side * side) as f64;
        println!(
            "| {name} | {} | {each:.0} | {:.2} | {:.1} |",
            side * side,
            each / *crowd.get_or_insert(each),
            worst / mean
        );
    }
    let mut random = Random::keyed(&[1]);
    let points: Vec<DVec2> =
        (0..1024).map(|_| random.inside(Bounds::of([DVec2::ZERO]).grown(24.0))).collect();
    let slots = lattice(32);
    let assigned = assignment::assign(&points, &slots, 2e-3 * 1.2 * 1.2);
    let cost: f64 = points
        .iter()
        .zip(assigned)
        .map(|(point, slot)| point.distance_squared(slots[slot as usize]))
        .sum();
    println!(
        "\nAt 1,024 the assignment costs {:.4} % more than the exact optimum.",
        100.0 * (cost / optimal_cost(&points, &slots) - 1.0)
    );
    Ok(())
}

fn lattice(side: usize) -> Vec<DVec2> {
    (0..side * side)
        .map(|k| (dvec2((k / side) as f64, (k % side) as f64) - (side - 1) as f64 / 2.0) * 1.2)
        .collect()
}

/// A square block that has just been sent past a hill. The step that plans the march is timed too.
fn marching(side: usize, is_formation: bool) -> BenchResult<World> {
    let (mut world, width) = (World::new(Ground::endless())?, 1.2 * side as f64);
    world.add_obstacle(Area::circle([1.25 * width, 0.1 * width], 0.2 * width))?;
    let group = if is_formation {
        Group::formation(Shape::block(side)).count(side * side).at([0.0, 0.0])
    } else {
        Group::crowd().positions(lattice(side))
    };
    let group = world.add_group(group)?;
    world.order(group, Go::to([2.5 * width, 0.0]))?;
    Ok(world)
}

/// The exact optimum, by shortest augmenting paths.
fn optimal_cost(points: &[DVec2], slots: &[DVec2]) -> f64 {
    let cost = |point: usize, slot: usize| points[point].distance_squared(slots[slot]);
    let (mut prices, mut holders) = (vec![0.0; slots.len()], vec![None::<usize>; slots.len()]);
    for new_point in 0..points.len() {
        let mut distances: Vec<(f64, Option<usize>)> =
            (0..slots.len()).map(|slot| (cost(new_point, slot) + prices[slot], None)).collect();
        let (mut open, mut settled): (Vec<usize>, Vec<usize>) =
            ((0..slots.len()).collect(), Vec::new());
        let free = loop {
            let nearest = (0..open.len())
                .min_by(|&a, &b| distances[open[a]].0.total_cmp(&distances[open[b]].0));
            let slot = open.swap_remove(nearest.unwrap_or(0));
            let Some(holder) = holders[slot] else { break slot };
            let so_far = distances[slot].0 - cost(holder, slot) - prices[slot];
            for &next in &open {
                let offer = so_far + cost(holder, next) + prices[next];
                distances[next] =
                    if offer < distances[next].0 { (offer, Some(slot)) } else { distances[next] };
            }
            settled.push(slot);
        };
        settled.into_iter().for_each(|slot| prices[slot] += distances[free].0 - distances[slot].0);
        for slot in std::iter::successors(Some(free), |&slot| distances[slot].1) {
            holders[slot] = distances[slot].1.map_or(Some(new_point), |before| holders[before]);
        }
    }
    holders.iter().enumerate().filter_map(|(slot, holder)| Some(cost((*holder)?, slot))).sum()
}
