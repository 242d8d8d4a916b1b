//! Feelers: a line along the ground, or a ball swept through the air, that turn a member in time.

use muster_geom::{DVec3, plane};
use serde::{Deserialize, Serialize};

use super::Body;
use super::courses::Guide;
use crate::goal::Steering;
use crate::state::Traits;

/// A feeler reaches this many seconds ahead, and this many turning radii more.
const AHEAD: [f64; 2] = [0.8, 2.0];
/// The swept ball is wider than the flyer by this many turning radii.
const MARGIN: f64 = 0.25;
/// The turns that it tries, in degrees to either side.
const FAN: [f64; 6] = [0.0, 20.0, 45.0, 75.0, 110.0, 160.0];
/// What a way that is clear counts, against one that it wants, one that it took before, and a level one.
const WORTH: [f64; 4] = [3.0, 0.5, 0.3, 0.2];
/// A solid nearer than this many turning radii pushes it off, by up to this many paces a second.
const CUSHION: [f64; 2] = [0.6, 1.5];

/// How a member gets clear of what is ahead.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(super) struct Swerve {
    /// A unit vector.
    pub way: DVec3,
    /// From 0 while the way ahead is clear, to 1.
    pub urgency: f64,
    /// The push of the nearest solid, in paces a second.
    pub cushion: DVec3,
    /// How far the feeler got, in metres.
    pub felt: f64,
}

pub(super) fn feel(steering: &Steering<'_>, body: Body, guide: &Guide, before: Swerve) -> Swerve {
    let traits = steering.agents.traits(body.row);
    let turning = traits.turning_radius();
    let (length, reach) = (AHEAD[0] * body.speed + AHEAD[1] * turning, CUSHION[0] * turning);
    let push =
        |normal: DVec3, gap: f64| normal * (CUSHION[1] * (1.0 - gap / reach).clamp(0.0, 1.0));
    match (steering.terrain.air().filter(|_| traits.flies()), steering.agents.mesh_point(body.row))
    {
        (Some(air), _) => {
            let gap = air.gap(body.position, reach + traits.radius);
            let cushion = push(gap.normal, gap.distance - traits.radius);
            if gap.distance <= 0.0 {
                return Swerve { way: gap.normal, urgency: 1.0, cushion, felt: 0.0 };
            }
            let girth = traits.radius + MARGIN * turning;
            let sweep = |way: DVec3, length: f64, is_tight: bool| {
                air.sweep(
                    body.position,
                    way,
                    length,
                    if is_tight { 1.25 * traits.radius } else { girth },
                )
            };
            Swerve { cushion, ..clearest(sweep, length, traits, body, guide, before) }
        }
        (None, Some(place)) => {
            let mesh = steering.mesh(body.row);
            let look = |way: DVec3, length: f64, _| {
                let sight = mesh.raycast_from(place, place.point + way.truncate() * length);
                if sight.is_clear() { length } else { sight.end.point.distance(place.point) }
            };
            let walls = steering.walls(body.row).iter();
            let cushion =
                walls.map(|wall| push(wall.normal.as_dvec2().extend(0.0), wall.distance.into()));
            Swerve { cushion: cushion.sum(), ..clearest(look, length, traits, body, guide, before) }
        }
        (None, None) => Swerve::default(),
    }
}

/// `feeler` tells how far a way is clear, up to a length: with room to spare, or only just.
fn clearest(
    feeler: impl Fn(DVec3, f64, bool) -> f64,
    length: f64,
    traits: &Traits,
    body: Body,
    guide: &Guide,
    before: Swerve,
) -> Swerve {
    let felt = feeler(body.ahead, length, false);
    let swerve = Swerve {
        way: body.ahead,
        urgency: plane::ease(1.3 * (1.0 - felt / length)),
        felt,
        ..before
    };
    if felt >= length {
        return swerve;
    }
    let needed = guide.distance.min(length);
    if guide.wanted != DVec3::ZERO && feeler(guide.wanted, needed, guide.is_urgent) >= needed {
        return Swerve { way: guide.wanted, ..swerve };
    }
    let (level, max_climb_sine) =
        (body.ahead.truncate().normalize_or_zero(), f64::from(traits.max_climb_sine));
    let climbs = &[0.0, max_climb_sine, -max_climb_sine][..if traits.flies() { 3 } else { 1 }];
    let mut best = (f64::NEG_INFINITY, body.ahead);
    for turn in FAN {
        let mut is_any_clear = false;
        for side in &[-1.0, 1.0][..if turn == 0.0 { 1 } else { 2 }] {
            let turned = plane::direction((side * turn).to_radians()).rotate(level);
            for climb in climbs {
                let way = (turned * (1.0 - climb * climb).sqrt()).extend(*climb);
                let share = feeler(way, length, false) / length;
                let merits = [share, way.dot(guide.wanted), way.dot(before.way), -climb.abs()];
                let worth: f64 = merits.iter().zip(WORTH).map(|(merit, worth)| merit * worth).sum();
                best = if worth > best.0 { (worth, way) } else { best };
                is_any_clear |= share >= 1.0;
            }
        }
        if is_any_clear {
            break;
        }
    }
    Swerve { way: best.1, ..swerve }
}
