//! The way that one agent follows.

use muster_avoid::{Course, GoalKey};
use muster_geom::{Bounds, DVec2, Point, plane};
use muster_nav::internal::{Corner, MeshPoint};
use muster_nav::{LinkId, Mesh, Route};
use serde::{Deserialize, Serialize};

/// A way counts as shorter if it saves this many metres.
const SAVING: f64 = 0.01;

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
struct Turn {
    corner: Corner,
    /// The length from the corner to the way's end.
    distance: f64,
}

impl Turn {
    fn onward(&self) -> (DVec2, f64) {
        (self.corner.point.xy(), self.distance)
    }

    /// Just off the corner.
    fn tight(&self) -> Point {
        Point::on(self.corner.point.xy() + self.corner.outward * 1e-3, self.corner.point.z())
    }

    /// The point `berth` from the corner, or nearer if another wall would be nearer to that.
    fn wide(&self, berth: f64, mesh: &Mesh) -> DVec2 {
        let mut berth = berth.min(self.corner.room);
        let (tight, outward) = (self.tight().xy(), self.corner.outward);
        if let Some(place) = mesh.locate(self.tight()) {
            mesh.walls_near(place, 2.0 * berth, |ends, nearest| {
                for point in [nearest, ends[0], ends[1]].map(|point| point - tight) {
                    if point.dot(outward) > 0.0 {
                        berth = berth.min(point.length_squared() / (2.0 * point.dot(outward)));
                    }
                }
            });
        }
        tight + outward * berth
    }
}

/// A change of the ground within some bounds.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct GroundEdit {
    pub bounds: Bounds,
    pub may_cut: bool,
    pub may_shorten: bool,
}

impl GroundEdit {
    /// Whether a way that passes within `reach` of it could be shorter than `length`.
    pub fn could_shorten(&self, [from, to]: [DVec2; 2], length: f64, reach: f64) -> bool {
        let near = self.bounds.grown(reach);
        self.may_shorten
            && (near.distance(from) + near.distance(to)).max(from.distance(to)) < length - SAVING
    }
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Path {
    /// The reachable point nearest to the goal.
    end: Point,
    /// None for a way that needed no search, and leads straight to its goal.
    plan: Option<Box<Corridor>>,
    is_planned: bool,
    /// An edit has cut it, or may have opened a better one. It is followed until its turn comes.
    is_stale: bool,
}

/// What a search found.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[repr(C)]
struct Corridor {
    // Each step reads the first three, so they lie together.
    aim: DVec2,
    /// The next turn's corner, and the length from there to the way's end.
    next: Option<(DVec2, f64)>,
    /// How far short of the goal the way ends.
    shortfall: f64,
    /// The next turn is the last.
    turns: Vec<Turn>,
    goal: Point,
    /// What it cost when it was planned.
    cost: f64,
    /// How widely it would round corners, and the point at which it rounds the next, once known.
    berth: f64,
    wide: Option<DVec2>,
    /// The jam that it keeps clear of.
    barrier: Option<[DVec2; 2]>,
}

impl Path {
    pub(super) fn straight_to(goal: Point) -> Self {
        Self { end: goal, plan: None, is_planned: true, is_stale: false }
    }

    /// Brings their plans into the cache. Those lie far apart, and a loop this short waits for many at once.
    pub fn prefetch(ways: &[Self]) {
        let plans = ways.iter().filter_map(|way| way.plan.as_deref());
        let touch = |all, plan: &Corridor| all | plan.aim.x.to_bits() | plan.shortfall.to_bits();
        std::hint::black_box(plans.fold(0, touch));
    }

    #[inline]
    pub fn clear(&mut self) {
        (self.plan, self.is_planned) = (None, false);
    }

    #[inline]
    pub fn is_stale(&self) -> bool {
        self.is_stale
    }

    #[inline]
    pub fn barrier(&self) -> Option<[DVec2; 2]> {
        self.plan.as_ref()?.barrier
    }

