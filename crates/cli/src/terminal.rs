//! What the program prints.

use std::io::{ErrorKind, Write};

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use muster_scene::Fault;

use crate::error::CliError;

pub fn pluralise(count: u64, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// Prints a status line. Unlike `println!`, this ignores a failed write.
pub fn print_status(line: &str) {
    writeln!(std::io::stdout(), "{line}").ok();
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
