use muster_avoid::SIDESTEP_SPEED_SHARE;
use muster_geom::Invalid;
use muster_geom::check::COORDINATE;
use muster_keys::{Keys, ValueType, choices, keys};
use muster_nav::Body;
use muster_nav::internal::{CLIMB, SLOPE};
use serde::{Deserialize, Serialize};

use super::Kind::{Crowd, Flock, Formation, Herd};
use super::quantities::{MAX_RADIUS_METRES, POSITIVE_AGENT_COUNT, SPACING, SPEED};
use super::{Colour, Kind, Rule, Spread};
use crate::types::GroupId;

// The defaults that depend on other keys, or on the kind of group.
const DEFAULT_SPEED_M_PER_S: f64 = 1.4;
const MAX_SPEED_PER_SPEED: f64 = 1.6;
const ACCELERATION_PER_SPEED: f64 = 3.0;
const FLYING_SLOPE_DEGREES: f64 = 30.0;
const TURN_DEGREES_PER_S: f64 = 360.0;
const SWARM_TURN_DEGREES_PER_S: f64 = 150.0;
const HERD_LENGTH_RADII: f64 = 3.5;
const FORMATION_SPACING_METRES: f64 = 1.2;
const FORMATION_SPACING_RADII: f64 = 4.0;
const HERD_SPACING_RADII: f64 = 3.0;
const HERD_SPACING_LENGTHS: f64 = 0.85;
const SEPARATION_METRES: f64 = 3.0;
const ALIGNMENT_METRES: f64 = 6.0;
const COHESION_METRES: f64 = 6.0;
/// The default radii of a flock's rules grow with bodies whose radius is above this.
const RULE_BODY_RADIUS_METRES: f64 = 0.5;

choices! {
    /// How a formation gets back into shape.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
    #[non_exhaustive]
    pub enum Recovery {
        /// Members take whichever slots are nearest, and reach them by Lloyd's iteration.
        #[default]
        Lloyd,
        /// Each member keeps one slot for good and walks straight to it, as in most games.
        Slots,
    }
}

