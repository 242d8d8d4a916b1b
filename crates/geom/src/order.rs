//! Minimum and maximum in one instruction, where the care that `f64::min` takes of NaN needs several.

/// The lesser number; `b` if either is NaN.
#[inline]
pub fn lesser(a: f64, b: f64) -> f64 {
    if a < b { a } else { b }
}

/// The greater number; `b` if either is NaN.
#[inline]
pub fn greater(a: f64, b: f64) -> f64 {
    if a > b { a } else { b }
}
