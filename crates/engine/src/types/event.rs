use muster_nav::{LinkId, Point};
use serde::{Deserialize, Serialize};

use super::{AgentId, GroupId};

/// Something that happened to an agent during a step.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Event {
    /// What happened.
    pub kind: EventKind,
    /// The agent to which it happened.
    pub agent: AgentId,
    /// The agent's group.
    pub group: GroupId,
    /// Where the agent was.
    pub at: Point,
    /// The link that the agent entered or left.
    pub link: Option<LinkId>,
    /// For `Late`, the least duration that would have been enough.
    pub seconds: Option<f64>,
    /// For `Sighted`, the agent that has come within range.
    pub other: Option<AgentId>,
}

/// What an [`Event`] tells.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum EventKind {
    /// The agent has reached its goal, its place in the crowd round the goal, or its slot.
    Arrived,
    /// No path leads to the agent's goal. The agent goes as near as it can, and on if a path opens.
    Blocked,
    /// The agent has reached its exit and is gone from the world.
    Left,
    /// The agent has got onto a link, such as a ladder.
    EnteredLink,
    /// The agent has reached the link's other end.
    LeftLink,
    /// The agent's formation cannot change shape in the time given, and this agent has the farthest
    /// to go.
    Late,
    /// The agent has stopped for another, as its order's `stop_for` asks.
    Sighted,
}
