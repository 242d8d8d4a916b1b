use muster_geom::{Invalid, check};

/// The size of whoever walks on a mesh.
///
/// Radii are rounded up, by less than an eighth, so that many sizes share a few meshes.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Body {
    pub(crate) radius: f64,
    pub(crate) height: f64,
    pub(crate) overlooks: f64,
}

impl Body {
    /// An upright cylinder, in metres. A radius of 0 is a point.
    pub fn new(radius: f64, height: f64) -> Result<Self, Invalid> {
        check::number("radius", radius, 0.0..=10_000.0, "m")?;
        check::size("height", height)?;
        Ok(Self { radius: size_class(radius), height: size_class(height), overlooks: 0.0 })
    }

    /// The same body on a mesh without the obstacles that are at most `width` metres across.
    #[must_use]
    pub fn overlooking(self, width: f64) -> Self {
        Self {
            overlooks: size_class(if width > 0.0 { width.min(check::FARTHEST) } else { 0.0 }),
            ..self
        }
    }

    /// The distance that its mesh keeps from walls, in metres.
    pub fn radius(self) -> f64 {
        self.radius
    }
}

/// Rounds up to one of eight steps in each doubling, chosen so that round numbers stay as they are.
fn size_class(size: f64) -> f64 {
    let mut step = 0.1 / 64.0;
    while size > 16.0 * step {
        step *= 2.0;
    }
    (size / step - 1e-6).ceil().max(0.0) * step
}
