//! A point that moves smoothly through keys.

use glam::DVec3;

/// Times that rise, and the point at each.
#[derive(Clone, Debug, Default)]
pub(crate) struct KeyedPath(pub Vec<(f64, DVec3)>);

impl KeyedPath {
    /// A monotone cubic along each axis: it eases out of the first key and into the last, holds
    /// between equal keys, and never overshoots into the ground. Zero without keys.
    pub fn at(&self, time: f64) -> DVec3 {
        let later = self.0.partition_point(|key| key.0 <= time);
        let (Some(&(start, from)), Some(&(end, to))) =
            (self.0.get(later.wrapping_sub(1)), self.0.get(later))
        else {
            return self.0.get(later.saturating_sub(1)).map_or(DVec3::ZERO, |key| key.1);
        };
        let (span, t) = (end - start, (time - start) / (end - start));
        let bend = self.velocity(later - 1) * (1.0 - t) - self.velocity(later) * t;
        from.lerp(to, t * t * (3.0 - 2.0 * t)) + bend * span * t * (1.0 - t)
    }

    /// The harmonic mean of the slopes on both sides of a key, or 0 where they differ in sign.
    fn velocity(&self, key: usize) -> DVec3 {
        let Some(&[a, b, c]) = self.0.get(key.wrapping_sub(1)..key + 2) else { return DVec3::ZERO };
        let (before, after) = ((b.1 - a.1) / (b.0 - a.0), (c.1 - b.1) / (c.0 - b.0));
        let product = before * after;
        DVec3::select(product.cmpgt(DVec3::ZERO), 2.0 * product / (before + after), DVec3::ZERO)
    }
}
