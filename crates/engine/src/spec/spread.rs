use std::fmt;
use std::ops::RangeInclusive;

use muster_geom::{Invalid, check};
use serde::de::{Error, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

/// One number for all members, or `[low, high]`, from which each draws its own.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Spread {
    pub(crate) low: f64,
    pub(crate) high: f64,
}

impl Spread {
    /// The value for a draw from 0 to 1.
    pub(crate) fn at(self, draw: f64) -> f64 {
        self.low + (self.high - self.low) * draw
    }

    pub(super) fn check(
        self,
        key: &str,
        range: RangeInclusive<f64>,
        unit: &str,
    ) -> Result<(), Invalid> {
        check::number(key, self.low, range.clone(), unit)?;
        check::number(key, self.high, range, unit)?;
        if self.low > self.high {
            let cause = format!("`{key}` runs from {} down to {}", self.low, self.high);
            return Err(Invalid::new(key, cause, "write the lower number first"));
        }
        Ok(())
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
        deserializer.deserialize_any(OneOrTwo)
    }
}

struct OneOrTwo;

impl<'de> Visitor<'de> for OneOrTwo {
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
