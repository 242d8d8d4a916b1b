//! How an animal carries out its herd's order.

use muster_geom::{DVec2, plane};

use super::Herd;
use crate::goal::{Leg, Steering, SwarmProgress, Target, find_followed};

impl Herd<'_> {
    /// The point that it makes for now, if it knows its way.
    pub(super) fn aim(
        &self,
        steering: &mut Steering<'_>,
        row: usize,
        progress: &mut SwarmProgress,
    ) -> Option<DVec2> {
        let goal = match self.target {
            Target::Stay(goal, _) | Target::Pass(goal) | Target::Exit(goal, _) => goal,
            Target::Prey(quarry) => {
                let prey = find_followed(steering, quarry, row, &mut progress.prey);
                prey.map_or(self.centroid, |prey| steering.agents.feet(prey))
            }
            _ => self.centroid,
        };
        steering.next_waypoint(row, goal, Some(self.radius))
    }

    /// Its urge, in paces.
    pub(super) fn on_its_way(
        &mut self,
        steering: &mut Steering<'_>,
        row: usize,
        aim: DVec2,
        progress: &mut SwarmProgress,
        restlessness: f64,
    ) -> DVec2 {
        let (point, way) = (steering.agents.point(row), steering.path(row));
        let (ahead, end) = ((aim - point).normalize_or_zero(), way.end());
        let (radius, shortfall) = (steering.agents.traits(row).radius, way.shortfall());
        let leg @ Leg { left, is_straight, is_short } = Leg {
            left: way.distance_from(point),
            is_straight: way.is_straight(),
            is_short: shortfall > self.target.reach(radius).unwrap_or(self.radius),
        };
        progress.update(self.mission, leg, steering, row);
        let (inward, apart) = (self.centroid.xy() - point).normalize_and_length();
        // On the move, those in front wait for the rest, and those at the sides close in.
        let closing =
            inward * if is_straight { 0.4 } else { 0.1 } * plane::ease(apart / self.radius - 0.8);
        match self.target {
            Target::Pass(_) => self.has_passed |= left < 0.3 * self.radius || progress.skips_stop(),
            Target::Exit(_, exit) if !is_short => {
                if left <= (exit - shortfall).max(radius) {
                    steering.leave(row);
                }
                return ahead;
            }
            Target::Prey(_) if progress.prey.is_some() => {}
            target => {
                if self.mission.is_on_last_leg() && left < 1.6 * self.radius {
                    progress.arrive(is_short, steering, row);
                }
                let berth = if let Target::Stay(_, berth) = target { berth } else { 0.0 };
                // Those in front go on, so that the herd's centre gets there and not its edge.
                let (onward, lag) = (end - self.centroid.xy()).normalize_and_length();
                let travel = plane::ease((lag - berth) / self.radius - 0.2);
                let is_far = plane::ease((left - berth) / self.radius - 0.5);
                let settling = ahead * self.press((left - berth).max(0.0), restlessness);
                return settling.lerp((onward * 0.6).lerp(ahead, is_far) + closing, travel);
            }
        }
        ahead + closing
    }
}
