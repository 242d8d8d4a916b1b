//! A way through the air: A* over the octree's leaves, pulled taut.
//!
//! Most ways are found among coarse cubes, so finer ones are tried only when that fails.

use muster_geom::DVec3;

use super::Airspace;
use super::octree::{Cube, Octree};
use crate::search::{Queue, Table};

/// A search gives up after this many leaves of all sizes, but tries this many of each.
const MOST_VISITS: usize = 40_000;
const LEAST_VISITS: usize = 2_000;
/// The finest cubes are at least this many radii wide.
const FINEST: f64 = 1.2;
const MOST_REFINEMENTS: usize = 5;
/// A metre right beside a solid costs this many more, and so does one outside the flyer's heights.
const CRAMPED: f64 = 2.0;
const OUT_OF_ITS_HEIGHTS: f64 = 0.5;
/// The estimate is raised by this factor. The way is pulled taut anyway, and far less is visited.
const HASTE: f64 = 1.4;

/// Who asks the way.
#[derive(Clone, Copy, Debug)]
pub struct Flyer {
    /// In metres.
    pub radius: f64,
    /// The gap that it likes to leave, in metres.
    pub clearance: f64,
    /// The heights between which it likes to fly.
    pub altitude: [f64; 2],
}

/// A way through the air.
#[derive(Clone, Debug)]
pub struct AirPath {
    /// The start, each turn, and the end.
    pub points: Vec<DVec3>,
    /// Whether it ends short of the goal, as near as was found.
    pub is_blocked: bool,
}

#[derive(Clone, Copy)]
struct Visit {
    cost: f64,
    before: Option<Cube>,
    is_closed: bool,
}

impl Airspace {
    /// The way between two points in the free air.
    pub fn path(&self, from: DVec3, to: DVec3, flyer: Flyer) -> AirPath {
        let bounds = self.box_round([from.min(to), from.max(to)], flyer);
        let sides =
            std::iter::successors(Some(flyer.clearance.max(FINEST * flyer.radius)), |side| {
                Some(side / 2.0)
            });
        let mut best = AirPath { points: vec![from], is_blocked: true };
        let shortfall = |way: &AirPath| way.points[way.points.len() - 1].distance(to);
        let mut visits_left = MOST_VISITS;
        for finest in sides.take_while(|&side| side >= FINEST * flyer.radius).take(MOST_REFINEMENTS)
        {
            let mut tree = Octree::new(self, bounds, finest, [flyer.radius, flyer.clearance]);
            let way = self.search(&mut tree, [from, to], flyer, &mut visits_left);
            if !way.is_blocked || shortfall(&way) < shortfall(&best) - finest {
                best = way;
            }
            if !best.is_blocked {
                break;
            }
        }
        AirPath { points: self.pulled_taut(&best.points, flyer), ..best }
    }

    /// Holds these corners and all solids, with room to pass round them.
    fn box_round(&self, [mut min, mut max]: [DVec3; 2], flyer: Flyer) -> [DVec3; 2] {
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
        let (mut open, mut visits) = (Queue::new(), Table::<Cube, Visit>::default());
        let (mut leaves, mut nearest, mut is_blocked) =
            (Vec::new(), (from.distance(to), None), true);
        let (mut current, mut here, mut cost, mut gap) = (None, from, 0.0, 0.0);
        tree.leaves_round(from, &mut leaves);
        for _ in 0..LEAST_VISITS.max(*visits_left) {
            *visits_left = visits_left.saturating_sub(1);
            for leaf in leaves.drain(..) {
                let (centre, its_gap) = (tree.centre(leaf), tree.gap(leaf));
                let length = centre.distance(here);
                let cost = cost + length * flyer.toll(centre, its_gap);
                let is_better =
                    visits.get(&leaf).is_none_or(|old| !old.is_closed && cost < old.cost);
                let is_surely_clear = gap + its_gap > length + 2.0 * flyer.radius;
                if is_better && (is_surely_clear || self.is_clear(here, centre, flyer.radius)) {
                    visits.insert(leaf, Visit { cost, before: current, is_closed: false });
                    open.push(cost + HASTE * centre.distance(to), leaf);
                }
            }
            let mut unclosed = std::iter::from_fn(|| open.pop()).filter_map(|leaf| {
                let visit = visits.get_mut(&leaf)?;
                (!std::mem::replace(&mut visit.is_closed, true)).then_some((leaf, visit.cost))
            });
            let Some((leaf, so_far)) = unclosed.next() else { break };
            (current, here, cost, gap) = (Some(leaf), tree.centre(leaf), so_far, tree.gap(leaf));
            let left = here.distance(to);
            is_blocked = left > 2.5 * tree.side(leaf) || !self.is_clear(here, to, flyer.radius);
            if left < nearest.0 || !is_blocked {
                nearest = (left, current);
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

    /// Skips the points that it can without coming much nearer to a solid than they are.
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
    /// What a metre costs at a point that is this far from the nearest solid.
    fn toll(&self, point: DVec3, gap: f64) -> f64 {
        let outside =
            (self.altitude[0] - point.z).max(point.z - self.altitude[1]) / (2.0 * self.clearance);
        1.0 + CRAMPED * (1.0 - gap / self.clearance).max(0.0)
            + OUT_OF_ITS_HEIGHTS * outside.clamp(0.0, 1.0)
    }
}
