use muster_geom::check::Quantity;
use muster_geom::{Area, Invalid, Point};
use muster_keys::{Choice, Key, Keys, choices, keys};
use serde::{Deserialize, Serialize};

use super::quantities::{AGENT_COUNT, WORLD_TIME};
use super::{Settings, Shape};

choices! {
    /// How a group's members move together.
    #[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
    #[non_exhaustive]
    pub enum Kind {
        /// Each member finds its own path.
        Crowd,
        /// The members keep a shape.
        Formation,
        /// The members follow their neighbours and never stand, on the ground or in the air.
        Flock,
        /// The members keep together, graze, and run from what they fear.
        Herd,
    }
}

impl Kind {
    pub(crate) fn is_swarm(self) -> bool {
        matches!(self, Self::Flock | Self::Herd)
    }

    /// Refuses a key that only other kinds of group have.
    pub(super) fn check_owns<'a>(
        self,
        mut keys: impl Iterator<Item = &'a Key>,
    ) -> Result<(), Invalid> {
        let is_foreign = |key: &&Key| !key.kinds.is_empty() && !key.kinds.contains(&self.name());
        let Some(Key { name, kinds, .. }) = keys.find(is_foreign) else { return Ok(()) };
        let cause = format!("only a {} has `{name}`", kinds.join(" or a "));
        Err(Invalid::new(name, cause, format!("remove it, or set `kind = \"{}\"`", kinds[0])))
    }
}

keys! {
    /// A group to be added to a world: its members and where they start.
    #[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
    pub struct Group as "a group" {
        /// How its members move together.
        kind: Kind [required("\"crowd\"")];
        /// How many members it has.
        count: Option<usize> [quantity(AGENT_COUNT), default_note("the number of `positions`")];
        /// One member starts at each of these points.
        positions: Option<Vec<Point>> [or_file()];
        /// Its members start at random in this area.
        area: Option<Area>;
        /// Its centre at the start.
        at: Option<Point>;
        /// Where it faces at the start.
        #[serde(default)]
        facing: f64 [heading(), default(0.0)];
        /// Where its members stand.
        shape: Option<Shape> [default_note("a square block"), only_for(&[Kind::Formation])];
        /// If true, a flock that flies starts as if it had landed.
        perched: Option<bool> [only_for(&[Kind::Flock])] perched_or_default = false;
        /// With the world's seed, decides all that is random about its members.
        seed: Option<u64>;
        /// The time at which it enters.
        from: Option<f64> [quantity(WORLD_TIME), default_note("the start")];
        /// Its members enter one by one, at this rate.
        rate: Option<f64> [range(0.001, 100_000.0, "members a second")];
        /// The time at which its members stop entering.
        until: Option<f64> [quantity(WORLD_TIME)];
        #[serde(flatten)]
        settings: Settings [flatten()];
    }
}

impl Group {
    /// A crowd. Until it is given a `count` or `positions`, it is empty.
    pub fn crowd() -> Self {
        Self {
            kind: Kind::Crowd,
            count: None,
            positions: None,
            area: None,
            at: None,
            facing: 0.0,
            shape: None,
            perched: None,
            seed: None,
            from: None,
            rate: None,
            until: None,
            settings: Settings::new(),
        }
    }

    /// A formation of this shape.
    pub fn formation(shape: Shape) -> Self {
        Self { kind: Kind::Formation, shape: Some(shape), ..Self::crowd() }
    }

    /// A flock. It runs on the ground, unless its settings give it an [altitude](Settings::altitude).
    pub fn flock() -> Self {
        Self { kind: Kind::Flock, ..Self::crowd() }
    }

    /// A herd.
    pub fn herd() -> Self {
        Self { kind: Kind::Herd, ..Self::crowd() }
    }

    /// With the world's seed, this decides all that is random about its members, whatever other
    /// groups there are. Unless given it is the group's number; in a scene it comes from the name.
    #[must_use]
    pub fn seed(self, seed: u64) -> Self {
        Self { seed: Some(seed), ..self }
    }

    /// It is empty until this time of the world, in seconds, and then enters.
    #[must_use]
    pub fn enters_at(self, time: f64) -> Self {
        Self { from: Some(time), ..self }
    }

    /// Its members enter one by one, this many a second, and take up the group's order. Without a
    /// `count` or `positions`, the stream has no end.
    #[must_use]
    pub fn rate(self, rate: f64) -> Self {
        Self { rate: Some(rate), ..self }
    }

