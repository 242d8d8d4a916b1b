//! The one error that bindings translate.

use std::fmt;

use muster_scene::Fault;
use serde::{Deserialize, Serialize};

/// Why a call was refused. A refused call changes nothing.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Error {
    /// What is wrong.
    pub cause: String,
    /// What to do about it.
    pub remedy: String,
    /// The file at fault, if one is.
    pub file: Option<String>,
    /// The line in that file, from 1.
    pub line: Option<usize>,
    /// The column in that line, from 1.
    pub column: Option<usize>,
}

impl Error {
    /// An error that concerns no file.
    pub fn new(cause: impl Into<String>, remedy: impl Into<String>) -> Self {
        Self { cause: cause.into(), remedy: remedy.into(), file: None, line: None, column: None }
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (&self.file, self.line) {
            (Some(file), Some(line)) => write!(f, "{file}:{line}: ")?,
            (Some(file), None) => write!(f, "{file}: ")?,
            (None, _) => {}
        }
        write!(f, "{}; {}", self.cause, self.remedy)
    }
}

impl std::error::Error for Error {}

impl From<Fault> for Error {
    fn from(fault: Fault) -> Self {
        let error = Self::new(fault.cause(), fault.remedy());
        // What came as JSON has no file and no line.
        if fault.file().is_empty() {
            return error;
        }
        let (line, column) = fault.place().unzip();
        Self { file: Some(fault.file().into()), line, column, ..error }
    }
}

impl From<muster::Invalid> for Error {
    fn from(invalid: muster::Invalid) -> Self {
        Self::new(invalid.cause(), invalid.remedy())
    }
}

impl From<muster::Error> for Error {
    fn from(error: muster::Error) -> Self {
        if let muster::Error::Invalid(invalid) = error {
            return invalid.into();
        }
        let message = error.to_string();
        let (cause, remedy) = message.split_once("; ").unwrap_or((&message, "check the call"));
        Self::new(cause, remedy.replace("World::", ""))
    }
}
