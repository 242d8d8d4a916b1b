//! The orders `fight` and `flee`.

use muster_geom::{Invalid, Point};
use muster_keys::{Key, KeyValue, ValueType, keys};
use serde::{Deserialize, Serialize};

use crate::types::GroupId;

keys! {
    /// An order to close with another group, and to fight where the two meet.
    #[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
    #[serde(deny_unknown_fields)]
    pub struct Fight as "`fight`" {
        /// The enemy.
        group: GroupId [required("\"raiders\"")];
        /// The chance a second that one of those ordered falls while it fights.
        losses: Option<f64> [range(0.0, 1.0, "")] losses_or_default = 0.0;
    }
}

keys! {
    /// An order to run away, each for itself.
    #[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
    #[serde(deny_unknown_fields)]
    pub struct Flee as "`flee`" {
        /// The group or the point to run from.
        from: Threat [required("\"raiders\"")];
    }
}

/// What agents flee from.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(untagged)]
pub(crate) enum Threat {
    Group(GroupId),
    Point(Point),
}

impl KeyValue for Threat {
    fn value_type() -> ValueType {
        ValueType::Either(Box::new([ValueType::Group, ValueType::Point]))
    }

    fn check_as(&self, key: &Key) -> Result<(), Invalid> {
        if let Self::Point(point) = self { point.check_as(key) } else { Ok(()) }
    }
}
