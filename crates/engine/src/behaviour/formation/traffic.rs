//! Formations that would collide pass each other whole. Either each keeps to its side of a passing
//! line, and narrows if it must, or one formation waits.

use muster_geom::{Bounds, DVec2, plane};
use muster_nav::{Mesh, Terrain};

use super::centre_line::PassingLine;
use super::frame::Formation;
use super::trajectory::FrameState;
use super::trajectory_planner::WALL_MARGIN_SPACINGS;
use crate::goal::FormationGoal;
use crate::state::{GroupState, Pose};
use crate::types::GroupId;

pub(super) const STEPS_PER_CONFLICT_CHECK: u64 = 15;
/// Two trajectories are compared at this many times.
const TIME_SAMPLES: u32 = 96;
/// Two formations meet head on unless the cosine between their velocities is above this.
const HEAD_ON_COSINE: f64 = -0.7;
/// The gap that two formations keep between their outer slots.
const MIN_GAP_SPACINGS: f64 = 0.9;
/// The gap that each formation keeps from the line between the two.
const LINE_GAP_SPACINGS: f64 = 0.3;

/// A formation that takes part in the check for conflicts.
pub(super) struct Participant<'a> {
    id: GroupId,
    formation: &'a mut Formation,
    mesh: &'a Mesh,
    speed: f64,
    has_destination: bool,
}

/// A formation seen across a passing line, margins included. Distances are in metres from the
/// meeting point, towards the formation's own side.
struct SideProfile {
    inner_flank: f64,
    width: f64,
    wall: f64,
}

