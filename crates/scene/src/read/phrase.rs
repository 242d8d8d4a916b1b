//! One table of the scene file's words on its own, as a program gives it to a running world.

use std::ops::Range;

use muster::{Ground, Group, GroupId, Order, Settings};
use muster_shot::Fixture;
use toml::Spanned;
use toml::de::{DeTable, DeValue};

use super::entry::Entry;
use super::{ground, groups, orders, props};
use crate::scene::Cast;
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
        let casts = casts(groups);
        self.read(|table| {
            table.allow("a group", &[Group::KEYS, Settings::KEYS])?;
            let fears = groups::with_fears(Settings::new(), table, &casts)?;
            Ok(groups::group(table, self.resolver)?.settings(fears))
        })
    }

    /// As `[[obstacle]]`, `[[zone]]` or `[[link]]`, which `kind` names. A zone is closed to no one.
    pub fn fixture(&self, kind: &str) -> Result<Fixture, Fault> {
        self.read(|table| match (table.get("from").or(table.get("until")), kind) {
            (Some(time), _) => {
                Err(time.fault("only a scene has times", "add and remove it when the time comes"))
            }
            (None, "zone") => props::zone(table, &[]),
            (None, "link") => props::link(table),
            (None, _) => props::obstacle(table),
        })
    }

    /// As `[[order]]`, with only its verb. Also tells which members it is for, if not all.
    pub fn order(
        &self,
        groups: impl IntoIterator<Item = (String, GroupId)>,
    ) -> Result<(Order, Option<Range<usize>>), Fault> {
        let casts = casts(groups);
        self.read(|table| {
            table.allow("an order", &[Order::VERBS, orders::NAMING, &["speed"]])?;
            let (_, order, members) = orders::order(table, self.resolver, &casts)?;
            Ok((order, members))
        })
    }

    fn read<T>(&self, read: impl FnOnce(Entry<'_>) -> Result<T, Fault>) -> Result<T, Fault> {
        let document = DeTable::parse(&self.source.text)
            .map_err(|error| Fault::new("", error.message(), "give a table of keys"))?;
        let value = Spanned::new(0..0, DeValue::Table(document.into_inner()));
        read(Entry { source: &self.source, value: &value })
    }
}

fn casts(groups: impl IntoIterator<Item = (String, GroupId)>) -> Vec<Cast> {
    groups.into_iter().map(|(name, group)| Cast { name, group, cues: Vec::new() }).collect()
}
