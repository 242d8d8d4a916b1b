//! Reads Muster scene files and plays them.
//!
//! This crate is a part of Muster's insides, and may change in any release.

mod fault;
mod play;
mod read;
mod scene;
mod source;

pub use fault::Fault;
pub use play::Player;
pub use scene::Scene;
pub use source::{Folder, Resolver};
