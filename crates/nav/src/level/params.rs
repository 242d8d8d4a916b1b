//! What a bake takes from a body.

use muster_geom::{DVec2, dvec2, plane};
use serde::{Deserialize, Serialize};

use crate::Body;

/// The widest radius that `rerecast` is asked to erode.
const MAX_ERODED_CELLS: f64 = 100.0;
/// A few steps of the grid on which the mesh's corners lie.
const MIN_VOXEL_WIDTH_METRES: f64 = 1.0 / 512.0;

/// The properties of a body that a bake depends on.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct BakeParams {
    pub radius: f64,
    pub height: f64,
    pub climb: f64,
    pub slope: f64,
}

impl BakeParams {
    pub fn of(Body { radius, height, climb, slope, .. }: Body) -> Self {
        Self { radius, height, climb, slope }
    }

    pub fn to_bits(self) -> [u64; 4] {
        [self.radius, self.height, self.climb, self.slope].map(f64::to_bits)
    }

    pub fn from_bits(bits: [u64; 4]) -> Self {
        let [radius, height, climb, slope] = bits.map(f64::from_bits);
        Self { radius, height, climb, slope }
    }

    /// Whether a valid body has these properties.
    pub fn is_sound(self) -> bool {
        let Self { radius, height, climb, slope } = self;
        Body { radius, height, climb, slope, ..Body::NONE }.is_sound()
    }

    /// The rise of the steepest walkable slope for each horizontal metre.
    pub fn gradient(self) -> f64 {
        let slope = plane::direction(self.slope.to_radians());
        slope.y / slope.x
    }

    /// A voxel's least width, and its height. Two voxels fit in the radius, and a walkable slope must
    /// not look like a ledge.
    pub fn voxel(self) -> DVec2 {
        let min_width = (self.height / 24.0).max(self.radius / MAX_ERODED_CELLS);
        let width = (self.radius / 2.0).min(self.climb / 2.5 / self.gradient()).max(min_width);
        let cells = (self.radius / width - 1e-6).ceil();
        let width = if cells >= 2.0 { self.radius / cells } else { width };
        let height = (self.height / 10.0).min(self.climb / 4.0).max(self.height / 50.0);
        dvec2(width.max(MIN_VOXEL_WIDTH_METRES), height)
    }
}
