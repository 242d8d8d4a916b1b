//! One frame of a shot, and the agents in it.

use muster::{EventKind, Gait};
use muster_geom::{Bounds, DVec2};
use serde::Serialize;

use crate::model::AnimationState;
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
    /// The bounding box of all agents' discs, seen from above.
    pub fn bounds(&self) -> Bounds {
        let disc = |agent: &AgentSample| {
            Bounds::of([DVec2::from_slice(&agent.position)]).grown(agent.radius)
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
    /// The collision radius.
    pub radius: f64,
    /// The agent's model, size and colour.
    pub appearance: Appearance,
    /// The playback state of the model's clips.
    pub animation: AnimationState,
}

/// An agent's model, size and colour, which are fixed when the agent spawns.
#[derive(Clone, Copy, Debug, Default, Serialize)]
pub struct Appearance {
    /// An index into [`ShotInfo::models`](crate::ShotInfo::models).
    pub model: u32,
    /// The height, or a flyer's wingspan, in metres.
    pub size: f32,
    /// The group in which the agent spawned, and whose colour it has.
    pub home_group: u32,
}
