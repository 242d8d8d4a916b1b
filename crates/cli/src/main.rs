//! The `muster` program: from a scene file to a shot.

mod arguments;
mod failure;
mod output;
mod run;

use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use clap::Parser;
use muster_scene::{Fault, Folder, Scene};

use self::arguments::Command;
use self::failure::Failure;

fn main() -> ExitCode {
    let outcome = match Command::parse() {
        Command::Run(arguments) => run::run(&arguments),
        Command::Check { scene } => check(&scene),
    };
    outcome.map_or_else(|failure| failure.report(), |()| ExitCode::SUCCESS)
}

fn check(path: &Path) -> Result<(), Failure> {
    let (scene, _) = open(path, None)?;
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

/// The scene, and the files that it was read from.
fn open(path: &Path, seed: Option<u64>) -> Result<(Scene, Vec<PathBuf>), Fault> {
    let folder = Folder::new(path.parent().unwrap_or(Path::new("")));
    let scene =
        Scene::read(&path.file_name().unwrap_or_default().to_string_lossy(), &folder, seed)?;
    Ok((scene, folder.into_files_read()))
}

fn counted(count: u64, thing: &str) -> String {
    format!("{count} {thing}{}", if count == 1 { "" } else { "s" })
}

// A closed pipe is no reason to fail, nor to panic as `println!` would.
fn say(line: &str) {
    writeln!(std::io::stdout(), "{line}").ok();
}

fn warn(warning: &Fault) {
    writeln!(std::io::stderr(), "warning: {warning}").ok();
}
