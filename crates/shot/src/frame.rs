//! One moment of a shot.

use muster::{EventKind, Gait};
use muster_geom::{Bounds, DVec2};
use serde::{Deserialize, Serialize};

use crate::model::AnimationState;
use crate::{CameraPose, OverlayGeometry};

/// One moment of a shot.
#[derive(Clone, Debug, Default)]
pub struct Frame {
    /// 0 at the scene's start.
    pub index: u64,
    /// In seconds.
    pub time: f64,
    /// Those who are in the world, by id.
    pub agents: Vec<AgentSample>,
    /// Empty unless it was asked for.
    pub overlays: OverlayGeometry,
    /// One for each of [`ShotInfo::cameras`](crate::ShotInfo::cameras).
    pub cameras: Vec<CameraPose>,
    /// What has happened since the frame before.
    pub events: Vec<AgentEvent>,
    /// In the last frame, the groups that no way leads to their goal.
    pub cut_off: Vec<u32>,
}

impl Frame {
    /// Holds all bodies, seen from above.
    pub fn bounds(&self) -> Bounds {
        let body =
            |it: &AgentSample| Bounds::of([DVec2::from_slice(&it.position)]).grown(it.radius);
        self.agents.iter().map(body).fold(Bounds::EMPTY, Bounds::union)
    }
}

/// An agent has arrived, left or found its way blocked.
#[derive(Clone, Copy, Debug)]
pub struct AgentEvent {
    /// Which of these.
    pub kind: EventKind,
    /// The agent.
    pub id: u64,
    /// Its group.
    pub group: u32,
    /// In seconds.
    pub time: f64,
}

/// One agent at one moment. Units are metres, seconds and degrees.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct AgentSample {
    /// Never used twice in a shot.
    pub id: u64,
    /// An index into [`ShotInfo::groups`](crate::ShotInfo::groups).
    pub group: u32,
    /// Of its feet.
    pub position: [f64; 3],
    /// In m/s.
    pub velocity: [f64; 3],
    /// Heading, pitch and roll.
    pub attitude: [f64; 3],
    /// The animation that suits it.
    pub gait: Gait,
    /// From 0 to 1 over a stride.
    pub phase: f64,
    /// Of its body.
    pub radius: f64,
    /// What it looks like.
    #[serde(rename = "dress")]
    pub appearance: Appearance,
    /// Where it is in its model's clips.
    #[serde(rename = "footwork")]
    pub animation: AnimationState,
}

/// What an agent looks like, from its entry to its exit.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct Appearance {
    /// An index into [`ShotInfo::models`](crate::ShotInfo::models).
    pub model: u32,
    /// Its height, or a flyer's wingspan, in metres.
    pub size: f32,
}
