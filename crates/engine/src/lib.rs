#![doc = include_str!("../README.md")]

mod agents;
mod axes;
mod band;
mod columns;
mod crowd;
mod error;
mod event;
mod figure;
mod flight;
mod formation;
mod groups;
mod headway;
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
pub use error::Error;
pub use event::{Event, EventKind};
pub use formation::FormationView;
pub use groups::GroupId;
pub use muster_nav::{
    Area, Body, Doubt, Ground, Hit, Invalid, Level, Link, LinkId, Mesh, Method, Obstacle,
    ObstacleId, Point, Region, Route, Search, TileMap, WaypointGraph, Zone, ZoneId,
};
pub use step::{Crossing, Stage};
pub use words::{
    Form, Go, Group, Kind, Order, Part, Patrol, Recovery, Rule, Settings, Shape, Spread,
};
pub use world::{SnapshotError, Who, World};

// For Muster's other crates. What is hidden may change in any release.
#[doc(hidden)]
pub use {
    band::flock::{FlockView, Gaze},
    muster_avoid::Lanes,
    words::ShapeFile,
};

/// The most agents that one world holds.
pub const MOST_AGENTS: usize = 4_000_000;
