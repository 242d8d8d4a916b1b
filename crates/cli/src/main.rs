//! The `muster` program: from a scene file to a shot.

mod arguments;
mod bake;
mod failure;
mod ffmpeg;
mod leftovers;
mod output;
mod path;
mod run;
mod site;

use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use clap::Parser;
use muster_scene::{Fault, Folder, Scene};

use self::arguments::Command;
use self::failure::Failure;

fn main() -> ExitCode {
    #[cfg(unix)]
    leftovers::hold_back_signals();
    let outcome = match Command::parse() {
        Command::Run(arguments) => run::run(&arguments),
        Command::Check { scene } => check(&scene),
        Command::Path(arguments) => path::find(&arguments),
        Command::Bake(arguments) => bake::bake(&arguments),
    };
    outcome.map_or_else(|failure| failure.report(), |()| ExitCode::SUCCESS)
}

fn check(path: &Path) -> Result<(), Failure> {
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

/// What `read` makes of a file, and all the files that it was read from.
fn open<T>(
    path: &Path,
    read: impl FnOnce(&str, &Folder) -> Result<T, Fault>,
) -> Result<(T, Vec<PathBuf>), Fault> {
    let folder = Folder::new(path.parent().unwrap_or(Path::new("")));
    Ok((
        read(&path.file_name().unwrap_or_default().to_string_lossy(), &folder)?,
        folder.into_files_read(),
    ))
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
