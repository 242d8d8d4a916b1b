//! Bytes to values.

use serde::de::value::BorrowedStrDeserializer;
use serde::de::{self, Deserialize, DeserializeSeed, Deserializer, Error as _, Visitor};

use crate::{Error, shared, tags};

/// Values nest no deeper than this, so that no bytes can overflow the stack.
const MAX_NESTING_DEPTH: u32 = 200;

type Fields = &'static [&'static str];

pub(crate) struct Reader<'de> {
    rest: &'de [u8],
    layouts: Vec<Vec<&'de str>>,
    /// By layout, a type's field list that was found to equal the layout's names.
    matches: Vec<Fields>,
    depth: u32,
}

#[cold]
fn malformed() -> Error {
    Error::custom("a value is malformed")
}

macro_rules! quick {
    ($($method:ident: $read:ident $visit:ident,)*) => {$(
        #[inline]
        fn $method<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
            visitor.$visit(self.$read()?)
        }
    )*};
}

impl<'de> Reader<'de> {
    pub fn document<T: Deserialize<'de>>(bytes: &'de [u8]) -> Result<T, Error> {
        let (length, rest) = bytes.split_first_chunk().ok_or_else(malformed)?;
        let length = usize::try_from(u64::from_le_bytes(*length)).map_err(|_| malformed())?;
        let (value, layouts) = rest.split_at_checked(length).ok_or_else(malformed)?;
        let layouts = Vec::deserialize(&mut Self::new(layouts, Vec::new()))?;
        shared::scoped(|| T::deserialize(&mut Self::new(value, layouts)))
    }

    fn new(rest: &'de [u8], layouts: Vec<Vec<&'de str>>) -> Self {
        Self { rest, matches: vec![&[]; layouts.len()], layouts, depth: 0 }
    }

    #[inline]
    fn take<const N: usize>(&mut self) -> Result<[u8; N], Error> {
        let (bytes, rest) = self.rest.split_first_chunk().ok_or_else(malformed)?;
        self.rest = rest;
        Ok(*bytes)
    }

    #[inline]
    fn peek(&self) -> Result<u8, Error> {
        self.rest.first().copied().ok_or_else(malformed)
    }

    /// Moves past the next tag if that tag is the one given.
    #[inline]
    fn skips(&mut self, tag: u8) -> bool {
        self.rest.strip_prefix(&[tag]).map(|rest| self.rest = rest).is_some()
    }

    fn unsigned(&mut self) -> Result<u64, Error> {
        Ok(match self.take()? {
            [tag @ tags::SMALL..=u8::MAX] => (tag - tags::SMALL).into(),
            [tags::U16] => u16::from_le_bytes(self.take()?).into(),
            [tags::U32] => u32::from_le_bytes(self.take()?).into(),
            [tags::U64] => u64::from_le_bytes(self.take()?),
            _ => return Err(malformed()),
        })
    }

    fn float(&mut self) -> Result<f64, Error> {
        Ok(match self.take()? {
            [tags::F64] => f64::from_le_bytes(self.take()?),
            [tags::F32] => f32::from_le_bytes(self.take()?).into(),
            [tags::ZERO] => 0.0,
            [tags::NAN] => f64::NAN,
            _ => return Err(malformed()),
        })
    }

    fn flag(&mut self) -> Result<bool, Error> {
        match self.take()? {
            [tags::TRUE] => Ok(true),
            [tags::FALSE] => Ok(false),
            _ => Err(malformed()),
        }
    }

    /// The count after a tag. Each counted item takes at least one byte.
    fn count(&mut self) -> Result<usize, Error> {
        self.take::<1>()?;
        let count = self.unsigned()?;
        if count <= self.rest.len() as u64 { Ok(count as usize) } else { Err(malformed()) }
    }

    fn bytes(&mut self) -> Result<&'de [u8], Error> {
        let count = self.count()?;
        self.rest.split_off(..count).ok_or_else(malformed)
    }

    /// The number of the layout after a tag.
    fn layout(&mut self) -> Result<usize, Error> {
        let [_, low, high] = self.take()?;
        let number = usize::from(u16::from_le_bytes([low, high]));
        if number < self.layouts.len() { Ok(number) } else { Err(malformed()) }
    }

    fn name(&mut self) -> Result<&'de str, Error> {
        let layout = self.layout()?;
        self.layouts[layout].first().copied().ok_or_else(malformed)
    }

    fn has_fields(&mut self, layout: usize, fields: Fields) -> bool {
        let is_same = std::ptr::eq(self.matches[layout], fields) || self.layouts[layout] == fields;
        if is_same {
            self.matches[layout] = fields;
        }
        is_same
    }

    /// Lets `visit` read `count` items, and checks that it read them all.
    #[inline]
    fn nested<T>(
        &mut self,
        count: usize,
        layout: Option<usize>,
        visit: impl FnOnce(&mut ItemReader<'_, 'de>) -> Result<T, Error>,
    ) -> Result<T, Error> {
        if self.depth == MAX_NESTING_DEPTH {
            return Err(malformed());
        }
        self.depth += 1;
        let mut items = ItemReader { reader: self, left: count, layout };
        let value = visit(&mut items);
        if items.left > 0 && value.is_ok() {
            return Err(malformed());
        }
        self.depth -= 1;
        value
    }
}

