use muster_keys::keys;
use serde::{Deserialize, Serialize};

keys! {
    /// One of a flock's three rules. A key that is not given stays as it is.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
    #[serde(deny_unknown_fields)]
    pub struct Rule as "a rule" {
        /// A member reacts to the neighbours within this distance.
        radius: Option<f64> [range(0.0, 1000.0, "m")];
        /// How strongly it reacts. 0 switches the rule off.
        weight: Option<f64> [range(0.0, 10.0, "")] weight_or_default = 1.0;
    }
}

impl Rule {
    /// A rule that changes nothing yet.
    pub fn new() -> Self {
        Self::default()
    }

    /// A member reacts to the neighbours within this many metres.
    #[must_use]
    pub fn radius(self, radius: f64) -> Self {
        Self { radius: Some(radius), ..self }
    }

    /// How strongly a member reacts. 0 switches the rule off.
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
}
