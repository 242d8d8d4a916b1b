//! Files that a program hands over, where there is no folder to read.

use std::collections::BTreeMap;
use std::io;

use muster_scene::Resolver;

/// Files in memory, by name. An empty set is a resolver that finds nothing.
#[derive(Clone, Debug, Default)]
pub struct Files(BTreeMap<String, Vec<u8>>);

impl Files {
    /// Adds a file, or replaces the one of this name.
    pub fn insert(&mut self, name: impl Into<String>, bytes: impl Into<Vec<u8>>) {
        self.0.insert(name.into(), bytes.into());
    }

    /// Whether there is a file of this name.
    pub fn has(&self, name: &str) -> bool {
        self.0.contains_key(name)
    }
}

impl Resolver for Files {
    fn read(&self, name: &str) -> io::Result<Vec<u8>> {
        let missing = || io::Error::new(io::ErrorKind::NotFound, "no such file was given");
        self.0.get(name).cloned().ok_or_else(missing)
    }
}
