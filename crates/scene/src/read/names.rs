//! The names that a scene gives to its groups, obstacles, orders and cameras, and those of the parts
//! of its files.

use std::collections::{BTreeMap, BTreeSet};

use muster::Invalid;

use super::entry::Entry;
use crate::Fault;
use crate::fault::suggest;

pub(super) struct Names<T> {
    /// What messages call the things that are named.
    noun: &'static str,
    known: BTreeMap<String, T>,
}

impl<T: Copy> Names<T> {
    pub fn of(noun: &'static str, known: impl IntoIterator<Item = (String, T)>) -> Self {
        Self { noun, known: known.into_iter().collect() }
    }

    /// Refuses, at `entry`, a name that is taken.
    pub fn add(&mut self, entry: Entry<'_>, name: &str, thing: T) -> Result<(), Fault> {
        self.known.insert(name.into(), thing).map_or(Ok(()), |_| {
            Err(entry.fault(format!("another {} has this name", self.noun), "give each its own"))
        })
    }

    pub fn has(&self, name: &str) -> bool {
        self.known.contains_key(name)
    }

    /// The thing that this string names.
    pub fn find(&self, entry: Entry<'_>) -> Result<T, Fault> {
        find(entry, self.noun, &self.known)
    }
}

pub(super) fn find<T: Copy>(
    entry: Entry<'_>,
    noun: &str,
    known: &BTreeMap<String, T>,
) -> Result<T, Fault> {
    let name = entry.text();
    known.get(name).copied().ok_or_else(|| {
        let names: Vec<&str> = known.keys().map(String::as_str).collect();
        entry.fault(format!("no {noun} is named `{name}`"), suggest(name, &names))
    })
}

/// Refuses to leave out a part that a level or a model does not have.
pub(super) fn check_left_out(
    leave_out: &BTreeSet<&str>,
    parts: &[String],
    noun: &str,
) -> Result<(), Invalid> {
    let known: BTreeSet<&str> = parts.iter().map(String::as_str).collect();
    leave_out.difference(&known).next().map_or(Ok(()), |missing| {
        let remedy = suggest(missing, &Vec::from_iter(known.iter().copied()));
        Err(Invalid::new("leave_out", format!("the {noun} has no part named `{missing}`"), remedy))
    })
}
