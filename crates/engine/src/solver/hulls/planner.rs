//! Plans a manoeuvre by hybrid A* (Dolgov, Thrun, Montemerlo and Diebel): a search over short arcs,
//! forwards and in reverse, for a pose from which the body can drive straight on along its path, or
//! can get on to an [`Approach`] with one arc.

use std::cmp::Reverse;
use std::collections::{BTreeSet, BinaryHeap};

use muster_geom::{DVec2, Spine, plane};
use muster_nav::Mesh;
use muster_nav::internal::MeshPoint;

use super::approach::Approach;
use super::clearance::{Gap, SKIN_RADII};
use super::driver::backing_range;
use super::leg::Leg;
use crate::state::Traits;

const MAX_EXPANDED_POSES: usize = 1500;
const MAX_LINE_UPS: usize = 600;
/// The turn of one leg at most, in radians.
const MAX_LEG_TURN: f64 = 0.26;
/// A leg on to an approach is no longer than this many of the search's own legs.
const MAX_LEG_STEPS: f64 = 100.0;
/// The shares of the full lock that legs take. A gentle arc leads off a wall that a tail would hit.
const LOCKS: [f64; 5] = [0.0, 1.0, -1.0, 0.25, -0.25];
/// Arcs are planned this much wider than the tightest, so that rounding cannot put them out of reach.
const TURN_RADIUS_FACTOR: f64 = 1.02;
/// A pose faces its target if the cosine between the two is above this.
const ALIGNED_COSINE: f64 = 0.985;
/// A metre in reverse costs this many forwards.
const REVERSE_COST: f64 = 1.6;
/// Of two poses that are as far along, the one that is cheaper to reach is better.
const SHORTFALL_COST_SHARE: f64 = 0.1;
/// Above 1, the search is quicker and its plans may be longer by this factor.
const HEURISTIC_WEIGHT: f64 = 1.5;

/// How far along its path a body plans, in metres.
pub(super) fn planning_range(traits: &Traits) -> f64 {
    2.0 * (traits.length + f64::from(traits.turn_radius))
}

pub(super) struct Problem<'a> {
    pub mesh: &'a Mesh,
    pub traits: &'a Traits,
    /// The corners ahead, and then the target.
    pub guide: &'a [DVec2],
    /// The direction in which the path reaches the target.
    pub onward: DVec2,
    /// Whether the body has to stop at the target.
    pub ends_at_goal: bool,
    /// The bodies that stand nearby, with their radii.
    pub bodies: &'a [(Spine, f64)],
    pub approach: Option<Approach>,
    /// The body has just failed to drive this, so the plan has to begin in another gear.
    pub failed_leg: Option<Leg>,
}

pub(super) struct Plan {
    /// Last first.
    pub legs: Vec<Leg>,
    /// If not, the legs lead to the pose that seems nearest to the target.
    pub is_complete: bool,
}

/// What the search has yet to do with a node.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Visit {
    Expand,
    /// Try the way on to the approach that has this index.
    LineUp(usize),
}

#[derive(Clone, Copy)]
struct Node {
    at: MeshPoint,
    /// In radians.
    heading: f64,
    cost: f64,
    /// The least gap to a wall or a body, up to the gap that is wanted.
    gap: f64,
    parent: Option<(usize, Leg)>,
}

