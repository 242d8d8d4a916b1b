//! One frame of a shot, and the agents in it.

use glam::DVec3;
use muster::{Action, EventKind, Gait};
use muster_geom::{Bounds, DVec2};
use serde::Serialize;

use crate::model::{AnimationState, RIDER_ID_BIT, Transform, orientation};
use crate::{CameraPose, OverlayGeometry};

/// The state of a shot at one time.
#[derive(Clone, Debug, Default)]
pub struct Frame {
    /// The frame number, which is 0 at the scene's start.
    pub index: u64,
    /// Seconds since the scene's start.
    pub time: f64,
    /// The agents in the world, sorted by id.
    pub agents: Vec<AgentSample>,
    /// The riders on those agents, sorted by id. They are drawn, but are no rows of a table.
    pub riders: Vec<AgentSample>,
    /// The names of the actions, by [`Action::number`].
    pub action_names: Vec<String>,
    /// The debug overlays that were asked for.
    pub overlays: OverlayGeometry,
    /// The pose of each camera in [`ShotInfo::cameras`](crate::ShotInfo::cameras).
    pub cameras: Vec<CameraPose>,
    /// The events since the previous frame.
    pub events: Vec<AgentEvent>,
    /// How far each group is with its orders. Filled only in the last frame.
    pub groups: Vec<GroupStatus>,
}

impl Frame {
    /// All that is drawn: the agents, and then their riders.
    pub fn figures(&self) -> impl Iterator<Item = &AgentSample> {
        self.agents.iter().chain(&self.riders)
    }

    /// The agent that a rider sits on. Any other figure is its own.
    pub fn mount_of<'a>(&'a self, figure: &'a AgentSample) -> &'a AgentSample {
        let row = |id| self.agents.binary_search_by_key(&id, |agent| agent.id).ok();
        figure.mount_id().and_then(row).map_or(figure, |row| &self.agents[row])
    }

    /// An action's name, which is empty for none.
    pub fn action_name(&self, action: Action) -> &str {
        self.action_names.get(action.number() as usize).map_or("", String::as_str)
    }

    /// A box that holds all agents, whichever way they face, seen from above.
    pub fn bounds(&self) -> Bounds {
        let disc = |agent: &AgentSample| {
            Bounds::of([DVec2::from_slice(&agent.position)])
                .grown(agent.radius.max(agent.length / 2.0))
        };
        self.agents.iter().map(disc).fold(Bounds::EMPTY, Bounds::union)
    }
}

/// How far a group is with its orders.
#[derive(Clone, Copy, Debug, Default)]
pub struct GroupStatus {
    /// The group's index.
    pub group: u32,
    /// Whether some member has no path to its goal.
    pub is_cut_off: bool,
    /// When the group last got an order that set it moving. An earlier arrival was at another goal.
    pub sent_at: Option<f64>,
    /// What the present order has members do, as in "patrolling".
    pub activity: Option<&'static str>,
    /// How many members are not done with their order.
    pub busy: usize,
}

/// An agent has arrived, left or found its path blocked.
#[derive(Clone, Copy, Debug)]
pub struct AgentEvent {
    /// What happened.
    pub kind: EventKind,
    /// The agent's id.
    pub id: u64,
    /// The index of the agent's group.
    pub group: u32,
    /// Seconds since the scene's start.
    pub time: f64,
}

/// One agent's state in one frame. Units are metres, seconds and degrees.
#[derive(Clone, Copy, Debug, Serialize)]
pub struct AgentSample {
    /// The agent's id, which is never reused in a shot.
    pub id: u64,
    /// An index into [`ShotInfo::groups`](crate::ShotInfo::groups).
    pub group: u32,
    /// The position of the agent's feet.
    pub position: [f64; 3],
    /// In m/s.
    pub velocity: [f64; 3],
    /// Heading, pitch and roll.
    pub attitude: [f64; 3],
    /// The kind of animation that suits the agent's motion.
    pub gait: Gait,
    /// The stride phase, from 0 to 1.
    pub phase: f64,
    /// What the agent does beside moving.
    pub action: Action,
    /// For how long it has done that; 0 without an action.
    pub action_time: f64,
    /// The collision radius.
    pub radius: f64,
    /// The body's length from nose to tail; twice the radius for a disc.
    pub length: f64,
    /// The agent's model, size and colour.
    pub appearance: Appearance,
    /// The playback state of the model's clips.
    pub animation: AnimationState,
}

impl AgentSample {
    /// From its model's space to the world's.
    pub fn body(&self) -> Transform {
        Transform {
            translation: self.position.into(),
            rotation: orientation(self.attitude),
            scale: DVec3::splat(self.appearance.size.into()),
        }
    }

    /// For a rider, its mount's id.
    pub fn mount_id(&self) -> Option<u64> {
        (self.id & RIDER_ID_BIT != 0).then_some(self.id & !RIDER_ID_BIT)
    }
}

/// An agent's model, size and colour. Only the colour changes after the agent has spawned.
#[derive(Clone, Copy, Debug, Default, Serialize)]
pub struct Appearance {
    /// An index into [`ShotInfo::models`](crate::ShotInfo::models).
    pub model: u32,
    /// The height, or a flyer's wingspan, in metres.
    pub size: f32,
    /// As `0xRRGGBB`.
    pub colour: u32,
    /// The group in which the agent spawned.
    pub home_group: u32,
    /// The agent's number in that group, counted from 0.
    pub member: u32,
}
