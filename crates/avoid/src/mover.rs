//! An agent's data, packed for SIMD loads: one cache line of four quads.

use muster_geom::{DVec2, Vec2};
use serde::{Deserialize, Serialize};

use crate::lanes::Quad;

/// Paths that end in the same square cell of this width count as having the same goal.
const GOAL_CELL_METRES: f64 = 0.25;

/// The time in which a walker covers its radius.
const USUAL_BODY_SECONDS: f32 = 0.2;

/// An agent's size and motion. Within a step a mover first holds a [`Course`], and then an
/// [`Intent`].
#[derive(Clone, Copy, Debug, Default)]
#[repr(align(64))]
pub struct Mover {
    /// Position, radius and top speed. The radius is negated once an intent says that the agent
    /// follows the crowd rule. Between two such agents, this quad is all that ORCA loads.
    pub(crate) body: Quad,
    /// Velocity, padded radius and avoidance weight.
    pub(crate) motion: Quad,
    /// Preferred velocity; wariness or, once an intent is set, the time horizon; and cruise speed.
    pub(crate) desired: Quad,
    /// A course's direction, distance and goal; or, once an intent is set, the true velocity and
    /// the intent's `max_velocity_change` and `heading`.
    pub(crate) course_or_intent: Quad,
}

/// An agent's size, priority and speeds.
#[derive(Clone, Copy, Debug)]
pub struct MoverParams {
    /// In metres.
    pub radius: f32,
    /// Two agents share the effort of avoiding each other in proportion to their weights.
    pub avoidance_weight: f32,
    /// The agent's usual speed, in m/s.
    pub cruise_speed: f32,
    /// In m/s.
    pub max_speed: f32,
}

/// Where an agent is going, as the crowd rules of other agents see it.
#[derive(Clone, Copy, Debug, Default)]
pub struct Course {
    /// A unit vector; zero for an agent without a goal.
    pub direction: Vec2,
    /// In m/s.
    pub speed: f32,
    /// The length of the path that is left, in metres.
    pub distance: f32,
    /// Where the path ends.
    pub goal: GoalKey,
}

/// A hash of the point where a path ends, small enough for an `f32` lane to hold exactly.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct GoalKey(f32);

impl GoalKey {
    /// The key of an agent without a goal.
    pub const NONE: Self = Self(0.0);

    /// The key of a goal at this point.
    #[inline]
    pub fn at(point: DVec2) -> Self {
        // Adding this constant rounds a number, and leaves the integer in the lowest bits.
        const ROUNDING_OFFSET: f64 = (3_u64 << 51) as f64;
        let [x, y] = (point / GOAL_CELL_METRES + ROUNDING_OFFSET)
            .to_array()
            .map(|cell| cell.to_bits() as u32);
        Self(((x.wrapping_mul(0x9E37_79B1) ^ y.wrapping_mul(0x85EB_CA77)) >> 8) as i32 as f32)
    }
}

/// An agent's input to ORCA.
#[derive(Clone, Copy, Debug)]
pub struct Intent {
    /// The velocity that other agents expect of this one, in m/s.
    pub velocity: Vec2,
    /// The velocity that the agent would take if it were alone, in m/s.
    pub preferred: Vec2,
    /// The radius plus the personal space that the agent keeps, in metres.
    pub padded_radius: f32,
    /// Whether the agent moves by the crowd rule. Two such agents leave each other to that rule.
    pub follows_crowd_rule: bool,
    /// Replaces [`MoverParams::avoidance_weight`] for this step.
    pub avoidance_weight: f32,
    /// How far ahead the agent avoids collisions, in seconds.
    pub horizon: f32,
    /// The most that the velocity can change in this step, in m/s.
    pub max_velocity_change: f32,
    /// In degrees. The agent is slower across and against it, unless it is not a number.
    pub heading: f32,
}

impl Mover {
    /// A mover without a course. `position` has the same origin as the agent's
    /// [`Collider`](crate::Collider).
    #[inline]
    pub fn new(position: Vec2, velocity: Vec2, params: MoverParams) -> Self {
        Self {
            body: [position.x, position.y, params.radius, params.max_speed],
            motion: [velocity.x, velocity.y, params.radius, params.avoidance_weight],
            desired: [0.0, 0.0, 1.0, params.cruise_speed],
            course_or_intent: [0.0; 4],
        }
    }

    /// In metres.
    #[inline]
    pub fn position(&self) -> Vec2 {
        Vec2::from_slice(&self.body)
    }

    /// In m/s.
    #[inline]
    pub fn velocity(&self) -> Vec2 {
        Vec2::from_slice(&self.motion)
    }

    /// The agent's size, priority and speeds.
    #[inline]
    pub fn params(&self) -> MoverParams {
        let ([.., radius, max_speed], avoidance_weight) = (self.body, self.motion[3]);
        MoverParams {
            radius: radius.abs(),
            avoidance_weight,
            cruise_speed: self.desired[3],
            max_speed,
        }
    }

    /// The velocity that the course or the intent asks for.
    #[inline]
    pub fn preferred(&self) -> Vec2 {
        Vec2::from_slice(&self.desired)
    }

    /// The course. It is valid only until [`Self::set_intent`] overwrites it.
    #[inline]
    pub fn course(&self) -> Course {
        let (direction, [.., distance, goal]) =
            (Vec2::from_slice(&self.course_or_intent), self.course_or_intent);
        Course { direction, speed: direction.dot(self.preferred()), distance, goal: GoalKey(goal) }
    }

    /// How many times sooner than others a small, fast agent that follows the crowd rule may reach a wall.
    /// Else it would creep through a narrow door. Valid once the intent is set.
    #[inline]
    pub(crate) fn wall_boldness(&self) -> f32 {
        let (negated_radius, cruise_speed) = (self.body[2], self.desired[3]);
        (USUAL_BODY_SECONDS * cruise_speed / -negated_radius).max(1.0)
    }

    /// Sets the course, and with it the preferred velocity.
    #[inline]
    pub fn set_course(&mut self, Course { direction, speed, distance, goal }: Course) {
        (direction * speed).write_to_slice(&mut self.desired);
        self.course_or_intent = [direction.x, direction.y, distance, goal.0];
    }

    /// Nothing moves the agent in this step.
    pub fn pin(&mut self) {
        // A top speed of 0 would be divided by.
        (self.body[3], self.motion[3]) = (1e-6, crate::UNYIELDING_WEIGHT);
        self.set_course(Course::default());
    }

    /// From 0 to 1. It is above 0 while the agent's stream meets another, and the agent then keeps
    /// more room and stays in its lane. A stream that has packed tight would lock.
    #[inline]
    pub fn set_wariness(&mut self, wariness: f32) {
        self.desired[2] = wariness;
    }

    /// Sets the intent, which overwrites the course. Call this only once in a step.
    #[inline]
    pub fn set_intent(&mut self, intent: Intent) {
        self.course_or_intent =
            [self.motion[0], self.motion[1], intent.max_velocity_change, intent.heading];
        self.body[2] *= if intent.follows_crowd_rule { -1.0 } else { 1.0 };
        self.motion =
            [intent.velocity.x, intent.velocity.y, intent.padded_radius, intent.avoidance_weight];
        self.desired = [intent.preferred.x, intent.preferred.y, intent.horizon, self.desired[3]];
    }
}