/// Declares [`Settings`] as `keys!` would, with an optional field and a builder method for each key.
/// The method takes the type after `as`, if there is one.
macro_rules! settings {
    ($(
        $(#[doc = $doc:literal])*
        $key:ident: $type:ty $(as $given:ty)? [$($modifier:ident $arguments:tt),* $(,)?]
            $($getter:ident = $default:literal)?;
    )*) => {
        keys! {
            /// The keys of a group that can change at any time. A key that is not given stays as it is.
            #[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
            #[serde(deny_unknown_fields)]
            pub struct Settings as "`set`" {
                $(
                    $(#[doc = $doc])*
                    $key: Option<$type> [$($modifier $arguments),*] $($getter = $default)?;
                )*
            }
        }

        impl Settings {
            $(
                $(#[doc = $doc])*
                $(#[doc = settings!(@doc $modifier $arguments)])*
                $(#[doc = concat!(" Default: ", $default, ".")])?
                #[must_use]
                pub fn $key(mut self, $key: settings!(@first $($given,)? $type)) -> Self {
                    self.$key = Some($key.into());
                    self
                }
            )*

            fn overlaid(&self, newer: &Self) -> Self {
                Self { $($key: newer.$key.as_ref().or(self.$key.as_ref()).cloned(),)* }
            }
        }
    };
    (@first $first:ty $(, $second:ty)?) => { $first };
    (@doc range($min:literal, $max:literal, "")) => { concat!(" From ", $min, " to ", $max, ".") };
    (@doc range($min:literal, $max:literal, $unit:literal)) => {
        concat!(" From ", $min, " to ", $max, " ", $unit, ".")
    };
    (@doc $modifier:ident $arguments:tt) => { "" };
}

settings! {
    /// Each body's radius in metres, or `[low, high]` from which each member draws its own.
    radius: Spread as impl Into<Spread> [range(0.01, MAX_RADIUS_METRES, "m"), per_member()]
        radius_or_default = 0.3;
    /// Each body's height.
    height: f64 [range(0.01, 1000.0, "m"), per_member()] height_or_default = 1.8;
    /// Each body's length from nose to tail. Its width is twice its radius.
    length: f64 [
        range(0.02, 1000.0, "m"),
        default_note(format!("its width, and in a herd {HERD_LENGTH_RADII} radii")),
        per_member(),
    ];
    /// The highest step that a member takes in a level, in metres.
    climb: f64 [quantity(CLIMB), default(Body::DEFAULT_CLIMB_METRES), per_member()];
    /// The steepest ground that a member takes in a level, or a flyer's steepest climb and dive,
    /// in degrees.
    slope: f64 [
        quantity(SLOPE),
        default(Body::DEFAULT_SLOPE_DEGREES),
        default_note(format!("{}, and for a flyer {FLYING_SLOPE_DEGREES}", Body::DEFAULT_SLOPE_DEGREES)),
        per_member(),
    ];
    /// The speed that members keep, in m/s, or `[low, high]` from which each draws its own.
    speed: Spread as impl Into<Spread> [quantity(SPEED), default(DEFAULT_SPEED_M_PER_S), per_member()];
    /// The speed that a member never exceeds, even when it hurries or is pushed.
    max_speed: f64 [
        range(0.01, 200.0, "m/s"),
        default_note(format!("{MAX_SPEED_PER_SPEED} times `speed`")),
        per_member(),
    ];
    /// How hard a member speeds up, brakes and swerves. Only a contact stops it more sharply.
    acceleration: f64 [
        range(0.01, 10_000.0, "m/s²"),
        default_note(format!("{0} times `speed` a second, and at least {0}", ACCELERATION_PER_SPEED)),
        per_member(),
    ];
    /// How fast a member's body turns.
    turn_rate: f64 [
        range(1.0, 100_000.0, "degrees a second"),
        default(TURN_DEGREES_PER_S),
        default_note(format!("{TURN_DEGREES_PER_S}, and in a flock or a herd {SWARM_TURN_DEGREES_PER_S}")),
        per_member(),
    ];
    /// A member's tightest turn. With 0 it turns on the spot.
    turn_radius: f64 [range(0.0, 1000.0, "m"), per_member()] turn_radius_or_default = 0.0;
    /// The share of its speed at which a member moves across its heading; 0 for a vehicle or a horse.
    sidestep: f64 [
        range(0.0, 1.0, ""),
        default(f64::from(SIDESTEP_SPEED_SHARE)),
        default_note(format!("{SIDESTEP_SPEED_SHARE}, and with a `turn_radius` 0")),
        per_member(),
    ];
    /// The share of its speed at which a member moves backwards.
    reverse: f64 [range(0.0, 1.0, ""), default(f64::from(SIDESTEP_SPEED_SHARE)), per_member()];
    /// Who gives way when two agents meet: each step down gives way twice as much.
    priority: f64 [range(-10.0, 10.0, ""), per_member()] priority_or_default = 0.0;
    /// If false, members keep their course and other agents make way.
    yields: bool [per_member()] yields_or_default = true;
    /// The distance between a formation's neighbours, or the least distance between centres in a
    /// herd, in metres.
    spacing: f64 [
        quantity(SPACING),
        default(FORMATION_SPACING_METRES),
        default_note(format!(
            "{FORMATION_SPACING_METRES}, or {FORMATION_SPACING_RADII} radii or a length and a radius if that is more; \
             in a herd {HERD_SPACING_RADII} radii, or {HERD_SPACING_LENGTHS} of its length if that is more"
        )),
        only_for(&[Formation, Herd]),
    ];
    /// How firmly a formation's springs hold.
    stiffness: f64 [range(0.0, 10.0, ""), only_for(&[Formation])] stiffness_or_default = 1.0;
    /// How loosely a formation keeps its shape, between a parade and a mob.
    looseness: f64 [range(0.0, 1.0, ""), only_for(&[Formation])] looseness_or_default = 0.0;
    /// How a formation gets back into shape.
    recovery: Recovery [default(Recovery::default()), only_for(&[Formation])];
    /// If true, members walk from tile to tile, whatever their order.
    tiles: bool [only_for(&[Crowd, Flock, Herd]), per_member()] tiles_or_default = false;
    /// Makes a flock fly. It starts between these two heights, in metres, and tends to stay there.
    altitude: [f64; 2] [written_as(ValueType::Interval), quantity(COORDINATE), only_for(&[Flock])];
    /// Each member's field of view.
    view: f64 [range(0.0, 360.0, "degrees"), only_for(&[Flock])] view_or_default = 270.0;
    /// How a flock's members keep apart from neighbours on all sides.
    separation: Rule [default(Rule::new().radius(SEPARATION_METRES)), only_for(&[Flock])];
    /// How a flock's members match the velocity of the neighbours in view.
    alignment: Rule [default(Rule::new().radius(ALIGNMENT_METRES)), only_for(&[Flock])];
    /// How a flock's members turn towards the centre of the neighbours in view.
    cohesion: Rule [default(Rule::new().radius(COHESION_METRES)), only_for(&[Flock])];
    /// The most neighbours that a member reacts to. Among more, it looks less far.
    neighbours: u64 [quantity(POSITIVE_AGENT_COUNT), only_for(&[Flock])] neighbours_or_default = 32_u32;
    /// How sluggishly members answer the flock's rules and orders.
    mass: f64 [range(0.1, 100.0, ""), only_for(&[Flock])] mass_or_default = 1.0;
    /// The time between a member's looks at its neighbours.
    think: f64 [range(0.0, 60.0, "s"), only_for(&[Flock])] think_or_default = 0.1;
    /// If true, one member takes the group's orders and the rest follow it.
    leader: bool [only_for(&[Flock])] leader_or_default = false;
    /// How restless a herd is.
    jostle: f64 [range(0.0, 10.0, ""), only_for(&[Herd])] jostle_or_default = 1.0;
    /// The groups from which members run.
    fears: Vec<GroupId> as impl Into<Vec<GroupId>> [one_or_many()];
    /// Members run from feared groups and from shepherds within this distance.
    fear: f64 [range(0.0, 10_000.0, "m")] fear_or_default = 10.0;
    /// A crowd walks in parties of this many, or of `[low, high]`, side by side where there is room.
    party: Spread as impl Into<Spread> [range(1.0, 12.0, ""), default(1.0), only_for(&[Crowd])];
    /// What members are drawn in, as in "#C8402B", or a list that is dealt out among them.
    colour: Vec<Colour> as impl Into<Vec<Colour>> [one_or_many(), alias("color"), per_member()];
}

impl Settings {
    /// Settings that give no key.
    pub fn new() -> Self {
        Self::default()
    }

    /// These settings, with each key that `newer` gives replaced.
    pub(crate) fn updated(&self, newer: &Self) -> Self {
        Self {
            separation: Rule::updated(self.separation, newer.separation),
            alignment: Rule::updated(self.alignment, newer.alignment),
            cohesion: Rule::updated(self.cohesion, newer.cohesion),
            ..self.overlaid(newer)
        }
    }

    pub(crate) fn check(&self, kind: Kind) -> Result<(), Invalid> {
        self.check_keys()?;
        kind.check_owns(self.given_keys())?;
        let (speed, width) = (self.speed_or_default().high, 2.0 * self.radius_or_default().high);
        if let Some(max_speed) = self.max_speed.filter(|&max_speed| max_speed < speed) {
            let cause = format!("`max_speed` {max_speed} is less than `speed` {speed}");
            return Err(Invalid::new("max_speed", cause, "raise `max_speed`, or lower `speed`"));
        }
        if let Some(spacing) = self.spacing.filter(|&spacing| spacing < width) {
            let cause =
                format!("bodies {width} m wide would overlap at a `spacing` of {spacing} m");
            return Err(Invalid::new("spacing", cause, "raise `spacing`, or lower `radius`"));
        }
        self.check_hull(kind)?;
        if self.party.is_some_and(|it| it.low.fract() != 0.0 || it.high.fract() != 0.0) {
            return Err(Invalid::new("party", "a party has a whole number of members", "round it"));
        }
        if self.tiles == Some(true) && self.altitude.is_some() {
            let remedy = "remove `tiles` or `altitude`";
            return Err(Invalid::new("tiles", "flyers cannot walk from tile to tile", remedy));
        }
        Ok(())
    }

    /// Checks changes for some members of a group with these settings. What the changes do not name does
    /// not count, as a member may have its own.
    pub(crate) fn check_for_members(&self, kind: Kind, group: &Self) -> Result<(), Invalid> {
        let per_member = Self {
            radius: self.radius.or(Some(0.01.into())),
            altitude: group.altitude,
            ..self.clone()
        };
        per_member.check(kind)
    }

    fn check_hull(&self, kind: Kind) -> Result<(), Invalid> {
        let keys = [
            ("length", self.length),
            ("turn_radius", self.turn_radius),
            ("sidestep", self.sidestep),
            ("reverse", self.reverse),
        ];
        if let Some((key, _)) = keys.iter().find(|(_, it)| it.is_some() && self.altitude.is_some())
        {
            let cause = format!("only a body on the ground has a `{key}`");
            return Err(Invalid::new(key, cause, format!("remove `{key}` or `altitude`")));
        }
        let (Some(length), width) = (self.length, 2.0 * self.radius_or_default().high) else {
            return Ok(());
        };
        if length < width {
            let cause =
                format!("a `length` of {length} m is less than the body's width of {width} m");
            return Err(Invalid::new("length", cause, "raise `length`, or lower `radius`"));
        }
        if let Some(spacing) = self.spacing.filter(|&spacing| kind == Formation && spacing < length)
        {
            let cause =
                format!("bodies {length} m long would overlap at a `spacing` of {spacing} m");
            return Err(Invalid::new("spacing", cause, "raise `spacing`, or lower `length`"));
        }
        Ok(())
    }

    /// The length of a member with this radius.
    pub(crate) fn length_or_default(&self, kind: Kind, radius: f64) -> f64 {
        // A tile holds a disc.
        let radii = if kind == Herd && !self.tiles_or_default() { HERD_LENGTH_RADII } else { 2.0 };
        self.length.unwrap_or(radii * radius).max(2.0 * radius)
    }

    pub(crate) fn sidestep_or_default(&self) -> f64 {
        let default = if self.turn_radius_or_default() > 0.0 { 0.0 } else { SIDESTEP_SPEED_SHARE };
        self.sidestep.unwrap_or(default.into())
    }

    pub(crate) fn reverse_or_default(&self) -> f64 {
        self.reverse.unwrap_or(SIDESTEP_SPEED_SHARE.into())
    }

    pub(crate) fn speed_or_default(&self) -> Spread {
        let max_speed = self.max_speed.unwrap_or(f64::INFINITY);
        self.speed.unwrap_or(max_speed.min(DEFAULT_SPEED_M_PER_S).into())
    }

    pub(crate) fn spacing_or_default(&self, kind: Kind) -> f64 {
        let radius = self.radius_or_default().high;
        self.spacing.unwrap_or(match kind {
            Herd => (HERD_SPACING_RADII * radius)
                .max(HERD_SPACING_LENGTHS * self.length_or_default(kind, radius)),
            _ => FORMATION_SPACING_METRES
                .max(FORMATION_SPACING_RADII * radius)
                .max(self.length_or_default(kind, radius) + radius),
        })
    }

    pub(crate) fn max_speed_or_default(&self, speed: f64) -> f64 {
        self.max_speed.unwrap_or(MAX_SPEED_PER_SPEED * speed)
    }

    pub(crate) fn acceleration_or_default(&self, speed: f64) -> f64 {
        self.acceleration.unwrap_or(ACCELERATION_PER_SPEED * speed.max(1.0))
    }

    pub(crate) fn turn_rate_or_default(&self, kind: Kind) -> f64 {
        let default = if kind.is_swarm() { SWARM_TURN_DEGREES_PER_S } else { TURN_DEGREES_PER_S };
        self.turn_rate.unwrap_or(default)
    }

    pub(crate) fn flying_slope_or_default(&self) -> f64 {
        self.slope.unwrap_or(FLYING_SLOPE_DEGREES)
    }

    pub(crate) fn recovery_or_default(&self) -> Recovery {
        self.recovery.unwrap_or_default()
    }

    /// The radius and the weight of separation, alignment and cohesion, for bodies of this radius.
    pub(crate) fn rules_or_default(&self, body_radius: f64) -> [(f64, f64); 3] {
        let scale = (body_radius / RULE_BODY_RADIUS_METRES).max(1.0);
        let rules = [
            (self.separation, SEPARATION_METRES),
            (self.alignment, ALIGNMENT_METRES),
            (self.cohesion, COHESION_METRES),
        ];
        rules.map(|(rule, default_radius)| {
            let rule = rule.unwrap_or_default();
            (rule.radius.unwrap_or(default_radius * scale), rule.weight_or_default())
        })
    }

    /// Whether any key is given that belongs to each member, and not to the group as a whole.
    pub(crate) fn concerns_members(&self) -> bool {
        self.given_keys().any(|key| key.is_per_member && key.name != "colour")
    }

    pub(crate) fn is_only_colour(&self) -> bool {
        self.given_keys().map(|key| key.name).eq(["colour"])
    }

    /// The navigation body of a member with this radius.
    pub(crate) fn body(&self, radius: f64) -> Result<Body, Invalid> {
        let climb = self.climb.unwrap_or(Body::DEFAULT_CLIMB_METRES);
        let slope = self.slope.unwrap_or(Body::DEFAULT_SLOPE_DEGREES);
        Body::new(radius, self.height_or_default())?.climbing(climb, slope)
    }
}
