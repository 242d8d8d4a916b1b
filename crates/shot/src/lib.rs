//! The plain data that a Muster run hands to an exporter: one [`ShotInfo`], and then each [`Frame`].
//!
//! This crate is a part of Muster's insides, and may change in any release.

mod camera;
mod frame;
mod info;
pub mod model;
mod overlays;

pub use self::camera::{Camera, CameraPose};
pub use self::frame::{AgentEvent, AgentSample, Appearance, Frame, GroupStatus};
pub use self::info::{Fixture, Prop, ShotInfo, default_colour};
pub use self::overlays::{OverlayGeometry, Overlays, field_of_view};
