#![doc = include_str!("../README.md")]

mod agents;
mod crowd;
mod error;
mod event;
mod formation;
mod groups;
mod placement;
mod routing;
mod step;
mod task;
mod words;
mod world;

pub use agents::{AgentId, Gait};
pub use error::Error;
pub use event::{Event, EventKind};
pub use formation::FormationView;
pub use groups::GroupId;
pub use muster_avoid::Lanes;
pub use muster_nav::{Area, Ground, Invalid, Obstacle, ObstacleId, Point, Route, TileMap};
pub use step::Stage;
pub use words::{Go, Group, Kind, Order, Recovery, Settings, Shape};
pub use world::{Who, World};

/// The most agents that one world holds.
pub const MOST_AGENTS: usize = 4_000_000;

#[allow(dead_code)]
pub(crate) fn knob(name: &'static str, default: f64) -> f64 {
    static ALL: std::sync::OnceLock<Vec<(String, f64)>> = std::sync::OnceLock::new();
    let all = ALL.get_or_init(|| {
        std::env::vars()
            .filter_map(|(k, v)| Some((k.strip_prefix("K_")?.to_owned(), v.parse().ok()?)))
            .collect()
    });
    all.iter().find(|(k, _)| k == name).map_or(default, |e| e.1)
}
