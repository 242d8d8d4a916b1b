//! The `muster` program: from a scene file to a shot.

mod bake;
mod check;
mod cleanup;
mod error;
mod ffmpeg;
mod file_names;
mod ground_args;
mod input;
mod new;
mod output;
mod path;
mod run;
mod terminal;

use std::path::PathBuf;
use std::process::ExitCode;

use clap::{CommandFactory, Parser};
use clap_complete::Shell;

use self::terminal::print;

/// Muster directs crowds and formations: from a scene file to a shot.
#[derive(Parser)]
#[command(name = "muster", version)]
enum CliCommand {
    /// Make a scene file from a template
    New(new::NewArgs),
    /// Simulate a scene and write the shot
    Run(run::RunArgs),
    /// Read and validate a scene, and simulate nothing
    Check {
        /// The scene file, or a .zip that holds one
        scene: PathBuf,
    },
    /// Find ways on a scene, a tile map or a level
    Path(path::PathArgs),
    /// Write the navigation mesh of a scene, a tile map or a level
    Bake(bake::BakeArgs),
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
    cleanup::block_signals();
    let result = match CliCommand::parse() {
        CliCommand::New(args) => new::create(&args),
        CliCommand::Run(args) => run::run(&args),
        CliCommand::Check { scene } => check::check(&scene),
        CliCommand::Path(args) => path::find(&args),
        CliCommand::Bake(args) => bake::bake(&args),
        CliCommand::Schema => print(format!("{:#}\n", muster_scene::schema()).as_bytes()),
        CliCommand::Completions { shell } => {
            // `generate` would panic on a closed pipe, so it writes to memory.
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut CliCommand::command(), "muster", &mut script);
            print(&script)
        }
    };
    result.map_or_else(|error| error.report(), |()| ExitCode::SUCCESS)
}
