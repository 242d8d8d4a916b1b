//! A formation that walls have cut apart, or that is stuck in a narrow place, breaks ranks. Its frame
//! skips ahead to where the shape fits, and the members walk there as a crowd.

use muster_geom::{DVec2, Point, plane};
use muster_nav::Mesh;
use muster_nav::internal::GoalSearch;

use super::frame::Formation;
use super::layout::Transition;
use super::slot_context::centre_of;
use super::trajectory::FrameState;
use crate::goal::{ChunkSteering, SlotErrors, crowd_radius};
use crate::state::{AgentView, DesiredMotion, Pose, Traits};

/// About this many members stand for all.
const SAMPLED_MEMBERS: usize = 32;
/// A formation is cut apart if walls hide more than this share of its members from its centre, or
/// from their slots if it flows.
const MAX_HIDDEN_SHARE: f64 = 0.2;

/// A member that is catching up walks this much faster than its slot moves.
const CATCH_UP_FACTOR: f64 = 1.3;

pub(super) fn catch_up_speed(traits: &Traits, slot_velocity: DVec2) -> f64 {
    traits.speed.max(CATCH_UP_FACTOR * slot_velocity.length())
}

impl Formation {
    /// Has a member that is well outside a rigid formation walk there as one of a crowd, and tells
    /// whether the member is one.
    #[inline(never)]
    pub(super) fn rejoin(
        &self,
        steering: &mut ChunkSteering<'_>,
        member: usize,
        row: usize,
        slot_velocity: DVec2,
    ) -> bool {
        let (traits, point, spacing) =
            (steering.agents.traits(row), steering.agents.point(row), self.layout.spacing);
        let (to_slot, reach) = (-self.slot_errors[member], SlotErrors::PRESENT_SPACINGS * spacing);
        let is_outside = to_slot.length_squared() > reach * reach
            && self.layout.extent.distance(self.frame.pose.offset_of(point)) > reach;
        if self.frame.flow > 0.0
            || !(is_outside || self.is_on_other_storey(steering, row, point + to_slot))
        {
            return false;
        }
        let goal = if self.frame.z.is_some() {
            self.rally_point
        } else {
            steering.on_own_storey(row, self.rally_point.xy())
        };
        let crowd = crowd_radius(self.slot_errors.len() as f64, traits.radius);
        steering.desire(row, DesiredMotion::STAND);
        let Some(waypoint) = steering.next_waypoint(row, goal, Some(crowd)) else { return true };
        let (path, speed) = (steering.path(row), catch_up_speed(traits, slot_velocity));
        let mut course = path.course(point, waypoint, speed);
        if path.shortfall() > reach {
            return false;
        }
        if path.is_straight() && steering.walls(row).is_empty() {
            course.direction =
                (to_slot + slot_velocity * reach / speed).normalize_or_zero().as_vec2();
        }
        steering.set_course(row, course);
        true
    }

    /// Whether a member is above or below its slot.
    #[inline]
    fn is_on_other_storey(&self, steering: &ChunkSteering<'_>, row: usize, slot: DVec2) -> bool {
        let is_other =
            |z: f64| (z - steering.agents.xyz(row).z).abs() > steering.agents.traits(row).height;
        let (mesh, z) = (steering.mesh(row), self.frame.z.filter(|&z| is_other(z)));
        let centre =
            z.and_then(|_| mesh.nearest_mesh_point(Point::on(self.frame.pose.centre, z), None));
        centre.map(|centre| mesh.raycast_from(centre, slot).end).is_some_and(|end| {
            // On a slope, a slot that is out of the centre's sight may be at any height.
            end.point.distance(slot) < self.layout.spacing && is_other(mesh.height(end))
        })
    }

    /// The rally point moves in steps, so that the members can share one search for it.
    pub(super) fn update_rally_point(&mut self) {
        let centre = Point::on(self.frame.pose.centre, self.frame.z);
        if self.pace == 0.0 || self.rally_point.xyz().distance(centre.xyz()) > self.layout.spacing {
            self.rally_point = centre;
        }
    }

    /// For a formation that is cut apart, a frame at the member that has the shortest path to `stop`.
    /// `mesh` lacks the small obstacles that the formation flows past.
    pub(super) fn start_if_cut(
        &self,
        mesh: &Mesh,
        (agents, members): (AgentView<'_>, &[usize]),
        stop: Point,
    ) -> Option<FrameState> {
        let sampled = members
            .iter()
            .copied()
            .zip(self.slot_points())
            .step_by(members.len().div_ceil(SAMPLED_MEMBERS).max(1));
        let sampled: Vec<_> = sampled.map(|(row, slot)| (agents.feet(row), slot)).collect();
        let centre = centre_of(agents, members, self.frame);
        let is_hidden = |&&(feet, slot): &&(Point, _)| {
            let target = if self.frame.flow > 0.0 { Point::on(slot, feet.z()) } else { centre };
            !mesh.locate(feet).is_some_and(|start| mesh.has_line_of_sight(start, target))
        };
        if sampled.iter().filter(is_hidden).count() as f64
            <= MAX_HIDDEN_SHARE * sampled.len() as f64
        {
            return None;
        }
        let (goal, mut search) = (mesh.nearest_mesh_point(stop, None)?, None);
        let starts = sampled.iter().filter_map(|&(feet, _)| mesh.nearest_mesh_point(feet, None));
        let paths = starts
            .filter(|&start| mesh.leads(mesh.region_of(start), mesh.region_of(goal)))
            .filter_map(|start| {
                let search =
                    search.get_or_insert_with(|| GoalSearch::new(mesh, goal, start.point, None));
                Some((start, search.path(mesh, start, f64::INFINITY)?))
            });
        let (start, shortest) = paths.min_by(|a, b| a.1.cost.total_cmp(&b.1.cost))?;
        let from = mesh.point_of(start);
        let to = shortest
            .corners
            .iter()
            .map(|corner| corner.point)
            .find(|&it| it != from)
            .unwrap_or(mesh.point_of(goal));
        let mut frame = FrameState::new(
            Pose { centre: from.xy(), heading: plane::angle_of(to.xy() - from.xy()) },
            1.0,
        );
        frame.z = from.z();
        Some(frame)
    }

    /// Skips ahead by `distance` at least, and never beyond a stop.
    pub(super) fn rally_ahead(&mut self, distance: f64) {
        let Some(trajectory) = &mut self.trajectory else { return };
        let limit = self.stop_times.first().copied().unwrap_or(f64::MAX);
        trajectory.clock = trajectory.time_in_shape(distance).min(limit).max(trajectory.clock);
        self.frame = trajectory.frame_in(0.0);
        (self.next_frame, self.pace, self.lag) = (self.frame, 0.0, Default::default());
        self.layout.refit(Transition::Independent);
    }
}
