//! The names that a scene gives to its groups, obstacles, orders and cameras.

use std::collections::BTreeMap;
use std::collections::btree_map::Entry::{Occupied, Vacant};

use super::entry::Entry;
use crate::Fault;
use crate::fault::suggest;

pub(super) struct Names<T> {
    /// The kind of thing that has them.
    what: &'static str,
    known: BTreeMap<String, T>,
}

impl<T: Copy> Names<T> {
    pub fn of(what: &'static str, known: impl IntoIterator<Item = (String, T)>) -> Self {
        Self { what, known: known.into_iter().collect() }
    }

    /// Refuses, at `entry`, a name that is taken.
    pub fn add(&mut self, entry: Entry<'_>, name: String, thing: T) -> Result<(), Fault> {
        match self.known.entry(name) {
            Vacant(place) => place.insert(thing),
            Occupied(_) => {
                let cause = format!("another {} has this name", self.what);
                return Err(entry.fault(cause, "give each its own"));
            }
        };
        Ok(())
    }

    pub fn get(&self, name: &str) -> Option<T> {
        self.known.get(name).copied()
    }

    /// The thing that this string names.
    pub fn find(&self, entry: Entry<'_>) -> Result<T, Fault> {
        let name: String = entry.parse()?;
        self.get(&name).ok_or_else(|| {
            let known: Vec<&str> = self.known.keys().map(String::as_str).collect();
            entry.fault(format!("no {} is named `{name}`", self.what), suggest(&name, &known))
        })
    }
}
