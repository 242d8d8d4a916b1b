//! One table of the scene file's words on its own, as a program gives it to a running world.

use std::ops::Range;

use muster::{Ground, Group, GroupId, Order, Settings};
use muster_shot::Fixture;

use super::entry::Entry;
use super::names::Names;
use super::{ground, groups, props, syntax, verbs};
use crate::source::Source;
use crate::{Fault, Resolver};

/// The TOML text of one table, and the files that it may name.
pub struct Phrase<'a> {
    source: Source,
    resolver: &'a dyn Resolver,
}

impl<'a> Phrase<'a> {
    /// Reads nothing yet. Its faults have an empty file name.
    pub fn new(text: String, resolver: &'a dyn Resolver) -> Self {
        Self { source: Source { name: String::new(), text }, resolver }
    }

    /// As `[ground]`. What is doubtful about a level joins the warnings.
    pub fn ground(&self, warnings: &mut Vec<Fault>) -> Result<Ground, Fault> {
        self.read(|table| ground::read(table, self.resolver, warnings))
    }

    /// As `[[group]]`, without a name.
    pub fn group(
        &self,
        groups: impl IntoIterator<Item = (String, GroupId)>,
    ) -> Result<Group, Fault> {
        let names = Names::of("group", groups);
        self.read(|table| {
            table.allow("a group", &[Group::KEYS, Settings::KEYS])?;
            let fears = groups::with_fears(Settings::new(), table, &names)?;
            Ok(groups::group(table, self.resolver)?.settings(fears))
        })
    }

    /// As `[[obstacle]]`, `[[zone]]` or `[[link]]`, which `kind` names. A zone is closed to no one.
    pub fn fixture(&self, kind: &str) -> Result<Fixture, Fault> {
        self.read(|table| match (table.get("from").or(table.get("until")), kind) {
            (Some(time), _) => {
                Err(time.fault("only a scene has times", "add and remove it when the time comes"))
            }
            (None, "zone") => props::zone(table, &Names::of("group", [])),
            (None, "link") => props::link(table),
            (None, _) => props::obstacle(table),
        })
    }

    /// As `[[order]]`, with only its verb. Also tells which members it is for, if not all.
    pub fn order(
        &self,
        groups: impl IntoIterator<Item = (String, GroupId)>,
    ) -> Result<(Order, Option<Range<usize>>), Fault> {
        let names = Names::of("group", groups);
        self.read(|table| {
            table.allow("an order", &[verbs::VERBS, &["speed"]])?;
            Ok(verbs::read(table, self.resolver, &names)?.1)
        })
    }

    fn read<T>(&self, read: impl FnOnce(Entry<'_>) -> Result<T, Fault>) -> Result<T, Fault> {
        read(Entry { source: &self.source, value: &syntax::parse(&self.source)? })
    }
}
