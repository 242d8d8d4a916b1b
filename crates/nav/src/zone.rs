use muster_geom::{Area, Invalid};
use serde::{Deserialize, Serialize};

use crate::quantities::{DEFAULT_COST, ZONE_COST};

/// An area that paths avoid, prefer, or may not enter. Where zones overlap, the newest zone sets
/// the cost.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Zone {
    pub(crate) area: Area,
    pub(crate) cost: Option<f64>,
    pub(crate) closed_to: Vec<u32>,
}

impl Zone {
    /// A zone with no effect yet. In a level the zone lies on all storeys, unless the area's centre
    /// or first corner has a z.
    pub fn new(area: Area) -> Self {
        Self { area, cost: None, closed_to: Vec::new() }
    }

    /// Makes each metre in the zone count as `cost` metres: more than 1 for mud, and less for a
    /// road.
    #[must_use]
    pub fn cost(self, cost: f64) -> Self {
        Self { cost: Some(cost), ..self }
    }

    /// Makes the zone an obstacle for a [party](crate::Body::of_party), or for a world's group.
    #[must_use]
    pub fn closed_to(mut self, party: impl Into<u32>) -> Self {
        self.closed_to.push(party.into());
        self
    }

    /// The area that the zone covers.
    pub fn area(&self) -> &Area {
        &self.area
    }

    #[doc(hidden)]
    pub fn cost_factor(&self) -> f64 {
        self.cost.unwrap_or(DEFAULT_COST)
    }

    #[doc(hidden)]
    pub fn check(&self) -> Result<(), Invalid> {
        self.area.check()?;
        ZONE_COST.check("cost", self.cost_factor())
    }
}

/// Identifies a zone of one terrain. No id is used twice.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct ZoneId(pub(crate) u64);
