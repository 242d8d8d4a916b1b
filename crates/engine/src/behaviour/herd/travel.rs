//! How an animal carries out its herd's order.

use muster_geom::{DVec2, plane};

use super::HerdStep;
use crate::goal::{ChunkSteering, Leg, SwarmProgress, Target};

impl HerdStep<'_> {
    /// The point that the animal heads for now; none while it has no path.
    #[inline]
    pub(super) fn next_waypoint(
        &self,
        steering: &mut ChunkSteering<'_>,
        row: usize,
        progress: &mut SwarmProgress,
    ) -> Option<DVec2> {
        let goal = match self.target {
            Target::Stay(goal, _) | Target::Pass(goal) | Target::Exit(goal, _) => goal,
            Target::Prey(follow_target) => {
                let prey = steering.find_followed(follow_target, row, &mut progress.prey);
                prey.map_or(self.centroid, |prey| steering.agents.feet(prey))
            }
            _ => self.centroid,
        };
        steering.next_waypoint(row, goal, Some(self.radius))
    }

    /// The velocity that the order asks for, in cruise speeds. Also updates the animal's progress.
    /// `inward` and `distance` lead to the centroid.
    #[inline]
    pub(super) fn travel_velocity(
        &mut self,
        steering: &mut ChunkSteering<'_>,
        row: usize,
        waypoint: DVec2,
        progress: &mut SwarmProgress,
        (restlessness, (inward, distance)): (f64, (DVec2, f64)),
    ) -> DVec2 {
        let (point, path) = (steering.agents.point(row), steering.path(row));
        let (to_waypoint, end) = ((waypoint - point).normalize_or_zero(), path.end());
        let (radius, shortfall) = (steering.agents.traits(row).radius, path.shortfall());
        let leg @ Leg { distance_left, is_straight, ends_short } = Leg {
            distance_left: path.distance_from(point),
            is_straight: path.is_straight(),
            ends_short: shortfall > self.target.reach(radius).unwrap_or(self.radius),
        };
        progress.update(self.mission, leg, steering, row);
        // On the move, animals in front wait for the rest, and animals at the sides close in.
        let closing = inward
            * if is_straight { 0.4 } else { 0.1 }
            * plane::ease(distance / self.radius - 0.8);
        match self.target {
            Target::Pass(_) => {
                self.has_passed_stop |= distance_left < 0.3 * self.radius || progress.skips_stop()
            }
            Target::Exit(_, exit) if !ends_short => {
                if distance_left <= (exit - shortfall).max(radius) {
                    steering.leave(row);
                }
                return to_waypoint;
            }
            Target::Prey(_) if progress.prey.is_some() => {}
            target => {
                if self.mission.is_on_last_leg() && distance_left < 1.6 * self.radius {
                    progress.arrive(ends_short, steering, row);
                }
                let stay_radius =
                    if let Target::Stay(_, stay_radius) = target { stay_radius } else { 0.0 };
                // Animals in front go on, so that the herd's centroid reaches the goal and not just
                // its edge.
                let (onward, lag) = (end - self.centroid.xy()).normalize_and_length();
                let travel_share = plane::ease((lag - stay_radius) / self.radius - 0.2);
                let farness = plane::ease((distance_left - stay_radius) / self.radius - 0.5);
                let settling = to_waypoint
                    * self
                        .cohesion_speed_share((distance_left - stay_radius).max(0.0), restlessness);
                return settling
                    .lerp((onward * 0.6).lerp(to_waypoint, farness) + closing, travel_share);
            }
        }
        to_waypoint + closing
    }
}
