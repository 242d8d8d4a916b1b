//! Formations that would run into each other pass whole: each keeps to its side of a line, and
//! narrows if it must, or one waits.

use muster_geom::{Bounds, DVec2, plane};
use muster_nav::{Mesh, Terrain};

use super::course::MARGIN;
use super::frame::Formation;
use super::lane::Fence;
use super::march::Stance;
use crate::goal::FormationGoal;
use crate::state::{GroupState, Pose};
use crate::types::GroupId;

pub(super) const STEPS_PER_LOOK: u64 = 15;
/// The marches are rehearsed at this many moments.
const MOMENTS: u32 = 96;
/// The room that two formations keep between their outer slots, in spacings.
const LEAST_ROOM: f64 = 0.9;
/// Each keeps this many spacings from the line between them.
const HALF_GAP: f64 = 0.3;

pub(super) struct Party<'a> {
    id: GroupId,
    formation: &'a mut Formation,
    mesh: &'a Mesh,
    speed: f64,
    has_destination: bool,
}

pub(super) fn give_way(parties: &mut [Party<'_>]) {
    for split in 1..parties.len() {
        let (earlier, later) = parties.split_at_mut(split);
        for first in earlier {
            if let Some(clash) = first.clash_with(&later[0]) {
                first.settle_with(&mut later[0], clash);
            }
        }
    }
}

impl<'a> Party<'a> {
    pub fn new(
        formation: &'a mut Formation,
        group: &GroupState,
        goal: &FormationGoal,
        terrain: &'a Terrain,
    ) -> Self {
        let (mesh, speed) = (terrain.current(group.traits.mesh), group.traits.speed);
        Self { id: group.id, formation, mesh, speed, has_destination: goal.destination().is_some() }
    }

    fn stance_in(&self, seconds: f64) -> Stance {
        let march = self.formation.march.as_ref().filter(|_| self.has_destination);
        march.map_or(self.formation.stance, |march| march.stance_in(seconds))
    }

    fn pose_in(&self, seconds: f64) -> Pose {
        self.stance_in(seconds).pose
    }

    fn velocity_in(&self, seconds: f64) -> DVec2 {
        self.pose_in(seconds + 1.0).centre - self.pose_in(seconds).centre
    }

    fn corners_in(&self, seconds: f64) -> [DVec2; 4] {
        self.formation.ranks.extent.corners().map(self.formation.placer(self.stance_in(seconds)))
    }

    fn size(&self) -> f64 {
        self.formation.ranks.extent.size().length() + self.formation.ranks.spacing
    }

    /// How far its body reaches beyond the other's near side, along `axis`.
    fn intrusion(&self, other: &Self, seconds: f64, axis: DVec2) -> f64 {
        let along = |party: &Self| {
            Bounds::of(party.corners_in(seconds).map(|corner| DVec2::splat(corner.dot(axis))))
        };
        along(self).max.x - along(other).min.x
    }

    fn meets(&self, other: &Self, seconds: f64) -> bool {
        let room = LEAST_ROOM * self.formation.ranks.spacing.max(other.formation.ranks.spacing);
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
        if self.formation.fences.iter().any(|&(id, _)| id == other.id)
            || other.formation.fences.iter().any(|&(id, _)| id == self.id)
        {
            return None;
        }
        let size = self.size() + other.size();
        if self.formation.stance.pose.centre.distance(other.formation.stance.pose.centre)
            > 4.0 * size
        {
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
                [&*self, &*other].map(|party| party.formation.stance.pose.centre.distance(place));
            let waiter = if own > others + self.formation.ranks.spacing { self } else { other };
            waiter.formation.is_waiting = true;
            return;
        }
        let ahead = (ours - theirs).normalize_or(DVec2::X);
        let fences = [-ahead.perp(), ahead.perp()]
            .map(|side| self.fences_towards(other, side, is_moving, [from, until]));
        let spacing = self.formation.ranks.spacing;
        // Each keeps to its right, unless the left is clearly the easier.
        let (_, fences) = fences[usize::from(fences[1].0 + spacing < fences[0].0)];
        let ids = [other.id, self.id];
        for ((party, fence), (id, moves)) in
            [self, other].into_iter().zip(fences).zip(ids.into_iter().zip(is_moving))
        {
            if moves {
                party.formation.fences.push((id, fence));
                party.formation.needs_plan = true;
            }
        }
    }

    /// The two sides of a line such that this one passes on `side`, and how much trouble that is.
    fn fences_towards(
        &self,
        other: &Self,
        side: DVec2,
        is_moving: [bool; 2],
        [from, until]: [f64; 2],
    ) -> (f64, [Fence; 2]) {
        let (time, spacing) =
            (from.midpoint(until), self.formation.ranks.spacing.max(other.formation.ranks.spacing));
        let middle = self.pose_in(time).centre.midpoint(other.pose_in(time).centre);
        // Each one's inner flank, its width, and its wall: all from the middle, towards its own side.
        let [own, theirs] = [(self, side), (other, -side)].map(|(party, side)| {
            let flanks = Bounds::of(
                party.corners_in(time).map(|corner| DVec2::splat((corner - middle).dot(side))),
            );
            let wall = party.room_towards(side, 2.0 * (self.size() + other.size()), [from, until])
                + (party.pose_in(time).centre - middle).dot(side);
            (
                flanks.min.x - (HALF_GAP + MARGIN) * spacing,
                flanks.size().x + (HALF_GAP + 2.0 * MARGIN) * spacing,
                wall,
            )
        });
        let (most, least) = (own.2 - own.1, theirs.1 - theirs.2);
        let line = match is_moving {
            [true, false] => -theirs.0,
            [false, _] => own.0,
            _ if least <= most => ((own.0 - theirs.0) / 2.0).clamp(least, most),
            _ => own.2 - (own.2 + theirs.2) * own.1 / (own.1 + theirs.1),
        };
        let shares = [(own.2 - line) / own.1, (theirs.2 + line) / theirs.1]
            .map(|share| share.clamp(0.1, 1.0));
        let lengths = [(self, 0), (other, 1)]
            .map(|(party, k)| party.formation.ranks.extent.size().x / shares[k] + spacing);
        let fence = |side: DVec2, line: f64, width: f64| Fence {
            middle: middle + side * (line + HALF_GAP * spacing),
            beyond: -side,
            half_length: 0.6 * lengths[0].max(lengths[1]) + spacing,
            room: width / 2.0 - spacing,
        };
        let shifts = (line - own.0).max(0.0) + (-line - theirs.0).max(0.0);
        let squeezes = (0..2).filter(|&k| is_moving[k]).map(|k| 1.0 - shares[k]).sum::<f64>();
        (
            shifts + 10.0 * self.size() * squeezes,
            [fence(side, line, own.1 * shares[0]), fence(-side, -line, theirs.1 * shares[1])],
        )
    }

    /// How far it is from its centre to the wall on one side, for most of the meeting.
    fn room_towards(&self, side: DVec2, farthest: f64, [from, until]: [f64; 2]) -> f64 {
        let mut rooms = [0.0, 0.25, 0.5, 0.75, 1.0].map(|share| {
            let centre = self.pose_in(from + (until - from) * share).centre;
            let sight = self
                .mesh
                .locate(centre)
                .map(|place| self.mesh.raycast_from(place, centre + side * farthest));
            sight.map_or(farthest, |sight| sight.end.point.distance(centre))
        });
        rooms.sort_by(f64::total_cmp);
        rooms[2]
    }
}
