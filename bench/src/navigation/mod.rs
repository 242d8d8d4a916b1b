//! Searches, edits and bakes.

pub mod edit;
pub mod levels;
pub mod paths;
pub mod pieces;

use std::path::Path;

use muster_scene::{Fault, Folder, LevelOptions, Survey};

fn survey(data: &Path, name: &str) -> Result<Survey, Fault> {
    Survey::read(name, &Folder::new(data), &LevelOptions::default())
}
