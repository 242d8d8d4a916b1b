use muster_geom::Invalid;
use muster_nav::Body;
use serde::{Deserialize, Serialize};

use super::{Kind, Rule, Spread};
use crate::types::GroupId;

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

macro_rules! first {
    ($first:ty $(, $rest:ty)?) => {
        $first
    };
}

/// A key's builder takes the type after `as`, if there is one.
macro_rules! settings {
    ($($(#[$doc:meta])* $key:ident: $type:ty $(as $given:ty)?,)*) => {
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
                pub fn $key(mut self, $key: first!($($given,)? $type)) -> Self {
                    self.$key = Some($key.into());
                    self
                }
            )*

            fn overlaid(&self, newer: &Self) -> Self {
                Self { $($key: newer.$key.as_ref().or(self.$key.as_ref()).cloned(),)* }
            }
        }
    };
}

settings! {
    /// The body's radius in metres: 0.3 unless given. From `[low, high]` each member draws its own.
    radius: Spread as impl Into<Spread>,
    /// The body's height in metres: 1.8 unless given.
    height: f64,
    /// The highest step that it takes in a level, in metres: 0.4 unless given.
    climb: f64,
    /// The steepest ground that it takes in a level, in degrees: 45 unless given. For a flyer it is
    /// the steepest climb and dive: 30 unless given.
    slope: f64,
    /// The pace that it keeps, in m/s: 1.4 unless given. From `[low, high]` each member draws its own.
    speed: Spread as impl Into<Spread>,
    /// The most that it hurries, pushes included, in m/s: 1.6 times `speed` unless given.
    max_speed: f64,
    /// How hard it speeds up, brakes and swerves, in m/s²: 3 times `speed` a second unless given.
    /// Only a contact stops it more sharply.
    acceleration: f64,
    /// How fast its body turns, in degrees a second: 360 unless given, and in a flock or a herd 150.
    turn_rate: f64,
    /// From -10 to 10: 0 unless given. Each step down gives twice as much of the way.
    priority: f64,
    /// If false, it keeps its course and the others make way.
    yields: bool,
    /// The distance between a formation's neighbours, in metres: 1.2 unless given, or 4 radii if
    /// that is more. In a herd it is the least distance between centres: 3 radii unless given.
    spacing: f64,
    /// How firmly a formation's springs hold, from 0 to 10: 1 unless given.
    stiffness: f64,
    /// From 0 for a parade, as unless given, to 1 for a mob.
    looseness: f64,
    /// How a formation gets back into shape.
    recovery: Recovery,
    /// If true, its members walk from tile to tile, whatever their order.
    tiles: bool,
    /// Makes a flock fly. It starts between these two heights, in metres, and tends to stay there.
    altitude: [f64; 2],
    /// A flock's field of view, in degrees: 270 unless given.
    view: f64,
    /// How a flock's members keep apart: within 3 m unless given. It is felt all round.
    separation: Rule,
    /// How they match the velocity of those in view: within 6 m unless given.
    alignment: Rule,
    /// How they turn towards the centre of those in view: within 6 m unless given.
    cohesion: Rule,
    /// The most neighbours that a flock's member minds: 32 unless given. Among more, it looks less far.
    neighbours: u64,
    /// How sluggishly a flock's members answer its rules and orders: 1 unless given.
    mass: f64,
    /// The seconds between a flock's member's looks at its neighbours: 0.1 unless given.
    think: f64,
    /// If true, one of a flock takes the group's orders and the rest follow it.
    leader: bool,
    /// How restless a herd is, from 0 to 10: 1 unless given.
    jostle: f64,
    /// The groups from which a flock or a herd runs.
    fears: Vec<GroupId> as impl Into<Vec<GroupId>>,
    /// It runs from them, and from its shepherds, within this many metres: 10 unless given.
    fear: f64,
}

impl Settings {
    /// Settings that give no key.
    pub fn new() -> Self {
        Self::default()
    }

    /// These, with what `newer` gives in their place.
    pub(crate) fn updated(&self, newer: &Self) -> Self {
        Self {
            separation: Rule::updated(self.separation, newer.separation),
            alignment: Rule::updated(self.alignment, newer.alignment),
            cohesion: Rule::updated(self.cohesion, newer.cohesion),
            ..self.overlaid(newer)
        }
    }

