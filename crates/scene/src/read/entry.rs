//! One value of a scene file, which knows where it stands and so can point at its faults.

use std::ops::{Range, RangeInclusive};

use muster::{Error, Invalid};
use muster_geom::check;
use serde::de::DeserializeOwned;
use toml::Spanned;
use toml::de::{DeTable, DeValue, ValueDeserializer};

use super::wording;
use crate::fault::suggest;
use crate::limits::{MAX_FILE_MEGABYTES, MAX_LIST_ENTRIES, MAX_TIME_SECONDS};
use crate::resolver::{fetch, remedy};
use crate::source::{Source, text_of};
use crate::{Fault, Resolver};

#[derive(Clone, Copy)]
pub(super) struct Entry<'a> {
    pub source: &'a Source,
    pub value: &'a Spanned<DeValue<'a>>,
}

impl<'a> Entry<'a> {
    pub fn fault(self, cause: impl Into<String>, remedy: impl Into<String>) -> Fault {
        self.source.fault(self.value.span(), cause, remedy)
    }

    pub fn get(self, key: &str) -> Option<Self> {
        let inner = self.value.get_ref();
        let value =
            key.parse::<usize>().map_or_else(|_| inner.get(key), |index| inner.get(index))?;
        Some(Self { value, ..self })
    }

    pub fn is_text(self) -> bool {
        self.value.get_ref().is_str()
    }

    /// Its items if it is a list, or else itself.
    pub fn one_or_many(self) -> Vec<Self> {
        let items = self.value.get_ref().as_array();
        items.map_or(vec![self], |items| items.iter().map(|value| Self { value, ..self }).collect())
    }

    /// Refuses anything but a table with some of these keys.
    pub fn allow(self, what: &str, keys: &[&[&str]]) -> Result<(), Fault> {
        let known = keys.concat();
        let Some(table) = self.value.get_ref().as_table() else {
            let remedy = format!("write it as a table, with keys such as `{}`", known[0]);
            return Err(self.fault(format!("this is not {what}"), remedy));
        };
        let unknown = table.keys().filter(|key| !known.contains(&key.get_ref().as_ref()));
        unknown.min_by_key(|key| key.span().start).map_or(Ok(()), |key| {
            let cause = format!("{what} has no key `{}`", key.get_ref());
            Err(self.source.fault(key.span(), cause, suggest(key.get_ref(), &known)))
        })
    }