    pub(super) fn drop_barrier(&mut self) {
        self.plan.iter_mut().for_each(|plan| plan.barrier = None);
    }

    #[inline]
    pub fn is_planned(&self) -> bool {
        self.is_planned
    }

    /// The goal for which it was planned, if it has been.
    #[inline]
    pub(super) fn goal(&self) -> Option<Point> {
        self.is_planned.then(|| self.plan.as_ref().map_or(self.end, |plan| plan.goal))
    }

    /// The point to walk towards.
    #[inline]
    pub fn waypoint(&self) -> DVec2 {
        self.plan.as_ref().map_or(self.end(), |plan| plan.aim)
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

    /// Moves the end along with the goal, if it leads straight to that.
    #[inline]
    pub(super) fn follow(&mut self, goal: Point) {
        if self.is_straight() && self.goal() == Some(self.end) {
            self.end = goal;
            self.plan.iter_mut().for_each(|plan| (plan.goal, plan.aim) = (goal, goal.xy()));
        }
    }

    fn turns(&self) -> &[Turn] {
        self.plan.as_ref().map_or(&[], |plan| &plan.turns)
    }

    /// Its turns and its end.
    pub fn points(&self) -> impl Iterator<Item = DVec2> {
        self.turns().iter().rev().map(|turn| turn.corner.point.xy()).chain([self.end()])
    }

    #[inline]
    pub fn is_straight(&self) -> bool {
        self.plan.as_ref().is_none_or(|plan| plan.next.is_none())
    }

    /// How far the way ends from its goal.
    #[inline]
    pub fn shortfall(&self) -> f64 {
        self.plan.as_ref().map_or(0.0, |plan| plan.shortfall)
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
        let next = self.plan.as_ref().and_then(|plan| plan.next);
        let (corner, beyond) = next.unwrap_or((self.end(), 0.0));
        point.distance(corner) + beyond
    }

    /// The link that it takes next, with its two ends, if no other turn comes first.
    pub fn next_link(&self) -> Option<(LinkId, [Point; 2])> {
        let (next, later) = self.turns().split_last()?;
        Some((next.corner.link?, [next.corner.point, later.last()?.corner.point]))
    }

    /// Adds its turns and its end, and tells whether it has been planned.
    pub fn extend(&self, route: &mut Route) -> bool {
        self.turns().iter().rev().for_each(|turn| route.push(turn.corner.point, turn.corner.link));
        if self.is_planned {
            route.push(self.end, None);
        }
        self.is_planned
    }

    /// Marks it as stale if one of the edits cuts it, or could shorten it.
    pub fn notice_edits(&mut self, edits: &[GroundEdit], mesh: &Mesh, place: MeshPoint) {
        if !self.is_planned || self.is_stale {
            return;
        }
        // A cut corner stands out a little farther than the radius.
        let reach = 1.1 * mesh.body().radius() + 0.03;
        let dearest = if mesh.has_uniform_cost() {
            self.distance_from(place.point)
        } else {
            self.plan.as_ref().map_or(self.distance_from(place.point), |plan| plan.cost)
                / mesh.least_cost()
        };
        let may_gain = |edit: &GroundEdit| {
            (edit.may_shorten && self.shortfall() > 0.0)
                || edit.could_shorten([place.point, self.end()], dearest, reach)
        };
        let stops =
            self.turns().iter().rev().map(|turn| (turn.tight(), turn.corner.link.is_some()));
        let mut legs = [(mesh.point_of(place), false)]
            .into_iter()
            .chain(stops.clone())
            .zip(stops.chain([(self.end, false)]));
        let is_cut = legs.any(|((from, is_link), (to, _))| {
            let is_near = edits
                .iter()
                .any(|edit| edit.may_cut && edit.bounds.grown(reach).meets(from.xy(), to.xy()));
            is_near
                && (is_link
                    || !mesh.has_uniform_cost()
                    || !mesh.locate(from).is_some_and(|start| mesh.has_line_of_sight(start, to)))
        });
        self.is_stale = is_cut || edits.iter().any(may_gain);
    }

    pub(super) fn lay(
        &mut self,
        goal: Point,
        (end, shortfall): (Point, f64),
        cost: f64,
        corners: impl Iterator<Item = Corner>,
        (berth, barrier): (f64, Option<[DVec2; 2]>),
    ) {
        let plan = Corridor {
            aim: end.xy(),
            shortfall,
            goal,
            cost,
            berth,
            barrier,
            ..Corridor::default()
        };
        *self = Self { plan: Some(Box::new(plan)), ..Self::straight_to(end) };
        self.put_first(corners);
    }

    /// Just off its next corner.
    pub(super) fn next_turn(&self) -> Option<Point> {
        self.turns().last().map(Turn::tight)
    }

    /// Adds turns to a planned way, before those that it has.
    pub(super) fn put_first(&mut self, corners: impl Iterator<Item = Corner>) {
        let Some(plan) = &mut self.plan else { return };
        let onward = |turn: &Turn| (turn.distance, turn.corner.point.xyz());
        let (mut distance, mut after) = plan.turns.last().map_or((0.0, self.end.xyz()), onward);
        let mut corners: Vec<Corner> = corners.collect();
        corners.pop_if(|corner| !plan.turns.is_empty() && corner.point.xyz() == after);
        plan.turns.reserve_exact(corners.len());
        for corner in corners.into_iter().rev() {
            distance +=
                std::mem::replace(&mut after, corner.point.xyz()).distance(corner.point.xyz());
            plan.turns.push(Turn { corner, distance });
        }
        (plan.wide, plan.next) = (None, plan.turns.last().map(Turn::onward));
    }

    /// Drops the turns that are behind, and tells whether the next is still in sight.
    pub(super) fn advance(&mut self, mesh: &Mesh, place: MeshPoint) -> bool {
        match &mut self.plan {
            Some(plan) => plan.advance(mesh, place, self.end),
            None => mesh.has_line_of_sight(place, self.end),
        }
    }
}

impl Corridor {
    fn advance(&mut self, mesh: &Mesh, place: MeshPoint, end: Point) -> bool {
        while let Some((next, later)) = self.turns.split_last() {
            let after = later.last().map_or(end, Turn::tight);
            if next.corner.link.is_some()
                || !mesh.has_line_of_sight(place, after)
                || !self.is_short_cut(mesh, place, next.tight(), after)
            {
                break;
            }
            self.turns.pop();
            (self.wide, self.next) = (None, self.turns.last().map(Turn::onward));
        }
        let Some(&turn) = self.turns.last() else {
            self.aim = end.xy();
            return mesh.has_line_of_sight(place, end);
        };
        let (mut wide, tight) =
            (*self.wide.get_or_insert_with(|| turn.wide(self.berth, mesh)), turn.tight());
        // One who has got there and still sees no farther cuts the corner after all.
        if (wide - place.point).dot(tight.xy() - place.point) < 0.0 {
            wide = *self.wide.insert(tight.xy());
        }
        let is_wide_open = mesh.has_line_of_sight(place, Point::on(wide, tight.z()));
        self.aim = if is_wide_open { wide } else { tight.xy() };
        is_wide_open || mesh.has_line_of_sight(place, tight)
    }

    /// Whether going straight to `after` is no dearer than by way of `next`, and meets no jam.
    fn is_short_cut(&self, mesh: &Mesh, place: MeshPoint, next: Point, after: Point) -> bool {
        let is_cheap = || {
            let here = mesh.point_of(place);
            let is_at_turn =
                place.point.distance(self.wide.unwrap_or(next.xy())) < 3.0 * mesh.body().radius();
            is_at_turn
                || mesh.cost(here, after) <= mesh.cost(here, next) + mesh.cost(next, after) + SAVING
        };
        self.barrier.is_none_or(|[a, b]| !plane::segments_meet((a, b), (place.point, after.xy())))
            && (mesh.has_uniform_cost() || is_cheap())
    }
}
