//! The paths through the air to one goal. A flyer joins any path in sight, so a flock needs few
//! searches.

use muster_geom::moderate::are_moderate;
use muster_geom::{DVec3, Point};
use muster_nav::internal::{AirPath, Airspace, Flyer, counter_has_room};
use serde::{Deserialize, Serialize};

const MAX_PATHS: usize = 6;
/// A path that has grown this long behind a moving goal is dropped.
const MAX_POINTS_PER_PATH: usize = 64;
/// The time until the next search.
const SEARCH_INTERVAL_SECONDS: f64 = 0.3;
/// The same after the second failed search in a row. Each further failure doubles it, so many times.
const FAILED_SEARCH_INTERVAL_SECONDS: f64 = 5.0;
const MAX_DOUBLINGS: u32 = 3;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct AirPaths {
    goal: Option<DVec3>,
    /// The last result of `resolve_goal`.
    last_resolved: Option<AirGoal>,
    paths: Vec<SharedPath>,
    /// How many paths have ever been found, which is also the newest path's id.
    path_count: u64,
    /// How many searches in a row have not reached the goal.
    failures: u32,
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
        self.failures = 0;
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
                .points_from(Waypoint(id, index.saturating_add(1)))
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

    /// A search that fails visits all the air that it may. So where one has failed, a flyer that has
    /// strayed is led to the end of that search's path, and the goal is tried ever more rarely.
    pub fn search(
        &mut self,
        from: DVec3,
        air: &Airspace,
        flyer: Flyer,
        time: f64,
    ) -> Option<Waypoint> {
        let (goal, dead_end) = (self.goal?, self.paths.iter().rfind(|path| path.is_blocked));
        let to_dead_end =
            dead_end.and_then(|path| Some(air.path(from, *path.points.last()?, flyer)));
        let mut interval = SEARCH_INTERVAL_SECONDS;
        let found = match to_dead_end.filter(|path| !path.is_blocked) {
            Some(path) => AirPath { is_blocked: true, ..path },
            None => {
                let found = air.path(from, goal, flyer);
                self.failures = if found.is_blocked { self.failures.saturating_add(1) } else { 0 };
                if let Some(repeats) = self.failures.checked_sub(2) {
                    interval =
                        FAILED_SEARCH_INTERVAL_SECONDS * f64::from(1 << repeats.min(MAX_DOUBLINGS));
                }
                found
            }
        };
        self.next_search_time = time + interval;
        self.path_count += 1;
        if self.paths.len() >= MAX_PATHS {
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

    /// Whether paths that were read from a snapshot can be flown.
    pub fn are_sound(&self) -> bool {
        counter_has_room(self.path_count)
            && are_moderate(&[&self.goal, &self.last_resolved.map(|goal| goal.free_point)])
            && self.paths.iter().all(|path| are_moderate(&[&path.points]))
    }
}

/// Where a flyer meets a goal. One without a z lies midway between the flyer's altitudes.
#[inline]
pub(crate) fn goal_in_the_air(goal: Point, [low, high]: [f64; 2]) -> DVec3 {
    goal.xy().extend(goal.z().unwrap_or(low.midpoint(high)))
}

#[cfg(test)]
mod tests {
    use muster_geom::Area;
    use muster_nav::{Ground, Obstacle, Terrain};

    use super::*;

    const FLYER: Flyer = Flyer { radius: 0.5, clearance: 2.0, altitude: [2.0, 4.0] };

    /// Counts the searches that fail in 150 s, while strays ask from both sides of a pillar.
    fn failures(goal_at: impl Fn(f64) -> DVec3) -> u32 {
        let mut terrain = Terrain::new(Ground::size(30.0, 12.0).ceiling(6.0)).unwrap();
        for (x, length) in [(5.0, 14.0), (-5.0, 4.0)] {
            let wall = Obstacle::new(Area::rectangle([x, 0.0], [1.0, length], 0.0)).height(9.0);
            terrain.add_obstacle(wall).unwrap();
        }
        let (air, mut paths) = (terrain.updated_air(), AirPaths::default());
        for second in 0..150 {
            let (time, from) =
                (f64::from(second), DVec3::new([-9.0, -2.0][second as usize % 2], 0.0, 3.0));
            paths.move_goal(goal_at(time), air, FLYER);
            if paths.may_search(time) {
                let waypoint = paths.search(from, air, FLYER, time).unwrap();
                assert!((2.0..4.5).contains(&paths.points_from(waypoint).last().unwrap().x));
            }
        }
        paths.failures
    }

    #[test]
    fn a_failed_search_is_not_repeated_for_the_same_goal_and_rarely_for_a_moving_one() {
        assert_eq!(failures(|_| DVec3::new(12.0, 0.0, 3.0)), 1);
        assert_eq!(failures(|time| DVec3::new(12.0, 3.0 * (time % 3.0 - 1.0), 3.0)), 7);
    }
}
