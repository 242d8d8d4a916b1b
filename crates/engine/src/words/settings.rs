use muster_geom::{Invalid, check};
use muster_nav::Body;
use serde::{Deserialize, Serialize};

use super::Kind;

/// How a formation gets back into shape.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Recovery {
    /// Members take whichever slots are nearest, and reach them by Lloyd's iteration.
    #[default]
    Lloyd,
    /// Each member keeps one slot for good and walks straight to it, as in most games.
    Slots,
}

macro_rules! settings {
    ($($(#[$doc:meta])* $key:ident: $type:ty,)*) => {
        /// The keys of a group that can change at any time. One that is not given stays as it is.
        #[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
        #[serde(deny_unknown_fields)]
        pub struct Settings {
            $(pub(crate) $key: Option<$type>,)*
        }

        impl Settings {
            #[doc(hidden)]
            pub const KEYS: &[&str] = &[$(stringify!($key)),*];

            $(
                $(#[$doc])*
                #[must_use]
                pub fn $key(mut self, $key: $type) -> Self {
                    self.$key = Some($key);
                    self
                }
            )*

            /// These, with what `newer` gives in their place.
            pub(crate) fn updated(&self, newer: &Self) -> Self {
                Self { $($key: newer.$key.or(self.$key),)* }
            }
        }
    };
}

settings! {
    /// The body's radius in metres: 0.3 unless given.
    radius: f64,
    /// The body's height in metres: 1.8 unless given.
    height: f64,
    /// The highest step that it takes in a level, in metres: 0.4 unless given.
    climb: f64,
    /// The steepest ground that it takes in a level, in degrees: 45 unless given.
    slope: f64,
    /// The pace that it keeps, in m/s: 1.4 unless given.
    speed: f64,
    /// The most that it hurries, pushes included, in m/s: 1.6 times `speed` unless given.
    max_speed: f64,
    /// How hard it speeds up, brakes and swerves, in m/s²: 3 times `speed` a second unless given.
    /// Only a contact stops it more sharply.
    acceleration: f64,
    /// How fast its body turns, in degrees a second: 360 unless given.
    turn_rate: f64,
    /// From -10 to 10: 0 unless given. Each step down gives twice as much of the way.
    priority: f64,
    /// If false, it keeps its course and the others make way.
    yields: bool,
    /// The distance between a formation's neighbours, in metres: 1.2 unless given, or 4 radii if
    /// that is more.
    spacing: f64,
    /// How firmly a formation's springs hold, from 0 to 10: 1 unless given.
    stiffness: f64,
    /// From 0 for a parade, as unless given, to 1 for a mob.
    looseness: f64,
    /// How a formation gets back into shape.
    recovery: Recovery,
}

impl Settings {
    /// Settings that give no key.
    pub fn new() -> Self {
        Self::default()
    }

    pub(crate) fn radius_or_usual(&self) -> f64 {
        self.radius.unwrap_or(0.3)
    }

    pub(crate) fn height_or_usual(&self) -> f64 {
        self.height.unwrap_or(1.8)
    }

    /// Whether any key is given that belongs to each member, and not to a formation as a whole.
    pub(crate) fn concerns_members(&self) -> bool {
        Self { spacing: None, stiffness: None, looseness: None, recovery: None, ..self.clone() }
            != Self::new()
    }

    pub(crate) fn body(&self) -> Result<Body, Invalid> {
        let (climb, slope) =
            (self.climb.unwrap_or(Body::USUAL_CLIMB), self.slope.unwrap_or(Body::USUAL_SLOPE));
        Body::new(self.radius_or_usual(), self.height_or_usual())?.climbing(climb, slope)
    }

    pub(crate) fn speed_or_usual(&self) -> f64 {
        self.speed.unwrap_or(self.max_speed.map_or(1.4, |most| most.min(1.4)))
    }

    pub(crate) fn spacing_or_usual(&self) -> f64 {
        self.spacing.unwrap_or(f64::max(1.2, 4.0 * self.radius_or_usual()))
    }

    pub(crate) fn check(&self, kind: Kind) -> Result<(), Invalid> {
        let numbers = [
            ("radius", self.radius, 0.01..=100.0, "m"),
            ("height", self.height, 0.01..=1000.0, "m"),
            ("speed", self.speed, 0.01..=100.0, "m/s"),
            ("max_speed", self.max_speed, 0.01..=200.0, "m/s"),
            ("acceleration", self.acceleration, 0.01..=10_000.0, "m/s²"),
            ("turn_rate", self.turn_rate, 1.0..=100_000.0, "degrees a second"),
            ("priority", self.priority, -10.0..=10.0, ""),
            ("spacing", self.spacing, 0.02..=1000.0, "m"),
            ("stiffness", self.stiffness, 0.0..=10.0, ""),
            ("looseness", self.looseness, 0.0..=1.0, ""),
        ];
        for (key, value, range, unit) in numbers {
            value.map_or(Ok(()), |value| check::number(key, value, range, unit))?;
        }
        self.body()?;
        let drill = [
            ("spacing", self.spacing.is_some()),
            ("stiffness", self.stiffness.is_some()),
            ("looseness", self.looseness.is_some()),
            ("recovery", self.recovery.is_some()),
        ];
        drill.into_iter().try_for_each(|(key, is_given)| kind.allows_drill(key, is_given))?;
        let (speed, width) = (self.speed_or_usual(), 2.0 * self.radius_or_usual());
        if let Some(most) = self.max_speed.filter(|&most| most < speed) {
            let cause = format!("`max_speed` {most} is less than `speed` {speed}");
            return Err(Invalid::new("max_speed", cause, "raise `max_speed`, or lower `speed`"));
        }
        if let Some(spacing) = self.spacing.filter(|&spacing| spacing < width) {
            let cause =
                format!("bodies {width} m wide would overlap at a `spacing` of {spacing} m");
            return Err(Invalid::new("spacing", cause, "raise `spacing`, or lower `radius`"));
        }
        Ok(())
    }
}
