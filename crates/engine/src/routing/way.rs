//! The way that one agent follows.

use muster_geom::{Bounds, DVec2, Point, plane};
use muster_nav::internal::{Corner, Place};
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
pub(crate) struct Edit {
    pub bounds: Bounds,
    pub may_cut: bool,
    pub may_shorten: bool,
}

impl Edit {
    /// Whether a way that passes within `reach` of it could be shorter than `length`.
    pub fn could_shorten(&self, [from, to]: [DVec2; 2], length: f64, reach: f64) -> bool {
        let near = self.bounds.grown(reach);
        self.may_shorten
            && (near.distance(from) + near.distance(to)).max(from.distance(to)) < length - SAVING
    }
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Way {
    /// The next turn is the last.
    turns: Vec<Turn>,
    /// The goal for which it was planned, if it has been.
    pub(super) goal: Option<Point>,
    /// The reachable point nearest to the goal, and how far short of it that is.
    pub(super) end: Point,
    shortfall: f64,
    /// What it cost when it was planned.
    cost: f64,
    pub(super) aim: DVec2,
    /// How widely it would round corners, and the point at which it rounds the next, once known.
    berth: f64,
    wide: Option<DVec2>,
    /// The jam that it keeps clear of.
    pub(super) barrier: Option<[DVec2; 2]>,
    /// An edit has cut it, or may have opened a better one. It is followed until its turn comes.
    pub(super) is_stale: bool,
}

impl Way {
    pub fn forget(&mut self) {
        self.turns.clear();
        (self.goal, self.barrier) = (None, None);
    }

    pub fn is_stale(&self) -> bool {
        self.is_stale
    }

    pub fn barrier(&self) -> Option<[DVec2; 2]> {
        self.barrier
    }

    pub fn is_planned(&self) -> bool {
        self.goal.is_some()
    }

    /// Its turns and its end.
    pub fn points(&self) -> impl Iterator<Item = DVec2> {
        self.turns.iter().rev().map(|turn| turn.corner.point.xy()).chain([self.end()])
    }

    pub fn is_straight(&self) -> bool {
        self.turns.is_empty()
    }

    /// How far the way ends from its goal.
    pub fn shortfall(&self) -> f64 {
        self.goal.map_or(0.0, |_| self.shortfall)
    }

    pub fn end(&self) -> DVec2 {
        self.end.xy()
    }

    pub fn end_z(&self) -> Option<f64> {
        self.goal.and(self.end.z())
    }

    pub fn distance_from(&self, point: DVec2) -> f64 {
        match self.turns.last() {
            Some(turn) => point.distance(turn.corner.point.xy()) + turn.distance,
            None => point.distance(self.end()),
        }
    }

    /// The link that it takes next, with its two ends, if no other turn comes first.
    pub fn next_link(&self) -> Option<(LinkId, [Point; 2])> {
        let (next, later) = self.turns.split_last()?;
        Some((next.corner.link?, [next.corner.point, later.last()?.corner.point]))
    }

    /// Adds its turns and its end, and tells whether it has been planned.
    pub fn extend(&self, route: &mut Route) -> bool {
        self.turns.iter().rev().for_each(|turn| route.push(turn.corner.point, turn.corner.link));
        self.goal.inspect(|_| route.push(self.end, None)).is_some()
    }

    /// Marks it as stale if one of the edits cuts it, or could shorten it.
    pub fn notice(&mut self, edits: &[Edit], mesh: &Mesh, place: Place) {
        if self.goal.is_none() || self.is_stale {
            return;
        }
        // A cut corner stands out a little farther than the radius.
        let reach = 1.1 * mesh.body().radius() + 0.03;
        let dearest = if mesh.has_even_costs() {
            self.distance_from(place.point)
        } else {
            self.cost / mesh.least_cost()
        };
        let may_gain = |edit: &Edit| {
            (edit.may_shorten && self.shortfall > 0.0)
                || edit.could_shorten([place.point, self.end()], dearest, reach)
        };
        let stops = self.turns.iter().rev().map(|turn| (turn.tight(), turn.corner.link.is_some()));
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
                    || !mesh.has_even_costs()
                    || !mesh.locate(from).is_some_and(|start| mesh.sees(start, to)))
        });
        self.is_stale = is_cut || edits.iter().any(may_gain);
    }

    pub(super) fn lay(
        &mut self,
        goal: Point,
        (end, shortfall): (Point, f64),
        cost: f64,
        corners: impl Iterator<Item = Corner>,
        berth: f64,
    ) {
        self.turns.clear();
        self.turns.extend(corners.map(|corner| Turn { corner, distance: 0.0 }));
        self.turns.reverse();
        let (mut distance, mut after) = (0.0, end.xyz());
        for turn in &mut self.turns {
            distance += std::mem::replace(&mut after, turn.corner.point.xyz())
                .distance(turn.corner.point.xyz());
            turn.distance = distance;
        }
        (self.goal, self.end, self.aim, self.shortfall) = (Some(goal), end, end.xy(), shortfall);
        (self.cost, self.berth, self.wide, self.is_stale) = (cost, berth, None, false);
    }

    /// Drops the turns that are behind, and tells whether the next is still in sight.
    pub(super) fn advance(&mut self, mesh: &Mesh, place: Place) -> bool {
        while let Some((next, later)) = self.turns.split_last() {
            let after = later.last().map_or(self.end, Turn::tight);
            if next.corner.link.is_some()
                || !mesh.sees(place, after)
                || !self.is_short_cut(mesh, place, next.tight(), after)
            {
                break;
            }
            self.turns.pop();
            self.wide = None;
        }
        let Some(&turn) = self.turns.last() else {
            self.aim = self.end();
            return mesh.sees(place, self.end);
        };
        let (mut wide, tight) =
            (*self.wide.get_or_insert_with(|| turn.wide(self.berth, mesh)), turn.tight());
        // One who has got there and still sees no farther cuts the corner after all.
        if (wide - place.point).dot(tight.xy() - place.point) < 0.0 {
            wide = *self.wide.insert(tight.xy());
        }
        let is_wide_open = mesh.sees(place, Point::on(wide, tight.z()));
        self.aim = if is_wide_open { wide } else { tight.xy() };
        is_wide_open || mesh.sees(place, tight)
    }

    /// Whether going straight to `after` is no dearer than by way of `next`, and meets no jam.
    fn is_short_cut(&self, mesh: &Mesh, place: Place, next: Point, after: Point) -> bool {
        let is_cheap = || {
            let here = mesh.point_of(place);
            let is_at_turn =
                place.point.distance(self.wide.unwrap_or(next.xy())) < 3.0 * mesh.body().radius();
            is_at_turn
                || mesh.cost(here, after) <= mesh.cost(here, next) + mesh.cost(next, after) + SAVING
        };
        self.barrier.is_none_or(|[a, b]| !plane::segments_meet((a, b), (place.point, after.xy())))
            && (mesh.has_even_costs() || is_cheap())
    }
}
