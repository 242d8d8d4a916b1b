//! The path that one agent follows.

use muster_avoid::{Course, GoalKey};
use muster_geom::{Bounds, DVec2, Point, plane};
use muster_nav::internal::{Corner, CornerChain, FoundPath, KnownTails, MeshPoint};
use muster_nav::{LinkId, Mesh, Route};
use serde::{Deserialize, Serialize};

use super::cruise::Cruise;

/// A path counts as shorter only if it saves this much.
const MIN_SAVING_METRES: f64 = 0.01;

/// The point at `clearance` from a corner, or less where another wall would be nearer than the corner.
fn wide_point_of(corner: &Corner, clearance: f64, mesh: &Mesh) -> DVec2 {
    let mut clearance = clearance.min(corner.room);
    let (tight_point, outward) = (corner.tight_point().xy(), corner.outward);
    if let Some(mesh_point) = mesh.locate(corner.tight_point()) {
        mesh.walls_near(mesh_point, 2.0 * clearance, |ends, nearest| {
            for point in [nearest, ends[0], ends[1]].map(|point| point - tight_point) {
                if point.dot(outward) > 0.0 {
                    clearance = clearance.min(point.length_squared() / (2.0 * point.dot(outward)));
                }
            }
        });
    }
    tight_point + outward * clearance
}

/// A change of the ground within some bounds.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct GroundEdit {
    pub bounds: Bounds,
    pub may_cut: bool,
    pub may_shorten: bool,
}

impl GroundEdit {
    /// Whether a path that passes within `margin` of the edit could be shorter than `length`.
    pub fn could_shorten(&self, [from, to]: [DVec2; 2], length: f64, margin: f64) -> bool {
        let near = self.bounds.grown(margin);
        self.may_shorten
            && (near.distance(from) + near.distance(to)).max(from.distance(to))
                < length - MIN_SAVING_METRES
    }
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Path {
    pub cruise: Cruise,
    /// The reachable point nearest to the goal.
    end: Point,
    /// None for a path that needed no search, and leads straight to its goal.
    corridor: Option<Box<Corridor>>,
    is_planned: bool,
    /// An edit has cut the path, or may have opened a better one. The agent follows the path until
    /// the planner has time for a search.
    is_stale: bool,
    /// The path needs a search, for which a step has had no budget left.
    is_pending: bool,
}

/// The corners of a path that a search found.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
struct Corridor {
    waypoint: DVec2,
    /// The next corner, and the length from that corner to the path's end.
    next: Option<(DVec2, f64)>,
    /// How far short of the goal the path ends.
    shortfall: f64,
    corners: CornerChain,
    goal: Point,
    /// The path's cost when it was planned.
    cost: f64,
    /// The distance at which the agent prefers to round corners.
    clearance: f64,
    /// The point at which the agent rounds the next corner, once computed.
    wide_point: Option<DVec2>,
    /// A line across a jam, which the path must not cross.
    barrier: Option<[DVec2; 2]>,
}

impl Path {
    pub(super) fn straight_to(goal: Point) -> Self {
        Self { end: goal, is_planned: true, ..Self::default() }
    }

    /// A path that will not cross the barrier once it is planned.
    pub fn unplanned_round(barrier: [DVec2; 2]) -> Self {
        let corridor = Corridor { barrier: Some(barrier), ..Corridor::default() };
        Self { corridor: Some(Box::new(corridor)), ..Self::default() }
    }

    /// Reads a little of the corridor, to load it into the CPU cache.
    #[inline]
    pub fn touch(&self) -> u64 {
        self.corridor.as_ref().map_or(0, |it| {
            it.waypoint.x.to_bits() | it.goal.x().to_bits() | it.clearance.to_bits()
        })
    }

    #[inline]
    pub fn clear(&mut self) {
        (self.corridor, self.is_planned, self.is_pending) = (None, false, false);
        self.cruise = Cruise::NONE;
    }

    #[inline]
    pub fn is_pending(&self) -> bool {
        self.is_pending
    }

    pub(super) fn await_search(&mut self) {
        self.is_pending = true;
    }

    #[inline]
    pub fn is_stale(&self) -> bool {
        self.is_stale
    }

    #[inline]
    pub fn barrier(&self) -> Option<[DVec2; 2]> {
        self.corridor.as_ref()?.barrier
    }

    pub(super) fn drop_barrier(&mut self) {
        self.is_pending = false;
        self.corridor.iter_mut().for_each(|corridor| corridor.barrier = None);
    }

    #[inline]
    pub fn is_planned(&self) -> bool {
        self.is_planned
    }

