//! What an agent is doing.

use std::sync::Arc;

use muster_geom::DVec2;

use crate::AgentId;

#[derive(Clone, Debug, Default)]
pub(crate) enum Task {
    #[default]
    Stand,
    /// Its formation steers it.
    Ranks,
    Go(Trip),
    Steer(DVec2),
    Follow {
        leader: AgentId,
        distance: f64,
    },
    Track {
        keys: Arc<[[f64; 3]]>,
        offset: DVec2,
    },
}

/// What all who got one `go` order share.
#[derive(Debug)]
pub(crate) struct Errand {
    pub via: Vec<DVec2>,
    /// In degrees.
    pub facing: Option<f64>,
    pub leave: Option<f64>,
    /// The radius of the disc that they fill when they gather; 0 if each has a goal of its own.
    pub gathering: f64,
    /// The radius of the disc that they would fill round a point of `via`.
    pub throng: f64,
}

/// One agent's progress on an errand.
#[derive(Clone, Debug)]
pub(crate) struct Trip {
    pub errand: Arc<Errand>,
    pub goal: DVec2,
    /// How many points of `via` it has passed.
    pub leg: u32,
    /// For how long it has made no headway, in seconds.
    pub held_up: f32,
    pub is_settled: bool,
    pub has_arrived: bool,
    pub is_blocked: bool,
}

impl Trip {
    pub fn new(errand: Arc<Errand>, goal: DVec2) -> Self {
        Self {
            errand,
            goal,
            leg: 0,
            held_up: 0.0,
            is_settled: false,
            has_arrived: false,
            is_blocked: false,
        }
    }

    /// A way that ends this near to the goal leads there: one can stand beside a goal at a wall.
    pub fn reach(&self, radius: f64) -> f64 {
        f64::max(1.25 * radius, self.errand.leave.unwrap_or(0.0))
    }

    /// The points that it has yet to reach, the goal last.
    pub fn stops(&self) -> impl Iterator<Item = DVec2> {
        self.errand.via[self.leg as usize..].iter().copied().chain([self.goal])
    }
}

impl Task {
    /// Whether nothing is left to do at this time, as far as the agent itself can tell.
    pub fn is_done(&self, time: f64) -> bool {
        match self {
            Self::Stand | Self::Ranks => true,
            Self::Go(trip) => trip.has_arrived || (trip.is_blocked && trip.is_settled),
            Self::Track { keys, .. } => keys.last().is_none_or(|last| time >= last[0]),
            Self::Steer(_) | Self::Follow { .. } => false,
        }
    }
}
