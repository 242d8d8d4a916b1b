//! The forms that a value can have, in JSON Schema's words.

use std::ops::RangeInclusive;

use muster_geom::check::{MAX_LENGTH_METRES, MIN_LENGTH_METRES};
use serde_json::{Map, Value, json};

use crate::limits::MAX_TIME_SECONDS;

/// A key, its form, and what an editor says of it.
pub type Key = (&'static str, Value, &'static str);

pub fn table(required: &[&str], keys: impl IntoIterator<Item = Key>) -> Value {
    let described = |(key, mut form, meaning): Key| {
        form["description"] = meaning.into();
        (key.to_owned(), form)
    };
    let properties: Map<String, Value> = keys.into_iter().map(described).collect();
    let mut table =
        json!({ "type": "object", "properties": properties, "additionalProperties": false });
    if !required.is_empty() {
        table["required"] = required.into();
    }
    table
}

/// A table that has just one of these keys.
pub fn with_one_of(keys: &[&str], mut table: Value) -> Value {
    table["oneOf"] = keys.iter().map(|key| json!({ "required": [key] })).collect();
    table
}

pub fn named(definition: &str) -> Value {
    json!({ "$ref": format!("#/definitions/{definition}") })
}

pub fn either(forms: impl IntoIterator<Item = Value>) -> Value {
    json!({ "anyOf": Value::from_iter(forms) })
}

pub fn list(item: Value) -> Value {
    json!({ "type": "array", "items": item })
}

pub fn list_of(length: RangeInclusive<usize>, item: Value) -> Value {
    json!({ "type": "array", "items": item, "minItems": length.start(), "maxItems": length.end() })
}

pub fn one_or_many(item: Value) -> Value {
    either([item.clone(), list(item)])
}

pub fn text() -> Value {
    json!({ "type": "string" })
}

pub fn choice(words: &[&str]) -> Value {
    json!({ "type": "string", "enum": words })
}

pub fn flag() -> Value {
    json!({ "type": "boolean" })
}

pub fn number(range: RangeInclusive<f64>) -> Value {
    json!({ "type": "number", "minimum": range.start(), "maximum": range.end() })
}

/// One number, or `[low, high]`.
pub fn spread(range: RangeInclusive<f64>) -> Value {
    either([number(range.clone()), list_of(2..=2, number(range))])
}

/// Not negative.
pub fn whole() -> Value {
    json!({ "type": "integer", "minimum": 0 })
}

/// Of agents.
pub fn count(least: usize) -> Value {
    json!({ "type": "integer", "minimum": least, "maximum": muster::MOST_AGENTS })
}

pub fn time() -> Value {
    number(0.0..=MAX_TIME_SECONDS)
}

pub fn angle() -> Value {
    number(-36_000.0..=36_000.0)
}

pub fn size() -> Value {
    number(MIN_LENGTH_METRES..=MAX_LENGTH_METRES)
}

pub fn distance() -> Value {
    number(0.0..=MAX_LENGTH_METRES)
}

pub fn coordinate() -> Value {
    number(-MAX_LENGTH_METRES..=MAX_LENGTH_METRES)
}

pub fn point() -> Value {
    named("point")
}

pub fn points() -> Value {
    list(point())
}
