use std::fmt;

use muster_geom::Invalid;
use muster_keys::{Key, KeyValue, Literal, ValueType};
use serde::de::{Error, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

/// One number for all members, or `[low, high]`, from which each draws its own.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Spread {
    pub(crate) low: f64,
    pub(crate) high: f64,
}

impl Spread {
    /// The value for a random draw from 0 to 1.
    pub(crate) fn at(self, draw: f64) -> f64 {
        self.low + (self.high - self.low) * draw
    }
}

#[doc(hidden)]
impl KeyValue for Spread {
    fn value_type() -> ValueType {
        ValueType::Spread
    }

    fn check_as(&self, key: &Key) -> Result<(), Invalid> {
        key.check_interval([self.low, self.high])
    }

    fn literal(&self) -> Option<Literal> {
        let Self { low, high } = *self;
        Some(if low == high { Literal::Number(low) } else { Literal::Numbers(vec![low, high]) })
    }
}

impl From<f64> for Spread {
    fn from(value: f64) -> Self {
        [value; 2].into()
    }
}

impl From<[f64; 2]> for Spread {
    fn from([low, high]: [f64; 2]) -> Self {
        Self { low, high }
    }
}

impl Serialize for Spread {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        if self.low == self.high {
            serializer.serialize_f64(self.low)
        } else {
            serializer.collect_seq([self.low, self.high])
        }
    }
}

impl<'de> Deserialize<'de> for Spread {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(SpreadVisitor)
    }
}

struct SpreadVisitor;

impl<'de> Visitor<'de> for SpreadVisitor {
    type Value = Spread;

    fn expecting(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("a number, or `[low, high]`")
    }

    fn visit_f64<E: Error>(self, value: f64) -> Result<Spread, E> {
        Ok(value.into())
    }

    fn visit_i64<E: Error>(self, value: i64) -> Result<Spread, E> {
        self.visit_f64(value as f64)
    }

    fn visit_u64<E: Error>(self, value: u64) -> Result<Spread, E> {
        self.visit_f64(value as f64)
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<Spread, A::Error> {
        let numbers: Vec<f64> =
            std::iter::from_fn(|| items.next_element().transpose()).collect::<Result<_, _>>()?;
        match numbers[..] {
            [low, high] => Ok(Spread { low, high }),
            _ => Err(Error::invalid_length(numbers.len(), &self)),
        }
    }
}
