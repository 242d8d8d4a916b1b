//! The walls that an agent has to avoid.

use muster_avoid::parallel::{self, CHUNK_ROWS};
use muster_avoid::{Wall, izip};
use muster_geom::DVec2;
use muster_nav::Mesh;
use muster_nav::internal::MeshPoint;

use super::hulls;
use crate::state::{State, StepBuffers, Traits};

/// An agent avoids the walls within this much travel time at its top speed.
const WALL_RANGE_SECONDS: f64 = 0.45;

/// Finds the walls of the agents in these rows, which come by chunk. Returns the rows that are off the mesh.
pub(super) fn find(
    State { agents, terrain, .. }: &mut State,
    StepBuffers { avoidance, walls, .. }: &mut StepBuffers,
    rows: &[Vec<usize>],
    dt: f32,
) -> Vec<usize> {
    let mut locations = std::mem::take(&mut agents.location);
    let chunks = izip!(rows, locations.chunks_mut(CHUNK_ROWS), walls.start(agents.len()));
    let off_mesh = parallel::map(chunks, |_, (rows, locations, walls)| {
        let (mut nearby_walls, mut off_mesh) = (NearbyWalls::default(), Vec::new());
        let place_of = |&row: &usize| {
            Some((terrain.current(agents.traits[row].mesh), locations[row % CHUNK_ROWS].polygon?))
        };
        Mesh::prefetch(rows.iter().filter_map(place_of));
        for &row in rows {
            let (location, traits) = (&mut locations[row % CHUNK_ROWS], &agents.traits[row]);
            let could_move = || !location.is_resting || avoidance.neighbours(row).next().is_some();
            match location.polygon {
                Some(polygon) if could_move() => {
                    let (mesh, at) = (terrain.current(traits.mesh), polygon.at(agents.point(row)));
                    location.wall_clearance =
                        nearby_walls.find(mesh, at, traits, location.is_by_wall()) as f32;
                    location.is_in_wall = false;
                    if location.is_by_wall() && traits.is_long() {
                        let ends = nearby_walls.0.iter().map(|&(ends, _)| ends);
                        let planes = hulls::half_planes(ends, agents.spine(row), traits, dt);
                        walls.add(
                            row,
                            planes.inspect(|it| location.is_in_wall |= it.distance < 0.0),
                        );
                    } else if location.is_by_wall() {
                        walls.add(row, nearby_walls.half_planes(at.point));
                    }
                }
                None if !location.is_on_link => off_mesh.push(row),
                _ => {}
            }
        }
        off_mesh
    });
    agents.location = locations;
    off_mesh.concat()
}

/// The walls within an agent's reach, each with its ends and its point nearest to the agent.
#[derive(Default)]
struct NearbyWalls(Vec<([DVec2; 2], DVec2)>);

impl NearbyWalls {
    /// Finds the walls, and returns how far the agent can move before any wall is within reach. An
    /// agent that was by a wall will most likely search again in the next step, so its search is no
    /// wider than its reach.
    fn find(
        &mut self,
        mesh: &Mesh,
        mesh_point: MeshPoint,
        traits: &Traits,
        was_by_wall: bool,
    ) -> f64 {
        let reach =
            (WALL_RANGE_SECONDS * traits.max_speed).max(3.0 * traits.radius) + traits.half_spine();
        let range = reach * if was_by_wall { 1.0 } else { 3.0 };
        let mut min_distance = range;
        self.0.clear();
        mesh.walls_within(mesh_point, range, |ends, nearest| {
            let distance_squared = nearest.distance_squared(mesh_point.point);
            if distance_squared < reach * reach {
                self.0.push((ends, nearest));
                min_distance = 0.0;
            } else {
                min_distance = min_distance.min(distance_squared.sqrt());
            }
            min_distance.max(reach)
        });
        min_distance - reach
    }

    /// The half-planes that keep the point from the walls, nearest first.
    fn half_planes(&mut self, point: DVec2) -> impl Iterator<Item = Wall> {
        std::iter::from_fn(move || {
            let distance = |nearest: DVec2| nearest.distance_squared(point);
            let &([from, to], nearest) =
                self.0.iter().min_by(|a, b| distance(a.1).total_cmp(&distance(b.1)))?;
            let away = point - nearest;
            let is_corner = (nearest == from || nearest == to) && away.length_squared() > 1e-14;
            let normal = if is_corner { away } else { (to - from).perp() }.normalize_or_zero();
            self.0.retain(|(ends, _)| ends.iter().any(|&end| (end - nearest).dot(normal) > 1e-3));
            Some(Wall { normal: normal.as_vec2(), distance: away.length() as f32 })
        })
    }
}
