//! `muster check`.

use std::path::Path;

use muster_scene::Scene;

use crate::error::CliError;
use crate::input::open;
use crate::terminal::{pluralise, print_clips, print_status, warn};

pub fn check(path: &Path) -> Result<(), CliError> {
    let (scene, _) = open(path, |name, folder| Scene::read(name, folder, None))?;
    scene.warnings().iter().for_each(warn);
    let (shot, agents) = (scene.shot_info(), scene.world().ids().len());
    let counts = [
        pluralise(agents as u64, "agent"),
        pluralise(shot.groups.len() as u64, "group"),
        pluralise(shot.frames, "frame"),
    ];
    print_clips(&shot);
    print_status(&format!("{} is valid: {}", path.display(), counts.join(", ")));
    Ok(())
}
