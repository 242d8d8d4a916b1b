//! The Rust types that keys can have.

use muster_geom::{Invalid, Point};

use crate::{Key, Literal, Table, ValueType};

/// The value of a key that the scene reader takes from the file itself, and not from the struct.
/// Its key needs [`Key::written_as`].
pub type Raw = serde::de::IgnoredAny;

/// A type that a key's value can have.
pub trait KeyValue {
    /// How it is written.
    fn value_type() -> ValueType
    where
        Self: Sized;

    /// Checks that the value's numbers are in the key's range.
    fn check_as(&self, _key: &Key) -> Result<(), Invalid> {
        Ok(())
    }

    /// False for an optional key that has no value.
    fn is_given(&self) -> bool {
        true
    }

    /// The value as a default, if its type can be one.
    fn literal(&self) -> Option<Literal> {
        None
    }
}

/// A struct that [`keys!`](crate::keys) has declared.
pub trait Keys: Sized {
    /// Its keys.
    fn table() -> &'static Table;

    /// Each field's key and value.
    fn fields(&self) -> impl Iterator<Item = (&'static Key, &dyn KeyValue)>;

    /// Checks that the values go together, once each is known to be in its range.
    fn check_rules(&self) -> Result<(), Invalid> {
        Ok(())
    }

    /// Checks that the values are in their ranges and go together.
    fn check_keys(&self) -> Result<(), Invalid> {
        self.fields().try_for_each(|(key, value)| value.check_as(key))?;
        self.check_rules()
    }

    /// The keys that have a value.
    fn given_keys(&self) -> impl Iterator<Item = &'static Key> {
        self.fields().filter(|(_, value)| value.is_given()).map(|(key, _)| key)
    }
}

/// An enum that [`choices!`](crate::choices) has declared.
pub trait Choice: Copy {
    /// As users write it.
    fn name(self) -> &'static str;
}

impl KeyValue for bool {
    fn value_type() -> ValueType {
        ValueType::Flag
    }

    fn literal(&self) -> Option<Literal> {
        Some(Literal::Flag(*self))
    }
}

macro_rules! numbers {
    ($($type:ty: $value_type:ident),*) => {$(
        impl KeyValue for $type {
            fn value_type() -> ValueType {
                ValueType::$value_type
            }

            fn check_as(&self, key: &Key) -> Result<(), Invalid> {
                key.check_number(*self as f64)
            }

            fn literal(&self) -> Option<Literal> {
                Some(Literal::Number(*self as f64))
            }
        }
    )*};
}

numbers!(f64: Number, u32: Integer, u64: Integer, usize: Integer);

impl KeyValue for String {
    fn value_type() -> ValueType {
        ValueType::Text
    }
}

impl KeyValue for Raw {
    fn value_type() -> ValueType {
        ValueType::Text
    }
}

impl KeyValue for Point {
    fn value_type() -> ValueType {
        ValueType::Point
    }

    fn check_as(&self, key: &Key) -> Result<(), Invalid> {
        let mut coordinates = [self.x(), self.y()].into_iter().chain(self.z());
        coordinates.try_for_each(|number| key.check_coordinate(number))
    }

    fn literal(&self) -> Option<Literal> {
        Some(Literal::Numbers([self.x(), self.y()].into_iter().chain(self.z()).collect()))
    }
}

impl<T: KeyValue> KeyValue for Option<T> {
    fn value_type() -> ValueType {
        T::value_type()
    }

    fn check_as(&self, key: &Key) -> Result<(), Invalid> {
        self.as_ref().map_or(Ok(()), |value| value.check_as(key))
    }

    fn is_given(&self) -> bool {
        self.is_some()
    }

    fn literal(&self) -> Option<Literal> {
        self.as_ref()?.literal()
    }
}

impl<T: KeyValue> KeyValue for Box<T> {
    fn value_type() -> ValueType {
        T::value_type()
    }

    fn check_as(&self, key: &Key) -> Result<(), Invalid> {
        T::check_as(self, key)
    }
}

impl<T: KeyValue> KeyValue for Vec<T> {
    fn value_type() -> ValueType {
        ValueType::List(Box::new(T::value_type()))
    }

    fn check_as(&self, key: &Key) -> Result<(), Invalid> {
        check_items(self, key)
    }
}

impl<const N: usize> KeyValue for [Point; N] {
    fn value_type() -> ValueType {
        ValueType::Array(Box::new(ValueType::Point), N)
    }

    fn check_as(&self, key: &Key) -> Result<(), Invalid> {
        check_items(self, key)
    }
}

impl<const N: usize> KeyValue for [f64; N] {
    fn value_type() -> ValueType {
        ValueType::Array(Box::new(ValueType::Number), N)
    }

    fn check_as(&self, key: &Key) -> Result<(), Invalid> {
        match (&key.value_type, &self[..]) {
            (ValueType::Interval | ValueType::Spread, &[low, high]) => {
                key.check_interval([low, high])
            }
            _ => self.iter().try_for_each(|&number| key.check_number(number)),
        }
    }

    fn literal(&self) -> Option<Literal> {
        Some(Literal::Numbers(self.into()))
    }
}

impl KeyValue for [[f64; 3]; 3] {
    fn value_type() -> ValueType {
        ValueType::Triangle
    }
}

/// The path of an error gains the item's index, as in `via.3`.
fn check_items(items: &[impl KeyValue], key: &Key) -> Result<(), Invalid> {
    items.iter().enumerate().try_for_each(|(index, item)| {
        item.check_as(key).map_err(|invalid| {
            let inner = invalid.key().strip_prefix(key.name).unwrap_or_default();
            let path = format!("{}.{index}{inner}", key.name);
            Invalid::new(&path, invalid.cause(), invalid.remedy())
        })
    })
}
