use muster_geom::{Area, Invalid, check};
use serde::{Deserialize, Serialize};

use crate::quantities::DEFAULT_OBSTACLE_HEIGHT_METRES;

/// Something solid that stands on an area.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Obstacle {
    #[serde(flatten)]
    area: Area,
    #[serde(default)]
    base: f64,
    #[serde(default = "default_height")]
    height: f64,
}

fn default_height() -> f64 {
    DEFAULT_OBSTACLE_HEIGHT_METRES
}

impl Obstacle {
    /// An obstacle 3 m high, with its foot on the ground.
    pub fn new(area: Area) -> Self {
        Self { area, base: 0.0, height: default_height() }
    }

    /// Sets the z of the obstacle's foot, in metres. Walkers pass under an obstacle that is above
    /// their heads.
    #[must_use]
    pub fn base(self, base: f64) -> Self {
        Self { base, ..self }
    }

    /// Sets the obstacle's height above its foot, in metres.
    #[must_use]
    pub fn height(self, height: f64) -> Self {
        Self { height, ..self }
    }

    /// The area that the obstacle stands on.
    pub fn area(&self) -> &Area {
        &self.area
    }

    /// The z of the obstacle's foot and of its top, in metres.
    pub fn span(&self) -> [f64; 2] {
        [self.base, self.base + self.height]
    }

    #[doc(hidden)]
    pub fn check(&self) -> Result<(), Invalid> {
        self.area.check()?;
        check::COORDINATE.check("base", self.base)?;
        check::size("height", self.height)
    }
}

impl From<Area> for Obstacle {
    fn from(area: Area) -> Self {
        Self::new(area)
    }
}

/// Identifies an obstacle of one terrain. No id is used twice.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct ObstacleId(pub(crate) u64);
