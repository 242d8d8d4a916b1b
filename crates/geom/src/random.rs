use glam::{DVec2, dvec2};
use serde::{Deserialize, Serialize};

use crate::{Bounds, plane};

/// A stream of random numbers that depends only on its keys, so that draws from one stream do not
/// affect another.
///
/// The generator is Steele, Lea and Flood's SplitMix64.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Random(u64);

impl Random {
    /// The stream for these keys, such as a seed, a purpose and an agent.
    #[inline]
    pub fn keyed(keys: &[u64]) -> Self {
        keys.iter().fold(Self(0), |mut stream, key| Self(stream.bits() ^ key))
    }

    /// Value noise: two numbers from -1 to 1 that change smoothly with `time`, and reach a new
    /// random value after each unit of time.
    #[inline]
    pub fn smooth_noise(key: u64, time: f64) -> DVec2 {
        let mut stream = Self(key);
        let (start, time) = (stream.bits(), time + stream.unit());
        // Adding 2³² makes the cast round down for negative times too.
        let whole = (time + 4_294_967_296.0) as i64 - (1 << 32);
        let [before, after] = [whole, whole + 1].map(|knot| {
            let bits = Self(start ^ knot as u64).bits();
            dvec2((bits as i32).into(), ((bits >> 32) as i32).into()) / 2_147_483_648.0
        });
        before.lerp(after, plane::ease(time - whole as f64))
    }

    /// The next 64 bits.
    #[inline]
    pub fn bits(&mut self) -> u64 {
        self.0 = self.0.wrapping_add(0x9E37_79B9_7F4A_7C15);
        let rounds = [(30, 0xBF58_476D_1CE4_E5B9), (27, 0x94D0_49BB_1331_11EB), (31, 1)];
        rounds.iter().fold(self.0, |z, &(shift, factor)| (z ^ (z >> shift)).wrapping_mul(factor))
    }

    /// A number from 0 up to 1.
    #[inline]
    pub fn unit(&mut self) -> f64 {
        (self.bits() >> 11) as f64 / (1u64 << 53) as f64
    }

    /// A number from `low` up to `high`.
    #[inline]
    pub fn between(&mut self, low: f64, high: f64) -> f64 {
        low + (high - low) * self.unit()
    }

    /// An index below `count`.
    pub fn below(&mut self, count: usize) -> usize {
        (self.unit() * count as f64) as usize
    }

    /// A point in the rectangle.
    pub fn inside(&mut self, bounds: Bounds) -> DVec2 {
        bounds.min + bounds.size() * dvec2(self.unit(), self.unit())
    }
}
