use muster_geom::{Bounds, DVec2, Invalid};
use muster_keys::{choices, keys};
use serde::{Deserialize, Serialize};

use super::Shape;
use super::quantities::SPACING;

keys! {
    /// An order to a formation to change its shape or its front. What is not given stays as it is.
    #[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
    #[serde(deny_unknown_fields)]
    pub struct Form as "`form`" {
        /// The new shape.
        shape: Option<Shape>;
        /// The new distance between neighbours.
        spacing: Option<f64> [quantity(SPACING)];
        /// The new front.
        facing: Option<f64> [heading()];
        /// All members arrive together, this long after the order.
        duration: Option<f64> [range(0.0, 86_400.0, "s")];
        /// If true, the formation marches on meanwhile, and the order interrupts nothing.
        #[serde(default)]
        marching: bool [default(false)];
    }
    rules Self::check_facing;
}

impl Form {
    /// An order that changes nothing yet.
    pub fn new() -> Self {
        Self::default()
    }

    /// The new shape.
    #[must_use]
    pub fn shape(self, shape: Shape) -> Self {
        Self { shape: Some(shape), ..self }
    }

    /// The new distance between neighbours, in metres.
    #[must_use]
    pub fn spacing(self, spacing: f64) -> Self {
        Self { spacing: Some(spacing), ..self }
    }

    /// The new front, in degrees anticlockwise from +x.
    #[must_use]
    pub fn facing(self, facing: f64) -> Self {
        Self { facing: Some(facing), ..self }
    }

    /// All members arrive together, this many seconds after the order. If they cannot, the world reports
    /// [`EventKind::Late`](crate::EventKind::Late).
    #[must_use]
    pub fn duration(self, seconds: f64) -> Self {
        Self { duration: Some(seconds), ..self }
    }

    /// The formation marches on meanwhile, and the order interrupts nothing.
    #[must_use]
    pub fn marching(self) -> Self {
        Self { marching: true, ..self }
    }

    fn check_facing(&self) -> Result<(), Invalid> {
        if self.marching && self.facing.is_some() {
            return Err(Invalid::new(
                "facing",
                "on the march, a formation faces the way that it goes",
                "give `facing` to its `go` order",
            ));
        }
        Ok(())
    }
}

choices! {
    /// A part of a shape, as its members see it.
    #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
    #[non_exhaustive]
    pub enum Part {
        /// The foremost slots, from the middle outward.
        Front,
        /// The hindmost slots.
        Rear,
        /// The slots farthest to the left.
        Left,
        /// The slots farthest to the right.
        Right,
        /// The slots farthest to either side.
        Flanks,
        /// The slots nearest to the centre.
        Centre,
        /// The outermost slots all round.
        Edge,
    }
}

impl Part {
    /// A sort key that puts the slots of this part first. `extent` bounds the whole shape.
    pub(crate) fn rank(self, slot: DVec2, extent: Bounds) -> f64 {
        // The tie-break puts the middle first in a row that is level but for rounding.
        let (offset, tie) = (slot - extent.centre(), 1e-3);
        match self {
            Self::Front => tie * offset.y.abs() - offset.x,
            Self::Rear => tie * offset.y.abs() + offset.x,
            Self::Left => -tie * offset.x - offset.y,
            Self::Right => -tie * offset.x + offset.y,
            Self::Flanks => -tie * offset.x - offset.y.abs(),
            Self::Centre => offset.length(),
            Self::Edge => (extent.size() / 2.0 - offset.abs()).min_element(),
        }
    }
}
