//! Paths through the air: A* over the octree's leaves, pulled taut.
//!
//! Most paths are found among coarse cubes, so finer cubes are tried only when that fails.

use muster_geom::DVec3;

use super::Airspace;
use super::octree::{Cube, Octree};
use crate::search::{CostQueue, FastMap};

/// The budget of visited leaves, over all cube sizes.
const MAX_VISITS: usize = 40_000;
/// Each cube size gets this many visits, even if the budget is spent.
const MIN_VISITS_PER_SIZE: usize = 2_000;
/// The smallest cubes are at least this many of the flyer's radii wide.
const MIN_CUBE_SIDE_RADII: f64 = 1.2;
const MAX_CUBE_SIZES: usize = 5;
/// The extra cost of a metre right beside a solid.
const NEAR_SOLID_COST: f64 = 2.0;
/// The extra cost of a metre well outside the flyer's `altitude`.
const OFF_ALTITUDE_COST: f64 = 0.5;
/// Weighted A* visits far fewer leaves, and the path is pulled taut anyway.
const HEURISTIC_WEIGHT: f64 = 1.4;

/// The flyer that a path is searched for.
#[derive(Clone, Copy, Debug)]
pub struct Flyer {
    /// In metres.
    pub radius: f64,
    /// The distance that the flyer tries to keep from solids, in metres.
    pub clearance: f64,
    /// The lowest and highest z at which the flyer prefers to fly.
    pub altitude: [f64; 2],
}

/// A path through the air.
#[derive(Clone, Debug)]
pub struct AirPath {
    /// The start, each turn, and the end.
    pub points: Vec<DVec3>,
    /// Whether the path ends short of the goal, at the nearest point that was found.
    pub is_blocked: bool,
}

#[derive(Clone, Copy)]
struct LeafVisit {
    cost: f64,
    before: Option<Cube>,
    is_closed: bool,
}

impl Airspace {
    /// The path between two points in the free air.
    pub fn path(&self, from: DVec3, to: DVec3, flyer: Flyer) -> AirPath {
        let bounds = self.search_bounds([from.min(to), from.max(to)], flyer);
        let sides = std::iter::successors(
            Some(flyer.clearance.max(MIN_CUBE_SIDE_RADII * flyer.radius)),
            |side| Some(side / 2.0),
        );
        let mut best = AirPath { points: vec![from], is_blocked: true };
        let shortfall = |path: &AirPath| path.points[path.points.len() - 1].distance(to);
        let mut visits_left = MAX_VISITS;
        for min_side in sides
            .take_while(|&side| side >= MIN_CUBE_SIDE_RADII * flyer.radius)
            .take(MAX_CUBE_SIZES)
        {
            let mut tree = Octree::new(self, bounds, min_side, [flyer.radius, flyer.clearance]);
            let path = self.search(&mut tree, [from, to], flyer, &mut visits_left);
            if !path.is_blocked || shortfall(&path) < shortfall(&best) - min_side {
                best = path;
            }
            if !best.is_blocked {
                break;
            }
        }
        AirPath { points: self.pulled_taut(&best.points, flyer), ..best }
    }

    /// A box that contains these corners and all solids, with room to fly around them.
    fn search_bounds(&self, [mut min, mut max]: [DVec3; 2], flyer: Flyer) -> [DVec3; 2] {
        for [low, high] in [self.fixed.bounds(), self.obstacles.bounds()].into_iter().flatten() {
            let top = if high.z.is_finite() { high.z } else { max.z };
            (min, max) = (min.min(low), max.max(high.with_z(top)));
        }
        let (min, max) = (min - 4.0 * flyer.clearance, max + 4.0 * flyer.clearance);
        [min.with_z(self.span[0]), max.with_z(max.z.min(self.span[1]))]
    }

    fn search(
        &self,
        tree: &mut Octree<'_>,
        [from, to]: [DVec3; 2],
        flyer: Flyer,
        visits_left: &mut usize,
    ) -> AirPath {
        let (mut open, mut visits) = (CostQueue::new(), FastMap::<Cube, LeafVisit>::default());
        let (mut leaves, mut nearest, mut is_blocked) =
            (Vec::new(), (from.distance(to), None), true);
        let (mut current, mut here, mut cost, mut gap) = (None, from, 0.0, 0.0);
        tree.leaves_around(from, &mut leaves);
        for _ in 0..MIN_VISITS_PER_SIZE.max(*visits_left) {
            *visits_left = visits_left.saturating_sub(1);
            for leaf in leaves.drain(..) {
                let (centre, leaf_gap) = (tree.centre(leaf), tree.gap(leaf));
                let length = centre.distance(here);
                let cost = cost + length * flyer.cost_per_metre(centre, leaf_gap);
                let is_better =
                    visits.get(&leaf).is_none_or(|old| !old.is_closed && cost < old.cost);
                let is_surely_clear = gap + leaf_gap > length + 2.0 * flyer.radius;
                if is_better && (is_surely_clear || self.is_clear(here, centre, flyer.radius)) {
                    visits.insert(leaf, LeafVisit { cost, before: current, is_closed: false });
                    open.push(cost + HEURISTIC_WEIGHT * centre.distance(to), leaf);
                }
            }
            let mut unclosed = std::iter::from_fn(|| open.pop()).filter_map(|leaf| {
                let visit = visits.get_mut(&leaf)?;
                (!std::mem::replace(&mut visit.is_closed, true)).then_some((leaf, visit.cost))
            });
            let Some((leaf, so_far)) = unclosed.next() else { break };
            (current, here, cost, gap) = (Some(leaf), tree.centre(leaf), so_far, tree.gap(leaf));
            let remaining = here.distance(to);
            is_blocked =
                remaining > 2.5 * tree.side(leaf) || !self.is_clear(here, to, flyer.radius);
            if remaining < nearest.0 || !is_blocked {
                nearest = (remaining, current);
            }
            if !is_blocked {
                break;
            }
            tree.neighbours(leaf, &mut leaves);
        }
        let back = std::iter::successors(nearest.1, |leaf| visits.get(leaf)?.before);
        let end = (!is_blocked).then_some(to).into_iter();
        let mut points: Vec<DVec3> =
            end.chain(back.map(|leaf| tree.centre(leaf))).chain([from]).collect();
        points.reverse();
        AirPath { points, is_blocked }
    }

    /// Removes each point that can be skipped without taking the path much nearer to a solid.
    fn pulled_taut(&self, points: &[DVec3], flyer: Flyer) -> Vec<DVec3> {
        let (mut taut, mut clearance) = (vec![points[0]], flyer.clearance);
        for pair in points.windows(2) {
            let gap =
                |point| (0.8 * self.gap(point, 2.0 * flyer.clearance).distance).max(flyer.radius);
            clearance = clearance.min(gap(pair[1]));
            let last = taut[taut.len() - 1];
            if last != pair[0] && !self.is_clear(last, pair[1], clearance) {
                taut.push(pair[0]);
                clearance = flyer.clearance.min(gap(pair[1]));
            }
        }
        taut.extend(points[1..].last());
        taut
    }
}

impl Flyer {
    /// The cost of a metre at a point that is `gap` from the nearest solid.
    fn cost_per_metre(&self, point: DVec3, gap: f64) -> f64 {
        let outside =
            (self.altitude[0] - point.z).max(point.z - self.altitude[1]) / (2.0 * self.clearance);
        1.0 + NEAR_SOLID_COST * (1.0 - gap / self.clearance).max(0.0)
            + OFF_ALTITUDE_COST * outside.clamp(0.0, 1.0)
    }
}
