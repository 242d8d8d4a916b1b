//! The ranges that several keys share, and how keys hold ids.

use muster_geom::check::{MAX_LENGTH_METRES, Quantity};
use muster_keys::{KeyValue, ValueType};

use crate::types::{AgentId, GroupId, MOST_AGENTS};

pub(crate) const MAX_RADIUS_METRES: f64 = 100.0;

pub(super) const DISTANCE: Quantity = Quantity::new(0.0, MAX_LENGTH_METRES, "m");
pub(super) const DURATION: Quantity = Quantity::new(0.0, 86_400.0, "s");
pub(super) const SPACING: Quantity = Quantity::new(0.02, 1000.0, "m");
pub(super) const SPEED: Quantity = Quantity::new(0.01, 100.0, "m/s");
pub(crate) const VELOCITY: Quantity = Quantity::new(-1e6, 1e6, "m/s");
pub(super) const WORLD_TIME: Quantity = Quantity::new(0.0, 1e9, "s");
pub(super) const AGENT_COUNT: Quantity = Quantity::new(0.0, MOST_AGENTS as f64, "");
pub(super) const POSITIVE_AGENT_COUNT: Quantity = Quantity { min: 1.0, ..AGENT_COUNT };

#[doc(hidden)]
impl KeyValue for GroupId {
    fn value_type() -> ValueType {
        ValueType::Group
    }
}

#[doc(hidden)]
impl KeyValue for AgentId {
    fn value_type() -> ValueType {
        ValueType::Agent
    }
}
