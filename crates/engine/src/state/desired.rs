//! The desired motion: all that goals and behaviours tell the solver about an agent.

use muster_avoid::{Course, Mover};
use muster_geom::DVec2;

use super::flight::Flight;

/// Kept to 32 bytes, as every stage reads one for each agent.
#[derive(Clone, Copy, Debug)]
pub(crate) struct DesiredMotion {
    /// In m/s.
    pub velocity: DVec2,
    /// The vertical speed of a flyer or of an agent off the mesh, in m/s.
    pub climb: f32,
    /// Where to face when not striding out, in degrees; NaN leaves that to the solver.
    pub facing: f32,
    /// The agent only keeps its place, and makes way for any agent that is going somewhere.
    pub is_idle: bool,
    pub flight: Flight,
    /// Seniority and compliance follow from the agent's order.
    pub seniority: Seniority,
    pub compliance: Compliance,
}

/// Decides which of two jammed agents goes first: the lesser.
#[derive(Clone, Copy, Debug, PartialEq, PartialOrd, serde::Serialize, serde::Deserialize)]
pub(crate) struct Seniority(u32);

impl Seniority {
    /// Formations, swarms and all other agents without a `go`, `patrol` or `wander` of their own.
    pub const FIRST: Self = Self(0);
    /// Orders that never end, since an agent that waited for them would wait for ever.
    pub const LAST: Self = Self(u32::MAX);

    /// Older orders go first, so that each crowd passes a door as a whole.
    #[inline]
    pub fn of_order(number: u64) -> Self {
        // The top bit is dropped to stay below `LAST`. Once in 2^31 orders, a newer one goes first.
        Self(1 + (number as u32 & (u32::MAX >> 1)))
    }
}

/// How readily an agent lets others change its motion.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Compliance {
    Normal,
    /// The agent has reached its goal, and counts as idle even on its way back there.
    Arrived,
    /// While it marches, the agent leaves most of the avoiding to others.
    InFormation,
    /// Others flow round the agent: it is caught among a marching formation, or backs out of a gap.
    Firm,
    /// The agent is at the heel of the one that it follows, and does all of the avoiding.
    AtHeel,
    /// The game or a track dictates the agent's motion, so it never steps back for another.
    Scripted,
    /// The agent plays an action on its spot, and makes way only for one who cannot get round it.
    Rooted,
    /// The agent seeks contact with an enemy, so it looks only a moment ahead.
    Fighting,
    /// The same for one that rides others down.
    Charging,
    /// As `Normal`, but the agent breaks into a run sooner.
    Fleeing,
}

impl DesiredMotion {
    pub const STAND: Self = Self {
        velocity: DVec2::ZERO,
        climb: 0.0,
        facing: f32::NAN,
        is_idle: false,
        flight: Flight::Cruise,
        seniority: Seniority::FIRST,
        compliance: Compliance::Normal,
    };

    #[inline]
    pub fn at(velocity: DVec2) -> Self {
        Self { velocity, ..Self::STAND }
    }

    #[inline]
    pub fn facing(self, degrees: Option<f64>) -> Self {
        Self { facing: degrees.map_or(f32::NAN, |degrees| degrees as f32), ..self }
    }

    #[inline]
    pub fn idle_if(self, is_idle: bool) -> Self {
        Self { is_idle, ..self }
    }

    /// Gives the agent's mover a course, and desires the velocity along it.
    #[inline]
    pub fn take_course(&mut self, mover: &mut Mover, course: Course) {
        mover.set_course(course);
        self.velocity = mover.preferred().as_dvec2();
    }

    /// Takes over another motion, and keeps its own seniority and compliance.
    #[inline]
    pub fn replace_motion(&mut self, new: Self) {
        *self = Self { seniority: self.seniority, compliance: self.compliance, ..new };
    }
}
