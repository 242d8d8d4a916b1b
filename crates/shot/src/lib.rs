//! The plain data that a Muster run hands to an exporter: one [`Set`], and then each [`Frame`].
//!
//! This crate is a part of Muster's insides, and may change in any release.

mod camera;
mod frame;
pub mod model;
mod set;
mod workings;

pub use self::camera::{Camera, View};
pub use self::frame::{Dress, Figure, Frame, News};
pub use self::set::{Fixture, Prop, Set, usual_colour};
pub use self::workings::{Overlays, Workings, field_of_view};
