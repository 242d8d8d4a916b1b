use muster_nav::{LinkId, Point};
use serde::{Deserialize, Serialize};

use super::{AgentId, GroupId};

/// Something that happened to an agent during a step.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Event {
    /// What happened.
    pub kind: EventKind,
    /// To whom.
    pub agent: AgentId,
    /// The agent's group.
    pub group: GroupId,
    /// Where the agent was.
    pub at: Point,
    /// The link that it entered or left.
    pub link: Option<LinkId>,
    /// For `Late`, the least duration that would have done.
    pub seconds: Option<f64>,
}

/// What an [`Event`] tells.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum EventKind {
    /// It has reached its goal, its place in the crowd round the goal, or its slot.
    Arrived,
    /// No way leads to its goal. It goes as near as it can, and on from there if a way opens.
    Blocked,
    /// It has reached its exit and is gone from the world.
    Left,
    /// It has got onto a link, such as a ladder.
    EnteredLink,
    /// It has reached the link's other end.
    LeftLink,
    /// Its formation cannot change shape in the time given, and it has the farthest to go.
    Late,
}
