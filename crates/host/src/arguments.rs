//! The JSON object that a call takes.

use muster::{AgentId, GroupId, Point, Who};
use muster_keys::{Key, KeyValue};
use muster_scene::JsonReader;
use serde::de::DeserializeOwned;
use serde_json::{Map, Value};

use crate::Error;

/// The keys of a call that have not been taken yet.
pub(crate) struct Arguments<'a> {
    remaining: Map<String, Value>,
    pub reader: JsonReader<'a>,
}

/// The value of the key `who`.
pub(crate) enum Recipients {
    Group(GroupId),
    Agents(Vec<AgentId>),
}

impl Recipients {
    pub fn who(&self) -> Who<'_> {
        match self {
            Self::Group(group) => (*group).into(),
            Self::Agents(agents) => agents.into(),
        }
    }
}

impl<'a> Arguments<'a> {
    /// A key whose value is null counts as not given.
    pub fn parse(json: &str, reader: JsonReader<'a>) -> Result<Self, Error> {
        let json = if json.is_empty() { "{}" } else { json };
        let mut value: Value = serde_json::from_str(json).map_err(|error| {
            Error::new(format!("this is not JSON: {error}"), "give an object, with finite numbers")
        })?;
        drop_nulls(&mut value);
        match value {
            Value::Object(remaining) => Ok(Self { remaining, reader }),
            _ => Err(Error::new("this is not an object", "give keys and their values")),
        }
    }

    pub fn optional<T: KeyValue + DeserializeOwned>(
        &mut self,
        name: &'static str,
    ) -> Result<Option<T>, Error> {
        self.remaining.contains_key(name).then(|| self.take(name)).transpose()
    }

    pub fn take<T: KeyValue + DeserializeOwned>(&mut self, name: &'static str) -> Result<T, Error> {
        self.take_as(&Key::new::<T>(name, ""))
    }

    /// A point in the engine's axes. The method that gets it decides how far out it may lie.
    pub fn point(&mut self, name: &'static str) -> Result<Point, Error> {
        self.take_as(&Key::new::<Point>(name, "").range(f64::MIN, f64::MAX, "m"))
    }

    /// The id of an obstacle, a zone, a link or a piece.
    pub fn id<T: DeserializeOwned>(&mut self) -> Result<T, Error> {
        self.take_as(&Key::new::<u64>("id", ""))
    }

    pub fn recipients(&mut self) -> Result<Recipients, Error> {
        match self.remaining.get("who") {
            Some(Value::Array(_)) => self.take("who").map(Recipients::Agents),
            _ => self.take("who").map(Recipients::Group),
        }
    }

    /// A key's value as it was given.
    pub fn json(&mut self, name: &str) -> Option<Value> {
        self.remaining.remove(name)
    }

    /// All keys that are left, for one of the reader's tables.
    pub fn rest(&mut self) -> Value {
        std::mem::take(&mut self.remaining).into()
    }

    /// Passes on what was taken, if no key is left.
    pub fn finish<T>(&self, taken: T) -> Result<T, Error> {
        self.remaining.keys().next().map_or(Ok(taken), |name| {
            Err(Error::new(format!("there is no key `{name}` here"), "remove it"))
        })
    }

    /// Takes the only key that is left.
    pub fn last<T: KeyValue + DeserializeOwned>(&mut self, name: &'static str) -> Result<T, Error> {
        self.take(name).and_then(|value| self.finish(value))
    }

    fn take_as<T: DeserializeOwned>(&mut self, key: &Key) -> Result<T, Error> {
        let missing = || Error::new(format!("`{}` is missing", key.name), "add it");
        Ok(self.reader.value(key, self.remaining.remove(key.name).ok_or_else(missing)?)?)
    }
}

fn drop_nulls(value: &mut Value) {
    if let Some(table) = value.as_object_mut() {
        table.retain(|_, value| !value.is_null());
        table.values_mut().for_each(drop_nulls);
    }
    value.as_array_mut().into_iter().flatten().for_each(drop_nulls);
}
