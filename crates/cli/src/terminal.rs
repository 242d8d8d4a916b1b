//! What the program prints.

use std::io::{ErrorKind, Write};

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use muster_scene::Fault;

use crate::failure::Failure;

pub fn counted(count: u64, thing: &str) -> String {
    format!("{count} {thing}{}", if count == 1 { "" } else { "s" })
}

/// A remark: to lose it is no reason to fail, nor to panic as `println!` would.
pub fn say(line: &str) {
    writeln!(std::io::stdout(), "{line}").ok();
}

/// A result, which may be on its way to a file. Only a reader that has left excuses its loss.
pub fn print(text: &[u8]) -> Result<(), Failure> {
    let mut output = std::io::stdout();
    match output.write_all(text).and_then(|()| output.flush()) {
        Err(error) if error.kind() != ErrorKind::BrokenPipe => {
            Err(Failure::cannot_write("the standard output".as_ref(), &error))
        }
        _ => Ok(()),
    }
}

pub fn warn(warning: &Fault) {
    writeln!(std::io::stderr(), "warning: {warning}").ok();
}

/// It shows only on a terminal.
pub fn progress_bar(message: &'static str, frames: u64) -> ProgressBar {
    let style =
        ProgressStyle::with_template("{msg:10} {wide_bar} frame {pos} of {len}, {eta} left");
    let bar =
        ProgressBar::new(frames).with_style(style.unwrap_or_else(|_| ProgressStyle::default_bar()));
    bar.with_message(message).with_finish(ProgressFinish::AndClear)
}
