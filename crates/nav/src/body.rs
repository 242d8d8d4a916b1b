use muster_geom::{Invalid, check};
use serde::{Deserialize, Serialize};

use crate::quantities::{CLIMB, SLOPE};

/// The size and abilities of a walker, which decide its mesh.
///
/// Sizes are rounded up, by less than an eighth, so that many walkers share a few meshes.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Body {
    pub(crate) radius: f64,
    pub(crate) height: f64,
    pub(crate) climb: f64,
    pub(crate) slope: f64,
    /// The mesh leaves out obstacles up to this width, in metres.
    pub(crate) ignored_width: f64,
    pub(crate) party: Option<u32>,
    /// The mesh leaves out the bodies that stand and do not yield.
    pub(crate) ignores_standing_bodies: bool,
}

impl Body {
    /// The highest step that a body climbs by default.
    #[doc(hidden)]
    pub const DEFAULT_CLIMB_METRES: f64 = 0.4;
    /// The steepest slope that a body walks on by default.
    #[doc(hidden)]
    pub const DEFAULT_SLOPE_DEGREES: f64 = 45.0;

    /// The body of a mesh that no one can use.
    pub(crate) const NONE: Self = Self {
        radius: 0.0,
        height: 0.0,
        climb: 0.0,
        slope: 0.0,
        ignored_width: 0.0,
        party: None,
        ignores_standing_bodies: false,
    };

    /// An upright cylinder, in metres. A radius of 0 is a point.
    pub fn new(radius: f64, height: f64) -> Result<Self, Invalid> {
        check::number("radius", radius, 0.0..=10_000.0, "m")?;
        check::size("height", height)?;
        let (radius, height) = (size_class(radius), size_class(height));
        Ok(Self {
            radius,
            height,
            climb: Self::DEFAULT_CLIMB_METRES,
            slope: Self::DEFAULT_SLOPE_DEGREES,
            ignored_width: 0.0,
            party: None,
            ignores_standing_bodies: false,
        })
    }

    /// Sets the highest step that the body climbs in a level, in metres, and the steepest slope, in
    /// degrees.
    pub fn climbing(self, climb: f64, slope: f64) -> Result<Self, Invalid> {
        CLIMB.check("climb", climb)?;
        SLOPE.check("slope", slope)?;
        Ok(Self { climb, slope, ..self })
    }

    /// The same body on a mesh without the [zones](crate::Zone) that are closed to this party.
    #[must_use]
    pub fn of_party(self, party: u32) -> Self {
        Self { party: Some(party), ..self }
    }

    /// The same body on a mesh without the obstacles that are at most `width` metres across.
    #[must_use]
    #[doc(hidden)]
    pub fn ignoring_obstacles_up_to(self, width: f64) -> Self {
        Self {
            ignored_width: size_class(if width > 0.0 {
                width.min(check::MAX_LENGTH_METRES)
            } else {
                0.0
            }),
            ..self
        }
    }

    /// The same body, for a walker that does not yield and so may be a standing body itself.
    #[must_use]
    #[doc(hidden)]
    pub fn ignoring_standing_bodies(self, ignores_standing_bodies: bool) -> Self {
        Self { ignores_standing_bodies, ..self }
    }

    /// The distance that the body's mesh keeps from walls, in metres.
    pub fn radius(self) -> f64 {
        self.radius
    }

    /// The headroom that the body needs, in metres.
    pub fn height(self) -> f64 {
        self.height
    }

    /// The highest step that it takes in a level, in metres.
    pub fn climb(self) -> f64 {
        self.climb
    }

    /// The steepest ground that it takes in a level, in degrees.
    pub fn slope(self) -> f64 {
        self.slope
    }

    pub(crate) fn is_sound(self) -> bool {
        // Rounding up to a size class adds less than an eighth.
        let given =
            Self::new(self.radius / 1.125, (self.height / 1.125).max(check::MIN_LENGTH_METRES));
        self.height > 0.0 && given.and_then(|body| body.climbing(self.climb, self.slope)).is_ok()
    }

    #[doc(hidden)]
    pub fn with_radius(self, radius: f64) -> Self {
        Self { radius: size_class(radius.clamp(0.0, 10_000.0)), ..self }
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
