//! The world as bytes, and back.
//!
//! State is stored by deriving `Serialize` and `Deserialize`; `docs/architecture.md` has the rules
//! that keep old snapshots opening.

use muster_nav::internal::StoredGround;
use muster_nav::{Level, Terrain};
use muster_store::{Format, Refusal};
use serde::{Deserialize, Serialize, Serializer};

use super::World;
use crate::agents::Agents;
use crate::groups::Groups;
use crate::routing::{Edit, Router};
use crate::step::Scratch;
use crate::{Crossing, Error, Event, SnapshotError};

/// Each release that stores anything new raises the version, so that earlier ones refuse it.
const FORMAT: Format = Format { magic: b"MUSTERWORLD", version: 1 };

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

/// The fields of [`World`] again, so that it need not be `Serialize` in public.
#[derive(Serialize, Deserialize)]
#[serde(remote = "World")]
struct State {
    terrain: Terrain,
    edits: Vec<Edit>,
    crossings: Vec<Crossing>,
    agents: Agents,
    groups: Groups,
    router: Router,
    events: Vec<Event>,
    #[serde(skip)]
    scratch: Scratch,
    time: f64,
    steps: u64,
    orders: u64,
    seed: u64,
}

#[derive(Serialize)]
struct Written<'a> {
    ground: StoredGround<'a>,
    #[serde(serialize_with = "write_state")]
    state: &'a World,
}

fn write_state<S: Serializer>(world: &&World, serializer: S) -> Result<S::Ok, S::Error> {
    State::serialize(world, serializer)
}

#[derive(Deserialize)]
struct Read<'a> {
    #[serde(borrow)]
    ground: StoredGround<'a>,
    #[serde(with = "State")]
    state: World,
}

impl World {
    /// The whole world as bytes, with a version and a checksum. A world that is restored from them,
    /// on any platform, goes on bit for bit as this one. Later releases read them too.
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
        FORMAT.write(&self.written(self.ground().as_level().map(Level::to_bytes).as_deref()))
    }

    /// A snapshot without the triangles of a 3D level, for rollback. Only [`World::restore`] on a
    /// world with that level reads it. On any other ground it is the same as [`World::snapshot`].
    pub fn snapshot_without_level(&self) -> Vec<u8> {
        FORMAT.write(&self.written(None))
    }

    /// The world that a snapshot holds. Ids from the original name the same things in it.
    ///
    /// The checksum catches damage, and not forgery: take snapshots only from peers that you trust.
    pub fn from_snapshot(bytes: &[u8]) -> Result<Self, Error> {
        Self::read(bytes, None)
    }

    /// Becomes the world that a snapshot holds, and keeps its own lanes and buffers. Ids that were
    /// given out after the snapshot will be given out again.
    pub fn restore(&mut self, bytes: &[u8]) -> Result<(), Error> {
        let mut restored = Self::read(bytes, self.ground().as_level())?;
        restored.terrain.reuse_air(&mut self.terrain);
        *self = Self { scratch: self.scratch.hand_over(), ..restored };
        Ok(())
    }

    /// A hash of the state: the ground, the agents, and their orders and plans. Worlds that got the
    /// same calls from the same release have the same hash, on any platform, threads and lanes.
    pub fn state_hash(&self) -> u64 {
        muster_store::hash(&self.written(None))
    }

    fn written<'a>(&'a self, level: Option<&'a [u8]>) -> Written<'a> {
        Written { ground: StoredGround::of(&self.terrain, level), state: self }
    }

    fn read(bytes: &[u8], at_hand: Option<&Level>) -> Result<Self, Error> {
        let Read { ground, mut state } = FORMAT.read(bytes).map_err(SnapshotError::from)?;
        if !ground.lay_under(&mut state.terrain, at_hand) {
            return Err(SnapshotError::OtherLevel.into());
        }
        let refuse = |part| SnapshotError::Unreadable(format!("its {part} cannot be so")).into();
        state.unsound_part().map_or(Ok(state), |part| Err(refuse(part)))
    }
}
