use glam::{DVec2, DVec3, dvec2};
use serde::de::{self, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::Optional;

/// A position in metres: `[x, y]` on the ground, or `[x, y, z]` with z up.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Point {
    x: f64,
    y: f64,
    z: Optional,
}

impl Point {
    /// Metres east.
    #[inline]
    pub fn x(self) -> f64 {
        self.x
    }

    /// Metres north.
    #[inline]
    pub fn y(self) -> f64 {
        self.y
    }

    /// Metres up, if the point names a height.
    #[inline]
    pub fn z(self) -> Option<f64> {
        self.z.get()
    }

    #[doc(hidden)]
    #[inline]
    pub fn xy(self) -> DVec2 {
        dvec2(self.x, self.y)
    }

    #[doc(hidden)]
    #[inline]
    pub fn xyz(self) -> DVec3 {
        self.xy().extend(self.z().unwrap_or(0.0))
    }

    #[doc(hidden)]
    #[inline]
    pub fn on(point: DVec2, z: Option<f64>) -> Self {
        Self { x: point.x, y: point.y, z: z.into() }
    }
}

impl From<[f64; 2]> for Point {
    fn from([x, y]: [f64; 2]) -> Self {
        Self { x, y, z: Optional::NONE }
    }
}

impl From<[f64; 3]> for Point {
    fn from([x, y, z]: [f64; 3]) -> Self {
        Self { x, y, z: Some(z).into() }
    }
}

#[doc(hidden)]
impl From<DVec2> for Point {
    fn from(point: DVec2) -> Self {
        point.to_array().into()
    }
}

fn wrong_count_message(count: usize) -> String {
    format!("a point has 2 or 3 numbers, not {count}")
}

// Not derived, because a snapshot holds too many points to allocate a `Vec` for each.
impl Serialize for Point {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.xyz().to_array()[..2 + usize::from(self.z().is_some())].serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Point {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_seq(PointVisitor)
    }
}

struct PointVisitor;

impl<'de> Visitor<'de> for PointVisitor {
    type Value = Point;

    fn expecting(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.write_str("a sequence")
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut list: A) -> Result<Point, A::Error> {
        let (mut numbers, mut count) = ([0.0; 3], 0);
        while let Some(number) = list.next_element()? {
            numbers[count.min(2)] = number;
            count += 1;
        }
        match (count, numbers) {
            (2, [x, y, _]) => Ok([x, y].into()),
            (3, _) => Ok(numbers.into()),
            _ => Err(de::Error::custom(wrong_count_message(count))),
        }
    }
}
