//! The places at which formations end their marches. One whose goal is taken, by another formation or by
//! a crowd that gathers there, stands as near to the goal as it can.

use std::f64::consts::TAU;

use muster_geom::{Bounds, DVec2, DiscGrid, Point, plane};
use muster_nav::{Mesh, Terrain};

use super::frame::Formation;
use crate::goal::{Claim, FormationGoal, Task};
use crate::state::{AgentView, GroupState, Pose};

/// Each slot claims a disc of this radius.
const CLAIM_SPACINGS: f64 = 0.4;
/// A formation that has to stand aside leaves this much more room.
const SPARE_ROOM_SPACINGS: f64 = 0.45;
/// Places are tried on rings round the goal, each with this many.
const PLACES_PER_RING: u32 = 32;
const MAX_RINGS: u32 = 200;
/// A place counts as this share nearer on the side from which the formation comes, and farther opposite.
const NEAR_SIDE_SHARE: f64 = 0.3;

pub(super) type WithGoal<'a> = (&'a mut Formation, (&'a GroupState, &'a mut FormationGoal));

/// Keeps every formation's claim up to date. Those that stand keep their ground, and of the rest the
/// nearest to their goals choose first.
pub(super) fn deal(
    all: &mut [WithGoal<'_>],
    (agents, tasks): (AgentView<'_>, &[Task]),
    terrain: &Terrain,
) {
    let mut choosing = Vec::new();
    for (index, (formation, (group, goal))) in all.iter_mut().enumerate() {
        if group.members.is_empty() || formation.is_dismissed {
            goal.claim = None;
        } else if let Some((to, destination)) = goal.resting_point().zip(goal.destination()) {
            if goal.claim.is_none() || destination.shift != DVec2::ZERO {
                choosing.push((formation.frame.pose.centre.distance(to.xy()), index, to));
            }
        } else if goal.destination().is_some() {
            goal.claim = None;
        } else if goal.claim.is_none() || !goal.is_idle() {
            let z = agents.xyz(group.members[0]).z;
            goal.claim = Some(formation.claim_at(formation.frame.pose, Some(z)));
        }
    }
    choosing.sort_by(|a, b| a.0.total_cmp(&b.0));
    if choosing.is_empty() {
        return;
    }
    let spots: Vec<(Point, f64)> = (tasks.iter().enumerate())
        .filter_map(|(row, task)| Some((task.spot()?, agents.traits(row).radius)))
        .collect();
    let bounds_of = |claim: &Claim| Bounds::of(claim.points.iter().copied()).grown(claim.radius);
    let mut claimed: Vec<Bounds> =
        all.iter().map(|(_, (_, it))| it.claim.as_ref().map_or(Bounds::EMPTY, bounds_of)).collect();
    for (_, index, to) in choosing {
        let had_claim = all[index].1.1.claim.take().is_some();
        let (formation, (group, goal)) = &all[index];
        let radius = (CLAIM_SPACINGS + SPARE_ROOM_SPACINGS) * formation.layout.spacing;
        let taken_within = |distance: f64| {
            let (reach, mut taken) = (Bounds::of([to.xy()]).grown(distance), DiscGrid::new(radius));
            let near = claimed.iter().zip(&*all).filter(|(bounds, _)| bounds.touches(reach));
            let is_near = |&(point, radius): &(Point, f64)| {
                reach.grown(radius).contains(point.xy())
                    && point
                        .z()
                        .zip(to.z())
                        .is_none_or(|(a, b)| (a - b).abs() < group.traits.height)
            };
            near.filter_map(|(_, (_, (_, goal)))| goal.claim.as_ref())
                .flat_map(Claim::discs)
                .chain(spots.iter().copied())
                .filter(is_near)
                .for_each(|(point, radius)| taken.add(point.xy(), radius));
            taken
        };
        let slots = formation.layout.hull.iter().chain(&formation.layout.slots);
        let taken = taken_within(slots.map(|slot| slot.length()).fold(0.0, f64::max) + radius);
        let Some(destination) = goal.destination() else { continue };
        let from = destination
            .stops
            .iter()
            .rev()
            .nth(1)
            .map_or(formation.frame.pose.centre, |stop| stop.xy());
        let mut chooser = Chooser { formation, taken, to, from, facing: destination.facing };
        let shift = match () {
            () if chooser.is_free(DVec2::ZERO, 0.0) => DVec2::ZERO,
            () if had_claim => destination.shift,
            () => {
                chooser.taken = taken_within(f64::MAX);
                chooser.nearest_free_shift(terrain.current(group.traits.mesh))
            }
        };
        let (claim, has_moved) =
            (formation.claim_at(chooser.pose_at(shift), to.z()), shift != destination.shift);
        let (formation, (_, goal)) = &mut all[index];
        formation.needs_plan |= has_moved;
        claimed[index] = bounds_of(&claim);
        goal.claim_place(claim, shift);
    }
}

impl Formation {
    fn claim_at(&self, pose: Pose, z: Option<f64>) -> Claim {
        let points = self.layout.slots.iter().copied().map(pose.placer()).collect();
        Claim { points, radius: CLAIM_SPACINGS * self.layout.spacing, z }
    }
}

struct Chooser<'a> {
    formation: &'a Formation,
    taken: DiscGrid,
    to: Point,
    from: DVec2,
    facing: Option<f64>,
}

impl Chooser<'_> {
    fn pose_at(&self, shift: DVec2) -> Pose {
        let centre = self.to.xy() + shift;
        let bearing =
            (centre - self.from).try_normalize().map_or(self.formation.heading(), plane::angle_of);
        Pose { centre, heading: self.facing.unwrap_or(bearing) }
    }

    fn is_free(&self, shift: DVec2, spare_spacings: f64) -> bool {
        let (layout, to_world) = (&self.formation.layout, self.pose_at(shift).placer());
        let min_gap = (spare_spacings - SPARE_ROOM_SPACINGS) * layout.spacing;
        layout
            .hull
            .iter()
            .chain(&layout.slots)
            .all(|&slot| self.taken.gap(to_world(slot)) >= min_gap)
    }

    /// Zero if no place in sight of the goal is free.
    fn nearest_free_shift(&self, mesh: &Mesh) -> DVec2 {
        let Some(goal) = mesh.nearest_mesh_point(self.to, None) else { return DVec2::ZERO };
        let (layout, back) =
            (&self.formation.layout, (self.from - self.to.xy()).normalize_or(DVec2::X));
        let ring_gap = (0.5 * layout.spacing).max(0.05 * layout.extent.size().length());
        let shift_of = |k: u32| {
            let turn =
                plane::direction(TAU * f64::from(k % PLACES_PER_RING) / f64::from(PLACES_PER_RING));
            turn.rotate(back)
                * ring_gap
                * f64::from(k / PLACES_PER_RING + 1)
                * (1.0 + NEAR_SIDE_SHARE * turn.x)
        };
        let is_open = |&shift: &DVec2| {
            self.is_free(shift, SPARE_ROOM_SPACINGS)
                && mesh.raycast_from(goal, self.to.xy() + shift).is_clear()
        };
        (0..MAX_RINGS * PLACES_PER_RING).map(shift_of).find(is_open).unwrap_or_default()
    }
}