    /// The one of these keys that the table has, if any.
    pub fn one_of(self, keys: &[&'static str]) -> Result<Option<(&'static str, Self)>, Fault> {
        let mut given = keys.iter().filter_map(|&key| Some((key, self.get(key)?)));
        match (given.next(), given.next()) {
            (Some((first, _)), Some((second, entry))) => {
                Err(entry.fault(format!("`{first}` and `{second}` cannot go together"), "keep one"))
            }
            (first, _) => Ok(first),
        }
    }

    pub fn required(self, key: &str, example: &str) -> Result<Self, Fault> {
        let missing = || {
            self.fault(format!("`{key}` is missing"), format!("add it, as in `{key} = {example}`"))
        };
        self.get(key).ok_or_else(missing)
    }

    /// The tables of `[[key]]`.
    pub fn tables(self, key: &str) -> Result<Vec<Self>, Fault> {
        let Some(list) = self.get(key) else { return Ok(Vec::new()) };
        if !list.value.get_ref().is_array() {
            let remedy = format!("write `[[{key}]]`, in double brackets, above each");
            return Err(list.fault(format!("`{key}` is a list"), remedy));
        }
        let tables = list.one_or_many();
        match tables.get(MAX_LIST_ENTRIES) {
            Some(extra) => Err(extra
                .fault(format!("`{key}` has more than {MAX_LIST_ENTRIES} entries"), "remove some")),
            None => Ok(tables),
        }
    }

    pub fn parse<T: DeserializeOwned>(self) -> Result<T, Fault> {
        self.deserialize(self.value.clone())
    }

    pub fn optional<T: DeserializeOwned>(self, key: &str) -> Result<Option<T>, Fault> {
        self.get(key).map(Self::parse).transpose()
    }

    /// Reads a table as if it had only the keys that are wanted.
    pub fn parse_where<T: DeserializeOwned>(
        self,
        is_wanted: impl Fn(&str) -> bool,
    ) -> Result<T, Fault> {
        let all = self.value.get_ref().as_table().into_iter().flatten();
        let mut table = DeTable::new();
        for (key, value) in all.filter(|(key, _)| is_wanted(key.get_ref())) {
            table.insert(key.clone(), value.clone());
        }
        self.deserialize(Spanned::new(self.value.span(), DeValue::Table(table)))
    }

    pub fn number(
        self,
        key: &str,
        range: RangeInclusive<f64>,
        unit: &str,
    ) -> Result<Option<f64>, Fault> {
        let Some(entry) = self.get(key) else { return Ok(None) };
        let number = entry.parse()?;
        check::number(key, number, range, unit).map_err(|invalid| self.blame(invalid))?;
        Ok(Some(number))
    }

    /// A time of the scene, in seconds.
    pub fn time(self, key: &str) -> Result<Option<f64>, Fault> {
        self.number(key, 0.0..=MAX_TIME_SECONDS, "s")
    }

    /// The text of the file that this string names.
    pub fn open(self, resolver: &dyn Resolver) -> Result<Source, Fault> {
        let text = text_of(&self.bytes(resolver, MAX_FILE_MEGABYTES)?);
        Ok(Source { name: resolver.describe(&self.parse::<String>()?), text })
    }

    /// Its bytes, if they are at most this many megabytes.
    pub fn bytes(self, resolver: &dyn Resolver, largest: usize) -> Result<Vec<u8>, Fault> {
        let name: String = self.parse()?;
        fetch(&name, resolver, largest).map_err(|error| {
            // In double quotes, TOML makes a tab of the `\t` in `maps\town.map`.
            let advice = match name.contains(char::is_control) {
                true => "write `/` between folders, or put the name in single quotes",
                false => "check the name and its letter case; it is relative to the scene file",
            };
            let cause = format!("{} cannot be read: {error}", resolver.describe(&name));
            self.fault(cause, remedy(&error, advice))
        })
    }

    /// Points at the value within this one that the engine refused.
    pub fn blame(self, error: impl Into<Error>) -> Fault {
        match error.into() {
            Error::Invalid(invalid) => {
                self.descend(&invalid).fault(invalid.cause(), invalid.remedy())
            }
            other => self.fault(other.to_string(), "remove this"),
        }
    }

    fn descend(self, invalid: &Invalid) -> Self {
        invalid.key().split('.').fold(self, |entry, key| entry.get(key).unwrap_or(entry))
    }

    fn deserialize<T: DeserializeOwned>(self, value: Spanned<DeValue<'_>>) -> Result<T, Fault> {
        T::deserialize(ValueDeserializer::from(value)).map_err(|error| {
            let bytes = error.span().unwrap_or(self.value.span());
            let said = wording::of_serde(error.message());
            let word = said.word.and_then(|word| find_word(self.value, word, bytes.start));
            self.source.fault(word.unwrap_or(bytes), said.cause, said.remedy)
        })
    }
}

/// The first key or string from `start` on that reads `word`. Serde often names only its table.
fn find_word(value: &Spanned<DeValue<'_>>, word: &str, start: usize) -> Option<Range<usize>> {
    let found: Vec<Range<usize>> = match value.get_ref() {
        DeValue::String(text) if text == word => vec![value.span()],
        DeValue::Table(table) => table
            .iter()
            .filter_map(|(key, value)| {
                if key.get_ref() == word { Some(key.span()) } else { find_word(value, word, start) }
            })
            .collect(),
        _ => Vec::new(),
    };
    found.into_iter().filter(|bytes| bytes.start >= start).min_by_key(|bytes| bytes.start)
}
