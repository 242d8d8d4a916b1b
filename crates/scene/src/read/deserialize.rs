//! Turns checked values into Rust types. The declared type of each value tells which strings name
//! groups or files, so that the Rust types hold only ids and points.

use std::fmt;

use muster::Point;
use muster_keys::{Key, KeyValue, Tagged, ValueType};
use serde::de::value::{MapAccessDeserializer, MapDeserializer, SeqDeserializer};
use serde::de::{self, DeserializeOwned, Deserializer, IntoDeserializer, Visitor};

use super::check::Origin;
use super::csv_table;
use super::entry::Entry;
use super::node::NodeValue;
use crate::file_kind::Purpose;
use crate::{Fault, Resolver};

/// What the names in a value refer to.
#[derive(Clone, Copy)]
pub(super) struct NameScope<'a> {
    pub resolver: &'a dyn Resolver,
    /// Gives the number of the group that a value names. Without it, the keys that name groups
    /// count as not given.
    pub find_group: Option<&'a FindGroup<'a>>,
}

pub(super) type FindGroup<'a> = dyn Fn(Entry<'_>) -> Result<u32, Fault> + 'a;

impl Entry<'_> {
    /// Of a table, takes only the keys that `T` has, and skips those that name groups.
    pub fn parse<T: KeyValue + DeserializeOwned>(self) -> Result<T, Fault> {
        self.parse_as(&T::value_type(), None)
    }

    /// As [`Entry::parse`], for a type that names files or groups.
    pub fn parse_in<T: KeyValue + DeserializeOwned>(
        self,
        scope: NameScope<'_>,
    ) -> Result<T, Fault> {
        self.parse_as(&T::value_type(), Some(scope))
    }

    pub fn parse_as<T: DeserializeOwned>(
        self,
        value_type: &ValueType,
        scope: Option<NameScope<'_>>,
    ) -> Result<T, Fault> {
        T::deserialize(TypedEntry { entry: self, value_type, scope }).map_err(|error| match error {
            ParseError::Fault(fault) => fault,
            ParseError::Refused(cause) => self.fault(cause, "correct it"),
        })
    }
}

#[derive(Debug)]
enum ParseError {
    Fault(Fault),
    /// The Rust type takes less than the declared one, as a 32-bit `usize` does.
    Refused(String),
}

impl From<Fault> for ParseError {
    fn from(fault: Fault) -> Self {
        Self::Fault(fault)
    }
}

impl fmt::Display for ParseError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Fault(fault) => fault.fmt(f),
            Self::Refused(cause) => cause.fmt(f),
        }
    }
}

impl std::error::Error for ParseError {}

impl de::Error for ParseError {
    fn custom<T: fmt::Display>(cause: T) -> Self {
        Self::Refused(cause.to_string())
    }

    fn invalid_value(value: de::Unexpected<'_>, _: &dyn de::Expected) -> Self {
        Self::Refused(format!("the {value} is too large"))
    }
}

#[derive(Clone, Copy)]
struct TypedEntry<'a> {
    entry: Entry<'a>,
    value_type: &'a ValueType,
    scope: Option<NameScope<'a>>,
}

impl<'a> TypedEntry<'a> {
    fn find_group(self) -> Option<&'a FindGroup<'a>> {
        self.scope?.find_group
    }

    /// The declared keys of a table under their own names, and a tagged table's tag in lower case.
    fn map<'de>(self) -> MapDeserializer<'de, impl Iterator<Item = (&'a str, Self)>, ParseError> {
        let (table, tag) = match self.value_type {
            ValueType::Table(table) => (Some(*table), None),
            ValueType::Tagged(tagged) => {
                let tag = self.entry.get(Tagged::TAG);
                (tag.and_then(|tag| tagged.variant(tag.text())), tag)
            }
            _ => (None, None),
        };
        let is_wanted =
            move |key: &&Key| self.find_group().is_some() || !key.value_type.names_groups();
        let pairs = self.entry.pairs().filter_map(move |(_, entry)| {
            if let ValueType::Map(value_type) = self.value_type {
                return Some((entry.key, Self { entry, value_type, ..self }));
            }
            let key = table?.key(entry.key).filter(is_wanted)?;
            Some((key.name, Self { entry, value_type: &key.value_type, ..self }))
        });
        MapDeserializer::new(
            tag.map(|entry| (Tagged::TAG, Self { entry, ..self })).into_iter().chain(pairs),
        )
    }
}