impl<'de> Deserializer<'de> for &mut Reader<'de> {
    type Error = Error;

    serde::forward_to_deserialize_any! {
        i8 i16 i32 i64 char str string bytes byte_buf unit unit_struct map identifier ignored_any
    }

    quick! {
        deserialize_bool: flag visit_bool,
        deserialize_u8: unsigned visit_u64,
        deserialize_u16: unsigned visit_u64,
        deserialize_u32: unsigned visit_u64,
        deserialize_u64: unsigned visit_u64,
        deserialize_f32: float visit_f64,
        deserialize_f64: float visit_f64,
    }

    fn is_human_readable(&self) -> bool {
        false
    }

    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        match self.peek()? {
            tags::UNIT => self.take::<1>().and_then(|_| visitor.visit_unit()),
            tags::NONE | tags::SOME => self.deserialize_option(visitor),
            tags::FALSE | tags::TRUE => self.deserialize_bool(visitor),
            tags::NEGATIVE => {
                self.take::<1>()?;
                visitor.visit_i64(!self.unsigned()? as i64)
            }
            tags::ZERO | tags::NAN | tags::F32 | tags::F64 => self.deserialize_f64(visitor),
            tags::TEXT => {
                visitor.visit_borrowed_str(str::from_utf8(self.bytes()?).map_err(Error::custom)?)
            }
            tags::BYTES => visitor.visit_borrowed_bytes(self.bytes()?),
            tags::LIST => self.deserialize_seq(visitor),
            tags::MAP => {
                let count = self.count()?;
                self.nested(count, None, |items| visitor.visit_map(items))
            }
            tags::RECORD | tags::VARIANT => {
                let layout = self.layout()?;
                let count = self.layouts[layout].len();
                self.nested(count, Some(layout), |items| visitor.visit_map(items))
            }
            tags::NAME => visitor.visit_borrowed_str(self.name()?),
            _ => self.deserialize_u64(visitor),
        }
    }

    /// A plain value counts as `Some`, so that a field can become optional.
    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        if self.skips(tags::NONE) {
            return visitor.visit_none();
        }
        self.skips(tags::SOME);
        self.nested(0, None, |items| visitor.visit_some(&mut *items.reader))
    }

    fn deserialize_newtype_struct<V: Visitor<'de>>(
        self,
        _: &str,
        visitor: V,
    ) -> Result<V::Value, Error> {
        visitor.visit_newtype_struct(self)
    }

    fn deserialize_seq<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        if self.peek()? != tags::LIST {
            return Err(malformed());
        }
        let count = self.count()?;
        self.nested(count, None, |items| visitor.visit_seq(items))
    }

    fn deserialize_tuple<V: Visitor<'de>>(self, _: usize, visitor: V) -> Result<V::Value, Error> {
        self.deserialize_seq(visitor)
    }

    fn deserialize_tuple_struct<V: Visitor<'de>>(
        self,
        _: &str,
        _: usize,
        visitor: V,
    ) -> Result<V::Value, Error> {
        self.deserialize_seq(visitor)
    }

    fn deserialize_struct<V: Visitor<'de>>(
        self,
        _: &str,
        fields: Fields,
        visitor: V,
    ) -> Result<V::Value, Error> {
        if self.peek()? != tags::RECORD {
            return Err(malformed());
        }
        let layout = self.layout()?;
        let (count, is_unchanged) = (self.layouts[layout].len(), self.has_fields(layout, fields));
        self.nested(count, Some(layout), |items| {
            if is_unchanged { visitor.visit_seq(items) } else { visitor.visit_map(items) }
        })
    }

    fn deserialize_enum<V: Visitor<'de>>(
        self,
        _: &str,
        _: Fields,
        visitor: V,
    ) -> Result<V::Value, Error> {
        match self.peek()? {
            tags::NAME => visitor.visit_enum(BorrowedStrDeserializer::new(self.name()?)),
            tags::VARIANT => self.nested(0, None, |items| visitor.visit_enum(&mut *items.reader)),
            _ => Err(malformed()),
        }
    }
}

