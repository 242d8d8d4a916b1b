//! Checks on numbers that come from users.

use std::fmt;
use std::ops::RangeInclusive;

use crate::{Point, plane};

/// The largest coordinate or length that is accepted.
pub const MAX_LENGTH_METRES: f64 = 100_000.0;
/// The smallest size that is accepted.
pub const MIN_LENGTH_METRES: f64 = 0.001;
/// An event this close in the future counts as due, which covers the rounding in a sum of steps.
pub const TIME_TOLERANCE_SECONDS: f64 = 1e-6;
/// The most corners that one polygon may have.
pub const MAX_POLYGON_CORNERS: usize = 20_000;

/// The width, height or radius of a thing.
pub const SIZE: Quantity = Quantity::new(MIN_LENGTH_METRES, MAX_LENGTH_METRES, "m");
/// An x, y or z.
pub const COORDINATE: Quantity = Quantity::new(-MAX_LENGTH_METRES, MAX_LENGTH_METRES, "m");
/// An angle of up to a hundred turns.
pub const ANGLE: Quantity = Quantity::new(-36_000.0, 36_000.0, "degrees");

/// The range and the unit of a number that users give.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Quantity {
    /// The lowest value.
    pub min: f64,
    /// The highest value.
    pub max: f64,
    /// As messages show it; empty for a plain number.
    pub unit: &'static str,
}

impl Quantity {
    /// From `min` to `max`, both included.
    pub const fn new(min: f64, max: f64, unit: &'static str) -> Self {
        Self { min, max, unit }
    }

    /// Checks that a value of the key lies in the range.
    pub fn check(self, key: &str, value: f64) -> Result<(), Invalid> {
        number(key, value, self.min..=self.max, self.unit)
    }
}

/// A value that cannot be used: its key, the cause, and a remedy.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Invalid {
    key: String,
    cause: String,
    remedy: String,
}

impl Invalid {
    #[doc(hidden)]
    pub fn new(key: &str, cause: impl Into<String>, remedy: impl Into<String>) -> Self {
        Self { key: key.into(), cause: cause.into(), remedy: remedy.into() }
    }

    #[doc(hidden)]
    pub fn within(self, parent: impl fmt::Display) -> Self {
        Self { key: format!("{parent}.{}", self.key), ..self }
    }

    /// The path to the value, in the scene file's words: `shape.files`, or `positions.3`.
    pub fn key(&self) -> &str {
        &self.key
    }

    /// What is wrong.
    pub fn cause(&self) -> &str {
        &self.cause
    }

    /// What to do about it.
    pub fn remedy(&self) -> &str {
        &self.remedy
    }
}

impl fmt::Display for Invalid {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}; {}", self.cause, self.remedy)
    }
}

impl std::error::Error for Invalid {}

/// Checks that a number lies in `range`.
pub fn number(
    key: &str,
    value: f64,
    range: RangeInclusive<f64>,
    unit: &str,
) -> Result<(), Invalid> {
    if range.contains(&value) {
        return Ok(());
    }
    let shown = if value.abs() < 1e12 { format!("{value}") } else { format!("{value:e}") };
    let remedy = format!("give a number from {} to {} {unit}", range.start(), range.end());
    Err(Invalid::new(key, format!("`{key}` cannot be {shown}"), remedy.trim_end()))
}

/// Checks a size in metres.
pub fn size(key: &str, value: f64) -> Result<(), Invalid> {
    SIZE.check(key, value)
}

/// Checks an angle in degrees.
pub fn angle(key: &str, value: f64) -> Result<(), Invalid> {
    ANGLE.check(key, value)
}

/// Checks that no coordinate of a point exceeds [`MAX_LENGTH_METRES`].
pub fn point(key: &str, point: Point) -> Result<(), Invalid> {
    let mut coordinates = [point.x(), point.y()].into_iter().chain(point.z());
    coordinates.try_for_each(|value| COORDINATE.check(key, value))
}

/// Checks each point of a list.
pub fn points(key: &str, points: &[Point]) -> Result<(), Invalid> {
    points.iter().enumerate().try_for_each(|(index, &p)| {
        point(key, p).map_err(|fault| Invalid { key: format!("{key}.{index}"), ..fault })
    })
}

/// Checks that a polygon has an area and does not cross itself.
pub fn polygon(key: &str, corners: &[Point]) -> Result<(), Invalid> {
    points(key, corners)?;
    let ring = plane::anticlockwise(corners.iter().map(|p| p.xy()));
    if !(3..=MAX_POLYGON_CORNERS).contains(&ring.len()) {
        let cause = format!("`{key}` has {} different corners", ring.len());
        return Err(Invalid::new(key, cause, format!("give from 3 to {MAX_POLYGON_CORNERS}")));
    }
    if let Some([(a, b), (c, d)]) = plane::self_crossing(&ring) {
        let cause = format!("`{key}` crosses itself: its edge {a} to {b} meets {c} to {d}");
        return Err(Invalid::new(key, cause, "list the corners in order, once round"));
    }
    if plane::signed_area(&ring) < MIN_LENGTH_METRES * MIN_LENGTH_METRES {
        let cause = format!("`{key}` has no area");
        return Err(Invalid::new(key, cause, "give corners that do not all lie on one line"));
    }
    Ok(())
}
