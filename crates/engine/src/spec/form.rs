use muster_geom::{Bounds, DVec2, Invalid, check};
use serde::{Deserialize, Serialize};

use super::Shape;

/// An order to a formation to change its shape or its front. What is not given stays as it is.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Form {
    pub(crate) shape: Option<Shape>,
    pub(crate) spacing: Option<f64>,
    pub(crate) facing: Option<f64>,
    pub(crate) duration: Option<f64>,
    #[serde(default)]
    pub(crate) marching: bool,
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

    /// All arrive together, this many seconds after the order. If they cannot, the world reports
    /// [`EventKind::Late`](crate::EventKind::Late).
    #[must_use]
    pub fn duration(self, seconds: f64) -> Self {
        Self { duration: Some(seconds), ..self }
    }

    /// It marches on meanwhile, and the order interrupts nothing.
    #[must_use]
    pub fn marching(self) -> Self {
        Self { marching: true, ..self }
    }

    pub(super) fn check(&self) -> Result<(), Invalid> {
        if self.marching && self.facing.is_some() {
            return Err(Invalid::new(
                "facing",
                "on the march, a formation faces the way that it goes",
                "give `facing` to its `go` order",
            ));
        }
        self.facing.map_or(Ok(()), |facing| check::angle("facing", facing))?;
        self.duration
            .map_or(Ok(()), |duration| check::number("duration", duration, 0.0..=86_400.0, "s"))
    }
}

/// A part of a shape, as its members see it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Part {
    /// The foremost slots, from the middle outward.
    Front,
    /// The hindmost.
    Rear,
    /// Those farthest to the left.
    Left,
    /// Those farthest to the right.
    Right,
    /// Those farthest to either side.
    Flanks,
    /// Those nearest to the centre.
    Centre,
    /// The outermost all round.
    Edge,
}

impl Part {
    /// The least is the most truly of this part. `extent` holds the whole shape.
    pub(crate) fn rank(self, slot: DVec2, extent: Bounds) -> f64 {
        // Of a row that is level but for rounding, the middle comes first.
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
