//! The world as bytes, and back.
//!
//! A snapshot has two parts. The core is a few explicit types, which every later release reads. The
//! cache is the live state as it is, and only the engine that wrote it reads it. So any field outside
//! `core.rs`, `orders.rs` and `version1.rs` can change freely.

mod acting;
mod cache;
mod capture;
mod core;
mod orders;
mod rebuild;
mod recast;
mod soundness;
#[cfg(test)]
mod tests;
mod version1;

use muster_nav::internal::StoredGround;
use muster_nav::{Level, Terrain};
use muster_store::{Format, Refusal};
use serde::{Deserialize, Serialize};

use self::cache::{Cache, EngineStamp};
use self::core::{AgentColumns, Core};
use crate::types::{Error, SnapshotError};
use crate::world::World;

/// A release that adds to the core raises the version, so that earlier releases refuse its snapshots.
const FORMAT: Format = Format { magic: b"MUSTERWORLD", version: 3 };

#[derive(Serialize, Deserialize)]
struct Snapshot<'a> {
    #[serde(borrow)]
    ground: StoredGround<'a>,
    core: Core<'a>,
    /// Stands before the cache, so that another engine stops reading here.
    engine: EngineStamp,
    cache: Cache<'a>,
}

/// What every release reads of a [`Snapshot`].
#[derive(Deserialize)]
struct WithoutCache<'a> {
    #[serde(borrow)]
    ground: StoredGround<'a>,
    core: Core<'a>,
}

#[doc(hidden)]
impl From<Refusal> for SnapshotError {
    fn from(refusal: Refusal) -> Self {
        match refusal {
            Refusal::Foreign => Self::Foreign,
            Refusal::Newer(version) => Self::Newer(version),
            Refusal::Damaged => Self::Damaged,
            Refusal::Unfit(cause) => Self::Unreadable(cause),
        }
    }
}

impl World {
    /// The whole world as bytes, with a version and a checksum. Restored by the same release, on any
    /// platform, it goes on bit for bit as this one. A later release restores it too: there the agents
    /// plan anew, and carry out their orders.
    ///
    /// ```
    /// use muster::{Go, Ground, Group, World};
    ///
    /// let mut world = World::new(Ground::endless())?;
    /// let pair = world.add_group(Group::crowd().positions([[0.0, 0.0], [1.0, 0.0]]))?;
    /// world.order(pair, Go::to([9.0, 0.0]))?;
    /// let saved = world.snapshot();
    /// world.step(0.5);
    /// let hash = world.state_hash();
    ///
    /// world.restore(&saved)?;
    /// world.step(0.5);
    /// assert_eq!(world.state_hash(), hash);
    /// # Ok::<(), muster::Error>(())
    /// ```
    pub fn snapshot(&self) -> Vec<u8> {
        self.write(self.ground().as_level().map(Level::to_bytes).as_deref())
    }

    /// A snapshot without the triangles of a 3D level, for rollback. Only [`World::restore`] on a
    /// world with that level reads it. It does hold the level's pieces. On any other ground it is the
    /// same as [`World::snapshot`].
    pub fn snapshot_without_level(&self) -> Vec<u8> {
        self.write(None)
    }

    /// The world that a snapshot holds. Ids from the original name the same things in it.
    pub fn from_snapshot(bytes: &[u8]) -> Result<Self, Error> {
        Ok(Self::read(bytes, None)?)
    }

    /// Becomes the world that a snapshot holds, and keeps its own lanes and buffers. Ids that were
    /// given out after the snapshot will be given out again.
    pub fn restore(&mut self, bytes: &[u8]) -> Result<(), Error> {
        let mut restored = Self::read(bytes, Some(&self.state.terrain))?;
        let terrains = [&restored.state.terrain, &self.state.terrain];
        restored.paths.planner.reuse_searches(&self.paths.planner, terrains);
        restored.solver.reuse_buffers(&mut self.solver);
        *self = restored;
        Ok(())
    }

    /// A hash of the state: the ground, the agents, and their orders and plans. Worlds that got the
    /// same calls from the same release have the same hash, on any platform, threads and lanes.
    pub fn state_hash(&self) -> u64 {
        let ground = StoredGround::of(&self.state.terrain, None);
        muster_store::hash(&(
            ground,
            AgentColumns::of(&self.state.agents),
            &self.events,
            Cache::of(self),
        ))
    }

    fn write(&self, level: Option<&[u8]>) -> Vec<u8> {
        FORMAT.write(&Snapshot {
            ground: StoredGround::of(&self.state.terrain, level),
            core: capture::core_of(self),
            engine: EngineStamp,
            cache: Cache::of(self),
        })
    }

    fn read(bytes: &[u8], at_hand: Option<&Terrain>) -> Result<Self, SnapshotError> {
        let document = FORMAT.open(bytes)?;
        let (ground, core) = if document.version == 1 {
            document.read::<version1::SnapshotV1>()?.into_core()?
        } else {
            let cached =
                document.read().ok().and_then(|Snapshot { ground, core, cache, .. }| {
                    cache.into_world(&ground, at_hand, core)
                });
            if let Some(world) = cached {
                return Ok(world);
            }
            let WithoutCache { ground, core } = document.read()?;
            (ground, core)
        };
        rebuild::world_of(ground.bare_terrain(at_hand).ok_or(SnapshotError::OtherLevel)?, core)
    }
}
