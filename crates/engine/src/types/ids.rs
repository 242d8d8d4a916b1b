use serde::{Deserialize, Serialize};

/// Names an agent of one world. No id is used twice, so a stale one is always noticed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct AgentId(pub(crate) u64);

impl AgentId {
    /// Agents are numbered from 0, in the order in which they were added.
    pub fn number(self) -> u64 {
        self.0
    }
}

/// Names a group of one world. No id is used twice, so a stale one is always noticed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct GroupId(pub(crate) u32);

impl GroupId {
    /// Groups are numbered from 0, in the order in which they were added.
    pub fn number(self) -> u32 {
        self.0
    }
}

/// A group's number is its party, to which a [`Zone`](crate::Zone) can be closed.
impl From<GroupId> for u32 {
    fn from(group: GroupId) -> Self {
        group.0
    }
}
