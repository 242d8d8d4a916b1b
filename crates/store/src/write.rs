//! Values to bytes.

use serde::ser::{self, Serialize, Serializer};

use crate::layouts::Layouts;
use crate::{Error, shared, tags};

/// The name of the newtype that marks a value which the hash leaves out.
pub(crate) const UNHASHED: &str = "muster_store::unhashed";

type Done = Result<(), Error>;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Purpose {
    Keeping,
    Hashing,
}

pub(crate) struct Writer {
    bytes: Vec<u8>,
    purpose: Purpose,
    layouts: Layouts,
    /// The names so far of each record that is being written, the innermost last.
    names: Vec<&'static str>,
}

impl Writer {
    /// Appends the value's length, the value and its layouts.
    pub fn document(mut bytes: Vec<u8>, value: &impl Serialize, purpose: Purpose) -> Vec<u8> {
        bytes.extend([0; 8]);
        let start = bytes.len();
        let mut writer = Self { bytes, purpose, layouts: Layouts::new(), names: Vec::new() };
        let written = shared::scoped(|| value.serialize(&mut writer));
        let length = (writer.bytes.len() - start) as u64;
        writer.bytes[start - 8..start].copy_from_slice(&length.to_le_bytes());
        let written = written.and_then(|()| writer.layouts.all.clone().serialize(&mut writer));
        debug_assert!(written.is_ok(), "{written:?}");
        writer.bytes
    }

    #[inline]
    fn tag(&mut self, tag: u8) -> Done {
        self.bytes.push(tag);
        Ok(())
    }

    #[inline]
    fn tagged<const N: usize>(&mut self, tag: u8, bytes: [u8; N]) -> Done {
        let mut both = [tag; 9];
        both[1..=N].copy_from_slice(&bytes);
        self.bytes.extend_from_slice(&both[..=N]);
        Ok(())
    }

    fn counted(&mut self, tag: u8, bytes: &[u8]) -> Done {
        self.tag(tag)?;
        self.serialize_u64(bytes.len() as u64)?;
        self.bytes.extend_from_slice(bytes);
        Ok(())
    }

    fn name(&mut self, tag: u8, name: &'static str) -> Done {
        let number = self.layouts.number_of(&[name]);
        self.tagged(tag, number.to_le_bytes())
    }

    #[inline]
    fn items(&mut self, tag: u8, count: Option<usize>) -> Result<ItemWriter<'_>, Error> {
        self.tag(tag)?;
        match count {
            Some(count) => self.serialize_u64(count as u64)?,
            None => self.tagged(tags::U32, [0; 4])?,
        }
        Ok(ItemWriter {
            blank: count.is_none().then(|| self.bytes.len() - 4),
            count: 0,
            writer: self,
        })
    }
}

macro_rules! widened {
    ($($method:ident($type:ty) as $wider:ident,)*) => {$(
        #[inline]
        fn $method(self, value: $type) -> Done {
            self.$wider(value.into())
        }
    )*};
}

impl<'a> Serializer for &'a mut Writer {
    type Ok = ();
    type Error = Error;
    type SerializeSeq = ItemWriter<'a>;
    type SerializeTuple = ItemWriter<'a>;
    type SerializeTupleStruct = ItemWriter<'a>;
    type SerializeTupleVariant = ItemWriter<'a>;
    type SerializeMap = ItemWriter<'a>;
    type SerializeStruct = Record<'a>;
    type SerializeStructVariant = Record<'a>;

    widened! {
        serialize_u8(u8) as serialize_u64,
        serialize_u16(u16) as serialize_u64,
        serialize_u32(u32) as serialize_u64,
        serialize_i8(i8) as serialize_i64,
        serialize_i16(i16) as serialize_i64,
        serialize_i32(i32) as serialize_i64,
        serialize_f32(f32) as serialize_f64,
    }

    fn is_human_readable(&self) -> bool {
        false
    }

    #[inline]
    fn serialize_bool(self, value: bool) -> Done {
        self.tag(if value { tags::TRUE } else { tags::FALSE })
    }

    fn serialize_u64(self, value: u64) -> Done {
        if value <= u64::from(u8::MAX - tags::SMALL) {
            self.tag(tags::SMALL + value as u8)
        } else if let Ok(value) = u16::try_from(value) {
            self.tagged(tags::U16, value.to_le_bytes())
        } else if let Ok(value) = u32::try_from(value) {
            self.tagged(tags::U32, value.to_le_bytes())
        } else {
            self.tagged(tags::U64, value.to_le_bytes())
        }
    }

    fn serialize_i64(self, value: i64) -> Done {
        if value < 0 {
            self.tag(tags::NEGATIVE)?;
        }
        self.serialize_u64(value.max(!value) as u64)
    }

    fn serialize_f64(self, value: f64) -> Done {
        // Which zero `max` and `min` give is up to the platform, so the hash takes both as one.
        if value == 0.0 && (value.is_sign_positive() || self.purpose == Purpose::Hashing) {
            self.tag(tags::ZERO)
        } else if f64::from(value as f32) == value {
            self.tagged(tags::F32, (value as f32).to_le_bytes())
        } else if value.is_nan() {
            self.tag(tags::NAN)
        } else {
            self.tagged(tags::F64, value.to_le_bytes())
        }
    }

