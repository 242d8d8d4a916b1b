//! The `muster` program: from a scene file to a shot.

mod bake;
mod check;
mod failure;
mod ffmpeg;
mod input;
mod leftovers;
mod names;
mod new;
mod output;
mod path;
mod run;
mod site;
mod terminal;

use std::path::PathBuf;
use std::process::ExitCode;

use clap::{CommandFactory, Parser};
use clap_complete::Shell;

use self::terminal::print;

/// Muster directs crowds and formations: from a scene file to a shot.
#[derive(Parser)]
#[command(name = "muster", version)]
enum Command {
    /// Make a scene file from a template
    New(new::Arguments),
    /// Simulate a scene and write the shot
    Run(run::Arguments),
    /// Read and validate a scene, and simulate nothing
    Check {
        /// The scene file
        scene: PathBuf,
    },
    /// Find ways on a scene, a tile map or a level
    Path(path::Arguments),
    /// Write the navigation mesh of a scene, a tile map or a level
    Bake(bake::Arguments),
    /// Print the JSON Schema of scene files, for an editor
    Schema,
    /// Print the script with which a shell completes commands and flags
    Completions {
        /// The shell
        shell: Shell,
    },
}

fn main() -> ExitCode {
    #[cfg(unix)]
    leftovers::hold_back_signals();
    let outcome = match Command::parse() {
        Command::New(arguments) => new::create(&arguments),
        Command::Run(arguments) => run::run(&arguments),
        Command::Check { scene } => check::check(&scene),
        Command::Path(arguments) => path::find(&arguments),
        Command::Bake(arguments) => bake::bake(&arguments),
        Command::Schema => print(format!("{:#}\n", muster_scene::schema()).as_bytes()),
        Command::Completions { shell } => {
            // The library would panic on a closed pipe.
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Command::command(), "muster", &mut script);
            print(&script)
        }
    };
    outcome.map_or_else(|failure| failure.report(), |()| ExitCode::SUCCESS)
}
