use muster_geom::{Area, Invalid, check};
use serde::{Deserialize, Serialize};

use crate::Ground;
use crate::level::Geometry;
use crate::quantities::DEFAULT_OBSTACLE_HEIGHT_METRES;

/// Something solid that stands on an area.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Obstacle {
    #[serde(flatten)]
    area: Area,
    #[serde(default)]
    base: f64,
    #[serde(default = "default_height")]
    height: f64,
    /// No base was given, and no ground has supplied one yet.
    #[serde(skip)]
    awaits_ground: bool,
}

impl PartialEq for Obstacle {
    fn eq(&self, other: &Self) -> bool {
        (&self.area, self.base, self.height) == (&other.area, other.base, other.height)
    }
}

fn default_height() -> f64 {
    DEFAULT_OBSTACLE_HEIGHT_METRES
}

impl Obstacle {
    /// An obstacle 3 m high, that stands on the ground. In a level, the z of the area picks the storey.
    /// On a slope it reaches from the lowest ground under it to its height above the highest.
    pub fn new(area: Area) -> Self {
        Self { area, base: 0.0, height: default_height(), awaits_ground: true }
    }

    /// Sets the z of the obstacle's foot, in metres. Walkers pass under an obstacle that is above
    /// their heads.
    #[must_use]
    pub fn base(self, base: f64) -> Self {
        Self { base, awaits_ground: false, ..self }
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

    /// The obstacle as it stands on this ground, unless it has a base of its own.
    #[doc(hidden)]
    #[must_use]
    pub fn set_on(self, ground: &Ground) -> Self {
        self.set_in(ground.as_level().map(Geometry::of))
    }

    pub(crate) fn set_in(self, level: Option<Geometry<'_>>) -> Self {
        let level = level.filter(|_| self.awaits_ground);
        let floor = level.and_then(|level| level.floor_under(&self.area));
        let [base, highest] = floor.unwrap_or([self.base; 2]);
        let height = (self.height + (highest - base)).min(check::MAX_LENGTH_METRES);
        // Adding 0 clears the sign of a -0.
        Self { base: base + 0.0, height, awaits_ground: false, ..self }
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
