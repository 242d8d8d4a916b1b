//! What a game puts on its entities, and what the plugin answers with.

use bevy_ecs::prelude::*;
use bevy_math::Vec3;
use bevy_transform::prelude::Transform;

/// The ground of the world, in the world's own axes. Nothing enters before there is one.
///
/// A new or changed ground starts a new world, and despawns the entities that were in the old one.
#[derive(Component, Clone, Debug, Default)]
pub struct Ground {
    /// Flat ground, a tile map or a level.
    pub ground: muster::Ground,
    /// The seed of all that is random in the world.
    pub seed: u64,
}

impl From<muster::Ground> for Ground {
    fn from(ground: muster::Ground) -> Self {
        Self { ground, seed: 0 }
    }
}

/// Triangles that are added to a ground that is a level, in the entity's own space and wound as in a
/// Bevy mesh. The piece follows the entity's transform.
#[derive(Component, Clone, Debug)]
#[require(Transform)]
pub struct Piece(pub Vec<[Vec3; 3]>);

/// Something solid and upright, centred on the entity as Bevy's shapes are. It follows the entity's
/// translation, scale, and rotation about y.
#[derive(Component, Clone, Copy, Debug, PartialEq)]
#[require(Transform)]
pub enum Obstacle {
    /// A box of this size, in metres.
    Cuboid(Vec3),
    /// A round tower.
    Cylinder {
        /// In metres.
        radius: f32,
        /// In metres.
        height: f32,
    },
}

/// A group, which is read once, as it enters. Each member that it brings along gets a new entity with
/// an [`Agent`]. Despawning the group despawns its members.
#[derive(Component, Clone, Debug)]
pub struct Group(pub muster::Group);

/// A member of a group. It enters at its entity's translation, and from then on the plugin writes its
/// translation and rotation, so the entity should have no parent. It is despawned when the agent leaves
/// the world.
#[derive(Component, Clone, Copy, Debug, PartialEq, Eq)]
#[require(Transform)]
pub struct Agent {
    /// The entity with the [`Group`]. The plugin updates it after a split or a merge.
    pub group: Entity,
}

/// What the world calls an entity that has entered it: an `Id<AgentId>`, `Id<GroupId>`,
/// `Id<ObstacleId>` or `Id<PieceId>`.
#[derive(Component, Clone, Copy, Debug, PartialEq, Eq)]
pub struct Id<T: Send + Sync + 'static>(pub(crate) T);

impl<T: Copy + Send + Sync> Id<T> {
    /// The id, for the calls of [`Muster`](crate::Muster).
    pub fn get(&self) -> T {
        self.0
    }
}

/// Why the world refused this entity, or its last change. The error is logged too. A group or an agent
/// is tried again when this is removed, and any other entity when it changes.
#[derive(Component, Clone, Debug, PartialEq)]
pub struct Refused(pub muster::Error);

/// Something that happened to an agent in a step. It is both written as a message and triggered on the
/// agent's entity, before an agent that has left is despawned.
#[derive(Message, EntityEvent, Clone, Copy, Debug, PartialEq)]
pub struct AgentEvent {
    /// The agent's entity.
    pub entity: Entity,
    /// What happened, and where.
    pub event: muster::Event,
}
