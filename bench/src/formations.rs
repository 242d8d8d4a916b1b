//! What a formation costs beside a crowd, and how good its assignment is.

use muster::{Area, Go, Ground, Group, Shape, World};
use muster_geom::{Bounds, DVec2, Random, assignment, dvec2};

use crate::{Outcome, timed};

/// Each one's name, the side of its block, and whether it is a formation.
const CASES: [(&str, usize, bool); 3] =
    [("crowd", 100, false), ("formation", 100, true), ("formation", 316, true)];
const STEPS: usize = 240;
const ROUNDS: usize = 5;

pub fn print() -> Outcome<()> {
    println!(
        "| group | members | ns per member and step | times the crowd's | worst step over the mean |\n|---|--:|--:|--:|--:|"
    );
    // The cases take turns, and each step counts with its quickest time, so that the machine's
    // hiccups do not.
    let (mut crowd, mut times) = (None, [[f64::INFINITY; STEPS]; CASES.len()]);
    for _ in 0..ROUNDS {
        for ((_, side, is_drilled), seconds) in CASES.into_iter().zip(&mut times) {
            let mut world = marching(side, is_drilled)?;
            seconds
                .iter_mut()
                .for_each(|least| *least = least.min(timed(|| world.step(1.0 / 30.0)).1));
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
    let places = lattice(32);
    let dealt = assignment::assign(&points, &places, 2e-3 * 1.2 * 1.2);
    let cost: f64 = points
        .iter()
        .zip(dealt)
        .map(|(point, place)| point.distance_squared(places[place as usize]))
        .sum();
    println!(
        "\nAt 1,024 the assignment costs {:.4} % more than the exact optimum.",
        100.0 * (cost / least_cost(&points, &places) - 1.0)
    );
    Ok(())
}

fn lattice(side: usize) -> Vec<DVec2> {
    (0..side * side)
        .map(|k| (dvec2((k / side) as f64, (k % side) as f64) - (side - 1) as f64 / 2.0) * 1.2)
        .collect()
}

/// A square block that has just been sent past a hill. The step that plans the march is timed too.
fn marching(side: usize, is_drilled: bool) -> Outcome<World> {
    let (mut world, width) = (World::new(Ground::endless())?, 1.2 * side as f64);
    world.add_obstacle(Area::circle([1.25 * width, 0.1 * width], 0.2 * width))?;
    let group = if is_drilled {
        Group::formation(Shape::block(side)).count(side * side).at([0.0, 0.0])
    } else {
        Group::crowd().positions(lattice(side))
    };
    let group = world.add_group(group)?;
    world.order(group, Go::to([2.5 * width, 0.0]))?;
    Ok(world)
}

/// The exact optimum, by shortest augmenting paths.
fn least_cost(points: &[DVec2], places: &[DVec2]) -> f64 {
    let cost = |point: usize, place: usize| points[point].distance_squared(places[place]);
    let (mut prices, mut holders) = (vec![0.0; places.len()], vec![None::<usize>; places.len()]);
    for newcomer in 0..points.len() {
        let mut reach: Vec<(f64, Option<usize>)> =
            (0..places.len()).map(|place| (cost(newcomer, place) + prices[place], None)).collect();
        let (mut open, mut settled): (Vec<usize>, Vec<usize>) =
            ((0..places.len()).collect(), Vec::new());
        let free = loop {
            let nearest =
                (0..open.len()).min_by(|&a, &b| reach[open[a]].0.total_cmp(&reach[open[b]].0));
            let place = open.swap_remove(nearest.unwrap_or(0));
            let Some(holder) = holders[place] else { break place };
            let so_far = reach[place].0 - cost(holder, place) - prices[place];
            for &next in &open {
                let offer = so_far + cost(holder, next) + prices[next];
                reach[next] =
                    if offer < reach[next].0 { (offer, Some(place)) } else { reach[next] };
            }
            settled.push(place);
        };
        settled.into_iter().for_each(|place| prices[place] += reach[free].0 - reach[place].0);
        for place in std::iter::successors(Some(free), |&place| reach[place].1) {
            holders[place] = reach[place].1.map_or(Some(newcomer), |before| holders[before]);
        }
    }
    holders.iter().enumerate().filter_map(|(place, holder)| Some(cost((*holder)?, place))).sum()
}
