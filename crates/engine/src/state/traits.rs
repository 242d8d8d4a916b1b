//! An agent's size, speeds and other physical traits.

use muster_avoid::{MoverParams, SIDESTEP_SPEED_SHARE};
use muster_geom::moderate::{MAX_AMOUNT, are_shares};
use muster_geom::{Invalid, Random, plane};
use muster_nav::internal::MeshId;
use muster_nav::{Body, Terrain};
use serde::{Deserialize, Serialize};

use crate::spec::{Kind, Settings};
use crate::types::GroupId;

/// Keeps the random numbers for an agent's size and speed apart from its other random numbers.
const TRAITS_STREAM: u64 = 3;

/// An agent's settings, with the defaults filled in.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Traits {
    pub radius: f64,
    pub height: f64,
    /// From nose to tail; twice the radius for a disc.
    pub length: f64,
    pub speed: f64,
    pub max_speed: f64,
    pub acceleration: f64,
    pub turn_rate: f64,
    pub turn_radius: f32,
    /// The shares of its speed at which the body moves across its heading, and against it.
    pub sidestep: f32,
    pub reverse: f32,
    /// Whether the body is long, or has other limits than a person on how it moves.
    pub has_hull: bool,
    pub avoidance_weight: f32,
    /// The sine of a flyer's steepest climb; 0 on the ground.
    pub max_climb_sine: f32,
    pub keeps_to_tiles: bool,
    #[serde(serialize_with = "muster_store::unhashed")]
    pub mesh: MeshId,
}

impl Traits {
    /// The traits of the member with this seed. Without a seed, those of the largest and slowest
    /// member that the group could have.
    pub fn new(
        (group, kind, settings): (GroupId, Kind, &Settings),
        seed: Option<u64>,
        terrain: &mut Terrain,
    ) -> Result<Self, Invalid> {
        let mut random = seed.map(|seed| Random::keyed(&[seed, TRAITS_STREAM]));
        let [radius_share, speed_share] =
            [1.0, 0.0].map(|usual| random.as_mut().map_or(usual, Random::unit));
        let (radius, speed) = (
            settings.radius_or_default().at(radius_share),
            settings.speed_or_default().at(speed_share),
        );
        let [speed, max_speed, acceleration] = Self::speeds(settings, speed);
        let avoidance_weight = libm::exp2(-settings.priority_or_default()) as f32;
        let climb = settings.altitude.map(|_| settings.flying_slope_or_default().to_radians());
        // A flyer needs no mesh, and must not cost a bake of its own.
        let body = match climb {
            Some(_) => Settings::new().body(0.3)?,
            None => Body::of_party(settings.body(radius)?, group.into())
                .ignoring_standing_bodies(!settings.yields_or_default()),
        };
        let length = settings.length_or_default(kind, radius);
        let [turn_radius, sidestep, reverse] = [
            settings.turn_radius_or_default(),
            settings.sidestep_or_default(),
            settings.reverse_or_default(),
        ]
        .map(|it| it as f32);
        Ok(Self {
            radius,
            length,
            turn_radius,
            sidestep,
            reverse,
            has_hull: length > 2.0 * radius
                || turn_radius > 0.0
                || [sidestep, reverse] != [SIDESTEP_SPEED_SHARE; 2],
            height: settings.height_or_default(),
            speed,
            max_speed,
            acceleration,
            turn_rate: settings.turn_rate_or_default(kind),
            avoidance_weight: if settings.yields_or_default() {
                avoidance_weight
            } else {
                muster_avoid::UNYIELDING_WEIGHT
            },
            max_climb_sine: climb.map_or(0.0, |climb| plane::direction(climb).y as f32),
            keeps_to_tiles: settings.tiles_or_default(),
            mesh: terrain.mesh_id(body)?,
        })
    }

    /// These traits after a change of the group's settings. What the change does not name stays as it is,
    /// since a member may have brought it from another group.
    pub fn changed(
        self,
        (group, kind, settings): (GroupId, Kind, &Settings),
        changes: &Settings,
        seed: u64,
        terrain: &mut Terrain,
    ) -> Result<Self, Invalid> {
        let body = (!self.flies()).then(|| terrain.current(self.mesh).body());
        let merged = Settings {
            radius: changes.radius.or(Some(self.radius.into())),
            height: changes.height.or(Some(self.height)),
            climb: changes.climb.or(body.map(Body::climb)),
            slope: changes.slope.or(body.map(Body::slope)),
            speed: changes.speed.or(Some(self.speed.into())),
            turn_rate: changes.turn_rate.or(Some(self.turn_rate)),
            turn_radius: changes.turn_radius.or(Some(self.turn_radius.into())),
            // A `turn_radius` brings its own default.
            sidestep: changes
                .sidestep
                .or(changes.turn_radius.map_or(Some(self.sidestep.into()), |_| settings.sidestep)),
            reverse: changes.reverse.or(Some(self.reverse.into())),
            length: changes.length.or(settings.length.map(|_| self.length)),
            yields: changes.yields.or(Some(self.yields())),
            tiles: changes.tiles.or(Some(self.keeps_to_tiles)),
            max_speed: changes.max_speed.or(settings
                .max_speed
                .filter(|&most| changes.speed.is_none_or(|it| it.high <= most))),
            ..settings.clone()
        };
        let mut new = Self::new((group, kind, &merged), Some(seed), terrain)?;
        if merged.length.is_none() && changes.tiles.is_none() {
            // The body keeps its proportions.
            let length =
                Some(self.length / self.radius * new.radius).filter(|_| new.radius != self.radius);
            let merged = Settings { length: length.or(Some(self.length)), ..merged };
            new = Self::new((group, kind, &merged), Some(seed), terrain)?;
        }
        if changes.speed.is_none() {
            new.max_speed = changes.max_speed.unwrap_or(self.max_speed);
            new.speed = new.speed.min(new.max_speed);
            new.acceleration = changes.acceleration.unwrap_or(self.acceleration);
        }
        if changes.priority.is_none() && new.yields() == self.yields() {
            new.avoidance_weight = self.avoidance_weight;
        }
        if changes.slope.is_none() {
            new.max_climb_sine = self.max_climb_sine;
        }
        Ok(new)
    }