impl Problem<'_> {
    pub fn solve(&self, start: MeshPoint, heading: f64) -> Plan {
        let target = self.guide.last().copied().unwrap_or(start.point);
        let (legs, mut walls) = (self.legs(), Vec::new());
        let (step, step_turn) = (self.step(), self.step() / self.arc_radius());
        self.find_walls(start, &mut walls);
        let gap = self.gap(&self.spine(start.point, heading), &walls);
        let mut nodes = vec![Node { at: start, heading, cost: 0.0, gap, parent: None }];
        let (mut open, mut closed) =
            (BinaryHeap::from([Reverse((0, 0, Visit::Expand))]), BTreeSet::new());
        let mut best = (self.shortfall(&nodes[0], target) - step / 2.0, 0);
        let legs_to = |nodes: &[Node], index: usize| {
            let steps =
                std::iter::successors(nodes[index].parent, |&(parent, _)| nodes[parent].parent);
            steps.map(|(_, leg)| leg).collect::<Vec<_>>()
        };
        let (mut ways, mut line_ups) = (Vec::<Vec<Leg>>::new(), 0);
        while let Some(Reverse((_, index, visit))) =
            open.pop().filter(|_| closed.len() < MAX_EXPANDED_POSES)
        {
            let node = nodes[index];
            if let Visit::LineUp(way) = visit {
                line_ups += 1;
                if line_ups <= MAX_LINE_UPS && self.can_drive(&node, &ways[way]) {
                    let legs =
                        ways[way].iter().copied().rev().chain(legs_to(&nodes, index)).collect();
                    return Plan { legs, is_complete: true };
                }
                continue;
            }
            let cell = ((node.at.point - start.point) / (0.7 * step)).round();
            let bearing = (plane::wrapped(node.heading - heading) / (0.7 * step_turn)).round();
            if !closed.insert([cell.x as i32, cell.y as i32, bearing as i32]) {
                continue;
            }
            if index > 0 && self.can_drive_on(&node, target) {
                return Plan { legs: legs_to(&nodes, index), is_complete: true };
            }
            for way in self.ways_on_to_approach(&node) {
                let before = std::iter::once(node.parent.map(|(_, leg)| leg))
                    .chain(way.iter().copied().map(Some));
                let cost: f64 = before.zip(&way).map(|(last, &leg)| self.cost(last, leg)).sum();
                open.push(Reverse((
                    (node.cost + cost).to_bits(),
                    index,
                    Visit::LineUp(ways.len()),
                )));
                ways.push(way);
            }
            self.find_walls(node.at, &mut walls);
            for next in legs.iter().filter_map(|&leg| self.after(&node, (index, leg), &walls)) {
                let (estimate, shortfall) =
                    (self.estimate(&next, target), self.shortfall(&next, target));
                if shortfall < best.0 {
                    best = (shortfall, nodes.len());
                }
                open.push(Reverse((
                    (next.cost + HEURISTIC_WEIGHT * estimate).to_bits(),
                    nodes.len(),
                    Visit::Expand,
                )));
                nodes.push(next);
            }
        }
        Plan { legs: legs_to(&nodes, best.1), is_complete: false }
    }

    /// The ways that the body's gears allow, walls aside.
    fn ways_on_to_approach(&self, node: &Node) -> impl Iterator<Item = Vec<Leg>> {
        let (traits, centre, heading) = (self.traits, node.at.point, node.heading);
        let on_the_spot = (traits.turn_radius == 0.0).then_some(0.0);
        let radii = [self.arc_radius(), -self.arc_radius()].into_iter().chain(on_the_spot);
        let ways = self.approach.into_iter().flat_map(move |approach| {
            let straight = |length: f64| vec![Leg { length, turn: 0.0 }];
            let with_arc = move |radius| approach.way_from(centre, heading, radius).map(Vec::from);
            let along = approach.distance_along(centre, heading, traits.radius).map(straight);
            along.into_iter().chain(radii.clone().filter_map(with_arc))
        });
        let longest = MAX_LEG_STEPS * self.step();
        let is_allowed = move |leg: &Leg| {
            leg.length.abs() < longest && (leg.length >= 0.0 || traits.reverse > 0.0)
        };
        ways.filter_map(move |mut way| {
            way.retain(|leg| leg.length.abs() + leg.turn.abs() > 1e-4);
            (!way.is_empty() && way.iter().all(is_allowed)).then_some(way)
        })
    }

    /// Whether the body can drive these legs, which are tried a step at a time.
    fn can_drive(&self, from: &Node, way: &[Leg]) -> bool {
        let step = self.step();
        let parts = way.iter().flat_map(|leg| {
            let count = (leg.length.abs() / step).max(leg.turn.abs() / MAX_LEG_TURN).ceil();
            let part = Leg { length: leg.length / count, turn: leg.turn / count };
            std::iter::repeat_n(part, count as usize)
        });
        let mut walls = Vec::new();
        let drive = |node: Node, part: Leg| {
            self.find_walls(node.at, &mut walls);
            self.after(&node, (0, part), &walls)
        };
        parts.into_iter().try_fold(*from, drive).is_some()
    }

    /// The walls that the body could touch within a step from here.
    fn find_walls(&self, at: MeshPoint, walls: &mut Vec<[DVec2; 2]>) {
        let reach = self.traits.half_spine() + self.step() + SKIN_RADII * self.traits.radius;
        walls.clear();
        self.mesh.walls_near(at, reach, |wall, _| walls.push(wall));
    }

    /// The legs that the body can drive.
    fn legs(&self) -> Vec<Leg> {
        let (traits, radius, step) = (self.traits, self.arc_radius(), self.step());
        let gears = [step, -step].into_iter().take(if traits.reverse > 0.0 { 2 } else { 1 });
        let arcs =
            gears.flat_map(|length| LOCKS.map(|lock| Leg { length, turn: lock * step / radius }));
        let on_the_spot = [1.0, -1.0].map(|side| Leg { length: 0.0, turn: side * step / radius });
        arcs.chain(on_the_spot.into_iter().filter(|_| traits.turn_radius == 0.0)).collect()
    }

    /// The length of the search's own legs.
    fn step(&self) -> f64 {
        (MAX_LEG_TURN * self.arc_radius())
            .min(self.traits.radius.max(0.4 * self.traits.half_spine()))
    }

    fn arc_radius(&self) -> f64 {
        let tightest = TURN_RADIUS_FACTOR * f64::from(self.traits.turn_radius);
        tightest.max(self.traits.length / if tightest > 0.0 { 4.0 } else { 2.0 })
    }

    fn spine(&self, centre: DVec2, heading: f64) -> Spine {
        Spine { centre, forward: plane::direction(heading), half_length: self.traits.half_spine() }
    }

    fn gap(&self, spine: &Spine, walls: &[[DVec2; 2]]) -> f64 {
        let to_walls = walls.iter().map(|&wall| Gap::of(spine, wall).distance);
        let skin = SKIN_RADII * self.traits.radius;
        let wanted =
            self.approach.map_or(f64::INFINITY, |it| it.gap.midpoint(skin)).clamp(skin, 1.5 * skin);
        to_walls.chain(self.gaps_to_bodies(spine)).fold(wanted, f64::min)
    }

    fn gaps_to_bodies(&self, spine: &Spine) -> impl Iterator<Item = f64> {
        let gap = |(other, radius): &(Spine, f64)| {
            spine.offset_to(other).length() - radius - self.traits.radius
        };
        self.bodies.iter().map(gap)
    }

    /// None if the leg takes the body too near to anything, or nearer than it was.
    fn after(&self, node: &Node, (index, leg): (usize, Leg), walls: &[[DVec2; 2]]) -> Option<Node> {
        if node.parent.is_none() && self.failed_leg.is_some_and(|it| it.is_in_gear_of(&leg)) {
            return None;
        }
        let centre = node.at.point + plane::direction(node.heading + leg.turn / 2.0) * leg.length;
        let (heading, ray) = (node.heading + leg.turn, self.mesh.raycast_from(node.at, centre));
        let gap = self.gap(&self.spine(centre, heading), walls);
        // A body has to roll before it turns, and cannot roll towards what it is hard up against.
        let skin = SKIN_RADII * self.traits.radius;
        let can_roll = || {
            let rolled = node.at.point + plane::direction(node.heading) * leg.length / 4.0;
            self.gap(&self.spine(rolled, node.heading), walls) > node.gap.min(skin) - 1e-5
        };
        if node.gap < 1.4 * skin && !can_roll() {
            return None;
        }
        let cost = node.cost + self.cost(node.parent.map(|(_, last)| last), leg);
        (ray.is_clear() && gap > node.gap - 1e-5).then_some(Node {
            at: ray.end,
            heading,
            cost,
            gap,
            parent: Some((index, leg)),
        })
    }

    fn cost(&self, last: Option<Leg>, leg: Leg) -> f64 {
        let changes_gear = last.is_some_and(|last| last.length * leg.length < 0.0);
        leg.length.max(-REVERSE_COST * leg.length)
            + leg.turn.abs() * self.arc_radius() * if leg.length == 0.0 { 1.0 } else { 0.05 }
            + if changes_gear { self.traits.length / 2.0 } else { 0.0 }
    }

    /// The corner to head for, and the length of the way by it to the target.
    fn way(&self, node: &Node, target: DVec2) -> (DVec2, f64) {
        let (point, mut beyond, mut last) = (node.at.point, 0.0, target);
        for &corner in self.guide.iter().rev() {
            (beyond, last) = (beyond + corner.distance(last), corner);
            if self.mesh.raycast_from(node.at, corner).is_clear() {
                break;
            }
        }
        (last, point.distance(last) + beyond)
    }

    /// Ranks the poses from which the body cannot drive on. The best is far along the path, and in
    /// line with it either way, so that the next plan can go on from there.
    fn shortfall(&self, node: &Node, target: DVec2) -> f64 {
        let askew = plane::direction(node.heading).perp_dot(self.onward).abs();
        self.way(node, target).1 + askew * self.traits.length + SHORTFALL_COST_SHARE * node.cost
    }

    /// Roughly the cost from a pose to the target.
    fn estimate(&self, node: &Node, target: DVec2) -> f64 {
        if let Some(Approach { end, forward, .. }) = self.approach {
            let (offset, error) =
                (end - node.at.point, plane::wrapped(plane::angle_of(forward) - node.heading));
            return offset.length()
                + forward.perp_dot(offset).abs()
                + error.abs() * self.arc_radius();
        }
        let (point, (corner, length)) = (node.at.point, self.way(node, target));
        let error = plane::wrapped(plane::angle_of(corner - point) - node.heading).abs();
        let may_back = self.ends_at_goal && point.distance(target) < backing_range(self.traits);
        let error = if may_back { error.min(std::f64::consts::PI - error) } else { error };
        length + error * self.arc_radius()
    }

    /// Whether the body faces the target, or can back to it, with nothing in between.
    fn can_drive_on(&self, node: &Node, target: DVec2) -> bool {
        let (forward, offset) = (plane::direction(node.heading), target - node.at.point);
        let may_back = self.ends_at_goal && offset.length() < 0.9 * backing_range(self.traits);
        let ahead = forward.dot(offset.normalize_or_zero());
        let is_aligned = ahead > ALIGNED_COSINE || (may_back && -ahead > ALIGNED_COSINE);
        let is_outside_circle = offset.length_squared()
            > 3.0 * f64::from(self.traits.turn_radius) * forward.perp_dot(offset).abs();
        let is_beyond =
            |it: Approach| it.run.is_some() && it.forward.dot(node.at.point - it.end) > 0.0;
        is_aligned
            && self.approach.is_none_or(is_beyond)
            && (self.ends_at_goal || forward.dot(self.onward) > 0.0)
            && is_outside_circle
            && self.mesh.raycast_from(node.at, target).is_clear()
            && self.gaps_to_bodies(&Spine::between(node.at.point, target)).all(|gap| gap > 0.0)
    }
}
