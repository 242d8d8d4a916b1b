//! The orders that some of their recipients have yet to start.

use std::collections::BTreeMap;
use std::sync::Arc;

use muster_keys::Keys;
use serde::{Deserialize, Serialize};

use super::orders::IssuedOrder;
use crate::spec::Cue;
use crate::types::{AgentId, GroupId};

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Cues {
    /// Oldest first.
    pub pending: Vec<CuedOrder>,
    /// For the groups that have had an order with a cue.
    pub records: BTreeMap<GroupId, CueRecord>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct CuedOrder {
    /// The order without its cue.
    #[serde(with = "muster_store::shared")]
    pub order: Arc<IssuedOrder>,
    pub cue: Cue,
    /// When it was given, in seconds.
    pub time: f64,
    /// Keeps its random numbers apart from those of the group's other orders.
    pub key: u64,
    /// In the order of their ids.
    pub waiting: Vec<Waiter>,
    /// How many agents it was given to.
    pub count: u32,
    /// It is for a whole group, none of whose members has had a later order.
    pub is_for_all: bool,
    /// The members of a stream who are yet to enter take it up.
    pub is_open: bool,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct Waiter {
    pub agent: AgentId,
    /// The index of its own goal, if the order lists one for each.
    pub goal: u32,
    /// When it starts, in seconds; none while it waits for a wave or a trigger.
    pub due: Option<f64>,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct CueRecord {
    /// How many orders with a cue the group has had.
    pub count: u64,
    /// Those whom the group's present order is for, unless it is for all.
    pub cast: Option<Vec<AgentId>>,
    /// That order is an action, after which they go on with what they did.
    pub is_interlude: bool,
}

impl CuedOrder {
    pub fn awaits(&self, agent: AgentId) -> bool {
        self.waiting.binary_search_by_key(&agent, |waiter| waiter.agent).is_ok()
    }
}

impl Cues {
    /// Whether cues that were read from a snapshot could have been given.
    pub fn are_sound(&self) -> bool {
        self.pending.iter().all(|it| {
            it.order.is_sound()
                && it.cue.check_keys().is_ok()
                && it.time.is_finite()
                && it.waiting.is_sorted_by(|a, b| a.agent < b.agent)
        })
    }
}
