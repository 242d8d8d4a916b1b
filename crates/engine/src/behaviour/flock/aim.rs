//! The point that a flock's member makes for on its way to a goal, on the ground or in the air.

use muster_geom::{DVec3, Point};
use muster_nav::internal::{Airspace, Flyer};

use super::rules::Manners;
use super::{Body, Boid};
use crate::goal::Steering;
use crate::path::AirPaths;

/// Ways through the air are searched for a ball this many times as wide as the flyer.
const GIRTH: f64 = 1.25;

/// All lengths are in metres.
#[derive(Clone, Copy)]
pub(super) struct Aim {
    /// That of the next turn, or else of the goal or the nearest that it can get.
    pub offset: DVec3,
    pub is_turn: bool,
    pub has_height: bool,
    /// The length of its way.
    pub left: f64,
    /// How far from the goal its way ends, and how much of that the offset reaches into a solid.
    pub shortfall: f64,
    pub overshoot: f64,
}

/// Aims one flock through one step.
pub(super) struct Aimer<'a> {
    manners: &'a Manners,
    has_searched: bool,
}

impl<'a> Aimer<'a> {
    pub fn new(manners: &'a Manners) -> Self {
        Self { manners, has_searched: false }
    }

    /// None while a runner does not know its way.
    #[inline]
    pub fn aim(
        &mut self,
        air_paths: &mut AirPaths,
        goal: Point,
        steering: &mut Steering<'_>,
        body: Body,
        boid: &mut Boid,
    ) -> Option<Aim> {
        let Some((altitude, air)) = self.manners.altitude.zip(steering.terrain.air()) else {
            let aim = steering.next_waypoint(body.row, goal, Some(self.manners.radius / 2.0))?;
            let (way, point) = (steering.path(body.row), body.position.truncate());
            return Some(Aim {
                offset: (aim - point).extend(0.0),
                is_turn: !way.is_straight(),
                has_height: false,
                left: way.distance_from(point),
                shortfall: way.shortfall(),
                overshoot: 0.0,
            });
        };
        let traits = steering.agents.traits(body.row);
        if steering.is_review_step(body.row) {
            let berth = traits.turning_radius().max(4.0 * traits.radius);
            let flyer = Flyer { radius: GIRTH * traits.radius, clearance: berth, altitude };
            let meant = goal.xy().extend(goal.z().unwrap_or(altitude[0].midpoint(altitude[1])));
            self.review(air_paths, meant, (air, flyer), steering.time, body, boid);
        }
        let overshoot =
            air_paths.goal_depth().map_or(0.0, |depth| (depth + traits.radius).max(0.0));
        let Some((waypoint, (point, is_short))) =
            boid.waypoint.and_then(|waypoint| Some((waypoint, air_paths.locate(waypoint)?)))
        else {
            let offset = goal.xy().extend(goal.z().unwrap_or(body.position.z)) - body.position;
            let (has_height, left) = (goal.z().is_some(), offset.length());
            return Some(Aim {
                offset,
                is_turn: false,
                has_height,
                left,
                shortfall: overshoot,
                overshoot,
            });
        };
        let legs = air_paths.points_from(waypoint);
        let (left, _) =
            legs.fold((0.0, body.position), |(left, from), to| (left + from.distance(to), to));
        Some(Aim {
            offset: point - body.position,
            is_turn: !is_short,
            has_height: true,
            left,
            shortfall: if is_short { f64::INFINITY } else { overshoot },
            overshoot: 0.0,
        })
    }

    /// Finds a flyer's waypoint anew: none if it sees its goal.
    fn review(
        &mut self,
        air_paths: &mut AirPaths,
        meant: DVec3,
        (air, flyer): (&Airspace, Flyer),
        time: f64,
        body: Body,
        boid: &mut Boid,
    ) {
        let goal = air_paths.resolve_goal(meant, air, flyer);
        // A goal within a spire is seen from wherever the spire is.
        let outside = meant.move_towards(body.position, 2.0 * goal.depth + 2.0 * flyer.radius);
        let has_line_of_sight = |point: DVec3| air.is_clear(body.position, point, flyer.radius);
        air_paths.move_goal(goal.free_point, air, flyer);
        if has_line_of_sight(goal.free_point) || (goal.depth > 0.0 && has_line_of_sight(outside)) {
            boid.waypoint = None;
        } else if let found @ Some(_) = air_paths.visible_waypoint(boid.waypoint, has_line_of_sight)
        {
            boid.waypoint = found;
        } else if air_paths.may_search(time) && !std::mem::replace(&mut self.has_searched, true) {
            boid.waypoint = air_paths.search(body.position, air, flyer, time);
        }
    }
}