/// The items of a list, the pairs of a map, or the fields of a record.
struct ItemReader<'a, 'de> {
    reader: &'a mut Reader<'de>,
    left: usize,
    layout: Option<usize>,
}

impl<'de> de::SeqAccess<'de> for ItemReader<'_, 'de> {
    type Error = Error;

    #[inline]
    fn next_element_seed<T: DeserializeSeed<'de>>(
        &mut self,
        seed: T,
    ) -> Result<Option<T::Value>, Error> {
        let Some(left) = self.left.checked_sub(1) else { return Ok(None) };
        self.left = left;
        seed.deserialize(&mut *self.reader).map(Some)
    }

    fn size_hint(&self) -> Option<usize> {
        Some(self.left)
    }
}

impl<'de> de::MapAccess<'de> for ItemReader<'_, 'de> {
    type Error = Error;

    fn next_key_seed<K: DeserializeSeed<'de>>(
        &mut self,
        seed: K,
    ) -> Result<Option<K::Value>, Error> {
        let Some(left) = self.left.checked_sub(1) else { return Ok(None) };
        self.left = left;
        match self.layout.and_then(|layout| self.reader.layouts[layout].iter().nth_back(left)) {
            Some(name) => seed.deserialize(BorrowedStrDeserializer::new(name)).map(Some),
            None => seed.deserialize(&mut *self.reader).map(Some),
        }
    }

    fn next_value_seed<T: DeserializeSeed<'de>>(&mut self, seed: T) -> Result<T::Value, Error> {
        seed.deserialize(&mut *self.reader)
    }
}

impl<'de> de::EnumAccess<'de> for &mut Reader<'de> {
    type Error = Error;
    type Variant = Self;

    fn variant_seed<T: DeserializeSeed<'de>>(self, seed: T) -> Result<(T::Value, Self), Error> {
        Ok((seed.deserialize(BorrowedStrDeserializer::<Error>::new(self.name()?))?, self))
    }
}

impl<'de> de::VariantAccess<'de> for &mut Reader<'de> {
    type Error = Error;

    fn unit_variant(self) -> Result<(), Error> {
        de::IgnoredAny::deserialize(self).map(drop)
    }

    fn newtype_variant_seed<T: DeserializeSeed<'de>>(self, seed: T) -> Result<T::Value, Error> {
        seed.deserialize(self)
    }

    fn tuple_variant<V: Visitor<'de>>(self, _: usize, visitor: V) -> Result<V::Value, Error> {
        self.deserialize_seq(visitor)
    }

    fn struct_variant<V: Visitor<'de>>(
        self,
        fields: Fields,
        visitor: V,
    ) -> Result<V::Value, Error> {
        self.deserialize_struct("", fields, visitor)
    }
}