    /// The goal for which the path was planned; none for an unplanned path.
    #[inline]
    pub(super) fn goal(&self) -> Option<Point> {
        self.is_planned.then(|| self.corridor.as_ref().map_or(self.end, |corridor| corridor.goal))
    }

    /// The point to walk towards.
    #[inline]
    pub fn waypoint(&self) -> DVec2 {
        self.corridor.as_ref().map_or(self.end(), |corridor| corridor.waypoint)
    }

    /// The course of an agent that is at `point` on this path, and walks towards `waypoint`.
    #[inline]
    pub fn course(&self, point: DVec2, waypoint: DVec2, speed: f64) -> Course {
        let offset = (waypoint - point).as_vec2();
        Course {
            // Zero at the waypoint, without the tests that make `normalize_or_zero` slow.
            direction: offset / (offset.length_squared() + 1e-30).sqrt(),
            speed: speed as f32,
            distance: self.distance_from(point) as f32,
            goal: GoalKey::at(self.end()),
        }
    }

    /// Moves the path's end along with the goal, if the path leads straight to the goal.
    #[inline]
    pub(super) fn follow_goal(&mut self, goal: Point) {
        if self.is_straight() && self.goal() == Some(self.end) {
            self.end = goal;
            self.corridor
                .iter_mut()
                .for_each(|corridor| (corridor.goal, corridor.waypoint) = (goal, goal.xy()));
        }
    }

    fn corners(&self) -> impl Iterator<Item = &Corner> + Clone {
        self.corridor.iter().flat_map(|corridor| corridor.corners.iter())
    }

    /// The path's corners, and then its end.
    pub fn points(&self) -> impl Iterator<Item = DVec2> {
        self.corners().map(|corner| corner.point.xy()).chain([self.end()])
    }

    #[inline]
    pub fn is_straight(&self) -> bool {
        self.corridor.as_ref().is_none_or(|corridor| corridor.next.is_none())
    }

    /// How far from its goal the path ends.
    #[inline]
    pub fn shortfall(&self) -> f64 {
        self.corridor.as_ref().map_or(0.0, |corridor| corridor.shortfall)
    }

    #[inline]
    pub fn end(&self) -> DVec2 {
        self.end.xy()
    }

    pub fn end_z(&self) -> Option<f64> {
        self.end.z().filter(|_| self.is_planned)
    }

    #[inline]
    pub fn distance_from(&self, point: DVec2) -> f64 {
        let next = self.corridor.as_ref().and_then(|corridor| corridor.next);
        let (corner, distance_beyond) = next.unwrap_or((self.end(), 0.0));
        point.distance(corner) + distance_beyond
    }

    /// The link that starts at the next corner, if one does, with the link's two ends.
    pub fn next_link(&self) -> Option<(LinkId, [Point; 2])> {
        let mut corners = self.corners();
        let next = corners.next()?;
        Some((next.link?, [next.point, corners.next()?.point]))
    }

    /// Adds the path's corners and end to a route, and tells whether the path has been planned.
    pub fn extend(&self, route: &mut Route) -> bool {
        self.corners().for_each(|corner| route.push(corner.point, corner.link));
        if self.is_planned {
            route.push(self.end, None);
        }
        self.is_planned
    }

    /// Marks the path as stale if one of the edits cuts it, or could shorten it.
    pub fn notice_edits(
        &mut self,
        edits: &[GroundEdit],
        mesh: &Mesh,
        mesh_point: MeshPoint,
        known: &mut KnownTails,
    ) {
        if !self.is_planned || self.is_stale {
            return;
        }
        // The mesh's bevelled corners stand out a little farther than the body's radius.
        let margin = 1.1 * mesh.body().radius() + 0.03;
        let max_useful_length = if mesh.has_uniform_cost() {
            self.distance_from(mesh_point.point)
        } else {
            self.corridor
                .as_ref()
                .map_or(self.distance_from(mesh_point.point), |corridor| corridor.cost)
                / mesh.least_cost()
        };
        let may_gain = |edit: &GroundEdit| {
            (edit.may_shorten && self.shortfall() > 0.0)
                || edit.could_shorten([mesh_point.point, self.end()], max_useful_length, margin)
        };
        let is_cut = |from: Point, is_link: bool, to: Option<&Corner>| {
            let to = to.map_or(self.end, Corner::tight_point);
            let leg = Bounds::of([from.xy(), to.xy()]).grown(margin);
            let is_near = edits.iter().any(|edit| {
                edit.may_cut
                    && edit.bounds.touches(leg)
                    && edit.bounds.grown(margin).meets(from.xy(), to.xy())
            });
            is_near
                && (is_link
                    || !mesh.has_uniform_cost()
                    || !mesh.locate(from).is_some_and(|start| mesh.has_line_of_sight(start, to)))
        };
        let is_cut_later = |corridor: &Corridor| {
            corridor
                .corners
                .has_cut_leg(known, |from, to| is_cut(from.tight_point(), from.link.is_some(), to))
        };
        self.is_stale = edits.iter().any(may_gain)
            || is_cut(mesh.point_of(mesh_point), false, self.corners().next())
            || self.corridor.as_deref().is_some_and(is_cut_later);
        self.cruise = Cruise::NONE;
    }