    pub(crate) fn radius_or_default(&self) -> Spread {
        self.radius.unwrap_or(0.3.into())
    }

    pub(crate) fn height_or_default(&self) -> f64 {
        self.height.unwrap_or(1.8)
    }

    pub(crate) fn speed_or_default(&self) -> Spread {
        self.speed.unwrap_or(self.max_speed.map_or(1.4, |most| most.min(1.4)).into())
    }

    pub(crate) fn spacing_or_default(&self, kind: Kind) -> f64 {
        let radius = self.radius_or_default().high;
        self.spacing.unwrap_or(if kind == Kind::Herd {
            3.0 * radius
        } else {
            f64::max(1.2, 4.0 * radius)
        })
    }

    pub(crate) fn max_speed_or_default(&self, speed: f64) -> f64 {
        self.max_speed.unwrap_or(1.6 * speed)
    }

    pub(crate) fn acceleration_or_default(&self, speed: f64) -> f64 {
        self.acceleration.unwrap_or(3.0 * speed.max(1.0))
    }

    pub(crate) fn turn_rate_or_default(&self, kind: Kind) -> f64 {
        self.turn_rate.unwrap_or(if kind.is_swarm() { 150.0 } else { 360.0 })
    }

    /// A flyer's steepest climb, in degrees.
    pub(crate) fn flying_slope_or_default(&self) -> f64 {
        self.slope.unwrap_or(30.0)
    }

    /// The radius and the weight of separation, alignment and cohesion, for bodies of this radius.
    pub(crate) fn rules_or_default(&self, body_radius: f64) -> [(f64, f64); 3] {
        [(self.separation, 3.0), (self.alignment, 6.0), (self.cohesion, 6.0)].map(
            |(rule, usual)| {
                let Rule { radius, weight } = rule.unwrap_or_default();
                (radius.unwrap_or(usual * (body_radius / 0.5).max(1.0)), weight.unwrap_or(1.0))
            },
        )
    }

    pub(crate) fn priority_or_default(&self) -> f64 {
        self.priority.unwrap_or(0.0)
    }

    pub(crate) fn yields_or_default(&self) -> bool {
        self.yields.unwrap_or(true)
    }

    pub(crate) fn stiffness_or_default(&self) -> f64 {
        self.stiffness.unwrap_or(1.0)
    }

    pub(crate) fn looseness_or_default(&self) -> f64 {
        self.looseness.unwrap_or(0.0)
    }

    pub(crate) fn recovery_or_default(&self) -> Recovery {
        self.recovery.unwrap_or(Recovery::Lloyd)
    }

    pub(crate) fn tiles_or_default(&self) -> bool {
        self.tiles.unwrap_or(false)
    }

    pub(crate) fn neighbours_or_default(&self) -> u64 {
        self.neighbours.unwrap_or(32)
    }

    pub(crate) fn mass_or_default(&self) -> f64 {
        self.mass.unwrap_or(1.0)
    }

    pub(crate) fn think_or_default(&self) -> f64 {
        self.think.unwrap_or(0.1)
    }

    pub(crate) fn leader_or_default(&self) -> bool {
        self.leader.unwrap_or(false)
    }

    pub(crate) fn jostle_or_default(&self) -> f64 {
        self.jostle.unwrap_or(1.0)
    }

    pub(crate) fn view_or_default(&self) -> f64 {
        self.view.unwrap_or(270.0)
    }

    pub(crate) fn fear_or_default(&self) -> f64 {
        self.fear.unwrap_or(10.0)
    }

    /// Whether any key is given that belongs to each member, and not to the group as a whole.
    pub(crate) fn concerns_members(&self) -> bool {
        let Self { height, climb, slope, max_speed, acceleration, turn_rate, priority, .. } = *self;
        [height, climb, slope, max_speed, acceleration, turn_rate, priority]
            .iter()
            .any(Option::is_some)
            || self.radius.or(self.speed).is_some()
            || self.yields.or(self.tiles).is_some()
    }

    /// For a member with this radius.
    pub(crate) fn body(&self, radius: f64) -> Result<Body, Invalid> {
        let (climb, slope) = (
            self.climb.unwrap_or(Body::DEFAULT_CLIMB_METRES),
            self.slope.unwrap_or(Body::DEFAULT_SLOPE_DEGREES),
        );
        Body::new(radius, self.height_or_default())?.climbing(climb, slope)
    }
}
