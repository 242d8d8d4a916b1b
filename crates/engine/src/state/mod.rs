//! What a world knows about its agents, groups and orders, apart from how they are steered.

mod acting;
mod agents;
mod buffers;
mod columns;
mod context;
mod control;
mod cues;
mod desired;
mod flight;
mod footprint;
mod groups;
mod location;
mod orders;
mod parties;
mod pose;
mod spawner;
mod traits;
mod turning;
mod window;

use muster_nav::Terrain;
use serde::{Deserialize, Serialize};

pub(crate) use self::acting::{Acting, ActionNames};
pub(crate) use self::agents::{AgentRow, Agents};
pub(crate) use self::buffers::StepBuffers;
pub(crate) use self::columns::{ColumnStorage, PerAgent, Sparse, per_run};
pub(crate) use self::context::{AgentView, Context, STEPS_PER_REPLAN, STEPS_PER_REVIEW, Tick};
pub(crate) use self::control::{Control, OwnSteering, Watch};
pub(crate) use self::cues::{CueRecord, CuedOrder, Cues, Waiter};
pub(crate) use self::desired::{Compliance, DesiredMotion, Seniority};
pub(crate) use self::flight::{Flight, GRAVITY, turn_towards};
pub(crate) use self::footprint::Footprint;
pub(crate) use self::groups::{GroupState, Groups};
pub(crate) use self::location::Location;
pub(crate) use self::orders::{IssuedOrder, OrderProgress, QueuedOrder};
pub(crate) use self::parties::Parties;
pub(crate) use self::pose::Pose;
pub(crate) use self::spawner::Spawner;
pub(crate) use self::traits::Traits;
pub(crate) use self::turning::{
    SNAP_TURN_DEGREES, STRIDING_SPEED_SHARE, TURN_SMOOTHING_PER_SECOND,
};
pub(crate) use self::window::Window;
use crate::types::Event;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct State {
    pub terrain: Terrain,
    pub agents: Agents,
    pub groups: Groups,
    /// In seconds.
    pub time: f64,
    pub step_count: u64,
    pub order_count: u64,
    pub seed: u64,
    pub action_names: ActionNames,
    pub cues: Cues,
    /// Oldest first.
    pub queue: Vec<QueuedOrder>,
    /// What orders have caused since the last step, for the next one to report.
    pub events_due: Vec<Event>,
}

impl State {
    /// Brings the airspace up to date, if anything flies.
    pub fn update_air(&mut self) {
        if self.groups.all.iter().any(|group| group.traits.flies()) {
            self.terrain.updated_air();
        }
    }

    pub fn new(terrain: Terrain) -> Self {
        let (agents, groups, action_names, cues, queue, events_due) = Default::default();
        Self {
            terrain,
            agents,
            groups,
            time: 0.0,
            step_count: 0,
            order_count: 0,
            seed: 0,
            action_names,
            cues,
            queue,
            events_due,
        }
    }

    /// The read-only view for a step of `dt` seconds. Between steps, `dt` is 0.
    pub fn context(&self, dt: f64) -> Context<'_> {
        Context {
            agents: self.agents.view(),
            groups: &self.groups,
            terrain: &self.terrain,
            time: self.time,
            dt,
            step: self.step_count,
        }
    }
}
