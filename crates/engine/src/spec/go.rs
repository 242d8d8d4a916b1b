use muster_geom::{DVec3, Invalid, Point, check, line};
use serde::{Deserialize, Serialize};

/// A curve becomes points this many metres apart, or farther if there would be more than this many.
const CURVE_PITCH: f64 = 1.5;
const MOST_CURVE_POINTS: f64 = 4000.0;

/// An order to go somewhere.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Go {
    pub(crate) to: Option<Point>,
    pub(crate) each: Option<Vec<Point>>,
    pub(crate) nearest: Option<Vec<Point>>,
    pub(crate) along: Option<Vec<Point>>,
    pub(crate) width: Option<f64>,
    #[serde(default)]
    pub(crate) via: Vec<Point>,
    pub(crate) facing: Option<f64>,
    pub(crate) leave: Option<f64>,
}

impl Go {
    /// A formation ends centred on the goal, a crowd or a herd gathers round it, and a flock circles it.
    pub fn to(goal: impl Into<Point>) -> Self {
        Self { to: Some(goal.into()), ..Self::default() }
    }

    /// One goal for each who is ordered, in their order.
    pub fn each(goals: impl IntoIterator<Item = impl Into<Point>>) -> Self {
        Self { each: Some(super::points(goals)), ..Self::default() }
    }

    /// Each takes the goal to which its way is shortest, and another if that is cut off. A formation,
    /// a flock or a herd takes one as a whole.
    pub fn nearest(goals: impl IntoIterator<Item = impl Into<Point>>) -> Self {
        Self { nearest: Some(super::points(goals)), ..Self::default() }
    }

    /// Follow a smooth curve through these points, to the last.
    pub fn along(points: impl IntoIterator<Item = impl Into<Point>>) -> Self {
        Self::default().with_curve(points)
    }

    #[doc(hidden)]
    #[must_use]
    pub fn with_curve(self, points: impl IntoIterator<Item = impl Into<Point>>) -> Self {
        Self { along: Some(super::points(points)), ..self }
    }

    /// A crowd on a curve is this many metres wide. Unless given, that follows from its size.
    #[must_use]
    pub fn width(self, width: f64) -> Self {
        Self { width: Some(width), ..self }
    }

    /// Pass these points first.
    #[must_use]
    pub fn via(self, points: impl IntoIterator<Item = impl Into<Point>>) -> Self {
        Self { via: super::points(points), ..self }
    }

    /// Face this way at the end, in degrees anticlockwise from +x, and not the way that they came.
    #[must_use]
    pub fn facing(self, facing: f64) -> Self {
        Self { facing: Some(facing), ..self }
    }

    /// Each leaves the world once it is this many metres from the goal.
    #[must_use]
    pub fn leave(self, distance: f64) -> Self {
        Self { leave: Some(distance), ..self }
    }

    /// The same order, with its curve laid out in `via` and its end, if it has no other, in `to`.
    pub(crate) fn unrolled(self) -> Self {
        let Some(along) = &self.along else { return self };
        let points: Vec<DVec3> = along.iter().map(|point| point.xyz()).collect();
        let length: f64 = points.windows(2).map(|leg| leg[0].distance(leg[1])).sum();
        let has_heights = along.iter().all(|point| point.z().is_some());
        let curve = line::curved(&points, CURVE_PITCH.max(length / MOST_CURVE_POINTS));
        let mut via: Vec<Point> =
            curve.iter().map(|it| Point::on(it.truncate(), has_heights.then_some(it.z))).collect();
        let has_goal = self.to.is_some() || self.each.is_some() || self.nearest.is_some();
        Self { to: if has_goal { self.to } else { via.pop() }, via, ..self }
    }

    pub(super) fn check(&self, count: usize) -> Result<(), Invalid> {
        check::points("via", &self.via)?;
        self.facing.map_or(Ok(()), |facing| check::angle("facing", facing))?;
        for (key, length) in [("leave", self.leave), ("width", self.width)] {
            length.map_or(Ok(()), |length| {
                check::number(key, length, 0.0..=check::MAX_LENGTH_METRES, "m")
            })?;
        }
        for (key, points, least) in [("along", &self.along, 2), ("nearest", &self.nearest, 1)] {
            points.iter().try_for_each(|points| check::points(key, points))?;
            if points.as_ref().is_some_and(|points| points.len() < least) {
                return Err(Invalid::new(
                    key,
                    format!("`{key}` lists too few points"),
                    format!("list {least} or more"),
                ));
            }
        }
        if self.along.is_some() && !self.via.is_empty() {
            return Err(Invalid::new("via", "`go` has both `along` and `via`", "keep one"));
        }
        if self.along.is_none() && self.width.is_some() {
            return Err(Invalid::new(
                "width",
                "only a curve has a `width`",
                "remove it, or give `along`",
            ));
        }
        match (self.to, &self.each, &self.nearest) {
            (Some(goal), None, None) => check::point("to", goal),
            (None, Some(goals), None) if goals.len() == count => check::points("each", goals),
            (None, Some(goals), None) => {
                let cause = format!("`each` lists {} goals for {count} members", goals.len());
                Err(Invalid::new("each", cause, "list one goal for each member"))
            }
            (None, None, None) if self.along.is_none() => Err(Invalid::new(
                "to",
                "`go` has no goal",
                "give `to`, `each`, `nearest` or `along`",
            )),
            (None, None, _) => Ok(()),
            (_, each, _) => {
                let key = if each.is_some() { "each" } else { "nearest" };
                Err(Invalid::new(
                    key,
                    "`go` has more than one of `to`, `each` and `nearest`",
                    "keep one",
                ))
            }
        }
    }
}
