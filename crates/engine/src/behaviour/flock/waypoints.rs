//! The point that a flock's member heads for next on its path, on the ground or in the air.

use muster_geom::{DVec3, Point};
use muster_nav::internal::{Airspace, Flyer};

use super::rules::FlockParams;
use super::{Boid, FlockMember};
use crate::goal::{Access, ChunkSteering};
use crate::path::{AirPaths, goal_in_the_air};

/// Air paths are searched for a ball of this many of the flyer's radii.
const PATH_WIDTH_RADII: f64 = 1.25;

/// All lengths are in metres.
#[derive(Clone, Copy)]
pub(super) struct NextWaypoint {
    /// To the path's next turn; else to the goal, or to the reachable point nearest to the goal.
    pub offset: DVec3,
    pub is_turn: bool,
    pub has_height: bool,
    /// The length of the rest of the path.
    pub distance_left: f64,
    /// How far from the goal the path ends.
    pub shortfall: f64,
    /// How far `offset` reaches into a solid that holds the goal.
    pub overshoot: f64,
}

/// Finds waypoints for one flock during one step, with at most one search of the air.
#[derive(Clone)]
pub(super) struct WaypointFinder<'a> {
    params: &'a FlockParams,
    has_searched: bool,
}

impl<'a> WaypointFinder<'a> {
    pub fn new(params: &'a FlockParams) -> Self {
        Self { params, has_searched: false }
    }

    /// None while a runner has no path, and for a member that is deferred.
    #[inline]
    pub fn next(
        &mut self,
        mut air_paths: Access<'_, AirPaths>,
        goal: Point,
        steering: &mut ChunkSteering<'_>,
        member: FlockMember,
        boid: &mut Boid,
    ) -> Option<NextWaypoint> {
        let Some((altitude, air)) = self.params.altitude.zip(steering.terrain.air()) else {
            let next = steering.next_waypoint(member.row, goal, Some(self.params.radius / 2.0))?;
            let (path, point) = (steering.path(member.row), member.position.truncate());
            return Some(NextWaypoint {
                offset: (next - point).extend(0.0),
                is_turn: !path.is_straight(),
                has_height: false,
                distance_left: path.distance_from(point),
                shortfall: path.shortfall(),
                overshoot: 0.0,
            });
        };
        let traits = steering.agents.traits(member.row);
        if steering.is_review_step(member.row) {
            let Some(air_paths) = air_paths.get_mut() else {
                steering.defer(member.row);
                return None;
            };
            let clearance = traits.turning_radius().max(4.0 * traits.radius);
            let flyer = Flyer { radius: PATH_WIDTH_RADII * traits.radius, clearance, altitude };
            let goal_point = goal_in_the_air(goal, altitude);
            self.update_waypoint(air_paths, goal_point, (air, flyer), steering.time, member, boid);
        }
        let overshoot =
            air_paths.goal_depth().map_or(0.0, |depth| (depth + traits.radius).max(0.0));
        let Some((waypoint, (point, ends_short))) =
            boid.waypoint.and_then(|waypoint| Some((waypoint, air_paths.locate(waypoint)?)))
        else {
            let offset = goal.xy().extend(goal.z().unwrap_or(member.position.z)) - member.position;
            let (has_height, distance_left) = (goal.z().is_some(), offset.length());
            return Some(NextWaypoint {
                offset,
                is_turn: false,
                has_height,
                distance_left,
                shortfall: overshoot,
                overshoot,
            });
        };
        let legs = air_paths.points_from(waypoint);
        let (distance_left, _) = legs.fold((0.0, member.position), |(distance_left, from), to| {
            (distance_left + from.distance(to), to)
        });
        Some(NextWaypoint {
            offset: point - member.position,
            is_turn: !ends_short,
            has_height: true,
            distance_left,
            shortfall: if ends_short { f64::INFINITY } else { overshoot },
            overshoot: 0.0,
        })
    }

    /// Updates a flyer's waypoint, which is none while the flyer has a line of sight to its goal.
    fn update_waypoint(
        &mut self,
        air_paths: &mut AirPaths,
        goal_point: DVec3,
        (air, flyer): (&Airspace, Flyer),
        time: f64,
        member: FlockMember,
        boid: &mut Boid,
    ) {
        let goal = air_paths.resolve_goal(goal_point, air, flyer);
        // A goal inside a solid counts as visible wherever that solid is.
        let outside =
            goal_point.move_towards(member.position, 2.0 * goal.depth + 2.0 * flyer.radius);
        let has_line_of_sight = |point: DVec3| air.is_clear(member.position, point, flyer.radius);
        air_paths.move_goal(goal.free_point, air, flyer);
        if has_line_of_sight(goal.free_point) || (goal.depth > 0.0 && has_line_of_sight(outside)) {
            boid.waypoint = None;
        } else if let found @ Some(_) = air_paths.visible_waypoint(boid.waypoint, has_line_of_sight)
        {
            boid.waypoint = found;
        } else if air_paths.may_search(time) && !std::mem::replace(&mut self.has_searched, true) {
            boid.waypoint = air_paths.search(member.position, air, flyer, time);
        }
    }
}