    /// Its stream ends at this time of the world, in seconds.
    #[must_use]
    pub fn until(self, time: f64) -> Self {
        Self { until: Some(time), ..self }
    }

    /// The number of members.
    #[must_use]
    pub fn count(self, count: usize) -> Self {
        Self { count: Some(count), ..self }
    }

    /// One member starts at each of these points.
    #[must_use]
    pub fn positions(self, points: impl IntoIterator<Item = impl Into<Point>>) -> Self {
        Self { positions: Some(super::points(points)), ..self }
    }

    /// The members start at random in this area, clear of obstacles and of other agents.
    #[must_use]
    pub fn area(self, area: Area) -> Self {
        Self { area: Some(area), ..self }
    }

    /// The group's centre. Without `positions` or an `area` it starts there: a formation in shape,
    /// a crowd standing round it.
    #[must_use]
    pub fn at(self, centre: impl Into<Point>) -> Self {
        Self { at: Some(centre.into()), ..self }
    }

    /// Where it faces at the start, in degrees anticlockwise from +x.
    #[must_use]
    pub fn facing(self, facing: f64) -> Self {
        Self { facing, ..self }
    }

    /// A flock that flies starts as if it had [landed](crate::Order::land).
    #[must_use]
    pub fn perched(self) -> Self {
        Self { perched: Some(true), ..self }
    }

    /// Its members' size, speed and behaviour.
    #[must_use]
    pub fn settings(self, settings: Settings) -> Self {
        Self { settings: self.settings.updated(&settings), ..self }
    }

    /// A scene keeps its groups' colours with its other looks, out of the world's state.
    #[doc(hidden)]
    #[must_use]
    pub fn without_colour(mut self) -> Self {
        self.settings.colour = None;
        self
    }

    /// How many members it is given; 0 for a stream without a count.
    #[doc(hidden)]
    pub fn size(&self) -> usize {
        let listed = self.positions.as_ref().map(Vec::len);
        self.count.or(listed).or(self.shape.as_ref().and_then(Shape::capacity)).unwrap_or(0)
    }

    /// For the scene reader, which replaces a shape that names a file.
    #[doc(hidden)]
    pub fn shape_mut(&mut self) -> Option<&mut Shape> {
        self.shape.as_mut()
    }

    fn check_entrance(&self) -> Result<(), Invalid> {
        let after_entrance = Quantity { min: self.from.unwrap_or(WORLD_TIME.min), ..WORLD_TIME };
        self.until.map_or(Ok(()), |until| after_entrance.check("until", until))?;
        if self.until.is_some() && self.rate.is_none() {
            let remedy = "give a `rate`; to have members go, order `go` with `leave`";
            return Err(Invalid::new("until", "only a stream has an `until`", remedy));
        }
        if self.rate.is_some() && self.kind == Kind::Formation {
            let remedy = "remove `rate`, or stream a crowd and `merge` it into the formation";
            return Err(Invalid::new("rate", "a formation enters as a whole", remedy));
        }
        Ok(())
    }

    /// `room` is the number of agents that the world can still take.
    pub(crate) fn check(&self, room: usize) -> Result<(), Invalid> {
        let count = self.size();
        Quantity { max: room as f64, ..AGENT_COUNT }.check("count", count as f64)?;
        self.check_keys()?;
        self.settings.check(self.kind)?;
        self.check_entrance()?;
        self.kind.check_owns(self.given_keys())?;
        if self.perched_or_default() && self.settings.altitude.is_none() {
            let remedy = "give the flock an `altitude`, or remove `perched`";
            return Err(Invalid::new("perched", "only a flock that flies can perch", remedy));
        }
        let radius = self.settings.radius_or_default().high;
        self.shape.iter().try_for_each(|shape| shape.check(count, radius))?;
        match &self.positions {
            Some(_) if self.area.is_some() => Err(Invalid::new(
                "area",
                "the group has both `positions` and an `area`",
                "keep one",
            )),
            Some(points) if points.len() != count => {
                let cause =
                    format!("`count` is {count}, but {} positions are listed", points.len());
                Err(Invalid::new("count", cause, "leave `count` out, or make them agree"))
            }
            None if (count > 0 || self.rate.is_some())
                && self.area.is_none()
                && self.at.is_none() =>
            {
                let remedy = "give `at`, an `area` or `positions`";
                Err(Invalid::new("count", "the group has no place to start", remedy))
            }
            _ => Ok(()),
        }
    }
}
