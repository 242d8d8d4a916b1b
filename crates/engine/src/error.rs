use crate::{AgentId, GroupId, Invalid, LinkId, ObstacleId, SnapshotError, ZoneId};

/// Why the world refused a call. A refused call changes nothing.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A value cannot be used.
    #[error(transparent)]
    Invalid(#[from] Invalid),
    /// The agent has left or was removed.
    #[error("agent {} is no longer in the world; take its id from `World::ids`", .0.number())]
    StaleAgent(AgentId),
    /// The group was removed.
    #[error("group {} is no longer in the world; take its id from `World::groups`", .0.number())]
    StaleGroup(GroupId),
    /// The obstacle was removed.
    #[error("the obstacle is no longer in the world; take its id from `World::obstacles`")]
    StaleObstacle(ObstacleId),
    /// The zone was removed.
    #[error("the zone is no longer in the world; forget its id once it is removed")]
    StaleZone(ZoneId),
    /// The link was removed.
    #[error("the link is no longer in the world; forget its id once it is removed")]
    StaleLink(LinkId),
    /// A snapshot cannot be restored.
    #[error(transparent)]
    Snapshot(#[from] SnapshotError),
}