    /// The bodies that walkers with these settings can have.
    pub fn bodies(settings: &Settings) -> Result<Vec<Body>, Invalid> {
        let (radii, mut bodies) = (settings.radius_or_default(), Vec::<Body>::new());
        let mut radius = radii.low;
        while bodies.last().is_none_or(|last| last.radius() < radii.high * (1.0 - 1e-6)) {
            let body = settings.body(radius.min(radii.high))?;
            radius = body.radius() * 1.01;
            bodies.push(body.ignoring_standing_bodies(!settings.yields_or_default()));
        }
        Ok(bodies)
    }

    /// The speed, with the top speed and the acceleration that go with it.
    pub fn speeds(settings: &Settings, speed: f64) -> [f64; 3] {
        [speed, settings.max_speed_or_default(speed), settings.acceleration_or_default(speed)]
    }

    /// Sets the speed, the top speed and the acceleration, and returns the old ones.
    pub fn replace_speeds(&mut self, new: [f64; 3]) -> [f64; 3] {
        let old = [self.speed, self.max_speed, self.acceleration];
        [self.speed, self.max_speed, self.acceleration] = new;
        old
    }

    /// Whether traits that were read from a snapshot can be used.
    pub fn is_sound(&self, terrain: &Terrain) -> bool {
        let Self { radius, height, speed, max_speed, acceleration, turn_rate, .. } = *self;
        let amounts = [
            radius,
            height,
            speed,
            max_speed,
            acceleration,
            turn_rate,
            self.avoidance_weight.into(),
        ];
        amounts.iter().all(|&amount| amount > 0.0 && amount <= MAX_AMOUNT)
            && (2.0 * radius..=MAX_AMOUNT).contains(&self.length)
            && (0.0..=MAX_AMOUNT).contains(&self.turn_radius.into())
            && are_shares([self.sidestep.into(), self.reverse.into()])
            && (0.0..=1.0).contains(&self.max_climb_sine)
            && terrain.get(self.mesh).is_some()
    }

    /// The traits for two agents that keep together: the larger body, and the lower speeds.
    pub fn combined_with(self, other: &Self) -> Self {
        let larger = if other.radius > self.radius { *other } else { self };
        Self {
            length: self.length.max(other.length),
            speed: self.speed.min(other.speed),
            max_speed: self.max_speed.min(other.max_speed),
            acceleration: self.acceleration.min(other.acceleration),
            ..larger
        }
    }

    #[inline]
    pub fn params(&self) -> MoverParams {
        let (radius, cruise_speed, max_speed) =
            (self.radius as f32, self.speed as f32, self.max_speed as f32);
        MoverParams { radius, avoidance_weight: self.avoidance_weight, cruise_speed, max_speed }
    }

    /// Half the length of the line that the body's radius is measured from; 0 for a disc.
    #[inline]
    pub fn half_spine(&self) -> f64 {
        self.length / 2.0 - self.radius
    }

    /// The radius of the ground that the body needs to stand among others, and still turn.
    #[inline]
    pub fn room(&self) -> f64 {
        self.radius + 0.75 * self.half_spine()
    }

    #[inline]
    pub fn is_long(&self) -> bool {
        self.length > 2.0 * self.radius
    }

    #[inline]
    pub fn yields(&self) -> bool {
        self.avoidance_weight != muster_avoid::UNYIELDING_WEIGHT
    }

    /// The agent's own unit of time, in seconds: how long it takes to walk its radius, or to gain
    /// half its speed if that takes longer. Every threshold for being stuck is in these units.
    #[inline]
    pub fn body_time(&self) -> f64 {
        let (walking, starting) = (self.radius / self.speed, 0.5 * self.speed / self.acceleration);
        if walking > starting { walking } else { starting }
    }

    /// From this distance on, [`Self::approach_speed`] leaves the agent its cruise speed.
    #[inline]
    pub fn braking_distance(&self) -> f64 {
        (self.speed * self.speed / self.acceleration).max(self.speed / 4.0)
    }

    /// The speed from which the agent stops gently within `distance`.
    pub fn approach_speed(&self, distance: f64) -> f64 {
        (self.acceleration * distance).sqrt().min(4.0 * distance)
    }
}
