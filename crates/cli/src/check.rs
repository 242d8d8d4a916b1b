//! `muster check`.

use std::path::Path;

use muster_scene::Scene;

use crate::failure::Failure;
use crate::input::open;
use crate::terminal::{counted, say, warn};

pub fn check(path: &Path) -> Result<(), Failure> {
    let (scene, _) = open(path, |name, folder| Scene::read(name, folder, None))?;
    scene.warnings().iter().for_each(warn);
    let (set, agents) = (scene.set(), scene.world().ids().len());
    let counts = [
        counted(agents as u64, "agent"),
        counted(set.groups.len() as u64, "group"),
        counted(set.frames, "frame"),
    ];
    say(&format!("{} is valid: {}", path.display(), counts.join(", ")));
    Ok(())
}
