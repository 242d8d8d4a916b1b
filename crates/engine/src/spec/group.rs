use muster_geom::{Area, Invalid, Point, check};
use serde::{Deserialize, Serialize};

use super::{Settings, Shape};

/// How a group's members move together.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Kind {
    /// Each finds its own way.
    Crowd,
    /// They keep a shape.
    Formation,
    /// They mind their neighbours and never stand, on the ground or in the air.
    Flock,
    /// They keep together, graze, and run from what they fear.
    Herd,
}

impl Kind {
    pub(crate) fn is_swarm(self) -> bool {
        matches!(self, Self::Flock | Self::Herd)
    }

    /// Refuses a key that is given for another kind than those that have it.
    pub(crate) fn allows(self, key: &str, is_given: bool, owners: &[Self]) -> Result<(), Invalid> {
        if is_given && !owners.contains(&self) {
            let names: Vec<String> =
                owners.iter().map(|kind| format!("{kind:?}").to_lowercase()).collect();
            let cause = format!("only a {} has `{key}`", names.join(" or a "));
            return Err(Invalid::new(
                key,
                cause,
                format!("remove it, or set `kind = \"{}\"`", names[0]),
            ));
        }
        Ok(())
    }
}

/// A group to be added to a world: who they are and where they start.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Group {
    pub(crate) kind: Kind,
    pub(crate) count: Option<usize>,
    pub(crate) positions: Option<Vec<Point>>,
    pub(crate) area: Option<Area>,
    pub(crate) at: Option<Point>,
    #[serde(default)]
    pub(crate) facing: f64,
    pub(crate) shape: Option<Shape>,
    pub(crate) seed: Option<u64>,
    pub(crate) from: Option<f64>,
    pub(crate) rate: Option<f64>,
    pub(crate) until: Option<f64>,
    #[serde(flatten)]
    pub(crate) settings: Settings,
}

impl Group {
    #[doc(hidden)]
    pub const KEYS: &[&str] = &[
        "kind",
        "count",
        "positions",
        "area",
        "at",
        "facing",
        "shape",
        "seed",
        "from",
        "rate",
        "until",
    ];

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

    /// The members start at random in this area, clear of obstacles and of everyone else.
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

    /// Its size, speed and manners.
    #[must_use]
    pub fn settings(self, settings: Settings) -> Self {
        Self { settings: self.settings.updated(&settings), ..self }
    }

    /// How many members it is given; 0 for a stream without a count.
    #[doc(hidden)]
    pub fn size(&self) -> usize {
        let listed = self.positions.as_ref().map(Vec::len);
        self.count.or(listed).or(self.shape.as_ref().and_then(Shape::capacity)).unwrap_or(0)
    }

    #[doc(hidden)]
    pub fn shape_mut(&mut self) -> Option<&mut Shape> {
        self.shape.as_mut()
    }

    fn check_entrance(&self) -> Result<(), Invalid> {
        self.from.map_or(Ok(()), |from| check::number("from", from, 0.0..=1e9, "s"))?;
        self.until.map_or(Ok(()), |until| {
            check::number("until", until, self.from.unwrap_or(0.0)..=1e9, "s")
        })?;
        self.rate.map_or(Ok(()), |rate| {
            check::number("rate", rate, 0.001..=100_000.0, "members a second")
        })?;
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

    pub(crate) fn check(&self, room: usize) -> Result<(), Invalid> {
        let count = self.size();
        check::number("count", count as f64, 0.0..=room as f64, "")?;
        check::angle("facing", self.facing)?;
        self.settings.check(self.kind)?;
        self.check_entrance()?;
        self.kind.allows("shape", self.shape.is_some(), &[Kind::Formation])?;
        self.shape
            .iter()
            .try_for_each(|shape| shape.check(count, self.settings.radius_or_default().high))?;
        self.at.iter().try_for_each(|&at| check::point("at", at))?;
        self.area.iter().try_for_each(Area::check).map_err(|fault| fault.within("area"))?;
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
            Some(points) => check::points("positions", points),
            None if (count > 0 || self.rate.is_some())
                && self.area.is_none()
                && self.at.is_none() =>
            {
                let remedy = "give `at`, an `area` or `positions`";
                Err(Invalid::new("count", "the group has no place to start", remedy))
            }
            None => Ok(()),
        }
    }
}
