//! Why the program stops, and its exit status.

use std::io::{self, Write};
use std::path::Path;
use std::process::ExitCode;

use muster::Invalid;
use muster_scene::Fault;

pub enum CliError {
    /// The user's files or flags are wrong.
    Input(Fault),
    /// The system failed, as with a full disk.
    Other(Fault),
}

impl From<Fault> for CliError {
    fn from(fault: Fault) -> Self {
        Self::Input(fault)
    }
}

/// A fault located at the flag that has the name of the invalid key.
pub fn flag_fault(invalid: Invalid) -> Fault {
    Fault::new(&format!("--{}", invalid.key()), invalid.cause(), invalid.remedy())
}

impl CliError {
    pub fn cannot_write(path: &Path, error: &io::Error) -> Self {
        let cause = format!("the file cannot be written: {error}");
        let remedy = "check that the folder can be written to and that its disk has room";
        Self::Other(Fault::new(&path.display().to_string(), cause, remedy))
    }

    /// For an error of ffmpeg, or of the pipe to it.
    pub fn cannot_encode(path: &Path, error: &io::Error) -> Self {
        if error.kind() == io::ErrorKind::StorageFull {
            return Self::cannot_write(path, error);
        }
        let cause = format!("the video cannot be encoded: {error}");
        let remedy = "check that `ffmpeg -version` works, name another build of it in MUSTER_FFMPEG, or write a .gif instead";
        Self::Other(Fault::new(&path.display().to_string(), cause, remedy))
    }

    pub fn report(&self) -> ExitCode {
        let (fault, status) = match self {
            Self::Input(fault) => (fault, 2),
            Self::Other(fault) => (fault, 1),
        };
        writeln!(io::stderr(), "error: {fault}").ok();
        ExitCode::from(status)
    }
}
