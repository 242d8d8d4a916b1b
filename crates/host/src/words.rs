//! The JSON object that a call takes.

use muster_scene::{Phrase, Resolver};
use serde::de::DeserializeOwned;
use serde_json::{Map, Value};

use crate::{Axes, Error};

/// The keys that have not been taken yet, in the engine's axes. A key that is null is not given.
pub(crate) struct Words(Map<String, Value>);

impl Words {
    pub fn parse(json: &str, axes: Axes) -> Result<Self, Error> {
        let json = if json.is_empty() { "{}" } else { json };
        let value = serde_json::from_str(json).map_err(|error| {
            Error::new(format!("this is not JSON: {error}"), "give an object, with finite numbers")
        });
        let mut value: Value = value?;
        drop_nulls(&mut value);
        crate::axes::words_inward(axes, &mut value);
        Self::of(value)
    }

    pub fn of(value: Value) -> Result<Self, Error> {
        match value {
            Value::Object(table) => Ok(Self(table)),
            _ => Err(Error::new("this is not an object", "give keys and their values")),
        }
    }

    pub fn value<T: DeserializeOwned>(key: &str, value: Value) -> Result<T, Error> {
        let refuse = |error| Error::new(format!("`{key}`: {error}"), "correct its value");
        serde_json::from_value(value).map_err(refuse)
    }

    pub fn optional<T: DeserializeOwned>(&mut self, key: &str) -> Result<Option<T>, Error> {
        self.0.remove(key).map(|value| Self::value(key, value)).transpose()
    }

    pub fn take<T: DeserializeOwned>(&mut self, key: &str) -> Result<T, Error> {
        self.optional(key)?.ok_or_else(|| Error::new(format!("`{key}` is missing"), "add it"))
    }

    /// Takes the one key that is left.
    pub fn last<T: DeserializeOwned>(mut self, key: &str) -> Result<T, Error> {
        let value = self.take(key)?;
        self.end().map(|()| value)
    }

    /// Refuses any key that is left.
    pub fn end(self) -> Result<(), Error> {
        self.0.keys().next().map_or(Ok(()), |key| {
            Err(Error::new(format!("there is no key `{key}` here"), "remove it"))
        })
    }

    pub fn get_mut(&mut self, key: &str) -> Option<&mut Value> {
        self.0.get_mut(key)
    }

    pub fn iter_mut(&mut self) -> impl Iterator<Item = (&String, &mut Value)> {
        self.0.iter_mut()
    }

    /// The keys that are left, for the scene file's readers.
    pub fn phrase(self, files: &dyn Resolver) -> Result<Phrase<'_>, Error> {
        Ok(Phrase::new(self.toml()?, files))
    }

    pub fn toml(&self) -> Result<String, Error> {
        toml::to_string(&self.0).map_err(|_| {
            Error::new("a list holds an empty or infinite value", "give finite numbers")
        })
    }
}

fn drop_nulls(value: &mut Value) {
    if let Some(table) = value.as_object_mut() {
        table.retain(|_, value| !value.is_null());
        table.values_mut().for_each(drop_nulls);
    }
    value.as_array_mut().into_iter().flatten().for_each(drop_nulls);
}
