//! Straight lines that a body has to get on to exactly: through a tight gate, or into the place where it parks.

use muster_geom::{DVec2, plane};

use super::leg::Leg;

/// A body that is this near to the line, and this well in line with it, drives straight on.
const ON_LINE_RADII: f64 = 0.02;
const IN_LINE_SINE: f64 = 2e-3;

#[derive(Clone, Copy)]
pub(super) struct Approach {
    /// Where the body's middle is at the end.
    pub end: DVec2,
    /// A unit vector.
    pub forward: DVec2,
    /// How far before the end the body has to be on the line, in metres. None if it may back to the end.
    pub run: Option<f64>,
    /// The gap on either side of a body on the line, in metres.
    pub gap: f64,
}

impl Approach {
    /// `facing` is in radians.
    pub fn to_park(end: DVec2, facing: f64) -> Self {
        Self { end, forward: plane::direction(facing), run: None, gap: f64::INFINITY }
    }

    /// The way from a pose to the end: straight on or back, then an arc on to the line, then along it.
    /// The arc is driven in reverse if `radius` is below 0.
    pub fn way_from(&self, centre: DVec2, heading: f64, radius: f64) -> Option<[Leg; 3]> {
        let straight = |length: f64| Leg { length, turn: 0.0 };
        let (forward, offset) = (plane::direction(heading), self.end - centre);
        let turn = plane::wrapped(plane::angle_of(self.forward) - heading);
        let half_turn = plane::direction(turn / 2.0);
        let tangent = radius * half_turn.y.abs() / half_turn.x;
        let to_crossing = self.forward.perp_dot(offset) / self.forward.perp_dot(forward);
        let along = self.forward.dot(offset - forward * to_crossing) - tangent;
        let arc = Leg { length: radius * turn.abs(), turn };
        (along.is_finite() && self.run.is_none_or(|run| along > run)).then_some([
            straight(to_crossing - tangent),
            arc,
            straight(along),
        ])
    }

    /// How far it is to the end, for a body of this radius that is on the line already.
    pub fn distance_along(&self, centre: DVec2, heading: f64, radius: f64) -> Option<f64> {
        let (forward, offset) = (plane::direction(heading), self.end - centre);
        let is_in_line =
            forward.dot(self.forward) > 0.0 && forward.perp_dot(self.forward).abs() < IN_LINE_SINE;
        (is_in_line && forward.perp_dot(offset).abs() < ON_LINE_RADII * radius)
            .then(|| forward.dot(offset))
    }
}
