#![doc = include_str!("../README.md")]

// The layers, lowest first. Each imports only those before it, as `tests/layers.rs` checks.
mod types;

mod spec;

mod state;

mod path;

mod goal;

mod behaviour;

mod solver;

mod world;

mod snapshot;

pub use behaviour::formation::FormationView;
pub use muster_nav::{
    Area, Body, Doubt, Ground, Hit, Invalid, Level, Link, LinkId, Mesh, Method, Obstacle,
    ObstacleId, PieceId, Point, Region, Route, Search, TileMap, WaypointGraph, Zone, ZoneId,
};
pub use solver::Crossing;
pub use spec::{
    Act, Colour, Form, Go, Group, Kind, Order, Part, Patrol, Recovery, Rule, Settings, Shape,
    Spread,
};
pub use types::{
    Action, AgentId, Axes, Error, Event, EventKind, Gait, GroupId, MOST_AGENTS, Performance,
    Playback, SnapshotError,
};
pub use world::{Stage, Who, World};

// For Muster's other crates. What is hidden may change in any release.
#[doc(hidden)]
pub use {
    behaviour::flock::{BoidView, FlockView},
    muster_avoid::Lanes,
    spec::{OrderKeys, ShapeFile, VerbKeys},
};
