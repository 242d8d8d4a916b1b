//! Why the program stops, and its exit status.

use std::io::Write;
use std::process::ExitCode;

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

impl Failure {
    pub fn report(&self) -> ExitCode {
        let (fault, status) = match self {
            Self::Input(fault) => (fault, 2),
            Self::Other(fault) => (fault, 1),
        };
        writeln!(std::io::stderr(), "error: {fault}").ok();
        ExitCode::from(status)
    }
}
