//! Formations that would run into each other pass whole: they swerve, or one waits.

use muster_geom::{Bounds, DVec2, plane};
use muster_nav::{Mesh, Terrain};

use super::{Formation, Pose};
use crate::agents::Agents;
use crate::groups::GroupState;

pub(super) const STEPS_PER_LOOK: u64 = 15;
/// The marches are rehearsed at this many moments.
const MOMENTS: u32 = 96;
/// The room that two formations keep between their outer slots, and the room that they aim for,
/// in spacings.
const LEAST_ROOM: f64 = 0.9;
const ROOM: f64 = 1.4;

struct Party<'a> {
    formation: &'a mut Formation,
    mesh: &'a Mesh,
    speed: f64,
}

pub(super) fn give_way(groups: &mut [GroupState], agents: &Agents, terrain: &Terrain) {
    groups
        .iter_mut()
        .filter_map(|group| group.formation.as_mut())
        .for_each(|f| f.is_waiting = false);
    for split in 1..groups.len() {
        let (earlier, later) = groups.split_at_mut(split);
        let Some(mut second) = Party::of(&mut later[0], agents, terrain) else { continue };
        for mut first in earlier.iter_mut().filter_map(|group| Party::of(group, agents, terrain)) {
            if let Some(clash) = first.clash_with(&second) {
                first.settle_with(&mut second, clash);
            }
        }
    }
}

impl<'a> Party<'a> {
    fn of(group: &'a mut GroupState, agents: &Agents, terrain: &'a Terrain) -> Option<Self> {
        let formation = group.formation.as_mut().filter(|formation| !formation.is_dismissed)?;
        let traits = &agents.traits[*group.members.first()?];
        Some(Self { formation, mesh: terrain.current(traits.mesh), speed: traits.speed })
    }

    fn pose_in(&self, seconds: f64) -> Pose {
        let march = self.formation.march.as_ref().filter(|_| self.formation.destination.is_some());
        march.map_or(self.formation.pose, |march| march.pose_in(seconds))
    }

    fn velocity_in(&self, seconds: f64) -> DVec2 {
        self.pose_in(seconds + 1.0).centre - self.pose_in(seconds).centre
    }

    fn corners_in(&self, seconds: f64) -> [DVec2; 4] {
        self.formation.extent.corners().map(self.pose_in(seconds).placer())
    }

    fn size(&self) -> f64 {
        self.formation.extent.size().length() + self.formation.spacing
    }

    /// How far its body reaches beyond the other's near side, along `axis`.
    fn intrusion(&self, other: &Self, seconds: f64, axis: DVec2) -> f64 {
        let along = |party: &Self| {
            Bounds::of(party.corners_in(seconds).map(|corner| DVec2::splat(corner.dot(axis))))
        };
        along(self).max.x - along(other).min.x
    }

    fn meets(&self, other: &Self, seconds: f64) -> bool {
        let room = LEAST_ROOM * self.formation.spacing.max(other.formation.spacing);
        let [ours, theirs] = [self, other].map(|party| party.pose_in(seconds));
        if ours.centre.distance(theirs.centre) > self.size() + other.size() {
            return false;
        }
        let forward = [ours, theirs].map(|pose| plane::direction(pose.heading));
        let mut axes = forward.into_iter().flat_map(|way| [way, way.perp(), -way, -way.perp()]);
        axes.all(|axis| self.intrusion(other, seconds, axis) > -room)
    }

    /// The first and last moment of their next meeting, if that is near and they part again.
    fn clash_with(&self, other: &Self) -> Option<[f64; 2]> {
        self.formation.march.as_ref().or(other.formation.march.as_ref())?;
        let size = self.size() + other.size();
        if self.formation.pose.centre.distance(other.formation.pose.centre) > 4.0 * size {
            return None;
        }
        let tick = 4.0 * size / self.speed.max(other.speed) / f64::from(MOMENTS);
        let moments = (0..MOMENTS).map(|k| f64::from(k) * tick);
        let first =
            moments.clone().take(MOMENTS as usize / 3).find(|&time| self.meets(other, time))?;
        let parted = moments.filter(|&time| time > first).find(|&time| !self.meets(other, time))?;
        (first > 0.0).then_some([first - tick, parted])
    }

    fn settle_with(&mut self, other: &mut Self, [from, until]: [f64; 2]) {
        let middle = from.midpoint(until);
        let (ours, theirs) = (self.velocity_in(middle), other.velocity_in(middle));
        let is_moving = [ours, theirs].map(|velocity| velocity.length() > 1e-3);
        if is_moving == [true; 2] && ours.normalize().dot(theirs.normalize()) > -0.7 {
            // Whoever has farther to go to the meeting place waits; in a tie, the younger group.
            let place = self.pose_in(middle).centre.midpoint(other.pose_in(middle).centre);
            let [own, others] =
                [&*self, &*other].map(|party| party.formation.pose.centre.distance(place));
            let waiter = if own > others + self.formation.spacing { self } else { other };
            waiter.formation.is_waiting = true;
            return;
        }
        let right = -(ours - theirs).normalize_or_zero().perp();
        let room = ROOM * self.formation.spacing.max(other.formation.spacing);
        let options = [right, -right].map(|side| {
            let times = (0..=8).map(|k| from + (until - from) * f64::from(k) / 8.0);
            let needed =
                times.map(|time| self.intrusion(other, time, -side)).fold(0.0, f64::max) + room;
            let free = [(&*self, side, is_moving[0]), (&*other, -side, is_moving[1])].map(
                |(party, side, moves)| {
                    if moves { party.room_towards(side, needed, [from, until]) } else { 0.0 }
                },
            );
            (side, needed, free)
        });
        let cost = |(_, needed, free): (DVec2, f64, [f64; 2])| {
            needed + 100.0 * (needed - free[0] - free[1]).max(0.0)
        };
        let (side, needed, free) =
            options[usize::from(cost(options[1]) + room / 2.0 < cost(options[0]))];
        let own = (needed / 2.0).max(needed - free[1]).min(free[0]);
        for (party, offset) in [(self, side * own), (other, -side * (needed - own).min(free[1]))] {
            let is_worthwhile = offset.length() > 0.1 * room;
            if let Some(march) = party.formation.march.as_mut().filter(|_| is_worthwhile) {
                march.swerve(offset, [from, until]);
            }
        }
    }

    /// How far it can shift to one side, up to `wanted`, before most of its flank meets a wall.
    fn room_towards(&self, side: DVec2, wanted: f64, [from, until]: [f64; 2]) -> f64 {
        let mut rooms = [0.0, 0.25, 0.5, 0.75, 1.0].map(|share| {
            let time = from + (until - from) * share;
            let centre = self.pose_in(time).centre;
            let flank = self
                .corners_in(time)
                .iter()
                .map(|&corner| (corner - centre).dot(side))
                .fold(0.0, f64::max);
            let sight = self
                .mesh
                .locate(centre)
                .map(|place| self.mesh.look(place, centre + side * (flank + wanted)));
            sight.map_or(0.0, |sight| sight.end.point.distance(centre) - flank)
        });
        rooms.sort_by(f64::total_cmp);
        rooms[1].max(0.0)
    }
}
