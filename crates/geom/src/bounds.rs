use glam::DVec2;
use serde::{Deserialize, Serialize};

/// An axis-aligned rectangle, its edge included.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Bounds {
    /// The south-west corner.
    pub min: DVec2,
    /// The north-east corner.
    pub max: DVec2,
}

impl Bounds {
    /// Contains no point, and leaves any union unchanged.
    pub const EMPTY: Self = Self { min: DVec2::INFINITY, max: DVec2::NEG_INFINITY };

    /// The smallest rectangle that contains the points.
    #[inline]
    pub fn of(points: impl IntoIterator<Item = DVec2>) -> Self {
        points.into_iter().fold(Self::EMPTY, |all, p| all.union(Self { min: p, max: p }))
    }

    /// The smallest rectangle that contains both rectangles.
    #[inline]
    pub fn union(self, other: Self) -> Self {
        Self { min: self.min.min(other.min), max: self.max.max(other.max) }
    }

    /// Larger by `margin` on every side.
    #[inline]
    pub fn grown(self, margin: f64) -> Self {
        Self { min: self.min - margin, max: self.max + margin }
    }

    /// Whether the two rectangles share a point.
    #[inline]
    pub fn touches(self, other: Self) -> bool {
        (self.min.x <= other.max.x)
            & (self.min.y <= other.max.y)
            & (other.min.x <= self.max.x)
            & (other.min.y <= self.max.y)
    }

    /// Whether the point lies in the rectangle.
    #[inline]
    pub fn contains(self, point: DVec2) -> bool {
        self.touches(Self { min: point, max: point })
    }

    /// The overlap of two rectangles that touch.
    #[inline]
    pub fn intersection(self, other: Self) -> Self {
        Self { min: self.min.max(other.min), max: self.max.min(other.max) }
    }

    /// Whether the segment from `a` to `b` shares a point with the rectangle.
    pub fn meets(self, a: DVec2, b: DVec2) -> bool {
        self.touches(Self::of([a, b]))
            && (b - a).perp_dot(self.centre() - a).abs()
                <= (b - a).perp().abs().dot(self.size()) / 2.0
    }

    /// The distance from the rectangle to the point; zero inside.
    #[inline]
    pub fn distance(self, point: DVec2) -> f64 {
        (self.min - point).max(point - self.max).max(DVec2::ZERO).length()
    }

    /// Width and height.
    #[inline]
    pub fn size(self) -> DVec2 {
        self.max - self.min
    }

    /// The middle.
    #[inline]
    pub fn centre(self) -> DVec2 {
        (self.min + self.max) / 2.0
    }

    /// The corners, anticlockwise from the south-west.
    #[inline]
    pub fn corners(self) -> [DVec2; 4] {
        [self.min, self.min.with_x(self.max.x), self.max, self.max.with_x(self.min.x)]
    }
}
