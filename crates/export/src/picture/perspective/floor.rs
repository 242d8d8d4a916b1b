//! The plane on which an agent's shadow lies.

use glam::DVec3;
use muster::{Level, Point};

use super::shading::SUN_DIRECTION;

/// A level's slope is measured over this distance, which is short enough for a stair's tread.
const SLOPE_BASE_METRES: f64 = 0.02;
/// On a slope that faces away from the sun, a shadow is at most this many times as long.
pub(super) const MAX_SHADOW_STRETCH: f64 = 2.0;

#[derive(Clone, Copy)]
pub(super) struct Floor {
    pub point: DVec3,
    /// A normal with a z of 1, so that its dot product with an offset is a height.
    pub up: DVec3,
}

impl Floor {
    pub fn flat(z: f64) -> Self {
        Self { point: DVec3::Z * z, up: DVec3::Z }
    }

    /// The plane of a level's floor at a point, or a flat one where the level has none.
    pub fn of_level(level: &Level, point: DVec3) -> Self {
        let height = |offset: DVec3| level.floor_at(Point::from((point + offset).to_array()));
        let sloped = || {
            let z = height(DVec3::ZERO)?;
            let gradient =
                |axis: DVec3| Some((height(axis * SLOPE_BASE_METRES)? - z) / SLOPE_BASE_METRES);
            let up = DVec3::new(-gradient(DVec3::X)?, -gradient(DVec3::Y)?, 1.0);
            let is_lit = MAX_SHADOW_STRETCH * up.dot(SUN_DIRECTION) > SUN_DIRECTION.z;
            (is_lit && up.length() < 2.0).then_some(Self { point: point.with_z(z), up })
        };
        sloped().unwrap_or(Self::flat(point.z))
    }

    /// From a point to its shadow, for each metre of its height.
    pub fn shadow_offset(self) -> DVec3 {
        -SUN_DIRECTION / self.up.dot(SUN_DIRECTION)
    }

    pub fn height_of(self, point: DVec3) -> f64 {
        self.up.dot(point - self.point)
    }
}
