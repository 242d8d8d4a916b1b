//! Orders under way, as plain data. Everything that carries an order out can be rebuilt from these.

use std::sync::Arc;

use muster_geom::{DVec2, Point};
use serde::{Deserialize, Serialize};

use crate::spec::{Go, Order, Verb};
use crate::types::{AgentId, GroupId};

/// An order as it was given. All of its recipients share one.
#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct IssuedOrder {
    pub order: Order,
    /// Counts the world's orders from 1. The orders that the engine gives by itself have 0.
    pub number: u64,
    /// The group that got the order, unless an agent or a selection did.
    pub group: Option<GroupId>,
}

impl IssuedOrder {
    /// Whether an order that was read from a snapshot could have been given.
    pub fn is_sound(&self) -> bool {
        self.order.check_tactics(0, 0.01).is_ok()
            && match &self.order.verb {
                Verb::Go(Go { each: Some(goals), .. }) => self.order.check(goals.len()).is_ok(),
                &Verb::Split(_, count, _) => self.order.check(count).is_ok(),
                _ => self.order.check(0).is_ok(),
            }
    }
}

/// An order that waits until its agents are done with their earlier ones.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct QueuedOrder {
    #[serde(with = "muster_store::shared")]
    pub order: Arc<IssuedOrder>,
    /// As they were listed. Some may be gone.
    pub agents: Vec<AgentId>,
}

/// How far an agent or a group has come with an order.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct OrderProgress {
    /// How many of the order's `leg_count` legs are behind.
    pub leg: usize,
    pub leg_count: usize,
    /// The agent's own goal, out of `each` or `nearest`.
    pub goal: Option<Point>,
    /// The agent's place in the crowd round a shared goal.
    pub spot: Option<Point>,
    /// How far the points of a patrol or a track are shifted.
    pub offset: DVec2,
    pub is_done: bool,
    pub is_blocked: bool,
    /// A driven animal has been reported to be in its pen.
    pub is_penned: bool,
    /// When a `go` with a `duration` is to end, in seconds.
    pub deadline: Option<f64>,
}

impl OrderProgress {
    /// The same leg out of another count, as another release may cut a curve into other legs.
    pub fn leg_of(&self, count: usize) -> usize {
        let leg = self.leg as u128 * count as u128 / self.leg_count.max(1) as u128;
        leg.min(count.saturating_sub(1) as u128) as usize
    }
}
