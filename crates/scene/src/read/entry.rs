//! One value of a scene file, which knows where it stands and so can point at its faults.

use std::ops::{Range, RangeInclusive};

use muster::{Error, Invalid};
use muster_geom::check;
use serde::de::DeserializeOwned;
use toml::Spanned;
use toml::de::{DeTable, DeValue, ValueDeserializer};

use super::wording;
use crate::fault::suggest;
use crate::source::Source;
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
        let remedy = format!("write `[[{key}]]`, in double brackets, above each");
        let items = list
            .value
            .get_ref()
            .as_array()
            .ok_or_else(|| list.fault(format!("`{key}` is a list"), remedy))?;
        Ok(items.iter().map(|value| Self { value, ..self }).collect())
    }

    pub fn parse<T: DeserializeOwned>(self) -> Result<T, Fault> {
        self.deserialize(self.value.clone())
    }

    /// Reads a table as if it had only these keys.
    pub fn parse_keys<T: DeserializeOwned>(self, keys: &[&str]) -> Result<T, Fault> {
        let all = self.value.get_ref().as_table().into_iter().flatten();
        let mut table = DeTable::new();
        for (key, value) in all.filter(|(key, _)| keys.contains(&key.get_ref().as_ref())) {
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

    /// The text of the file that this string names.
    pub fn open(self, resolver: &dyn Resolver) -> Result<Source, Fault> {
        Ok(Source::decode(resolver.describe(&self.parse::<String>()?), &self.bytes(resolver)?))
    }

    pub fn bytes(self, resolver: &dyn Resolver) -> Result<Vec<u8>, Fault> {
        let name: String = self.parse()?;
        resolver.read(&name).map_err(|error| {
            let cause = format!("{} cannot be read: {error}", resolver.describe(&name));
            self.fault(cause, "check the name; it is relative to the scene file")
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
