//! The solver: turns desired motion into motion without overlap. It knows no orders and no behaviours.

mod air;
mod avoid;
mod cadence;
mod control;
mod flyer_pose;
mod hulls;
mod links;
mod movement;
mod neighbours;
mod off_mesh;
mod pose;
pub(crate) mod push;
mod right_of_way;
mod unyielding;
mod walls;

use muster_avoid::{Anchors, izip};
use muster_geom::{DVec2, Point};
use serde::{Deserialize, Serialize};

pub use self::links::Crossing;
pub(crate) use self::off_mesh::Endangered;
use self::right_of_way::JamState;
use crate::path::Path;
use crate::state::{ColumnStorage, Sparse, State, StepBuffers};
use crate::types::Event;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Solver {
    /// Where the agents were at the last neighbour search, measured from `origin`.
    anchors: Anchors,
    origin: DVec2,
    /// By row.
    jams: Vec<JamState>,
    /// By row, up to the last flyer: how far the flyer looks for agents to dodge, in metres.
    dodge_ranges: Vec<f32>,
    /// For an agent that was built over, the corners of its way out, last first.
    escapes: Sparse<Vec<Point>>,
    hulls: hulls::HullSolver,
    /// The agents that are on links.
    pub crossings: Vec<Crossing>,
    #[serde(skip)]
    pub buffers: StepBuffers,
    #[serde(skip)]
    air: air::AirSolver,
    /// The rows of the agents that are off the mesh.
    #[serde(skip)]
    off_mesh: Vec<usize>,
}

impl Solver {
    pub fn add_agent(&mut self) {
        self.jams.push(JamState::default());
    }

    pub fn remove_rows(&mut self, sorted_rows: &[usize]) {
        self.jams.remove_rows(sorted_rows);
        self.dodge_ranges.remove_rows(sorted_rows);
        self.escapes.remove_rows(sorted_rows);
        self.hulls.remove_rows(sorted_rows);
        self.anchors.remove(sorted_rows);
        self.stir();
    }

    /// Has the next step look at every agent. Call this when one that sleeps may have something to do.
    pub fn stir(&mut self) {
        self.buffers.busy_chunks.fill(true);
        self.buffers.moved_chunks.clear();
    }

    /// Call this when an agent's size or speed has changed.
    pub fn drop_neighbour_lists(&mut self) {
        self.anchors.clear();
        self.stir();
    }

    /// Wakes a resting agent for a new task, with no memory of its last jam.
    pub fn wake(&mut self, state: &mut State, row: usize) {
        self.stir();
        if std::mem::take(&mut state.agents.location[row].is_resting) {
            (self.jams[row], state.agents.held_up_time[row]) = Default::default();
        }
    }

    /// Call this when an agent has a new task, or is somewhere else.
    pub fn drop_manoeuvre(&mut self, row: usize) {
        self.hulls.drop_manoeuvre(row);
    }

    /// Takes over another world's memory and its limit on the SIMD lanes.
    pub fn reuse_buffers(&mut self, other: &mut Self) {
        (self.buffers, self.air) =
            (std::mem::take(&mut other.buffers), std::mem::take(&mut other.air));
        self.buffers.has_lists = false;
        self.stir();
    }

    /// Whether a solver that was read from a snapshot fits this many agents.
    pub fn is_sound(&self, count: usize) -> bool {
        // A world that was empty has no origin.
        self.jams.has_rows(count)
            && self.escapes.has_rows(count)
            && self.hulls.is_sound(count)
            && self.dodge_ranges.len() <= count
            && self.anchors.is_sound(count)
            && self.crossings.iter().all(Crossing::is_sound)
            && (self.anchors.is_empty() || self.origin.abs().cmple(DVec2::splat(1e9)).all())
    }

    /// Overrules desired motion where agents are on links, in jams or off the mesh.
    pub fn adjust_desired(
        &mut self,
        state: &mut State,
        paths: &mut [Path],
        events: &mut Vec<Event>,
        dt: f64,
    ) {
        control::overrule(&state.agents, &mut self.buffers);
        links::cross(&state.agents, &self.crossings, &mut self.buffers.desired, dt);
        right_of_way::resolve_jams(state, &mut self.jams, &mut self.buffers, dt as f32);
        unyielding::steer(state, &mut self.buffers);
        self.board_links(state, paths, events, dt);
        self.walk_back(state);
        self.hulls.aim(
            state,
            &mut self.buffers,
            paths,
            self.jams.iter().map(JamState::restraint),
            dt,
        );
    }

    /// Turns desired velocities into safe ones.
    pub fn avoid(&mut self, state: &State, dt: f64) {
        self.choose_velocities(&state.agents, dt);
        self.keep_course_on_links(&state.agents);
        self.hulls.drive(&state.agents, &mut self.buffers, dt);
        self.dodge(state, dt);
    }

    /// Moves all agents but those on links.
    pub fn integrate(&mut self, state: &mut State, dt: f64) {
        self.fly(state, dt);
        movement::integrate(state, &mut self.buffers, dt);
        self.hulls.turn(state, &self.buffers, dt);
        let StepBuffers { moved_chunks, busy_chunks, .. } = &mut self.buffers;
        moved_chunks.resize(busy_chunks.len(), true);
        izip!(moved_chunks, &*busy_chunks).for_each(|(has_moved, is_busy)| *has_moved |= is_busy);
    }
}
