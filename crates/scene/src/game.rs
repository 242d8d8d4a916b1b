//! What a game needs of a scene, without the settings that only a shot has.

use std::path::Path;
use std::sync::Arc;

use muster::{GroupId, Lanes};
use muster_shot::Overlays;

use crate::{Fault, Folder, Player, Scene};

impl Scene {
    /// Reads a scene file, and the files that it names.
    pub fn load(path: impl AsRef<Path>) -> Result<Self, Fault> {
        let path = path.as_ref();
        let folder = Folder::new(path.parent().unwrap_or(Path::new("")));
        Self::read(&path.file_name().unwrap_or_default().to_string_lossy(), &folder, None)
    }

    /// The group of this name, in the world of any of the scene's players.
    pub fn group(&self, name: &str) -> Option<GroupId> {
        self.groups.iter().find(|group| group.name == name).map(|group| group.id)
    }

    /// A player of this scene, before its first step.
    pub fn play(self) -> Player {
        Player::new(Arc::new(self), Lanes::default(), Overlays::default())
    }
}
