//! The middle line of a capsule, as seen from above.

use glam::DVec2;

/// A segment, given from its middle. A disc's spine has no length.
#[derive(Clone, Copy, Debug)]
pub struct Spine {
    /// The middle.
    pub centre: DVec2,
    /// A unit vector.
    pub forward: DVec2,
    /// From the middle to either end.
    pub half_length: f64,
}

impl Spine {
    /// The spine of a disc at the origin.
    pub const POINT: Self = Self { centre: DVec2::ZERO, forward: DVec2::X, half_length: 0.0 };

    /// The segment from one point to another.
    #[inline]
    pub fn between(from: DVec2, to: DVec2) -> Self {
        let (forward, length) = (to - from).normalize_and_length();
        Self { centre: from.midpoint(to), forward, half_length: length / 2.0 }
    }

    /// The point that lies `ahead` of the middle.
    #[inline]
    pub fn at(&self, ahead: f64) -> DVec2 {
        self.centre + self.forward * ahead
    }

    /// The rear end and the front end.
    #[inline]
    pub fn ends(&self) -> [DVec2; 2] {
        [self.at(-self.half_length), self.at(self.half_length)]
    }

    /// Points from end to end, no more than `gap` apart.
    pub fn points(self, gap: f64) -> impl Iterator<Item = DVec2> + Clone {
        let steps = (2.0 * self.half_length / gap).ceil();
        let step = 2.0 * self.half_length / steps.max(1.0);
        (0..=steps as u32).map(move |k| self.at(f64::from(k) * step - self.half_length))
    }

    /// How far ahead of their middles the two spines come nearest to each other.
    #[inline]
    pub fn nearest(&self, other: &Self) -> [f64; 2] {
        let within = |ahead: f64, limit: f64| match ahead {
            _ if ahead > limit => limit,
            _ if ahead < -limit => -limit,
            _ => ahead,
        };
        let (offset, cosine) = (other.centre - self.centre, self.forward.dot(other.forward));
        let (along_own, along_other) = (offset.dot(self.forward), offset.dot(other.forward));
        // The lines meet here. Any point will do for parallel lines, so the divisor only has to be above 0.
        let meeting = (along_own - cosine * along_other) / (1.0 + 1e-6 - cosine * cosine);
        let theirs =
            within(within(meeting, self.half_length) * cosine - along_other, other.half_length);
        [within(theirs * cosine + along_own, self.half_length), theirs]
    }

    /// The shortest vector from this spine to the other.
    #[inline]
    pub fn offset_to(&self, other: &Self) -> DVec2 {
        let [own, theirs] = self.nearest(other);
        other.at(theirs) - self.at(own)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Random, plane};

    #[test]
    fn the_offset_is_as_short_as_that_of_any_end_unless_the_spines_cross() {
        let mut random = Random::keyed(&[1]);
        for trial in 0..5000 {
            let mut spine = |angle: Option<f64>| Spine {
                centre: DVec2::new(random.between(-3.0, 3.0), random.between(-3.0, 3.0)),
                forward: plane::direction(angle.unwrap_or(random.between(0.0, 7.0))),
                half_length: random.between(-0.5, 3.0).max(0.0),
            };
            let shared = (trial % 4 == 0).then_some(0.3);
            let (first, second) = (spine(shared), spine(shared));
            let ([a, b], [c, d]) = (first.ends(), second.ends());
            let from_ends = [(a, c, d), (b, c, d), (c, a, b), (d, a, b)]
                .map(|(end, from, to)| plane::nearest_on_segment(end, from, to).distance(end));
            let least = from_ends.into_iter().fold(f64::INFINITY, f64::min);
            let expected = if plane::segments_meet((a, b), (c, d)) { 0.0 } else { least };
            assert!((first.offset_to(&second).length() - expected).abs() < 1e-3, "trial {trial}");
        }
    }
}
