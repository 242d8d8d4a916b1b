//! Each agent's way to its goal, and the searches that agents share.

use muster_geom::{DVec2, Random};
use muster_nav::Mesh;
use muster_nav::internal::{Corner, MeshId, Place, Region, SharedSearch};

/// The searches that are kept for the next who asks.
const KEPT_SEARCHES: usize = 32;
/// The searches for one agent alone that a step may start. Others wait their turn.
const OWN_SEARCHES_PER_STEP: u32 = 64;
/// An agent checks its way once in this many steps.
const STEPS_PER_REVIEW: u64 = 8;
/// One who shares a search asks it again after this many checks: the crowd may have carried it to
/// where another way is shorter.
const REVIEWS_PER_PLAN: u64 = 8;
/// An agent rounds corners at this many radii. In a crowd each adds up to this share of the
/// throng's radius, so that a stream keeps its width.
const BERTH: f64 = 1.0;
const STREAM: f64 = 0.6;

#[derive(Clone, Copy, Debug)]
struct Turn {
    /// At the corner.
    tight: DVec2,
    /// The unit vector away from the corner's walls.
    outward: DVec2,
    /// From the corner to the way's end.
    distance: f64,
}

impl Turn {
    fn round(Corner { point, outward, distance, .. }: Corner) -> Self {
        Self { tight: point + outward * 1e-3, outward, distance }
    }

    /// The point `berth` from the corner, or nearer if another wall would be nearer to that.
    fn widened(self, mut berth: f64, mesh: &Mesh) -> DVec2 {
        if let Some(place) = mesh.locate(self.tight) {
            mesh.walls_near(place, 2.0 * berth, |ends, nearest| {
                for point in [nearest, ends[0], ends[1]].map(|point| point - self.tight) {
                    if point.dot(self.outward) > 0.0 {
                        berth = berth.min(point.length_squared() / (2.0 * point.dot(self.outward)));
                    }
                }
            });
        }
        self.tight + self.outward * berth
    }
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Way {
    /// The next turn is the last.
    turns: Vec<Turn>,
    /// The goal for which it was planned, if it has been.
    goal: Option<DVec2>,
    /// The reachable point nearest to the goal.
    end: DVec2,
    aim: DVec2,
    /// How widely it would round corners, and the point at which it rounds the next, once known.
    berth: f64,
    wide: Option<DVec2>,
}

impl Way {
    pub fn forget(&mut self) {
        self.turns.clear();
        self.goal = None;
    }

    pub fn is_straight(&self) -> bool {
        self.turns.is_empty()
    }

    /// How far the way ends from its goal.
    pub fn shortfall(&self) -> f64 {
        self.goal.map_or(0.0, |goal| goal.distance(self.end))
    }

    pub fn end(&self) -> DVec2 {
        self.end
    }

    pub fn distance_from(&self, point: DVec2) -> f64 {
        match self.turns.last() {
            Some(turn) => point.distance(turn.tight) + turn.distance,
            None => point.distance(self.end),
        }
    }

    /// Its turns and its end, if it has been planned.
    pub fn points(&self) -> impl Iterator<Item = DVec2> {
        self.turns.iter().rev().map(|turn| turn.tight).chain(self.goal.map(|_| self.end))
    }

    /// Drops the turns that are behind, and tells whether the next is still in sight.
    fn advance(&mut self, mesh: &Mesh, place: Place) -> bool {
        let sees = |point| mesh.look(place, point).is_clear;
        while let Some((_, later)) = self.turns.split_last() {
            if !sees(later.last().map_or(self.end, |turn| turn.tight)) {
                break;
            }
            self.turns.pop();
            self.wide = None;
        }
        let Some(&turn) = self.turns.last() else {
            self.aim = self.end;
            return sees(self.end);
        };
        let mut wide = *self.wide.get_or_insert_with(|| turn.widened(self.berth, mesh));
        // One who has got there and still sees no farther cuts the corner after all.
        if (wide - place.point).dot(turn.tight - place.point) < 0.0 {
            wide = *self.wide.insert(turn.tight);
        }
        let is_wide_open = sees(wide);
        self.aim = if is_wide_open { wide } else { turn.tight };
        is_wide_open || sees(turn.tight)
    }
}

/// Who asks the way.
pub(crate) struct Walker<'a> {
    pub id: u64,
    pub radius: f64,
    pub place: Place,
    pub mesh: &'a Mesh,
    pub mesh_id: MeshId,
    /// The radius of the crowd that has the same goal, if one has.
    pub throng: Option<f64>,
}

