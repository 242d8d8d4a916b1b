//! The files that come with a request.

use std::cell::RefCell;
use std::io;

use muster::Level;
use muster_host::{Files, Resolver};

/// Notes the first file that was asked for and not there, so that JavaScript can fetch it and try again.
#[derive(Default)]
pub struct RequestFiles {
    files: Files,
    /// The levels of open worlds, whose bakes a new world can share.
    pub levels: Vec<Level>,
    pub missing: RefCell<Option<String>>,
}

impl RequestFiles {
    /// `listed` has the name and length of each file in `bytes`.
    pub fn new(listed: Vec<(String, usize)>, mut bytes: &[u8]) -> Self {
        let mut files = Files::default();
        for (name, length) in listed {
            files.insert(name, bytes.split_off(..length).unwrap_or_default());
        }
        Self { files, ..Self::default() }
    }
}

impl Resolver for RequestFiles {
    fn read(&self, name: &str) -> io::Result<Vec<u8>> {
        self.files.read(name).inspect_err(|_| {
            self.missing.borrow_mut().get_or_insert_with(|| name.into());
        })
    }

    fn baked(&self, level: Level) -> Level {
        self.levels.iter().find(|&known| *known == level).cloned().unwrap_or(level)
    }
}
