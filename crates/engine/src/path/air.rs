//! The paths through the air to one goal. A flyer joins any path in sight, so a flock needs few
//! searches.

use muster_geom::DVec3;
use muster_nav::internal::{Airspace, Flyer};
use serde::{Deserialize, Serialize};

const MAX_PATHS: usize = 6;
/// A path that has grown this long behind a moving goal is dropped.
const MAX_POINTS_PER_PATH: usize = 64;
/// The time until the next search, after a search that reached the goal and after a blocked one.
const SEARCH_INTERVAL_SECONDS: f64 = 0.3;
const BLOCKED_SEARCH_INTERVAL_SECONDS: f64 = 5.0;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct AirPaths {
    goal: Option<DVec3>,
    /// The last result of `resolve_goal`.
    last_resolved: Option<AirGoal>,
    paths: Vec<SharedPath>,
    /// How many paths have ever been found, which is also the newest path's id.
    path_count: u64,
    next_search_time: f64,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
struct SharedPath {
    id: u64,
    points: Vec<DVec3>,
    is_blocked: bool,
}

/// A goal, which may lie in a solid.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct AirGoal {
    requested: DVec3,
    /// A point in the free air near the requested goal.
    pub free_point: DVec3,
    /// How deep in a solid the requested goal is; negative outside solids.
    pub depth: f64,
}

/// The id of a path, and the index of the point on that path that a flyer heads for.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct Waypoint(u64, usize);

impl AirPaths {
    pub fn clear(&mut self) {
        (self.goal, self.last_resolved, self.next_search_time) = (None, None, f64::MIN);
        self.paths.clear();
    }

    /// Finds free air near a goal. A whole flock asks for the same goal, so the result is cached.
    pub fn resolve_goal(&mut self, requested: DVec3, air: &Airspace, flyer: Flyer) -> AirGoal {
        let resolve = || AirGoal {
            requested,
            free_point: air.pushed_clear(requested, 2.0 * flyer.radius),
            depth: -air.gap(requested, flyer.radius).distance,
        };
        *self.last_resolved.insert(
            self.last_resolved.filter(|it| it.requested == requested).unwrap_or_else(resolve),
        )
    }

    /// How deep in a solid the last resolved goal is.
    pub fn goal_depth(&self) -> Option<f64> {
        self.last_resolved.map(|goal| goal.depth)
    }

    /// Moves the goal. The paths grow to follow the goal, as long as it moves through free air.
    pub fn move_goal(&mut self, goal: DVec3, air: &Airspace, flyer: Flyer) {
        let old = *self.goal.get_or_insert(goal);
        if old.distance(goal) > flyer.clearance {
            let is_linked = !self.paths.is_empty() && air.is_clear(old, goal, flyer.radius);
            self.paths.retain(|path| {
                is_linked && path.points.len() < MAX_POINTS_PER_PATH && !path.is_blocked
            });
            self.paths.iter_mut().for_each(|path| path.points.push(goal));
            self.goal = Some(goal);
        }
    }

    /// The waypoint's position, and whether it is the end of a path that falls short of the goal.
    pub fn locate(&self, Waypoint(id, index): Waypoint) -> Option<(DVec3, bool)> {
        let path = self.paths.iter().find(|path| path.id == id)?;
        Some((*path.points.get(index)?, path.is_blocked && index + 1 == path.points.len()))
    }

    /// The points of the waypoint's path, from the waypoint on.
    pub fn points_from(&self, Waypoint(id, index): Waypoint) -> impl Iterator<Item = DVec3> {
        let path = self.paths.iter().filter(move |path| path.id == id);
        path.flat_map(move |path| path.points.iter().skip(index).copied())
    }

    /// The waypoint to head for now: the farthest in sight along the `current` path, or else one of
    /// any path.
    pub fn visible_waypoint(
        &self,
        current: Option<Waypoint>,
        has_line_of_sight: impl Fn(DVec3) -> bool,
    ) -> Option<Waypoint> {
        if let Some(Waypoint(id, index)) = current {
            let visible_count = self
                .points_from(Waypoint(id, index + 1))
                .take_while(|&point| has_line_of_sight(point))
                .count();
            if visible_count > 0
                || self
                    .locate(Waypoint(id, index))
                    .is_some_and(|(point, _)| has_line_of_sight(point))
            {
                return Some(Waypoint(id, index + visible_count));
            }
        }
        let newest_first =
            |is_blocked| self.paths.iter().rev().filter(move |path| path.is_blocked == is_blocked);
        newest_first(false).chain(newest_first(true)).find_map(|path| {
            Some(Waypoint(
                path.id,
                path.points.iter().rposition(|&point| has_line_of_sight(point))?,
            ))
        })
    }

    pub fn may_search(&self, time: f64) -> bool {
        self.path_count == 0 || time >= self.next_search_time
    }

    pub fn search(
        &mut self,
        from: DVec3,
        air: &Airspace,
        flyer: Flyer,
        time: f64,
    ) -> Option<Waypoint> {
        let found = air.path(from, self.goal?, flyer);
        self.next_search_time = time
            + if found.is_blocked {
                BLOCKED_SEARCH_INTERVAL_SECONDS
            } else {
                SEARCH_INTERVAL_SECONDS
            };
        self.path_count += 1;
        if self.paths.len() == MAX_PATHS {
            self.paths.remove(0);
        }
        let first = Waypoint(self.path_count, found.points.len().min(2) - 1);
        self.paths.push(SharedPath {
            id: self.path_count,
            points: found.points,
            is_blocked: found.is_blocked,
        });
        Some(first)
    }
}
