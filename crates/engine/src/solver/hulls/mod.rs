//! Vehicles and animals: bodies that are long, or that have limits of their own on how they move.
//!
//! Such a body first moves, along its heading as far as its limits ask, and then turns as far as
//! walls and other bodies let it. So neither can cause an overlap.

mod approach;
mod clearance;
mod driver;
mod gate;
mod gate_queue;
mod leg;
mod manoeuvre;
mod planner;
mod traffic;
mod vehicle;
mod wishes;

use muster_avoid::{Hull, map_rows};
use muster_geom::{DVec2, Spine, plane};
use serde::{Deserialize, Serialize};

pub(super) use self::clearance::{Gap, SKIN_RADII, half_planes};
use self::driver::Bearings;
use self::manoeuvre::Manoeuvre;
use crate::state::{Agents, ColumnStorage, Sparse, State, StepBuffers, Traits};

/// The ends of a spine swing by no more than this in a step, so that they cannot jump a thin body.
const MAX_SWING_RADII: f64 = 0.5;
/// A turn stops this far short of a wall, in metres.
const MIN_WALL_GAP_METRES: f64 = 1e-3;
/// A smaller turn is rounding. It would keep a parked body stirring, and the meshes round it changing.
const MIN_TURN_RADIANS: f64 = 2e-5;

/// The most that a body turns in a step, in radians.
#[inline]
fn max_turn(traits: &Traits, dt: f64) -> f64 {
    let lever = traits.half_spine().max(traits.radius);
    (traits.turn_rate.to_radians() * dt).min(MAX_SWING_RADII * traits.radius / lever)
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(super) struct HullSolver {
    /// For a body that cannot step aside, while it has somewhere to go.
    manoeuvres: Sparse<Manoeuvre>,
    /// By row, if any agent has a hull.
    #[serde(skip)]
    bearings: Vec<Bearings>,
}

impl HullSolver {
    pub fn remove_rows(&mut self, sorted_rows: &[usize]) {
        self.manoeuvres.remove_rows(sorted_rows);
    }

    pub fn drop_manoeuvre(&mut self, row: usize) {
        self.manoeuvres.take(row);
    }

    pub fn is_sound(&self, count: usize) -> bool {
        self.manoeuvres.has_rows(count)
            && (0..count).filter_map(|row| self.manoeuvres.get(row)).all(Manoeuvre::is_sound)
    }

    /// Gives every agent its hull for this step, or none if the world has only discs.
    pub fn load(State { agents, groups, .. }: &State, buffers: &mut StepBuffers, dt: f64) {
        let StepBuffers { avoidance, busy_chunks, .. } = buffers;
        let has_hulls = groups.all.iter().any(|group| group.has_hulls);
        let hulls = avoidance.hulls_mut();
        hulls.resize(if has_hulls { agents.len() } else { 0 }, Hull::default());
        let Agents { heading, location, traits, .. } = agents;
        map_rows!(hulls reading [heading, location, traits] where busy_chunks => |rows|
        for (_, hull, heading, location, traits) in rows {
            *hull = Hull::default();
            if traits.has_hull {
                let forward = plane::direction(heading.to_radians()).as_vec2();
                *hull = Hull::new(forward, traits.half_spine() as f32, max_turn(traits, dt) as f32);
                // A body that is in a wall is pushed out, whichever way it faces.
                if location.polygon.is_some() && !location.is_on_link && !location.is_in_wall {
                    hull.max_sidestep = traits.sidestep * traits.speed as f32;
                    hull.max_reverse = traits.reverse * traits.speed as f32;
                }
            }
        });
    }

    /// Turns the bodies that have moved, as far as their wheels and the walls allow.
    pub fn turn(&mut self, state: &mut State, buffers: &StepBuffers, dt: f64) {
        let StepBuffers { avoidance, active_chunks, .. } = buffers;
        let (hulls, State { agents, terrain, .. }) = (avoidance.hulls(), state);
        if hulls.is_empty() {
            return;
        }
        let Agents { heading, location, position, velocity, traits, .. } = agents;
        map_rows!(heading, location reading [hulls, position, velocity, traits] where active_chunks => |rows|
        for (_, heading, location, hull, position, velocity, traits) in rows {
            let mut turn = f64::from(hull.turn);
            if turn == 0.0 {
                continue;
            }
            let mut spine = hull.spine_at(Default::default());
            spine.centre = DVec2::from_slice(position);
            if traits.turn_radius > 0.0 && !location.is_on_link {
                let driven = spine.forward.dot(DVec2::from_slice(velocity)).abs() * dt;
                turn = turn.abs().min(driven / f64::from(traits.turn_radius)).copysign(turn);
            }
            if let Some(polygon) = location.polygon.filter(|_| location.is_by_wall() && traits.is_long()) {
                let (mesh, swing) = (terrain.current(traits.mesh), turn.abs() * spine.half_length);
                let turned = Spine { forward: plane::direction(turn).rotate(spine.forward), ..spine };
                let mut share = 1.0_f64;
                mesh.walls_near(polygon.at(spine.centre), spine.half_length + 2.0 * swing, |wall, _| {
                    let [before, after] = [spine, turned].map(|it| Gap::of(&it, wall));
                    let spare = (before.distance - MIN_WALL_GAP_METRES).max(0.0) / 2.0;
                    let has_swept_over = after.normal.dot(before.normal) < 0.0;
                    if has_swept_over || before.distance - after.distance > spare {
                        share = share.min(spare / swing);
                    }
                });
                turn *= share;
            }
            if turn.abs() >= MIN_TURN_RADIANS {
                *heading = plane::wrapped(heading.to_radians() + turn).to_degrees();
                location.is_resting = false;
            }
        });
        self.follow_manoeuvres(agents, buffers, dt);
    }
}
