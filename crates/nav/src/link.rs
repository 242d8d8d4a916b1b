use muster_geom::{Invalid, Point, check};
use serde::{Deserialize, Serialize};

use crate::quantities::{DEFAULT_COST, LINK_COST};

/// A straight connection between two points that the mesh does not join, such as a ladder or a
/// jump.
///
/// Each end is moved onto the mesh. A body cannot take the link if an end would have to move by
/// more than the body's radius plus a metre.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Link {
    pub(crate) ends: [Point; 2],
    pub(crate) is_one_way: bool,
    pub(crate) cost: f64,
}

impl Link {
    /// A link that can be taken both ways.
    pub fn new(from: impl Into<Point>, to: impl Into<Point>) -> Self {
        Self { ends: [from.into(), to.into()], is_one_way: false, cost: DEFAULT_COST }
    }

    /// Makes the link lead only from its first end to its second.
    #[must_use]
    pub fn one_way(self) -> Self {
        Self { is_one_way: true, ..self }
    }

    /// Makes each metre of the link count as `cost` metres, at least 1.
    #[must_use]
    pub fn cost(self, cost: f64) -> Self {
        Self { cost, ..self }
    }

    /// The two ends, as they were given.
    pub fn ends(&self) -> [Point; 2] {
        self.ends
    }

    #[doc(hidden)]
    pub fn check(&self) -> Result<(), Invalid> {
        check::points("ends", &self.ends)?;
        LINK_COST.check("cost", self.cost)
    }
}

/// Identifies a link of one terrain. No id is used twice.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct LinkId(pub(crate) u64);
