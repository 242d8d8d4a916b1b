//! What an agent is doing.

use std::sync::Arc;

use muster_geom::{DVec2, Point, plane};
use serde::{Deserialize, Serialize};

use crate::band::drive::Shepherd;
use crate::band::flock::Boid;
use crate::band::herd::Beast;
use crate::crowd::{Pursuit, Rounds, Stroll, Track};
use crate::headway::Headway;

/// Each is boxed, so that the column stays small.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) enum Task {
    #[default]
    Stand,
    /// Its formation steers it.
    Ranks,
    Go(Box<Trip>),
    Steer(Box<DVec2>),
    Follow(Box<Pursuit>),
    Patrol(Box<Rounds>),
    Wander(Box<Stroll>),
    /// Its flock or herd steers it, and a shepherd's herd steers that. A flyer has no other task.
    Flock(Box<Boid>),
    Herd(Box<Beast>),
    Drive(Box<Shepherd>),
    Track(Box<Track>),
}

/// What all who got one `go` order share.
#[derive(Debug, Default, Serialize, Deserialize)]
pub(crate) struct Errand {
    /// How many orders the world had taken before it.
    pub issued: u64,
    pub via: Vec<Point>,
    /// That of the crowd, if `via` is a curve.
    pub width: Option<f64>,
    /// All among which the nearest was chosen.
    pub other_goals: Vec<Point>,
    /// In degrees.
    pub facing: Option<f64>,
    pub leave: Option<f64>,
    /// Whether there are several, with one goal.
    pub is_common: bool,
    /// The radius of the disc that they would fill.
    pub throng: f64,
    /// The point of the mesh round which their spots lie.
    pub centre: DVec2,
}

impl Errand {
    /// The unit vector to the left of a curve at one of its points.
    pub fn left_at(&self, index: usize) -> Option<DVec2> {
        let (before, after) =
            (self.via.get(index.saturating_sub(1))?, self.via.get(index + 1).or(self.via.last())?);
        Some((after.xy() - before.xy()).normalize_or_zero().perp())
    }
}

/// One agent's progress on an errand.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Trip {
    #[serde(with = "muster_store::shared")]
    pub errand: Arc<Errand>,
    pub goal: Point,
    pub own: Option<Box<OwnPoints>>,
    /// Whether it makes for its own spot yet.
    pub has_fanned_out: bool,
    /// How many points of `via` it has passed.
    pub leg: u32,
    /// For how long it has made no headway just off its goal, in seconds.
    pub held_up: f32,
    /// Whether it stands, and how far from its goal it came to stand.
    pub is_settled: bool,
    pub settled_at: f32,
    pub has_arrived: bool,
    pub is_blocked: bool,
}

/// What sets one agent's trip apart from its fellows', if anything does.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct OwnPoints {
    /// Its place in the crowd round the goal.
    pub spot: Option<Point>,
    /// On a curve: how far to its left it keeps, and its own point beside the next, once it knows that.
    pub lane: f32,
    pub in_lane: Option<Point>,
    /// Towards its next stop, counted only while it is in a jam; and whether it has been reported for that.
    pub headway: Headway,
    pub is_barred: bool,
}

impl Trip {
    pub fn new(errand: &Arc<Errand>, goal: Point, spot: Option<Point>) -> Box<Self> {
        let own = spot.map(|_| Box::new(OwnPoints { spot, ..OwnPoints::default() }));
        Box::new(Self { errand: Arc::clone(errand), goal, own, ..Self::default() })
    }

    pub fn own_mut(&mut self) -> &mut OwnPoints {
        self.own.get_or_insert_default()
    }

    pub fn spot(&self) -> Option<Point> {
        self.own.as_ref()?.spot
    }

    pub fn in_lane(&self) -> Option<Point> {
        self.own.as_ref()?.in_lane
    }

    /// Goes on to the next point of `via`, or to the goal.
    pub fn pass_stop(&mut self) {
        self.leg += 1;
        self.own.iter_mut().for_each(|own| (own.in_lane, own.headway) = (None, Headway::default()));
    }

    /// Where it faces at the end, in degrees.
    pub fn facing(&self) -> Option<f64> {
        self.errand
            .facing
            .or_else(|| Some(plane::angle_of(self.goal.xy() - self.spot()?.xy()).to_degrees()))
    }

    #[inline]
    pub fn is_on_last_leg(&self) -> bool {
        self.leg as usize == self.errand.via.len()
    }

    pub fn next_stop(&self) -> Point {
        let last = self.spot().filter(|_| self.has_fanned_out).unwrap_or(self.goal);
        self.in_lane().or(self.errand.via.get(self.leg as usize).copied()).unwrap_or(last)
    }

    /// The radius of the throng that is bound for the same next stop, if there is one.
    pub fn company(&self) -> Option<f64> {
        (self.in_lane().is_none() && (self.errand.is_common || !self.is_on_last_leg()))
            .then_some(self.errand.throng)
    }

    /// After a change of the ground, one who is not there yet checks that the goal is within reach.
    pub fn reconsider(&mut self) {
        self.has_fanned_out &= self.has_arrived;
    }

    /// A way that ends this near to the goal leads there: one can stand beside a goal at a wall.
    pub fn reach(&self, radius: f64) -> f64 {
        f64::max(1.25 * radius, self.errand.leave.unwrap_or(0.0))
    }

    /// The points that it has yet to reach, the goal last.
    pub fn stops(&self) -> impl Iterator<Item = Point> {
        self.errand.via[self.leg as usize..].iter().copied().chain([self.goal])
    }
}

impl Task {
    /// Whether nothing is left to do at this time, as far as the agent itself can tell.
    pub fn is_done(&self, time: f64) -> bool {
        match self {
            Self::Stand | Self::Ranks => true,
            Self::Go(trip) => trip.has_arrived || (trip.is_blocked && trip.is_settled),
            Self::Track(track) => track.keys.last().is_none_or(|last| time >= last[0]),
            Self::Flock(boid) => boid.progress.is_done,
            Self::Herd(beast) => beast.progress.is_done,
            Self::Drive(shepherd) => shepherd.is_done,
            Self::Steer(_) | Self::Follow(_) | Self::Patrol(_) | Self::Wander(_) => false,
        }
    }

    /// Notes that others block it, if it is on a trip. Tells whether that is news.
    pub fn bar(&mut self) -> bool {
        let Self::Go(trip) = self else { return false };
        !std::mem::replace(&mut trip.own_mut().is_barred, true)
    }

    /// Whether it was reported as blocked for a cause that the mesh need not show, and still is.
    pub fn is_barred(&self) -> bool {
        match self {
            Self::Go(trip) if !trip.has_arrived => {
                trip.own.as_ref().is_some_and(|own| own.is_barred)
            }
            Self::Flock(boid) => boid.progress.is_blocked,
            Self::Herd(beast) => beast.progress.is_blocked,
            Self::Drive(shepherd) => shepherd.is_blocked,
            _ => false,
        }
    }

    /// Keeps what a new order should not end.
    pub fn take_over(&mut self, old: &Self) {
        match (self, old) {
            (Self::Flock(boid), Self::Flock(old)) => boid.take_over(old),
            (Self::Herd(beast), Self::Herd(old)) => beast.take_over(old),
            _ => {}
        }
    }
}