#[derive(Clone, Debug)]
struct Kept {
    key: (MeshId, Region, DVec2),
    end: DVec2,
    search: SharedSearch,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Router {
    /// The most recently used is the last.
    kept: Vec<Kept>,
    step: u64,
    own_searches: u32,
}

impl Router {
    pub fn start_step(&mut self, step: u64) {
        (self.step, self.own_searches) = (step, 0);
    }

    pub fn is_turn_of(&self, id: u64) -> bool {
        (self.step + id).is_multiple_of(STEPS_PER_REVIEW)
    }

    pub fn forget_searches(&mut self) {
        self.kept.clear();
    }

    /// The point to walk towards now; none while the walker waits for a search. The goal may move.
    #[inline]
    pub fn aim(&mut self, way: &mut Way, walker: &Walker<'_>, goal: DVec2) -> Option<DVec2> {
        let turn = self.step + walker.id;
        let is_at_turn = !way.is_straight() && walker.place.point.distance(way.aim) < walker.radius;
        if way.goal.is_none() || self.is_turn_of(walker.id) || is_at_turn {
            let is_due =
                walker.throng.is_some() && turn.is_multiple_of(STEPS_PER_REVIEW * REVIEWS_PER_PLAN);
            self.review(way, walker, goal, is_due);
        }
        if way.is_straight() && way.goal == Some(way.end) {
            (way.goal, way.end, way.aim) = (Some(goal), goal, goal);
        }
        way.goal.map(|_| way.aim)
    }

    fn review(&mut self, way: &mut Way, walker: &Walker<'_>, goal: DVec2, is_due: bool) {
        let slack = 0.1 * way.distance_from(walker.place.point);
        let still_serves = way.goal.is_some_and(|planned| planned.distance(goal) <= slack);
        if still_serves && (way.is_straight() || !is_due) && way.advance(walker.mesh, walker.place)
        {
            return;
        }
        if walker.mesh.look(walker.place, goal).is_clear {
            way.turns.clear();
            (way.goal, way.end, way.aim) = (Some(goal), goal, goal);
        } else if walker.throng.is_some() || self.own_searches < OWN_SEARCHES_PER_STEP {
            self.own_searches += u32::from(walker.throng.is_none());
            self.plan(way, walker, goal);
            way.advance(walker.mesh, walker.place);
        }
    }

    fn plan(&mut self, way: &mut Way, walker: &Walker<'_>, goal: DVec2) {
        let Walker { mesh, place, .. } = *walker;
        let key = (walker.mesh_id, mesh.region(place), goal);
        let known = self.kept.iter().rposition(|kept| kept.key == key);
        let mut kept = known.map(|index| self.kept.remove(index)).unwrap_or_else(|| {
            let end = mesh.nearest_place(goal, Some(key.1)).unwrap_or(place);
            Kept { key, end: end.point, search: SharedSearch::new(mesh, end, place.point) }
        });
        way.wide = None;
        way.berth = BERTH * walker.radius
            + STREAM * walker.throng.unwrap_or(0.0) * Random::keyed(&[walker.id]).unit();
        way.turns.clear();
        let corners = kept.search.corners(mesh, place).into_iter().flatten();
        way.turns.extend(corners.map(Turn::round));
        way.turns.reverse();
        (way.goal, way.end) = (Some(goal), kept.end);
        // One agent's own search must not push out those that many use.
        let is_full = self.kept.len() >= KEPT_SEARCHES;
        if is_full && walker.throng.is_some() {
            self.kept.remove(0);
        }
        if !is_full || walker.throng.is_some() {
            self.kept.push(kept);
        }
    }
}
