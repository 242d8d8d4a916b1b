//! How far a long body is from walls.

use muster_avoid::Wall;
use muster_geom::{DVec2, Spine};

use crate::state::Traits;

/// A long body moves no nearer to a wall than this, which leaves it room to begin a turn.
pub(crate) const SKIN_RADII: f64 = 0.1;
/// The same for one that can step aside. A turn that takes half of this pushes it off, so that it can
/// pivot round a gatepost.
const SPRINGY_SKIN_RADII: f64 = 0.03;
/// A nose or a tail that is in a wall is pushed out at this share of the body's cruise speed.
const PUSH_OUT_SPEED_SHARE: f64 = 0.3;
/// Rounding takes a spine no deeper into a wall than this.
const IN_WALL_METRES: f64 = 5e-3;

/// How a spine lies to a wall.
#[derive(Clone, Copy)]
pub(crate) struct Gap {
    /// The unit vector from the wall towards the spine.
    pub normal: DVec2,
    /// In metres; below 0 if the spine crosses the wall.
    pub distance: f64,
    on_wall: DVec2,
}

impl Gap {
    /// The wall has the mesh on its left.
    pub fn of(spine: &Spine, [from, to]: [DVec2; 2]) -> Self {
        let wall = Spine::between(from, to);
        let [own, theirs] = spine.nearest(&wall);
        let on_wall = wall.at(theirs);
        let (normal, distance) = (spine.at(own) - on_wall).normalize_and_length();
        if distance > 1e-4 {
            return Self { normal, distance, on_wall };
        }
        let inward = wall.forward.perp();
        let depth =
            spine.half_length * spine.forward.dot(inward).abs() - (spine.centre - from).dot(inward);
        Self { normal: inward, distance: -depth, on_wall }
    }
}

/// The half-planes that keep the whole of a long body from the walls, nearest first.
pub(crate) fn half_planes(
    walls: impl Iterator<Item = [DVec2; 2]>,
    spine: Spine,
    traits: &Traits,
    dt: f32,
) -> impl Iterator<Item = Wall> {
    let mut gaps: Vec<_> = walls.map(|ends| (ends, Gap::of(&spine, ends))).collect();
    let max_push = PUSH_OUT_SPEED_SHARE * traits.speed * f64::from(dt);
    let (skin, least_gap) = if traits.sidestep > 0.0 {
        (SPRINGY_SKIN_RADII * traits.radius, SPRINGY_SKIN_RADII * traits.radius / 2.0)
    } else {
        (SKIN_RADII * traits.radius, -IN_WALL_METRES)
    };
    std::iter::from_fn(move || {
        let &(_, gap) = gaps.iter().min_by(|a, b| a.1.distance.total_cmp(&b.1.distance))?;
        gaps.retain(|(ends, _)| ends.iter().any(|&end| (end - gap.on_wall).dot(gap.normal) > 1e-3));
        let distance =
            (gap.distance - skin).max(if gap.distance < least_gap { -max_push } else { 0.0 });
        Some(Wall { normal: gap.normal.as_vec2(), distance: distance as f32 })
    })
}
