//! The cache of a snapshot: the live state, with which the same engine goes on bit for bit.

use std::borrow::Cow;

use muster_nav::Level;
use muster_nav::internal::StoredGround;
use serde::de::Error as _;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::core::Core;
use crate::behaviour::Behaviours;
use crate::goal::Goals;
use crate::path::{GroundEdit, Paths};
use crate::solver::Solver;
use crate::state::State;
use crate::world::World;

/// The revision is a hash of the example scenes' trajectories and states, which a test keeps up to date. So two
/// builds that move or store agents differently have different stamps, even under one version number.
const ENGINE_VERSION: &str =
    concat!("muster-engine ", env!("CARGO_PKG_VERSION"), " ", include_str!("revision.txt"));

/// Is written as this engine's version, and cannot be read from any other.
pub(super) struct EngineStamp;

impl Serialize for EngineStamp {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(ENGINE_VERSION)
    }
}

impl<'de> Deserialize<'de> for EngineStamp {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let is_own = String::deserialize(deserializer)? == ENGINE_VERSION;
        is_own.then_some(Self).ok_or_else(|| D::Error::custom("another engine wrote the cache"))
    }
}

/// The layers of a [`World`], less the ground, the events and the agents' bulkiest columns.
#[derive(Serialize, Deserialize)]
pub(super) struct Cache<'a> {
    state: Cow<'a, State>,
    paths: Cow<'a, Paths>,
    goals: Cow<'a, Goals>,
    behaviours: Cow<'a, Behaviours>,
    solver: Cow<'a, Solver>,
    edits: Cow<'a, [GroundEdit]>,
}

impl<'a> Cache<'a> {
    pub fn of(world: &'a World) -> Self {
        let World { state, paths, goals, behaviours, solver, edits, events: _, row_bounds: _ } =
            world;
        Self {
            state: Cow::Borrowed(state),
            paths: Cow::Borrowed(paths),
            goals: Cow::Borrowed(goals),
            behaviours: Cow::Borrowed(behaviours),
            solver: Cow::Borrowed(solver),
            edits: Cow::Borrowed(edits),
        }
    }

    /// None if the cache is of no use: its level bakes differently here, or it contradicts itself.
    pub fn into_world(
        self,
        ground: &StoredGround<'_>,
        level_at_hand: Option<&Level>,
        core: Core<'_>,
    ) -> Option<World> {
        let mut world = World {
            row_bounds: Default::default(),
            state: self.state.into_owned(),
            paths: self.paths.into_owned(),
            goals: self.goals.into_owned(),
            behaviours: self.behaviours.into_owned(),
            solver: self.solver.into_owned(),
            edits: self.edits.into_owned(),
            events: core.events.into_owned(),
        };
        core.agents.move_into(&mut world.state.agents);
        let is_usable = ground.lay_under(&mut world.state.terrain, level_at_hand)
            && world.unsound_part().is_none();
        is_usable.then_some(world)
    }
}
