//! Feelers: a ray along the ground, or a ball swept through the air, that turns a member before it
//! hits a solid.

use muster_geom::{DVec3, plane};
use serde::{Deserialize, Serialize};

use super::FlockMember;
use super::courses::DesiredCourse;
use crate::goal::ChunkSteering;
use crate::state::Traits;

/// A feeler's length is this much travel time plus this many turning radii.
const FEELER_SECONDS: f64 = 0.8;
const FEELER_TURNING_RADII: f64 = 2.0;
/// The swept ball is this much wider than the flyer.
const MARGIN_TURNING_RADII: f64 = 0.25;
/// The turns that a member tries, to either side.
const TRIED_TURNS_DEGREES: [f64; 6] = [0.0, 20.0, 45.0, 75.0, 110.0, 160.0];
/// A direction scores for being clear, near the desired course, near the last swerve, and level.
const CLEAR_WEIGHT: f64 = 3.0;
const DESIRED_WEIGHT: f64 = 0.5;
const PREVIOUS_WEIGHT: f64 = 0.3;
const LEVEL_WEIGHT: f64 = 0.2;
/// A solid within this range pushes a member away.
const REPULSION_RANGE_TURNING_RADII: f64 = 0.6;
/// In cruise speeds per second.
const MAX_REPULSION_FORCE: f64 = 1.5;

/// How a member avoids the solid ahead.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(super) struct Swerve {
    /// A unit vector.
    pub direction: DVec3,
    /// From 0 while nothing is ahead, to 1.
    pub urgency: f64,
    /// The push of nearby solids, in cruise speeds per second.
    pub repulsion: DVec3,
    /// How far the feeler reached, in metres.
    pub clear_distance: f64,
}

pub(super) fn cast_feelers(
    steering: &ChunkSteering<'_>,
    member: FlockMember,
    desired: &DesiredCourse,
    previous: Swerve,
) -> Swerve {
    let traits = steering.agents.traits(member.row);
    let turning_radius = traits.turning_radius();
    let (length, reach) = (
        FEELER_SECONDS * member.speed + FEELER_TURNING_RADII * turning_radius,
        REPULSION_RANGE_TURNING_RADII * turning_radius,
    );
    let push = |normal: DVec3, gap: f64| {
        normal * (MAX_REPULSION_FORCE * (1.0 - gap / reach).clamp(0.0, 1.0))
    };
    match (
        steering.terrain.air().filter(|_| traits.flies()),
        steering.agents.mesh_point(member.row),
    ) {
        (Some(air), _) => {
            let gap = air.gap(member.position, reach + traits.radius);
            let repulsion = push(gap.normal, gap.distance - traits.radius);
            if gap.distance <= 0.0 {
                return Swerve {
                    direction: gap.normal,
                    urgency: 1.0,
                    repulsion,
                    clear_distance: 0.0,
                };
            }
            let padded_radius = traits.radius + MARGIN_TURNING_RADII * turning_radius;
            let sweep = |direction: DVec3, length: f64, is_tight: bool| {
                air.sweep(
                    member.position,
                    direction,
                    length,
                    if is_tight { 1.25 * traits.radius } else { padded_radius },
                )
            };
            Swerve { repulsion, ..best_swerve(sweep, length, traits, member, desired, previous) }
        }
        (None, Some(mesh_point)) => {
            let mesh = steering.mesh(member.row);
            let raycast = |direction: DVec3, length: f64, _| {
                let ray =
                    mesh.raycast_from(mesh_point, mesh_point.point + direction.truncate() * length);
                if ray.is_clear() { length } else { ray.end.point.distance(mesh_point.point) }
            };
            let walls = steering.walls(member.row).iter();
            let repulsion =
                walls.map(|wall| push(wall.normal.as_dvec2().extend(0.0), wall.distance.into()));
            Swerve {
                repulsion: repulsion.sum(),
                ..best_swerve(raycast, length, traits, member, desired, previous)
            }
        }
        (None, None) => Swerve::default(),
    }
}

/// `feeler(direction, length, is_tight)` tells how far a direction is clear, up to that length. A
/// tight feeler leaves almost no margin.
fn best_swerve(
    feeler: impl Fn(DVec3, f64, bool) -> f64,
    length: f64,
    traits: &Traits,
    member: FlockMember,
    desired: &DesiredCourse,
    previous: Swerve,
) -> Swerve {
    let clear_distance = feeler(member.forward, length, false);
    let swerve = Swerve {
        direction: member.forward,
        urgency: plane::ease(1.3 * (1.0 - clear_distance / length)),
        clear_distance,
        ..previous
    };
    if clear_distance >= length {
        return swerve;
    }
    let needed = desired.distance.min(length);
    if desired.direction != DVec3::ZERO
        && feeler(desired.direction, needed, desired.is_urgent) >= needed
    {
        return Swerve { direction: desired.direction, ..swerve };
    }
    let (horizontal, max_climb_sine) =
        (member.forward.truncate().normalize_or_zero(), f64::from(traits.max_climb_sine));
    let climbs = &[0.0, max_climb_sine, -max_climb_sine][..if traits.flies() { 3 } else { 1 }];
    let mut best = (f64::NEG_INFINITY, member.forward);
    for turn in TRIED_TURNS_DEGREES {
        let mut is_any_clear = false;
        for side in &[-1.0, 1.0][..if turn == 0.0 { 1 } else { 2 }] {
            let turned = plane::direction((side * turn).to_radians()).rotate(horizontal);
            for climb in climbs {
                let direction = (turned * (1.0 - climb * climb).sqrt()).extend(*climb);
                let clear_share = feeler(direction, length, false) / length;
                let terms = [
                    clear_share * CLEAR_WEIGHT,
                    direction.dot(desired.direction) * DESIRED_WEIGHT,
                    direction.dot(previous.direction) * PREVIOUS_WEIGHT,
                    -climb.abs() * LEVEL_WEIGHT,
                ];
                let score: f64 = terms.iter().sum();
                best = if score > best.0 { (score, direction) } else { best };
                is_any_clear |= clear_share >= 1.0;
            }
        }
        if is_any_clear {
            break;
        }
    }
    Swerve { direction: best.1, ..swerve }
}