pub(super) fn resolve_conflicts(participants: &mut [Participant<'_>]) {
    for split in 1..participants.len() {
        let (earlier, later) = participants.split_at_mut(split);
        for first in earlier {
            if let Some(conflict) = first.conflict_with(&later[0]) {
                first.resolve_with(&mut later[0], conflict);
            }
        }
    }
}

impl<'a> Participant<'a> {
    pub fn new(
        formation: &'a mut Formation,
        group: &GroupState,
        goal: &FormationGoal,
        terrain: &'a Terrain,
    ) -> Self {
        let (mesh, speed) = (terrain.current(group.traits.mesh), group.traits.speed);
        Self { id: group.id, formation, mesh, speed, has_destination: goal.destination().is_some() }
    }

    fn frame_in(&self, seconds: f64) -> FrameState {
        let trajectory = self.formation.trajectory.as_ref().filter(|_| self.has_destination);
        trajectory.map_or(self.formation.frame, |trajectory| trajectory.frame_in(seconds))
    }

    fn pose_in(&self, seconds: f64) -> Pose {
        self.frame_in(seconds).pose
    }

    fn velocity_in(&self, seconds: f64) -> DVec2 {
        self.pose_in(seconds + 1.0).centre - self.pose_in(seconds).centre
    }

    fn corners_in(&self, seconds: f64) -> [DVec2; 4] {
        self.formation
            .layout
            .extent
            .corners()
            .map(self.formation.slot_to_world(self.frame_in(seconds)))
    }

    fn size(&self) -> f64 {
        self.formation.layout.extent.size().length() + self.formation.layout.spacing
    }

    /// How far this formation reaches beyond the other's near side, along `axis`.
    fn overlap_along(&self, other: &Self, seconds: f64, axis: DVec2) -> f64 {
        let along = |participant: &Self| {
            Bounds::of(participant.corners_in(seconds).map(|corner| DVec2::splat(corner.dot(axis))))
        };
        along(self).max.x - along(other).min.x
    }

    fn is_too_close(&self, other: &Self, seconds: f64) -> bool {
        let min_gap =
            MIN_GAP_SPACINGS * self.formation.layout.spacing.max(other.formation.layout.spacing);
        let [ours, theirs] = [self, other].map(|participant| participant.pose_in(seconds));
        if ours.centre.distance(theirs.centre) > self.size() + other.size() {
            return false;
        }
        let forward = [ours, theirs].map(|pose| plane::direction(pose.heading));
        let mut axes =
            forward.into_iter().flat_map(|ahead| [ahead, ahead.perp(), -ahead, -ahead.perp()]);
        axes.all(|axis| self.overlap_along(other, seconds, axis) > -min_gap)
    }

    /// The seconds until the two formations next meet and until they part, if they meet soon and do
    /// part.
    fn conflict_with(&self, other: &Self) -> Option<[f64; 2]> {
        self.formation.trajectory.as_ref().or(other.formation.trajectory.as_ref())?;
        if self.formation.passing_lines.iter().any(|&(id, _)| id == other.id)
            || other.formation.passing_lines.iter().any(|&(id, _)| id == self.id)
        {
            return None;
        }
        let size = self.size() + other.size();
        if self.formation.frame.pose.centre.distance(other.formation.frame.pose.centre) > 4.0 * size
        {
            return None;
        }
        let interval = 4.0 * size / self.speed.max(other.speed) / f64::from(TIME_SAMPLES);
        let times = (0..TIME_SAMPLES).map(|k| f64::from(k) * interval);
        let first = times
            .clone()
            .take(TIME_SAMPLES as usize / 3)
            .find(|&time| self.is_too_close(other, time))?;
        let parted =
            times.filter(|&time| time > first).find(|&time| !self.is_too_close(other, time))?;
        (first > 0.0).then_some([first - interval, parted])
    }

    fn resolve_with(&mut self, other: &mut Self, [from, until]: [f64; 2]) {
        let middle = from.midpoint(until);
        let (ours, theirs) = (self.velocity_in(middle), other.velocity_in(middle));
        let is_moving = [ours, theirs].map(|velocity| velocity.length() > 1e-3);
        if is_moving == [true; 2] && ours.normalize().dot(theirs.normalize()) > HEAD_ON_COSINE {
            // The formation that is farther from the meeting point waits; in a tie, the newer group
            // does.
            let meeting_point = self.pose_in(middle).centre.midpoint(other.pose_in(middle).centre);
            let [own, others] = [&*self, &*other]
                .map(|participant| participant.formation.frame.pose.centre.distance(meeting_point));
            let yielding = if own > others + self.formation.layout.spacing { self } else { other };
            yielding.formation.is_waiting = true;
            return;
        }
        let approach = (ours - theirs).normalize_or(DVec2::X);
        let passing_lines = [-approach.perp(), approach.perp()]
            .map(|side| self.passing_lines_towards(other, side, is_moving, [from, until]));
        let spacing = self.formation.layout.spacing;
        // Each formation keeps to its right, unless the left is clearly cheaper.
        let (_, passing_lines) =
            passing_lines[usize::from(passing_lines[1].0 + spacing < passing_lines[0].0)];
        let ids = [other.id, self.id];
        for ((participant, passing_line), (id, moves)) in
            [self, other].into_iter().zip(passing_lines).zip(ids.into_iter().zip(is_moving))
        {
            if moves {
                participant.formation.passing_lines.push((id, passing_line));
                participant.formation.needs_plan = true;
            }
        }
    }

    /// The cost, in sideways shifts and narrowing, of this formation passing on `side`, and the
    /// passing line for each of the two formations.
    fn passing_lines_towards(
        &self,
        other: &Self,
        side: DVec2,
        is_moving: [bool; 2],
        [from, until]: [f64; 2],
    ) -> (f64, [PassingLine; 2]) {
        let time = from.midpoint(until);
        let spacing = self.formation.layout.spacing.max(other.formation.layout.spacing);
        let middle = self.pose_in(time).centre.midpoint(other.pose_in(time).centre);
        let [own, theirs] = [(self, side), (other, -side)].map(|(participant, side)| {
            let flanks = Bounds::of(
                participant
                    .corners_in(time)
                    .map(|corner| DVec2::splat((corner - middle).dot(side))),
            );
            let wall =
                participant.wall_distance(side, 2.0 * (self.size() + other.size()), [from, until])
                    + (participant.pose_in(time).centre - middle).dot(side);
            SideProfile {
                inner_flank: flanks.min.x - (LINE_GAP_SPACINGS + WALL_MARGIN_SPACINGS) * spacing,
                width: flanks.size().x + (LINE_GAP_SPACINGS + 2.0 * WALL_MARGIN_SPACINGS) * spacing,
                wall,
            }
        });
        let (max_line, min_line) = (own.wall - own.width, theirs.width - theirs.wall);
        let line = match is_moving {
            [true, false] => -theirs.inner_flank,
            [false, _] => own.inner_flank,
            _ if min_line <= max_line => {
                ((own.inner_flank - theirs.inner_flank) / 2.0).clamp(min_line, max_line)
            }
            _ => own.wall - (own.wall + theirs.wall) * own.width / (own.width + theirs.width),
        };
        let width_shares = [(own.wall - line) / own.width, (theirs.wall + line) / theirs.width]
            .map(|share| share.clamp(0.1, 1.0));
        let lengths = [(self, 0), (other, 1)].map(|(participant, k)| {
            participant.formation.layout.extent.size().x / width_shares[k] + spacing
        });
        let passing_line = |side: DVec2, line: f64, width: f64| PassingLine {
            middle: middle + side * (line + LINE_GAP_SPACINGS * spacing),
            normal: -side,
            half_length: 0.6 * lengths[0].max(lengths[1]) + spacing,
            promised_half_width: width / 2.0 - spacing,
        };
        let shifts = (line - own.inner_flank).max(0.0) + (-line - theirs.inner_flank).max(0.0);
        let narrowing =
            (0..2).filter(|&k| is_moving[k]).map(|k| 1.0 - width_shares[k]).sum::<f64>();
        (
            shifts + 10.0 * self.size() * narrowing,
            [
                passing_line(side, line, own.width * width_shares[0]),
                passing_line(-side, -line, theirs.width * width_shares[1]),
            ],
        )
    }

    /// The median distance from the formation's centre to the wall on one side, during the meeting.
    fn wall_distance(&self, side: DVec2, max_distance: f64, [from, until]: [f64; 2]) -> f64 {
        let mut distances = [0.0, 0.25, 0.5, 0.75, 1.0].map(|share| {
            let centre = self.pose_in(from + (until - from) * share).centre;
            let raycast = self
                .mesh
                .locate(centre)
                .map(|start| self.mesh.raycast_from(start, centre + side * max_distance));
            raycast.map_or(max_distance, |raycast| raycast.end.point.distance(centre))
        });
        distances.sort_by(f64::total_cmp);
        distances[2]
    }
}
