//! What the program prints.

use std::collections::BTreeSet;
use std::io::{ErrorKind, Write};
use std::sync::Arc;

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use muster_scene::Fault;
use muster_shot::ShotInfo;
use muster_shot::model::Model;

use crate::error::CliError;

pub fn pluralise(count: u64, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// Prints a status line. Unlike `println!`, this ignores a failed write.
pub fn print_status(line: &str) {
    writeln!(std::io::stdout(), "{line}").ok();
}

/// Prints the clips that each character took from its file, as a scene would name them.
pub fn print_clips(shot: &ShotInfo) {
    let line = |model: &Arc<Model>| {
        let clips = model.character.as_ref()?.clip_names.iter();
        let mut keys: Vec<String> = clips.map(|(key, name)| format!("{key} = {name:?}")).collect();
        for action in &model.repertoire.actions {
            let clips = model.repertoire.clips[action.clips.clone()].iter();
            let names = clips.map(|it| format!("{:?}", it.name));
            keys.extend(
                names.reduce(|a, b| format!("{a} {b}")).map(|it| format!("{} = {it}", action.name)),
            );
        }
        let keys = if keys.is_empty() { "none".into() } else { keys.join(", ") };
        Some(format!("clips of {}: {keys}", model.name))
    };
    BTreeSet::from_iter(shot.models.iter().filter_map(line))
        .iter()
        .for_each(|line| print_status(line));
}

/// Prints a result, which may be redirected to a file. Any write error but a closed pipe is a
/// failure.
pub fn print(text: &[u8]) -> Result<(), CliError> {
    let mut output = std::io::stdout();
    match output.write_all(text).and_then(|()| output.flush()) {
        Err(error) if error.kind() != ErrorKind::BrokenPipe => {
            Err(CliError::cannot_write("the standard output".as_ref(), &error))
        }
        _ => Ok(()),
    }
}

pub fn warn(warning: &Fault) {
    writeln!(std::io::stderr(), "warning: {warning}").ok();
}

/// A progress bar, which is drawn only on a terminal.
pub fn progress_bar(message: &'static str, frames: u64) -> ProgressBar {
    let style =
        ProgressStyle::with_template("{msg:10} {wide_bar} frame {pos} of {len}, {eta} left");
    let bar =
        ProgressBar::new(frames).with_style(style.unwrap_or_else(|_| ProgressStyle::default_bar()));
    bar.with_message(message).with_finish(ProgressFinish::AndClear)
}
