//! Walkers go round a marching formation, or wait for it. Its whole footprint is one velocity
//! obstacle, so no one is led between its files or is driven along before them.

use muster_geom::{Bounds, DVec2, Vec2, plane};
use serde::{Deserialize, Serialize};

use crate::goal::Steering;
use crate::state::Footprint;

/// A walker's centre keeps this far from the bodies of a formation's outer files.
const CLEARANCE_RADII: f64 = 2.0;
/// A walker gives way from this long before a meeting, and earlier by this many times the time that
/// it needs to get clear of the formation's line of march.
const MIN_LOOKAHEAD_SECONDS: f64 = 3.0;
const LOOKAHEAD_PER_SIDESTEP: f64 = 4.0;
/// A walker considers this many turns to each side, up to a right angle, and these shares of its speed.
const TURNS_PER_SIDE: i32 = 18;
const SPEED_SHARES: [f64; 4] = [1.0, 0.7, 0.35, 0.0];
/// A turn needs free ground for this long.
const FREE_GROUND_SECONDS: f64 = 1.0;
/// A walker goes along with a formation by at most this share of its speed more than it wanted to.
const MAX_CARRIED_SHARE: f64 = 0.1;

/// How a walker deals with the formations near it.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(super) enum GivingWay {
    #[default]
    No,
    /// Turns its course by this unit vector, and keeps this share of its speed.
    Turn(Vec2, f32),
    /// It cannot get clear, so it keeps its course and the members flow round it.
    Caught,
}

/// A formation in its own frame, grown by the walker's clearance.
struct Obstacle {
    to_frame: DVec2,
    walker: DVec2,
    bounds: Bounds,
    velocity: DVec2,
    lookahead: f64,
}

impl Obstacle {
    /// None if the walker is far off or on another storey.
    fn of(footprint: &Footprint, steering: &Steering<'_>, row: usize) -> Option<Self> {
        let (traits, feet) = (steering.agents.traits(row), steering.agents.xyz(row));
        let bounds = footprint.extent.grown(CLEARANCE_RADII * traits.radius);
        let size = bounds.size().max_element();
        let range = size
            + (MIN_LOOKAHEAD_SECONDS + LOOKAHEAD_PER_SIDESTEP * 0.5 * size / traits.speed)
                * (traits.speed + footprint.velocity.length());
        let is_on_storey = feet.z < footprint.span[1] && feet.z + traits.height > footprint.span[0];
        if !is_on_storey || feet.truncate().distance_squared(footprint.pose.centre) > range * range
        {
            return None;
        }
        let walker = footprint.pose.offset_of(feet.truncate());
        let sidestep = (bounds.max.y - walker.y).min(walker.y - bounds.min.y).max(0.0);
        let to_goal = f64::from(steering.course(row).distance) / traits.speed;
        let lookahead =
            (MIN_LOOKAHEAD_SECONDS + LOOKAHEAD_PER_SIDESTEP * sidestep / traits.speed).min(to_goal);
        // A walker that is within its clearance already comes no nearer.
        let gap = (footprint.extent.min - walker).max(walker - footprint.extent.max).max_element();
        let bounds =
            footprint.extent.grown((0.9 * gap).clamp(0.0, CLEARANCE_RADII * traits.radius));
        let to_frame = plane::direction(-footprint.pose.heading);
        Some(Self { to_frame, walker, bounds, velocity: footprint.velocity, lookahead })
    }

    fn is_hit(&self, velocity: DVec2, seconds: f64) -> bool {
        let relative = self.to_frame.rotate(velocity - self.velocity);
        self.bounds.meets(self.walker, self.walker + relative * seconds)
    }
}

impl GivingWay {
    /// For a walker that has a course.
    pub fn choose(steering: &Steering<'_>, row: usize) -> Self {
        let course = steering.course(row);
        let (direction, speed) = (course.direction.as_dvec2(), f64::from(course.speed));
        let preferred = direction * speed;
        let near: Vec<Obstacle> =
            steering.footprints.iter().filter_map(|it| Obstacle::of(it, steering, row)).collect();
        let Some(first) = near.iter().find(|it| it.is_hit(preferred, it.lookahead)) else {
            return Self::No;
        };
        let Some(start) = steering.agents.mesh_point(row) else { return Self::No };
        let march = first.velocity.normalize_or_zero();
        let max_carried = preferred.dot(march).max(0.0) + MAX_CARRIED_SHARE * speed;
        // Turns to the right come first, and so win ties.
        let turns = (-TURNS_PER_SIDE..=TURNS_PER_SIDE).map(|k| {
            plane::direction(std::f64::consts::FRAC_PI_2 * f64::from(k) / f64::from(TURNS_PER_SIDE))
        });
        let velocity_of = |&(turn, share): &(DVec2, f64)| turn.rotate(preferred) * share;
        let is_clear = |option: &(DVec2, f64)| {
            let velocity = velocity_of(option);
            // Slowing down before a formation only puts the meeting off, so the test looks farther.
            velocity.dot(march) <= max_carried
                && near.iter().all(|it| !it.is_hit(velocity, LOOKAHEAD_PER_SIDESTEP * it.lookahead))
        };
        let mut options: Vec<_> = turns
            .flat_map(|turn| SPEED_SHARES.map(|share| (turn, share)))
            .filter(is_clear)
            .collect();
        let present = steering.agents.velocity_xy(row);
        let cost = |option: &(DVec2, f64)| {
            velocity_of(option).distance(preferred) + 0.3 * velocity_of(option).distance(present)
        };
        options.sort_by(|a, b| cost(a).total_cmp(&cost(b)));
        let has_ground = |option: &(DVec2, f64)| {
            steering
                .mesh(row)
                .raycast_from(start, start.point + velocity_of(option) * FREE_GROUND_SECONDS)
                .is_clear()
        };
        match options.into_iter().find(has_ground) {
            Some((turn, share)) => Self::Turn(turn.as_vec2(), share as f32),
            None => Self::Caught,
        }
    }

    pub fn apply(self, steering: &mut Steering<'_>, row: usize) {
        let mut course = steering.course(row);
        match self {
            Self::No => {}
            Self::Turn(turn, share) => {
                (course.direction, course.speed) =
                    (turn.rotate(course.direction), course.speed * share);
                steering.set_course(row, course);
            }
            Self::Caught => steering.stand_firm(row),
        }
    }
}