fn coordinates(point: Point) -> Vec<f64> {
    [point.x(), point.y()].into_iter().chain(point.z()).collect()
}

fn visit_items<'de, V: Visitor<'de>>(
    items: impl IntoIterator<Item = impl IntoDeserializer<'de, ParseError>>,
    visitor: V,
) -> Result<V::Value, ParseError> {
    SeqDeserializer::new(items.into_iter()).deserialize_any(visitor)
}

impl<'de> Deserializer<'de> for TypedEntry<'_> {
    type Error = ParseError;

    serde::forward_to_deserialize_any! {
        bool i8 i16 i32 i64 u8 u16 u32 u64 f32 f64 char str string bytes byte_buf unit unit_struct
        seq tuple tuple_struct map struct identifier
    }

    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, ParseError> {
        let (entry, value) = (self.entry, self.entry.value());
        match (self.value_type, value) {
            (ValueType::Either(types), _) => {
                let is_second = Origin::Call.accepts(&types[1], value);
                Self { value_type: &types[usize::from(is_second)], ..self }.deserialize_any(visitor)
            }
            (ValueType::Group, _) if let Some(find_group) = self.find_group() => {
                visitor.visit_u32(find_group(entry)?)
            }
            (ValueType::ListOrFile(item), NodeValue::Text(_)) if let Some(scope) = self.scope => {
                match **item {
                    ValueType::Keyframe => visit_items(
                        entry
                            .read_text(scope.resolver, Purpose::Table, csv_table::track)?
                            .into_iter()
                            .map(Vec::from),
                        visitor,
                    ),
                    _ => visit_items(
                        entry
                            .read_text(scope.resolver, Purpose::Table, csv_table::points)?
                            .into_iter()
                            .map(coordinates),
                        visitor,
                    ),
                }
            }
            (ValueType::Spread, _) if let Some(number) = value.as_number() => {
                visit_items([number; 2], visitor)
            }
            (ValueType::Choice(_) | ValueType::Tagged(_), NodeValue::Text(name)) => {
                visitor.visit_string(name.to_lowercase())
            }
            (ValueType::OneOrMany(_), _) | (_, NodeValue::List(_)) => {
                let value_type = self.value_type.item().unwrap_or(&ValueType::Number);
                visit_items(entry.items().map(|entry| Self { entry, value_type, ..self }), visitor)
            }
            (_, NodeValue::Table(_)) => visitor.visit_map(self.map()),
            (ValueType::Number, &NodeValue::Integer(integer)) => visitor.visit_f64(integer as f64),
            (_, &NodeValue::Integer(integer)) => visitor.visit_u64(integer as u64),
            (_, &NodeValue::Float(number)) => visitor.visit_f64(number),
            (_, &NodeValue::Flag(flag)) => visitor.visit_bool(flag),
            (_, NodeValue::Text(text)) => visitor.visit_str(text),
            (_, NodeValue::Unusable(_)) => visitor.visit_unit(),
        }
    }

    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, ParseError> {
        visitor.visit_some(self)
    }

    fn deserialize_newtype_struct<V: Visitor<'de>>(
        self,
        _name: &'static str,
        visitor: V,
    ) -> Result<V::Value, ParseError> {
        visitor.visit_newtype_struct(self)
    }

    fn deserialize_enum<V: Visitor<'de>>(
        self,
        _name: &'static str,
        _variants: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, ParseError> {
        match self.entry.as_text() {
            Some(name) => visitor.visit_enum(name.to_lowercase().into_deserializer()),
            None => visitor.visit_enum(MapAccessDeserializer::new(self.map())),
        }
    }

    fn deserialize_ignored_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, ParseError> {
        visitor.visit_unit()
    }
}

impl IntoDeserializer<'_, ParseError> for TypedEntry<'_> {
    type Deserializer = Self;

    fn into_deserializer(self) -> Self {
        self
    }
}
