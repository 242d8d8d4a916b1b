//! How far one member of a flock or a herd has come with its order.
//!
//! The rules that keep a swarm together can keep a member from a narrow gate for good. So a member
//! that gets no nearer breaks away, and follows its path alone until its goal is in sight.

use muster_geom::DVec2;
use serde::{Deserialize, Serialize};

use super::chunk_steering::ChunkSteering;
use super::mission::Mission;
use crate::path::{Resort, StallTimer};
use crate::types::{AgentId, EventKind};

/// Progress is getting nearer by this much travel time, or by this many radii if that is less.
const MIN_GAIN_SECONDS: f64 = 0.4;
const MIN_GAIN_RADII: f64 = 2.0;
/// A member heads straight for a link from within this much travel time.
const LINK_APPROACH_SECONDS: f64 = 1.5;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct SwarmProgress {
    pub is_done: bool,
    pub is_blocked: bool,
    pub has_broken_away: bool,
    /// The member has been reported to be in its pen.
    pub(super) is_penned: bool,
    pub prey: Option<AgentId>,
    /// Measures progress since the mission began `stage`.
    stall: StallTimer,
    stage: u32,
}

/// A member's path to its mission's next stop.
#[derive(Clone, Copy)]
pub(crate) struct Leg {
    /// In metres.
    pub distance_left: f64,
    pub is_straight: bool,
    /// Whether the path ends too far from the stop.
    pub ends_short: bool,
}

impl SwarmProgress {
    pub fn new(is_done: bool) -> Self {
        Self { is_done, ..Self::default() }
    }

    pub fn start_drive(&mut self) {
        (self.is_penned, self.has_broken_away) = (false, false);
    }

    /// Measures one step's progress of the member in this row, and reports Blocked when that is
    /// due.
    #[inline]
    pub fn update(
        &mut self,
        mission: &Mission,
        leg: Leg,
        steering: &mut ChunkSteering<'_>,
        row: usize,
    ) {
        let is_resting = self.is_done && !self.stall.calls_for(Resort::Report);
        if is_resting || !mission.has_stops() || self.stage != mission.stage {
            (self.stall, self.stage, self.has_broken_away) =
                (StallTimer::default(), mission.stage, false);
        } else {
            let traits = steering.agents.traits(row);
            let gain = (MIN_GAIN_SECONDS * traits.speed).min(MIN_GAIN_RADII * traits.radius);
            let can_rejoin = self.stall.update(leg.distance_left, gain, steering.body_dt(row))
                && leg.is_straight;
            self.has_broken_away =
                (self.has_broken_away && !can_rejoin) || self.stall.calls_for(Resort::BreakAway);
        }
        let has_given_up = self.stall.calls_for(Resort::Report);
        let is_blocked = (mission.is_on_last_leg() || mission.followed().is_some())
            && (leg.ends_short || has_given_up);
        if is_blocked != std::mem::replace(&mut self.is_blocked, is_blocked) {
            self.is_done = false;
            if is_blocked {
                steering.report(row, EventKind::Blocked);
            }
        }
        self.is_done |= is_blocked && has_given_up;
    }

    /// Whether the member has stalled for so long that it gives up on an intermediate stop.
    pub fn skips_stop(&self) -> bool {
        self.stall.calls_for(Resort::SkipStop)
    }

    /// Ends the order of a member at the end of its path, and reports Arrived unless the path ends
    /// short.
    pub fn arrive(&mut self, ends_short: bool, steering: &mut ChunkSteering<'_>, row: usize) {
        if !ends_short && (!self.is_done || self.is_blocked) {
            (self.is_blocked, self.stall) = (false, StallTimer::default());
            steering.report(row, EventKind::Arrived);
        }
        self.is_done = true;
    }
}

/// The velocity of a walker that follows its path alone, because it has broken away or nears a
/// link.
#[inline]
pub(crate) fn solo_velocity(
    steering: &mut ChunkSteering<'_>,
    row: usize,
    waypoint: DVec2,
    has_broken_away: bool,
) -> Option<DVec2> {
    let (path, traits) = (steering.path(row), steering.agents.traits(row));
    if !has_broken_away && path.next_link().is_none() {
        return None;
    }
    let point = steering.agents.point(row);
    let (direction, distance) = (waypoint - point).normalize_and_length();
    let speed = traits.approach_speed(distance / 2.0 + traits.radius).min(traits.speed);
    (distance > 0.0 && (has_broken_away || distance < LINK_APPROACH_SECONDS * traits.speed)).then(
        || {
            let course = steering.path(row).course(point, waypoint, speed);
            steering.set_course(row, course);
            direction * speed
        },
    )
}
