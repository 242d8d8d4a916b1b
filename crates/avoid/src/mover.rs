//! An agent as the lanes fetch it: one cache line of four quads.

use muster_geom::{DVec2, Vec2};

use crate::lanes::Quad;

/// Ways that end within one cell of this width, in metres, end at the same place.
const END_CELL: f64 = 0.25;

/// An agent's body and motion. Within a step it first holds a [`Course`], and then an [`Intent`].
#[derive(Clone, Copy, Debug, Default)]
#[repr(align(64))]
pub struct Mover {
    /// Position and velocity.
    pub(crate) motion: Quad,
    /// Radius, padded radius, give and top speed.
    pub(crate) params: Quad,
    /// Preferred velocity, horizon and pace.
    pub(crate) wish: Quad,
    /// A bearing's direction, distance and end; or an intent's true velocity and greatest change.
    pub(crate) plan: Quad,
}

/// What an agent's body can do.
#[derive(Clone, Copy, Debug)]
pub struct MoverParams {
    /// In metres.
    pub radius: f32,
    /// How much of the way it gives, relative to another's `avoidance_weight`.
    pub avoidance_weight: f32,
    /// Its usual speed, in m/s.
    pub cruise_speed: f32,
    /// In m/s.
    pub max_speed: f32,
}

/// Where an agent is going, as others can tell.
#[derive(Clone, Copy, Debug, Default)]
pub struct Course {
    /// A unit vector; zero for one who is going nowhere.
    pub direction: Vec2,
    /// In m/s.
    pub speed: f32,
    /// How far it has left to go, in metres.
    pub distance: f32,
    /// Where that is.
    pub goal: GoalKey,
}

/// Names the place where a way ends, by a number that a lane can hold.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct GoalKey(f32);

impl GoalKey {
    /// The end at a point.
    #[inline]
    pub fn at(point: DVec2) -> Self {
        // Added to this, a number leaves its whole part in the lowest bits.
        const ROUNDER: f64 = (3_u64 << 51) as f64;
        let [x, y] = (point / END_CELL + ROUNDER).to_array().map(|cell| cell.to_bits() as u32);
        Self(((x.wrapping_mul(0x9E37_79B1) ^ y.wrapping_mul(0x85EB_CA77)) >> 8) as i32 as f32)
    }
}

/// What an agent wants.
#[derive(Clone, Copy, Debug)]
pub struct Intent {
    /// The velocity that others reckon with, in m/s.
    pub velocity: Vec2,
    /// The velocity that it would like, in m/s.
    pub preferred: Vec2,
    /// Its radius and the room that it likes to keep, in metres.
    pub padded_radius: f32,
    /// In place of its build's.
    pub avoidance_weight: f32,
    /// How far it looks ahead, in seconds.
    pub horizon: f32,
    /// By how much it can change its velocity in this step, in m/s.
    pub max_velocity_change: f32,
}

impl Mover {
    /// One who is going nowhere. Its position is from the same origin as its [`Collider`](crate::Body)'s.
    #[inline]
    pub fn new(position: Vec2, velocity: Vec2, params: MoverParams) -> Self {
        Self {
            motion: [position.x, position.y, velocity.x, velocity.y],
            params: [params.radius, params.radius, params.avoidance_weight, params.max_speed],
            wish: [0.0, 0.0, 1.0, params.cruise_speed],
            plan: [0.0; 4],
        }
    }

    /// In metres.
    #[inline]
    pub fn position(&self) -> Vec2 {
        Vec2::from_slice(&self.motion)
    }

    /// In m/s.
    #[inline]
    pub fn velocity(&self) -> Vec2 {
        Vec2::from_slice(&self.motion[2..])
    }

    /// What its body can do.
    #[inline]
    pub fn params(&self) -> MoverParams {
        let [radius, _, avoidance_weight, max_speed] = self.params;
        MoverParams { radius, avoidance_weight, cruise_speed: self.wish[3], max_speed }
    }

    /// The velocity that its bearing or its intent asks for.
    #[inline]
    pub fn preferred(&self) -> Vec2 {
        Vec2::from_slice(&self.wish)
    }

    /// Where it is going, until it has an intent.
    #[inline]
    pub fn course(&self) -> Course {
        let (direction, [.., distance, goal]) = (Vec2::from_slice(&self.plan), self.plan);
        Course { direction, speed: direction.dot(self.preferred()), distance, goal: GoalKey(goal) }
    }

    /// Says where it is going.
    #[inline]
    pub fn set_course(&mut self, Course { direction, speed, distance, goal }: Course) {
        (direction * speed).write_to_slice(&mut self.wish);
        self.plan = [direction.x, direction.y, distance, goal.0];
    }

    /// Says what it wants, once in a step.
    #[inline]
    pub fn set_intent(&mut self, intent: Intent) {
        self.plan = [self.motion[2], self.motion[3], intent.max_velocity_change, 0.0];
        intent.velocity.write_to_slice(&mut self.motion[2..]);
        [self.params[1], self.params[2]] = [intent.padded_radius, intent.avoidance_weight];
        self.wish = [intent.preferred.x, intent.preferred.y, intent.horizon, self.wish[3]];
    }
}
