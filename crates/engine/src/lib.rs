#![doc = include_str!("../README.md")]

mod agents;
mod axes;
mod band;
mod crowd;
mod error;
mod event;
mod figure;
mod flight;
mod formation;
mod groups;
mod placement;
mod quarry;
mod routing;
mod step;
mod task;
mod traits;
mod words;
mod world;

pub use agents::{AgentId, Gait};
pub use axes::Axes;
pub use band::flock::{FlockView, Gaze};
pub use error::Error;
pub use event::{Event, EventKind};
pub use formation::FormationView;
pub use groups::GroupId;
pub use muster_avoid::Lanes;
pub use muster_nav::{
    Area, Doubt, Ground, Invalid, Level, Link, LinkId, Mesh, Method, Obstacle, ObstacleId, Point,
    Route, TileMap, Zone, ZoneId,
};
pub use step::{Crossing, Stage};
#[doc(hidden)]
pub use words::ShapeFile;
pub use words::{
    Form, Go, Group, Kind, Order, Part, Patrol, Recovery, Rule, Settings, Shape, Spread,
};
pub use world::{SnapshotError, Who, World};

/// The most agents that one world holds.
pub const MOST_AGENTS: usize = 4_000_000;

#[cfg(doctest)]
#[doc = include_str!("../../../README.md")]
struct FrontPage;
