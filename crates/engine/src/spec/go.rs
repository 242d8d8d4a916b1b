use muster_geom::{DVec3, Invalid, Point, line};
use muster_keys::keys;
use serde::{Deserialize, Serialize};

use super::quantities::{DISTANCE, DURATION};

/// A curve is sampled this far apart, or farther if it would have too many points.
const CURVE_STEP_METRES: f64 = 1.5;
const MAX_CURVE_POINTS: f64 = 4000.0;

keys! {
    /// An order to go somewhere. It has one of `to`, `each` and `nearest`, or a curve to go `along`.
    #[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
    #[serde(deny_unknown_fields)]
    pub struct Go as "`go`" {
        /// The goal.
        to: Option<Point>;
        /// One goal for each member.
        each: Option<Vec<Point>>;
        /// Each member takes the goal with the shortest path.
        nearest: Option<Vec<Point>>;
        /// The points of a smooth curve to follow.
        along: Option<Vec<Point>> [or_file()];
        /// How wide a crowd on a curve is.
        width: Option<f64> [quantity(DISTANCE), default_note("from the crowd's size")];
        /// Points to pass first.
        #[serde(default)]
        via: Vec<Point>;
        /// Where to face at the end.
        facing: Option<f64> [heading(), default_note("the direction of arrival")];
        /// Each member leaves the world once it is this close to its goal.
        leave: Option<f64> [quantity(DISTANCE)];
        /// All arrive this long after the order.
        duration: Option<f64> [quantity(DURATION)];
    }
    rules Self::check_goals;
}

impl Go {
    /// A formation ends centred on the goal, a crowd or a herd gathers round it, and a flock circles it.
    pub fn to(goal: impl Into<Point>) -> Self {
        Self { to: Some(goal.into()), ..Self::default() }
    }

    /// One goal for each agent that is ordered, in the order of the agents.
    pub fn each(goals: impl IntoIterator<Item = impl Into<Point>>) -> Self {
        Self { each: Some(super::points(goals)), ..Self::default() }
    }

    /// Each agent takes the goal with the shortest path, and another if that one is cut off.
    /// A formation, a flock or a herd takes one goal as a whole.
    pub fn nearest(goals: impl IntoIterator<Item = impl Into<Point>>) -> Self {
        Self { nearest: Some(super::points(goals)), ..Self::default() }
    }

    /// Follow a smooth curve through these points, to the last.
    pub fn along(points: impl IntoIterator<Item = impl Into<Point>>) -> Self {
        Self { along: Some(super::points(points)), ..Self::default() }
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

    /// Face this way at the end, in degrees anticlockwise from +x, instead of the direction of arrival.
    #[must_use]
    pub fn facing(self, facing: f64) -> Self {
        Self { facing: Some(facing), ..self }
    }

    /// Each agent leaves the world once it is this many metres from the goal.
    #[must_use]
    pub fn leave(self, distance: f64) -> Self {
        Self { leave: Some(distance), ..self }
    }

    /// The agents arrive this many seconds after the order. If their `max_speed` is too low for that,
    /// the world reports [`EventKind::Late`](crate::EventKind::Late).
    #[must_use]
    pub fn duration(self, seconds: f64) -> Self {
        Self { duration: Some(seconds), ..self }
    }

    /// The same order, with its curve sampled into `via`. The curve ends in `to` if there is no goal.
    pub(crate) fn unrolled(self) -> Self {
        let Some(along) = &self.along else { return self };
        let points: Vec<DVec3> = along.iter().map(|point| point.xyz()).collect();
        let length: f64 = points.windows(2).map(|leg| leg[0].distance(leg[1])).sum();
        let has_heights = along.iter().all(|point| point.z().is_some());
        let curve = line::curved(&points, CURVE_STEP_METRES.max(length / MAX_CURVE_POINTS));
        let mut via: Vec<Point> =
            curve.iter().map(|at| Point::on(at.truncate(), has_heights.then_some(at.z))).collect();
        let has_goal = self.to.is_some() || self.each.is_some() || self.nearest.is_some();
        Self { to: if has_goal { self.to } else { via.pop() }, via, ..self }
    }

    /// `count` is the number of agents that are ordered.
    pub(super) fn check_goal_count(&self, count: usize) -> Result<(), Invalid> {
        let Some(goals) = self.each.as_ref().filter(|goals| goals.len() != count) else {
            return Ok(());
        };
        let cause = format!("`each` lists {} goals for {count} members", goals.len());
        Err(Invalid::new("each", cause, "list one goal for each member"))
    }

    fn check_goals(&self) -> Result<(), Invalid> {
        for (key, points, least) in [("along", &self.along, 2), ("nearest", &self.nearest, 1)] {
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
            (None, None, None) if self.along.is_none() => Err(Invalid::new(
                "to",
                "`go` has no goal",
                "give `to`, `each`, `nearest` or `along`",
            )),
            (None, None, _) | (None, _, None) | (_, None, None) => Ok(()),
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
