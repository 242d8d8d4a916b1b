//! One moment of a shot.

use muster::{EventKind, Gait};
use muster_geom::{Bounds, DVec2};
use serde::{Deserialize, Serialize};

use crate::model::Footwork;
use crate::{View, Workings};

/// One moment of a shot.
#[derive(Clone, Debug, Default)]
pub struct Frame {
    /// 0 at the scene's start.
    pub index: u64,
    /// In seconds.
    pub time: f64,
    /// Those who are in the world, by id.
    pub figures: Vec<Figure>,
    /// Empty unless it was asked for.
    pub workings: Workings,
    /// One for each of [`Set::cameras`](crate::Set::cameras).
    pub views: Vec<View>,
    /// What has happened since the frame before.
    pub news: Vec<News>,
    /// In the last frame, the groups that no way leads to their goal.
    pub cut_off: Vec<u32>,
}

impl Frame {
    /// Holds all bodies, seen from above.
    pub fn bounds(&self) -> Bounds {
        let body = |it: &Figure| Bounds::of([DVec2::from_slice(&it.position)]).grown(it.radius);
        self.figures.iter().map(body).fold(Bounds::EMPTY, Bounds::union)
    }
}

/// An agent has arrived, left or found its way blocked.
#[derive(Clone, Copy, Debug)]
pub struct News {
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
pub struct Figure {
    /// Never used twice in a shot.
    pub id: u64,
    /// An index into [`Set::groups`](crate::Set::groups).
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
    pub dress: Dress,
    /// Where it is in its model's clips.
    pub footwork: Footwork,
}

/// What an agent looks like, from its entry to its exit.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct Dress {
    /// An index into [`Set::models`](crate::Set::models).
    pub model: u32,
    /// Its height, or a flyer's wingspan, in metres.
    pub size: f32,
}
