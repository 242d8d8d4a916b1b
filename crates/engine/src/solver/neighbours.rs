//! The stage in which each agent finds the agents and the walls near it.

use muster_avoid::parallel::{self, CHUNK_ROWS};
use muster_avoid::{Collider, Mover, MoverParams, izip};
use muster_geom::{Bounds, DVec2};

use super::walls::NearbyWalls;
use super::{Crossing, Solver};
use crate::state::{Agents, Location, State, StepBuffers};

/// An agent's neighbours are the agents within this much travel time at its cruise speed.
const SIGHT_SECONDS: f32 = 2.4;

impl Solver {
    pub fn find_neighbours(&mut self, state: &mut State, dt: f64) {
        let State { agents, terrain, .. } = state;
        let has_new_lists = self.update_lists(agents, dt as f32);
        let Self {
            buffers: StepBuffers { avoidance, movers, walls, active_chunks, .. },
            off_mesh,
            origin,
            ..
        } = self;
        let mut locations = std::mem::take(&mut agents.location);
        movers.resize(agents.len(), Mover::default());
        let chunks = izip!(
            movers.chunks_mut(CHUNK_ROWS),
            locations.chunks_mut(CHUNK_ROWS),
            walls.start(agents.len())
        );
        let chunks = parallel::map(chunks, |chunk, (movers, locations, walls)| {
            let (mut nearby_walls, mut off_mesh) = (NearbyWalls::default(), Vec::new());
            if !(has_new_lists || active_chunks[chunk]) {
                return off_mesh;
            }
            for (row, mover, location) in izip!(chunk * CHUNK_ROWS.., movers, locations) {
                if has_new_lists {
                    location.is_asleep = avoidance.is_asleep(row);
                } else if !location.is_active() {
                    continue;
                }
                *mover = mover_of(agents, *origin, row);
                let could_move =
                    || !location.is_resting || avoidance.neighbours(row).next().is_some();
                match location.polygon {
                    Some(polygon) if location.wall_clearance <= 0.0 && could_move() => {
                        let (traits, mesh_point) =
                            (&agents.traits[row], polygon.at(agents.point(row)));
                        location.wall_clearance = nearby_walls.find(
                            terrain.current(traits.mesh),
                            mesh_point,
                            traits,
                            location.wall_clearance < 0.0,
                        ) as f32;
                        if location.wall_clearance < 0.0 {
                            walls.add(row, nearby_walls.half_planes(mesh_point.point));
                        }
                    }
                    None if location.is_active() && !location.is_on_link => off_mesh.push(row),
                    _ => {}
                }
            }
            off_mesh
        });
        if has_new_lists {
            *active_chunks = locations
                .chunks(CHUNK_ROWS)
                .map(|chunk| chunk.iter().any(Location::is_active))
                .collect();
        }
        (agents.location, *off_mesh) = (locations, chunks.concat());
    }

    /// Rebuilds the neighbour lists if they are out of date, and tells whether the lists are new.
    fn update_lists(&mut self, agents: &Agents, dt: f32) -> bool {
        let Self {
            buffers: StepBuffers { avoidance, .. },
            anchors,
            origin,
            crossings,
            has_lists,
            ..
        } = self;
        let is_restored = !std::mem::replace(has_lists, true);
        if is_restored {
            avoidance.restore_lists(anchors);
        }
        let are_valid = avoidance.lists_are_valid(anchors, agents.len(), dt, |row| {
            let location = &agents.location[row];
            (!(location.flies || (location.is_asleep && location.is_resting))).then(|| {
                (collider_of(agents, *origin, crossings, row), agents.traits[row].max_speed as f32)
            })
        });
        if !are_valid {
            // The SIMD kernels work in f32, which is finest near the origin.
            let points = agents.position.iter().map(|position| DVec2::from_slice(position));
            *origin = Bounds::of(points).centre().round();
            avoidance.rebuild_lists(anchors, agents.len(), |row| {
                collider_of(agents, *origin, crossings, row)
            });
        }
        is_restored || !are_valid
    }
}

#[inline(always)]
fn collider_of(agents: &Agents, origin: DVec2, crossings: &[Crossing], row: usize) -> Collider {
    let (traits, location) = (&agents.traits[row], &agents.location[row]);
    let crossing = || crossings.iter().find(|crossing| crossing.agent == agents.id[row]);
    let [low, high] = (location.is_on_link.then(crossing).flatten())
        .map_or([agents.position[row][2]; 2], Crossing::span);
    let MoverParams { radius, cruise_speed, max_speed, .. } = traits.params();
    let max = |a: f32, b: f32| if a > b { a } else { b };
    Collider {
        position: (agents.point(row) - origin).as_vec2(),
        radius: if location.flies { 0.0 } else { radius },
        sight: max(max(SIGHT_SECONDS * cruise_speed, max_speed / 2.0), 4.0 * radius),
        span: [low as f32, (high + traits.height) as f32],
        is_resting: location.is_resting,
    }
}

#[inline]
fn mover_of(agents: &Agents, origin: DVec2, row: usize) -> Mover {
    let position = (agents.point(row) - origin).as_vec2();
    Mover::new(position, agents.velocity_xy(row).as_vec2(), agents.traits[row].params())
}
