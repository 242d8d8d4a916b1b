//! `muster new`.

use std::path::PathBuf;

use clap::{Args, ValueEnum};
use muster_scene::Fault;

use crate::error::CliError;
use crate::output::OutputFile;
use crate::terminal::print_status;

#[derive(Args)]
pub struct NewArgs {
    /// The scene file to make. One that exists is never replaced
    #[arg(default_value = "scene.toml")]
    file: PathBuf,
    /// What the scene starts as
    #[arg(short, long, value_name = "NAME", default_value = "formation", ignore_case = true)]
    template: Template,
}

#[derive(Clone, Copy, ValueEnum)]
enum Template {
    /// An army marches past a tower, and changes its shape
    Formation,
    /// Two crowds pass each other in a street
    Crowd,
    /// People stroll, and at the alarm run for the gates
    Evacuation,
    /// Birds circle a spire
    Flock,
    /// A dog drives sheep
    Herd,
}

pub fn create(NewArgs { file, template }: &NewArgs) -> Result<(), CliError> {
    let text = match template {
        Template::Formation => include_str!("../templates/formation.toml"),
        Template::Crowd => include_str!("../templates/crowd.toml"),
        Template::Evacuation => include_str!("../templates/evacuation.toml"),
        Template::Flock => include_str!("../templates/flock.toml"),
        Template::Herd => include_str!("../templates/herd.toml"),
    };
    let path = if file.extension().is_some() { file.clone() } else { file.with_extension("toml") };
    let name = path.display().to_string();
    if path.symlink_metadata().is_ok() {
        return Err(Fault::new(&name, "this file exists already", "choose another name").into());
    }
    let mut output = OutputFile::create(&path, &[])?;
    output.write(|sink| sink.write_all(text.as_bytes()))?;
    output.commit_new()?;
    print_status(&format!("wrote {name}; to see it: muster run {name} -o shot.gif"));
    Ok(())
}
