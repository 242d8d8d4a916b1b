//! One step of the world: a list of stages, each of which reads the last one's results.

mod air;
mod avoid;
mod firm;
mod links;
mod movement;
mod neighbours;
mod pose;
mod right_of_way;
mod steer;
mod walls;
mod wings;

use muster_avoid::{Avoidance, Mover, Walls};

pub use self::links::Crossing;
pub(crate) use self::right_of_way::Precedence;
pub(crate) use self::steer::{Steering, Wish};
use crate::World;

/// A longer step is cut into equal parts, in seconds.
const LONGEST_STEP: f64 = 1.0 / 20.0;
/// Time beyond this is dropped, so that a game that has stalled does not stall again, in seconds.
const LONGEST_CALL: f64 = 1.0;
/// Below this, in seconds, rounding would outweigh the motion.
const SHORTEST_STEP: f64 = 1e-5;

/// The parts of a step, in their order.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Stage {
    /// Edits of the ground take effect, those who are due enter, and formations plan.
    Orders,
    /// Each agent finds its nearest others and walls.
    Neighbours,
    /// Each behaviour says how its agents would like to move.
    Steer,
    /// Those wishes become safe velocities.
    Avoid,
    /// Bodies push each other, move, and stay on the mesh.
    Move,
    /// Headings and gaits follow, and those at their exits leave.
    Pose,
}

/// What the stages hand to each other, by row. All that outlives a step in it follows from the agents'
/// anchors, so snapshots leave it out.
#[derive(Clone, Debug, Default)]
pub(crate) struct Scratch {
    pub avoidance: Avoidance,
    /// Whether its neighbours are those of the anchors.
    has_lists: bool,
    air: air::Air,
    band: crate::band::Scratch,
    /// By part of the rows, whether any in it is underway.
    underway: Vec<bool>,
    movers: Vec<Mover>,
    walls: Walls,
    wishes: Vec<Wish>,
    /// Those who are off the mesh.
    strays: Vec<usize>,
    leavers: Vec<usize>,
}

impl Scratch {
    /// Takes its memory and its lanes, for another world.
    pub fn hand_over(&mut self) -> Self {
        Self { has_lists: false, ..std::mem::take(self) }
    }
}

impl World {
    /// Advances the world by `dt` seconds, and by one at most. A `dt` that is zero, negative or not
    /// a number moves nothing. Equal steps, such as 1/30, give the same motion every time.
    pub fn step(&mut self, dt: f64) {
        self.step_observed(dt, |_| {});
    }

    /// Steps, and calls `finished` after each stage, so that the caller can time them.
    pub fn step_observed(&mut self, dt: f64, mut finished: impl FnMut(Stage)) {
        self.events.clear();
        if dt >= SHORTEST_STEP {
            let parts = (dt.min(LONGEST_CALL) / LONGEST_STEP - 1e-9).ceil();
            (0..parts as u32)
                .for_each(|_| self.advance(dt.min(LONGEST_CALL) / parts, &mut finished));
        }
    }

    fn advance(&mut self, dt: f64, finished: &mut dyn FnMut(Stage)) {
        self.settle_ground();
        self.admit();
        if self.groups.all.iter().any(|group| group.traits.flies()) {
            self.terrain.updated_air();
        }
        crate::formation::plan(self, dt);
        finished(Stage::Orders);
        neighbours::find(self, dt);
        finished(Stage::Neighbours);
        steer::wish(self, dt);
        finished(Stage::Steer);
        avoid::choose_velocities(self, dt);
        links::keep_course(self);
        air::dodge(self, dt);
        finished(Stage::Avoid);
        air::fly(self, dt);
        movement::integrate(self, dt);
        links::advance(self, dt);
        finished(Stage::Move);
        pose::follow_motion(self, dt);
        pose::see_off_leavers(self);
        finished(Stage::Pose);
        self.time += dt;
        self.steps += 1;
    }
}
