//! One value of a scene or a call, which knows where it stands and so can point at its faults.

use muster::{Error, Invalid};

use super::node::{Node, NodeValue, Span};
use crate::file_kind::Purpose;
use crate::limits::MAX_FILE_MEGABYTES;
use crate::resolver::{fetch, remedy};
use crate::source::Source;
use crate::{Fault, Resolver};

#[derive(Clone, Copy)]
pub(super) struct Entry<'a> {
    pub source: &'a Source,
    pub node: &'a Node,
    /// The nearest key above the value; empty at the root.
    pub key: &'a str,
}

impl<'a> Entry<'a> {
    pub fn value(self) -> &'a NodeValue {
        &self.node.value
    }

    pub fn fault(self, cause: impl Into<String>, remedy: impl Into<String>) -> Fault {
        self.fault_at(&self.node.span, cause.into(), remedy.into())
    }

    /// JSON has no line that a user has seen, so there the cause names the key instead.
    pub fn fault_at(self, span: &Span, cause: String, remedy: String) -> Fault {
        let quoted_key = format!("`{}`", self.key);
        match span {
            Some(bytes) => self.source.fault(bytes.clone(), cause, remedy),
            None if self.key.is_empty() || cause.contains(&quoted_key) => {
                Fault::new(&self.source.name, cause, remedy)
            }
            None => Fault::new(&self.source.name, format!("{quoted_key}: {cause}"), remedy),
        }
    }

    /// A table's value for this key, or a list's item with this index.
    pub fn get(self, key: &str) -> Option<Self> {
        match self.value() {
            NodeValue::Table(pairs) => {
                pairs.get_key_value(key).map(|(key, (_, node))| Self { node, key, ..self })
            }
            NodeValue::List(items) => {
                Some(Self { node: items.get(key.parse::<usize>().ok()?)?, ..self })
            }
            _ => None,
        }
    }

    /// The value of a key that must be given.
    pub fn required(self, key: &str, example: &str) -> Result<Self, Fault> {
        self.get(key).ok_or_else(|| {
            self.fault(format!("`{key}` is missing"), format!("add it, as in `{key} = {example}`"))
        })
    }

    /// A table's values, each with the span of its key.
    pub fn pairs(self) -> impl Iterator<Item = (&'a Span, Self)> {
        let pairs = if let NodeValue::Table(pairs) = self.value() { Some(pairs) } else { None };
        let pairs = pairs.into_iter().flatten();
        pairs.map(move |(key, (span, node))| (span, Self { node, key, ..self }))
    }

    /// A list's items. Any other value is its own only item.
    pub fn items(self) -> impl ExactSizeIterator<Item = Self> {
        let items = match self.value() {
            NodeValue::List(items) => items,
            _ => std::slice::from_ref(self.node),
        };
        items.iter().map(move |node| Self { node, ..self })
    }

    /// The items of the key's value, such as the tables of `[[key]]`. Empty without the key.
    pub fn items_of(self, key: &str) -> Vec<Self> {
        self.get(key).into_iter().flat_map(Self::items).collect()
    }

    pub fn as_text(self) -> Option<&'a str> {
        if let NodeValue::Text(text) = self.value() { Some(text) } else { None }
    }

    /// The string, where the check against the keys has found one.
    pub fn text(self) -> &'a str {
        self.as_text().unwrap_or_default()
    }

    /// The value of whichever of these keys the table has. Refuses two.
    pub fn one_of(self, keys: &[&str]) -> Result<Option<Self>, Fault> {
        let mut given = keys.iter().filter_map(|key| self.get(key));
        match (given.next(), given.next()) {
            (Some(first), Some(second)) => {
                let cause = format!("`{}` and `{}` cannot go together", first.key, second.key);
                Err(second.fault(cause, "keep one"))
            }
            (first, _) => Ok(first),
        }
    }

    /// Hands the text of the file that this string names to `read`.
    pub fn read_text<T>(
        self,
        resolver: &dyn Resolver,
        purpose: Purpose,
        read: impl FnOnce(&Source) -> Result<T, Fault>,
    ) -> Result<T, Fault> {
        let bytes = self.bytes(resolver, MAX_FILE_MEGABYTES)?;
        Source::read((self.text(), &bytes), resolver, purpose, read)
    }

    /// The bytes of the file that this string names.
    pub fn bytes(self, resolver: &dyn Resolver, max_megabytes: usize) -> Result<Vec<u8>, Fault> {
        let name = self.text();
        fetch(name, resolver, max_megabytes).map_err(|error| {
            // In double quotes, TOML makes a tab of the `\t` in `maps\town.map`.
            let advice = match name.contains(char::is_control) {
                true => "write `/` between folders, or put the name in single quotes",
                false => "check the name and its letter case; it is relative to the scene file",
            };
            let cause = format!("{} cannot be read: {error}", resolver.describe(name));
            self.fault(cause, remedy(&error, advice))
        })
    }

    /// Points at the value within this one that the engine refused.
    pub fn blame(self, error: impl Into<Error>) -> Fault {
        match error.into() {
            Error::Invalid(invalid) => {
                let path = invalid.key().split('.');
                path.fold(self, |entry, key| entry.get(key).unwrap_or(entry)).refuse(invalid)
            }
            other => self.fault(other.to_string(), "remove this"),
        }
    }

    /// Points at this very value.
    pub fn refuse(self, invalid: Invalid) -> Fault {
        self.fault(invalid.cause(), invalid.remedy())
    }
}
