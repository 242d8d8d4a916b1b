#![doc = include_str!("../README.md")]

mod agents;
mod band;
mod columns;
mod crowd;
mod flight;
mod formation;
mod groups;
mod headway;
mod placement;
mod quarry;
mod routing;
mod spec;
mod step;
mod task;
mod traits;
mod types;
mod world;

pub use formation::FormationView;
pub use muster_nav::{
    Area, Body, Doubt, Ground, Hit, Invalid, Level, Link, LinkId, Mesh, Method, Obstacle,
    ObstacleId, Point, Region, Route, Search, TileMap, WaypointGraph, Zone, ZoneId,
};
pub use spec::{
    Form, Go, Group, Kind, Order, Part, Patrol, Recovery, Rule, Settings, Shape, Spread,
};
pub use step::{Crossing, Stage};
pub use types::{
    AgentId, Axes, Error, Event, EventKind, Gait, GroupId, MOST_AGENTS, SnapshotError,
};
pub use world::{Who, World};

// For Muster's other crates. What is hidden may change in any release.
#[doc(hidden)]
pub use {
    band::flock::{FlockView, Gaze},
    muster_avoid::Lanes,
    spec::{OrderKeys, ShapeFile, VerbKeys},
};
