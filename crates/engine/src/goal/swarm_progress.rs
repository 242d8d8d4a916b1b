//! How far one member of a flock or a herd has come with its order.
//!
//! The rules that keep a band together can keep a member from a narrow gate for good. So one who
//! gets no nearer breaks away, and follows its way alone until its goal is in sight.

use muster_geom::DVec2;
use serde::{Deserialize, Serialize};

use super::mission::Mission;
use super::steering::Steering;
use crate::path::StallTimer;
use crate::types::{AgentId, EventKind};

/// After this many seconds without headway it breaks away, skips a stop, and counts as blocked.
const PATIENCE: f64 = 8.0;
const SKIPPING: f64 = 30.0;
const GIVING_UP: f64 = 60.0;
/// Headway is getting nearer by this many seconds of its pace, or by this many radii if that is less.
const GAIN: [f64; 2] = [0.4, 2.0];
/// It makes straight for a link from this many seconds off.
const NEAR_A_LINK: f64 = 1.5;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct SwarmProgress {
    pub is_done: bool,
    pub is_blocked: bool,
    pub has_broken_away: bool,
    /// It has been reported to be in its pen.
    pub(super) is_penned: bool,
    pub prey: Option<AgentId>,
    /// Since its mission began the stage with this number.
    stall: StallTimer,
    stage: u32,
}

/// A member's way to its mission's next stop.
#[derive(Clone, Copy)]
pub(crate) struct Leg {
    /// In metres.
    pub left: f64,
    pub is_straight: bool,
    /// Whether it ends too far from the stop.
    pub is_short: bool,
}

impl SwarmProgress {
    pub fn new(is_done: bool) -> Self {
        Self { is_done, ..Self::default() }
    }

    pub fn start_drive(&mut self) {
        (self.is_penned, self.has_broken_away) = (false, false);
    }

    /// Takes in a step of the member in this row, and reports it if it is blocked.
    #[inline]
    pub fn update(&mut self, mission: &Mission, leg: Leg, steering: &mut Steering<'_>, row: usize) {
        let is_resting = self.is_done && self.stall.seconds < GIVING_UP;
        if is_resting || !mission.has_stops() || self.stage != mission.stage {
            (self.stall, self.stage, self.has_broken_away) =
                (StallTimer::default(), mission.stage, false);
        } else {
            let traits = steering.agents.traits(row);
            let gain = (GAIN[0] * traits.speed).min(GAIN[1] * traits.radius);
            let is_free = self.stall.update(leg.left, gain, steering.dt) && leg.is_straight;
            self.has_broken_away =
                (self.has_broken_away && !is_free) || self.stall.seconds > PATIENCE;
        }
        let has_given_up = self.stall.seconds >= GIVING_UP;
        let is_blocked = mission.is_on_last_leg() && (leg.is_short || has_given_up);
        if is_blocked != std::mem::replace(&mut self.is_blocked, is_blocked) {
            self.is_done = false;
            if is_blocked {
                steering.report(row, EventKind::Blocked);
            }
        }
        self.is_done |= is_blocked && has_given_up;
    }

    /// Whether it should not wait to get any nearer to a stop on the way.
    pub fn skips_stop(&self) -> bool {
        self.stall.seconds > SKIPPING
    }

    /// It is at the end of its way.
    pub fn arrive(&mut self, is_short: bool, steering: &mut Steering<'_>, row: usize) {
        if !is_short && (!self.is_done || self.is_blocked) {
            (self.is_blocked, self.stall) = (false, StallTimer::default());
            steering.report(row, EventKind::Arrived);
        }
        self.is_done = true;
    }
}

/// For one on the ground who makes for `aim`: its velocity, if it now goes by its way alone.
#[inline]
pub(crate) fn solo_velocity(
    steering: &mut Steering<'_>,
    row: usize,
    aim: DVec2,
    has_broken_away: bool,
) -> Option<DVec2> {
    let (way, traits) = (steering.path(row), steering.agents.traits(row));
    if !has_broken_away && way.next_link().is_none() {
        return None;
    }
    let point = steering.agents.point(row);
    let (ahead, apart) = (aim - point).normalize_and_length();
    let speed = traits.approach_speed(apart / 2.0 + traits.radius).min(traits.speed);
    (apart > 0.0 && (has_broken_away || apart < NEAR_A_LINK * traits.speed)).then(|| {
        let course = steering.path(row).course(point, aim, speed);
        steering.set_course(row, course);
        ahead * speed
    })
}
