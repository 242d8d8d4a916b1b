//! The ways through the air to one goal. A flyer joins whichever it sees, so a flock needs few searches.

use muster_geom::DVec3;
use muster_nav::internal::{Airspace, Flyer};
use serde::{Deserialize, Serialize};

const MOST_WAYS: usize = 6;
/// A way that has grown this long behind a moving goal is dropped.
const MOST_POINTS: usize = 64;
/// The seconds until the next search: after one that found the goal, and after one that did not.
const PAUSE: f64 = 0.3;
const PAUSE_IN_VAIN: f64 = 5.0;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct AirPaths {
    goal: Option<DVec3>,
    /// The last that it was asked for.
    asked: Option<AirGoal>,
    ways: Vec<SharedPath>,
    /// How many ways it has ever had.
    laid: u64,
    next_search: f64,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
struct SharedPath {
    number: u64,
    points: Vec<DVec3>,
    is_blocked: bool,
}

/// A goal, which may lie in a solid.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct AirGoal {
    meant: DVec3,
    /// A point near it in the free air, and how deep in a solid it is: less than 0 if outside.
    pub free_point: DVec3,
    pub depth: f64,
}

/// The number of a way, and the index of the point that a flyer makes for.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct Waypoint(u64, usize);

impl AirPaths {
    pub fn clear(&mut self) {
        (self.goal, self.asked, self.next_search) = (None, None, f64::MIN);
        self.ways.clear();
    }

    /// A whole flock asks for the same, so the answer is kept.
    pub fn resolve_goal(&mut self, meant: DVec3, air: &Airspace, flyer: Flyer) -> AirGoal {
        let examined = || AirGoal {
            meant,
            free_point: air.pushed_clear(meant, 2.0 * flyer.radius),
            depth: -air.gap(meant, flyer.radius).distance,
        };
        *self.asked.insert(self.asked.filter(|it| it.meant == meant).unwrap_or_else(examined))
    }

    /// How deep in a solid the goal is, as far as is known.
    pub fn goal_depth(&self) -> Option<f64> {
        self.asked.map(|goal| goal.depth)
    }

    /// Moves the goal. The ways grow after it, as long as it moves through the free air.
    pub fn move_goal(&mut self, goal: DVec3, air: &Airspace, flyer: Flyer) {
        let old = *self.goal.get_or_insert(goal);
        if old.distance(goal) > flyer.clearance {
            let is_linked = !self.ways.is_empty() && air.is_clear(old, goal, flyer.radius);
            self.ways.retain(|way| is_linked && way.points.len() < MOST_POINTS && !way.is_blocked);
            self.ways.iter_mut().for_each(|way| way.points.push(goal));
            self.goal = Some(goal);
        }
    }

    /// Where it is, and whether it is the end of a way that falls short of the goal.
    pub fn locate(&self, Waypoint(number, index): Waypoint) -> Option<(DVec3, bool)> {
        let way = self.ways.iter().find(|way| way.number == number)?;
        Some((*way.points.get(index)?, way.is_blocked && index + 1 == way.points.len()))
    }

    /// The points from this one on.
    pub fn points_from(&self, Waypoint(number, index): Waypoint) -> impl Iterator<Item = DVec3> {
        let way = self.ways.iter().filter(move |way| way.number == number);
        way.flat_map(move |way| way.points.iter().skip(index).copied())
    }

    /// The point to make for now: a later one of the way that is `held`, or one of any way.
    pub fn visible_waypoint(
        &self,
        held: Option<Waypoint>,
        has_line_of_sight: impl Fn(DVec3) -> bool,
    ) -> Option<Waypoint> {
        if let Some(Waypoint(number, index)) = held {
            let later = self
                .points_from(Waypoint(number, index + 1))
                .take_while(|&point| has_line_of_sight(point))
                .count();
            if later > 0
                || self
                    .locate(Waypoint(number, index))
                    .is_some_and(|(point, _)| has_line_of_sight(point))
            {
                return Some(Waypoint(number, index + later));
            }
        }
        let newest_first =
            |is_blocked| self.ways.iter().rev().filter(move |way| way.is_blocked == is_blocked);
        newest_first(false).chain(newest_first(true)).find_map(|way| {
            Some(Waypoint(
                way.number,
                way.points.iter().rposition(|&point| has_line_of_sight(point))?,
            ))
        })
    }

    pub fn may_search(&self, time: f64) -> bool {
        self.laid == 0 || time >= self.next_search
    }

    pub fn search(
        &mut self,
        from: DVec3,
        air: &Airspace,
        flyer: Flyer,
        time: f64,
    ) -> Option<Waypoint> {
        let found = air.path(from, self.goal?, flyer);
        self.next_search = time + if found.is_blocked { PAUSE_IN_VAIN } else { PAUSE };
        self.laid += 1;
        if self.ways.len() == MOST_WAYS {
            self.ways.remove(0);
        }
        let first = Waypoint(self.laid, found.points.len().min(2) - 1);
        self.ways.push(SharedPath {
            number: self.laid,
            points: found.points,
            is_blocked: found.is_blocked,
        });
        Some(first)
    }
}
