use muster_keys::{KeyValue, ValueType};
use serde::de::Error;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

/// A colour in sRGB, which an agent carries for whoever draws it. It has no effect on the motion.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Colour(u32);

impl Colour {
    /// From `0xRRGGBB`. Higher bits are ignored.
    pub const fn new(rgb: u32) -> Self {
        Self(rgb & 0xFF_FFFF)
    }

    /// As `0xRRGGBB`.
    pub const fn rgb(self) -> u32 {
        self.0
    }

    /// From six hexadecimal digits, perhaps after a `#`.
    pub fn parse(text: &str) -> Option<Self> {
        let digits = text.strip_prefix('#').unwrap_or(text);
        let is_six_digits = digits.len() == 6 && !digits.starts_with('+');
        u32::from_str_radix(digits, 16).ok().filter(|_| is_six_digits).map(Self)
    }

    /// The one of a list that a member with this number gets. Each run of as many numbers as
    /// colours has them all, so that their shares are equal in a group of any size.
    #[doc(hidden)]
    #[inline]
    pub fn dealt(colours: &[Self], seed: u64, number: u64) -> Option<Self> {
        let count = colours.len() as u64;
        if count < 2 {
            return colours.first().copied();
        }
        let mut random = muster_geom::Random::keyed(&[seed, colours[0].0.into(), number / count]);
        Some(colours[((number % count) as usize + random.below(colours.len())) % colours.len()])
    }
}

#[doc(hidden)]
impl KeyValue for Colour {
    fn value_type() -> ValueType {
        ValueType::Colour
    }
}

impl Serialize for Colour {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(&format!("#{:06X}", self.0))
    }
}

impl<'de> Deserialize<'de> for Colour {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let text = String::deserialize(deserializer)?;
        Self::parse(&text).ok_or_else(|| D::Error::custom("a colour is written as in \"#C8402B\""))
    }
}
