use muster_geom::{Invalid, check};
use serde::{Deserialize, Serialize};

/// One of a flock's three rules. What is not given stays as it is.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Rule {
    pub(crate) radius: Option<f64>,
    pub(crate) weight: Option<f64>,
}

impl Rule {
    /// A rule that changes nothing yet.
    pub fn new() -> Self {
        Self::default()
    }

    /// It minds those within this many metres.
    #[must_use]
    pub fn radius(self, radius: f64) -> Self {
        Self { radius: Some(radius), ..self }
    }

    /// From 0, which switches it off, to 10: 1 unless given.
    #[must_use]
    pub fn weight(self, weight: f64) -> Self {
        Self { weight: Some(weight), ..self }
    }

    pub(super) fn updated(old: Option<Self>, newer: Option<Self>) -> Option<Self> {
        let both = old.zip(newer).map(|(old, newer)| Self {
            radius: newer.radius.or(old.radius),
            weight: newer.weight.or(old.weight),
        });
        both.or(newer).or(old)
    }

    pub(super) fn check(self) -> Result<(), Invalid> {
        self.radius.map_or(Ok(()), |radius| check::number("radius", radius, 0.0..=1000.0, "m"))?;
        self.weight.map_or(Ok(()), |weight| check::number("weight", weight, 0.0..=10.0, ""))
    }
}
