//! Why the program stops, and its exit status.

use std::io::{self, Write};
use std::path::Path;
use std::process::ExitCode;

use muster::Invalid;
use muster_scene::Fault;

pub enum Failure {
    /// Something that the user wrote is at fault.
    Input(Fault),
    /// The machine is: a full disk, say.
    Other(Fault),
}

impl From<Fault> for Failure {
    fn from(fault: Fault) -> Self {
        Self::Input(fault)
    }
}

/// The fault of the flag that an error names.
pub fn blame_flag(invalid: Invalid) -> Fault {
    Fault::new(&format!("--{}", invalid.key()), invalid.cause(), invalid.remedy())
}

impl Failure {
    pub fn cannot_write(path: &Path, error: &io::Error) -> Self {
        let cause = format!("the file cannot be written: {error}");
        let remedy = "check that the folder can be written to and that its disk has room";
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
