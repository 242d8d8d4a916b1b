use muster_nav::{Invalid, LinkId, ObstacleId, PieceId, ZoneId};

use super::{AgentId, GroupId};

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
    /// The piece of a level was removed.
    #[error("the piece is no longer in the world; take its id from `World::pieces`")]
    StalePiece(PieceId),
    /// A snapshot cannot be restored.
    #[error(transparent)]
    Snapshot(#[from] SnapshotError),
}

/// Why a snapshot was refused.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum SnapshotError {
    /// The bytes are something else.
    #[error("this is not such a snapshot; pass the bytes that `snapshot` gave, unchanged")]
    Foreign,
    /// The bytes were cut short or changed.
    #[error("the snapshot is damaged; take or fetch it again")]
    Damaged,
    /// A later release wrote it, in this version of the format.
    #[error("the snapshot has version {0}, from a newer Muster; upgrade Muster")]
    Newer(u32),
    /// The bytes are intact, but lack what this release needs or contradict themselves.
    #[error("the snapshot cannot be read ({0}); restore it with the Muster that took it")]
    Unreadable(String),
    /// The snapshot was taken without its level, and the world has another level.
    #[error("the snapshot was taken without its level; restore it into a world on that level")]
    OtherLevel,
    /// The snapshot is of a player of another scene.
    #[error("the snapshot is of another scene; load that scene, unchanged, to restore it")]
    OtherScene,
}
