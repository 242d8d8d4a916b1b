//! Whether numbers that were read from a snapshot are safe to compute with.

use glam::{DVec2, DVec3};

use crate::{Bounds, Point};

/// Far beyond any length, speed or angle of a world. A product of a few such numbers is still finite.
pub const MAX_AMOUNT: f64 = 1e9;

/// A value that is made of numbers.
pub trait Moderate {
    /// Whether each of the numbers is within [`MAX_AMOUNT`] of 0, and so is not NaN.
    fn is_moderate(&self) -> bool;
}

/// Whether all of these values are moderate.
pub fn are_moderate(values: &[&dyn Moderate]) -> bool {
    values.iter().all(|value| value.is_moderate())
}

/// Whether each of the numbers is from 0 to 1.
pub fn are_shares(numbers: impl IntoIterator<Item = f64>) -> bool {
    numbers.into_iter().all(|number| (0.0..=1.0).contains(&number))
}

impl Moderate for f64 {
    fn is_moderate(&self) -> bool {
        self.abs() <= MAX_AMOUNT
    }
}

impl Moderate for DVec2 {
    fn is_moderate(&self) -> bool {
        self.to_array().is_moderate()
    }
}

impl Moderate for DVec3 {
    fn is_moderate(&self) -> bool {
        self.to_array().is_moderate()
    }
}

impl Moderate for Point {
    fn is_moderate(&self) -> bool {
        self.xyz().is_moderate()
    }
}

impl Moderate for Bounds {
    fn is_moderate(&self) -> bool {
        [self.min, self.max].is_moderate()
    }
}

impl<T: Moderate> Moderate for Option<T> {
    fn is_moderate(&self) -> bool {
        self.as_slice().is_moderate()
    }
}

impl<T: Moderate> Moderate for [T] {
    fn is_moderate(&self) -> bool {
        self.iter().all(T::is_moderate)
    }
}

impl<T: Moderate, const N: usize> Moderate for [T; N] {
    fn is_moderate(&self) -> bool {
        self.as_slice().is_moderate()
    }
}

impl<T: Moderate> Moderate for Vec<T> {
    fn is_moderate(&self) -> bool {
        self.as_slice().is_moderate()
    }
}
