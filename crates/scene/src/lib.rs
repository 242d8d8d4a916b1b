//! Reads Muster's scene files, and plays them.
//!
//! ```
//! use muster_scene::Scene;
//!
//! let scene = Scene::load("../../scenes/formations/tower.toml")?;
//! let mut player = scene.play();
//! while player.world().time() < 2.0 {
//!     player.advance()?; // then draw player.world().positions()
//! }
//! # Ok::<(), muster_scene::Fault>(())
//! ```

mod archive;
mod camera_path;
mod camera_rig;
mod fault;
mod file_kind;
mod game;
mod limits;
mod looks;
mod play;
mod read;
mod resolver;
mod retouch;
mod scene;
mod schema;
mod source;
mod survey;

pub use fault::Fault;
pub use play::Player;
pub use resolver::{Folder, Resolver};
pub use scene::Scene;

// For Muster's other crates. What is hidden may change in any release.
#[doc(hidden)]
pub use {
    read::editing::likely_clips,
    read::json::JsonReader,
    read::level::{LevelOptions, Up},
    schema::{form_schema, schema},
    source::text_of,
    survey::Survey,
};

#[cfg(doctest)]
#[doc = include_str!("../../../README.md")]
#[doc = include_str!("../../../docs/rust.md")]
#[doc = include_str!("../../../docs/units.md")]
struct Manual;
