//! Reads Muster scene files and plays them.
//!
//! This crate is a part of Muster's insides, and may change in any release.

mod fault;
mod play;
mod read;
mod scene;
mod source;
mod staging;
mod survey;

pub use fault::Fault;
pub use play::{Player, capture};
pub use read::level::{LevelOptions, Up};
pub use read::phrase::Phrase;
pub use scene::Scene;
pub use source::{Folder, Resolver};
pub use survey::Survey;
