use std::fmt;

/// An `Option<f64>` in 8 bytes instead of 16.
#[derive(Clone, Copy)]
pub struct Optional(u64);

impl Optional {
    /// The bits of a NaN that no arithmetic gives.
    pub const NONE: Self = Self(u64::MAX);

    /// The number, if there is one.
    #[inline]
    pub fn get(self) -> Option<f64> {
        (self.0 != Self::NONE.0).then_some(f64::from_bits(self.0))
    }
}

impl From<Option<f64>> for Optional {
    /// A NaN with the bits of [`Self::NONE`] becomes another NaN.
    #[inline]
    fn from(number: Option<f64>) -> Self {
        number.map_or(Self::NONE, |number| Self(number.to_bits().min(Self::NONE.0 - 1)))
    }
}

impl Default for Optional {
    #[inline]
    fn default() -> Self {
        Self::NONE
    }
}

impl PartialEq for Optional {
    #[inline]
    fn eq(&self, other: &Self) -> bool {
        self.get() == other.get()
    }
}

impl fmt::Debug for Optional {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.get().fmt(formatter)
    }
}