    fn serialize_char(self, value: char) -> Done {
        self.serialize_str(value.encode_utf8(&mut [0; 4]))
    }

    fn serialize_str(self, value: &str) -> Done {
        self.counted(tags::TEXT, value.as_bytes())
    }

    fn serialize_bytes(self, value: &[u8]) -> Done {
        self.counted(tags::BYTES, value)
    }

    #[inline]
    fn serialize_none(self) -> Done {
        self.tag(tags::NONE)
    }

    fn serialize_some<T: Serialize + ?Sized>(self, value: &T) -> Done {
        self.tag(tags::SOME)?;
        value.serialize(self)
    }

    fn serialize_unit(self) -> Done {
        self.tag(tags::UNIT)
    }

    fn serialize_unit_struct(self, _: &str) -> Done {
        self.serialize_unit()
    }

    fn serialize_unit_variant(self, _: &str, _: u32, variant: &'static str) -> Done {
        self.name(tags::NAME, variant)
    }

    #[inline]
    fn serialize_newtype_struct<T: Serialize + ?Sized>(self, name: &str, value: &T) -> Done {
        if name == UNHASHED && self.purpose == Purpose::Hashing {
            return Ok(());
        }
        value.serialize(self)
    }

    fn serialize_newtype_variant<T: Serialize + ?Sized>(
        self,
        _: &str,
        _: u32,
        variant: &'static str,
        value: &T,
    ) -> Done {
        self.name(tags::VARIANT, variant)?;
        value.serialize(self)
    }

    #[inline]
    fn serialize_seq(self, count: Option<usize>) -> Result<ItemWriter<'a>, Error> {
        self.items(tags::LIST, count)
    }

    #[inline]
    fn serialize_tuple(self, count: usize) -> Result<ItemWriter<'a>, Error> {
        self.serialize_seq(Some(count))
    }

    #[inline]
    fn serialize_tuple_struct(self, _: &str, count: usize) -> Result<ItemWriter<'a>, Error> {
        self.serialize_tuple(count)
    }

    fn serialize_tuple_variant(
        self,
        _: &str,
        _: u32,
        variant: &'static str,
        count: usize,
    ) -> Result<ItemWriter<'a>, Error> {
        self.name(tags::VARIANT, variant)?;
        self.serialize_tuple(count)
    }

    fn serialize_map(self, count: Option<usize>) -> Result<ItemWriter<'a>, Error> {
        self.items(tags::MAP, count)
    }

    #[inline]
    fn serialize_struct(self, _: &str, _: usize) -> Result<Record<'a>, Error> {
        self.tagged(tags::RECORD, [0; 2])?;
        Ok(Record { blank: self.bytes.len() - 2, first_name: self.names.len(), writer: self })
    }

    fn serialize_struct_variant(
        self,
        name: &'static str,
        _: u32,
        variant: &'static str,
        count: usize,
    ) -> Result<Record<'a>, Error> {
        self.name(tags::VARIANT, variant)?;
        self.serialize_struct(name, count)
    }
}

pub(crate) struct ItemWriter<'a> {
    writer: &'a mut Writer,
    /// Where the count goes, if the count was not known at the start.
    blank: Option<usize>,
    count: u32,
}

macro_rules! items {
    ($($trait:ident::$method:ident { $($more:item)? })*) => {$(
        impl ser::$trait for ItemWriter<'_> {
            type Ok = ();
            type Error = Error;

            $($more)?

            #[inline]
            fn $method<T: Serialize + ?Sized>(&mut self, value: &T) -> Done {
                self.count += 1;
                value.serialize(&mut *self.writer)
            }

            #[inline]
            fn end(self) -> Done {
                if let Some(at) = self.blank {
                    self.writer.bytes[at..at + 4].copy_from_slice(&self.count.to_le_bytes());
                }
                Ok(())
            }
        }
    )*};
}

items! {
    SerializeSeq::serialize_element {}
    SerializeTuple::serialize_element {}
    SerializeTupleStruct::serialize_field {}
    SerializeTupleVariant::serialize_field {}
    SerializeMap::serialize_value {
        fn serialize_key<T: Serialize + ?Sized>(&mut self, key: &T) -> Done {
            key.serialize(&mut *self.writer)
        }
    }
}

pub(crate) struct Record<'a> {
    writer: &'a mut Writer,
    /// Where the layout's number goes, once all the record's names are known.
    blank: usize,
    first_name: usize,
}

impl Record<'_> {
    fn finish(self) {
        let Writer { bytes, layouts, names, .. } = self.writer;
        let number = layouts.number_of(&names[self.first_name..]);
        bytes[self.blank..self.blank + 2].copy_from_slice(&number.to_le_bytes());
        names.truncate(self.first_name);
    }
}

macro_rules! records {
    ($($trait:ident),*) => {$(
        impl ser::$trait for Record<'_> {
            type Ok = ();
            type Error = Error;

            #[inline]
            fn serialize_field<T: Serialize + ?Sized>(
                &mut self,
                name: &'static str,
                value: &T,
            ) -> Done {
                self.writer.names.push(name);
                value.serialize(&mut *self.writer)
            }

            fn end(self) -> Done {
                self.finish();
                Ok(())
            }
        }
    )*};
}

records!(SerializeStruct, SerializeStructVariant);
