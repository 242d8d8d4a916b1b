//! The cache of a snapshot: the live state, with which the same engine goes on bit for bit.

use std::borrow::Cow;

use muster_nav::Terrain;
use muster_nav::internal::{PolygonRef, StoredGround};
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

/// The layers of a [`World`], less the ground, the meshes, the events and the agents' bulkiest columns.
#[derive(Serialize, Deserialize)]
pub(super) struct Cache<'a> {
    state: Cow<'a, State>,
    paths: Cow<'a, Paths>,
    goals: Cow<'a, Goals>,
    behaviours: Cow<'a, Behaviours>,
    solver: Cow<'a, Solver>,
    edits: Cow<'a, [GroundEdit]>,
    /// By row, the rank of the polygon that the agent is on.
    polygons: Vec<Option<u32>>,
}

impl<'a> Cache<'a> {
    pub fn of(world: &'a World) -> Self {
        let World {
            state,
            paths,
            goals,
            behaviours,
            solver,
            edits,
            events: _,
            proximity: _,
            row_bounds: _,
        } = world;
        let context = state.context(0.0);
        let rank = |row: usize| Some(context.mesh(row).rank_of(context.agents.mesh_point(row)?));
        Self {
            polygons: (0..state.agents.len()).map(rank).collect(),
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
        at_hand: Option<&Terrain>,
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
            proximity: Default::default(),
        };
        core.agents.move_into(&mut world.state.agents);
        world.state.terrain = ground.lay_under(world.state.terrain, at_hand)?;
        if world.unsound_part().is_some() || self.polygons.len() != world.state.agents.len() {
            return None;
        }
        let State { agents, terrain, .. } = &mut world.state;
        for (row, rank) in
            self.polygons.into_iter().enumerate().filter_map(|(row, it)| Some((row, it?)))
        {
            let at = terrain.current(agents.traits[row].mesh).at_rank(rank, agents.point(row))?;
            agents.location[row].polygon = Some(PolygonRef::of(at));
        }
        Some(world)
    }
}
