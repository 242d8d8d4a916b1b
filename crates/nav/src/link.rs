use muster_geom::{Invalid, Point, check};
use serde::{Deserialize, Serialize};

/// A straight way between two points that the mesh does not join, such as a ladder or a jump.
///
/// Each end is moved onto the mesh. A body for which that is more than a metre beyond its radius
/// cannot take the link.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Link {
    pub(crate) ends: [Point; 2],
    pub(crate) is_one_way: bool,
    pub(crate) cost: f64,
}

impl Link {
    /// A link that can be taken both ways.
    pub fn new(from: impl Into<Point>, to: impl Into<Point>) -> Self {
        Self { ends: [from.into(), to.into()], is_one_way: false, cost: 1.0 }
    }

    /// It leads only from its first end to its second.
    #[must_use]
    pub fn one_way(self) -> Self {
        Self { is_one_way: true, ..self }
    }

    /// Each metre of it counts as this many, at least 1.
    #[must_use]
    pub fn cost(self, cost: f64) -> Self {
        Self { cost, ..self }
    }

    /// Its two ends, as they were given.
    pub fn ends(&self) -> [Point; 2] {
        self.ends
    }

    #[doc(hidden)]
    pub fn check(&self) -> Result<(), Invalid> {
        check::points("ends", &self.ends)?;
        check::number("cost", self.cost, 1.0..=1000.0, "")
    }
}

/// Names a link of one terrain. No id is used twice.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct LinkId(pub(crate) u64);
