//! Two formations that meet head on each keep to their side of a passing line, and narrow if they must.

use muster_geom::{Bounds, DVec2, plane};

use super::centre_line::PassingLine;
use super::participant::Participant;
use super::trajectory_planner::WALL_MARGIN_SPACINGS;
use crate::state::Pose;

/// Two trajectories are compared at this many times.
const TIME_SAMPLES: u32 = 96;
/// Two formations meet head on unless the cosine between their velocities is above this.
pub(super) const HEAD_ON_COSINE: f64 = -0.7;
/// The gap that two formations keep between their outer slots.
const MIN_GAP_SPACINGS: f64 = 0.9;
/// The gap that each formation keeps from the line between the two.
const LINE_GAP_SPACINGS: f64 = 0.3;

/// A formation seen across a passing line, margins included. Distances are in metres from the
/// meeting point, towards the formation's own side.
struct SideProfile {
    inner_flank: f64,
    width: f64,
    wall: f64,
}

impl Participant<'_> {
    /// Gives both formations a passing line, if they are about to meet head on.
    pub fn pass_head_on(&mut self, other: &mut Self) {
        let Some(meeting @ [from, until]) = self.conflict_with(other) else { return };
        let [ours, theirs] = [&*self, &*other].map(|it| it.velocity_in(from.midpoint(until)));
        if ours.normalize_or_zero().dot(theirs.normalize_or_zero()) > HEAD_ON_COSINE {
            return;
        }
        let approach = (ours - theirs).normalize_or(DVec2::X);
        let options = [-approach.perp(), approach.perp()]
            .map(|side| self.passing_lines_towards(other, side, meeting));
        // Each formation keeps to its right, unless the left is clearly cheaper.
        let (_, [own, others]) =
            options[usize::from(options[1].0 + self.formation.layout.spacing < options[0].0)];
        self.formation.passing_lines.push((other.id, own));
        other.formation.passing_lines.push((self.id, others));
        (self.formation.needs_plan, other.formation.needs_plan) = (true, true);
    }

    pub fn is_passing(&self, other: &Self) -> bool {
        let has_line = |own: &Self, other: &Self| {
            own.formation.passing_lines.iter().any(|&(id, _)| id == other.id)
        };
        has_line(self, other) || has_line(other, self)
    }

    /// Whether the two come within a gap of each other, if both march on at full pace by their final plans.
    pub fn will_touch(&self, other: &Self, gap_spacings: f64) -> bool {
        let gap = gap_spacings * self.formation.layout.spacing.max(other.formation.layout.spacing);
        let interval = 2.0 * (self.size() + other.size())
            / self.speed.max(other.speed)
            / f64::from(TIME_SAMPLES);
        let outline = |it: &Self, time: f64| {
            it.formation.outline(it.frame_in(time), it.formation.layout.extent)
        };
        let mut times = (0..TIME_SAMPLES).map(|k| f64::from(k) * interval);
        !(self.formation.needs_plan || other.formation.needs_plan)
            && times.any(|time| outline(self, time).is_within(gap, &outline(other, time)))
    }

    fn pose_in(&self, seconds: f64) -> Pose {
        self.frame_in(seconds).pose
    }

    pub fn velocity_in(&self, seconds: f64) -> DVec2 {
        self.pose_in(seconds + 1.0).centre - self.pose_in(seconds).centre
    }

    fn corners_in(&self, seconds: f64) -> [DVec2; 4] {
        self.formation
            .layout
            .extent
            .corners()
            .map(self.formation.slot_to_world(self.frame_in(seconds)))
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
        if !(self.is_under_way && other.is_under_way && self.may_oppose(other))
            || self.is_passing(other)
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

    /// The cost, in sideways shifts and narrowing, of this formation passing on `side`, and the
    /// passing line for each of the two formations.
    fn passing_lines_towards(
        &self,
        other: &Self,
        side: DVec2,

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
        let line = if min_line <= max_line {
            ((own.inner_flank - theirs.inner_flank) / 2.0).clamp(min_line, max_line)
        } else {
            own.wall - (own.wall + theirs.wall) * own.width / (own.width + theirs.width)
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
        let narrowing = 2.0 - width_shares[0] - width_shares[1];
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
