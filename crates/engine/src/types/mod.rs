//! The small public types that every other layer uses.

mod action;
mod axes;
mod error;
mod event;
mod gait;
mod ids;

pub use action::{Action, Performance, Playback};
pub use axes::Axes;
pub use error::{Error, SnapshotError};
pub use event::{Event, EventKind};
pub use gait::Gait;
pub use ids::{AgentId, GroupId};

/// The most agents that one world holds.
pub const MOST_AGENTS: usize = 4_000_000;