    pub(super) fn set_corridor(
        &mut self,
        goal: Point,
        (end, shortfall): (Point, f64),
        FoundPath { cost, corners }: FoundPath,
        (clearance, barrier): (f64, Option<[DVec2; 2]>),
    ) {
        let mut corridor = Corridor {
            waypoint: end.xy(),
            corners,
            shortfall,
            goal,
            cost,
            clearance,
            barrier,
            ..Corridor::default()
        };
        corridor.notice_next_corner();
        *self = Self { corridor: Some(Box::new(corridor)), ..Self::straight_to(end) };
    }

    /// A point just off the next corner.
    pub(super) fn next_corner(&self) -> Option<Point> {
        self.corners().next().map(Corner::tight_point)
    }

    /// Inserts corners at the start of a planned path.
    pub(super) fn prepend_corners(&mut self, corners: &CornerChain) {
        let Some(corridor) = &mut self.corridor else { return };
        let mut corners: Vec<Corner> = corners.iter().copied().collect();
        corners.pop_if(|last| {
            corridor.corners.first().is_some_and(|(next, _)| last.point.xyz() == next.point.xyz())
        });
        corners.into_iter().rev().for_each(|corner| corridor.corners.push(corner, self.end));
        corridor.notice_next_corner();
    }

    /// Drops the corners that the agent has passed, and tells whether the next is still in sight.
    pub(super) fn advance(&mut self, mesh: &Mesh, mesh_point: MeshPoint) -> bool {
        self.is_pending = false;
        match &mut self.corridor {
            Some(corridor) => corridor.advance(mesh, mesh_point, self.end),
            None => mesh.has_line_of_sight(mesh_point, self.end),
        }
    }
}

impl Corridor {
    fn notice_next_corner(&mut self) {
        let next = self.corners.first().map(|(corner, distance)| (corner.point.xy(), distance));
        (self.wide_point, self.next) = (None, next);
    }

    fn advance(&mut self, mesh: &Mesh, mesh_point: MeshPoint, end: Point) -> bool {
        while let Some((next, _)) = self.corners.first() {
            let after = self.corners.iter().nth(1).map_or(end, Corner::tight_point);
            if next.link.is_some()
                || !mesh.has_line_of_sight(mesh_point, after)
                || !self.is_shortcut(mesh, mesh_point, next.tight_point(), after)
            {
                break;
            }
            self.corners.pop();
            self.notice_next_corner();
        }
        let Some((corner, _)) = self.corners.first() else {
            self.waypoint = end.xy();
            return mesh.has_line_of_sight(mesh_point, end);
        };
        let (mut wide_point, tight_point) = (
            *self.wide_point.get_or_insert_with(|| wide_point_of(corner, self.clearance, mesh)),
            corner.tight_point(),
        );
        // An agent that has passed the wide point and still sees no farther heads for the corner
        // itself.
        if (wide_point - mesh_point.point).dot(tight_point.xy() - mesh_point.point) < 0.0 {
            wide_point = *self.wide_point.insert(tight_point.xy());
        }
        let sees_wide_point =
            mesh.has_line_of_sight(mesh_point, Point::on(wide_point, tight_point.z()));
        self.waypoint = if sees_wide_point { wide_point } else { tight_point.xy() };
        sees_wide_point || mesh.has_line_of_sight(mesh_point, tight_point)
    }

    /// Whether going straight to `after` costs no more than going via `next`, and crosses no
    /// barrier.
    fn is_shortcut(&self, mesh: &Mesh, mesh_point: MeshPoint, next: Point, after: Point) -> bool {
        let is_cheap = || {
            let here = mesh.point_of(mesh_point);
            let is_at_corner = mesh_point.point.distance(self.wide_point.unwrap_or(next.xy()))
                < 3.0 * mesh.body().radius();
            is_at_corner
                || mesh.cost(here, after)
                    <= mesh.cost(here, next) + mesh.cost(next, after) + MIN_SAVING_METRES
        };
        self.barrier
            .is_none_or(|[a, b]| !plane::segments_meet((a, b), (mesh_point.point, after.xy())))
            && (mesh.has_uniform_cost() || is_cheap())
    }
}
