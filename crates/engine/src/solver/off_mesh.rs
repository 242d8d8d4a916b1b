//! An agent that is off the mesh first walks back onto the mesh, whatever its order. One that was
//! built over leaves by the ground that it could walk on before, and so passes no older wall.

use std::collections::BTreeMap;

use muster_geom::{Bounds, DVec2, Point, dvec2};
use muster_nav::internal::{MeshId, MeshPoint};
use muster_nav::{Mesh, Method};

use super::Solver;
use crate::path::GroundEdit;
use crate::state::{DesiredMotion, State};

/// Exits are sought near the points of a grid with this many points a side, laid over the edit.
const EXIT_SAMPLES_PER_SIDE: u32 = 12;
/// An escaping agent has passed a corner from this far off.
const AT_CORNER_RADII: f64 = 0.1;

/// The agents that edits may be about to cover, and their meshes from before the edits.
#[derive(Default)]
pub(crate) struct Endangered {
    /// Each agent's row, its place on the old mesh, and the bounds of the edits near it.
    agents: Vec<(usize, MeshPoint, Bounds)>,
    meshes: BTreeMap<MeshId, Mesh>,
}

impl Endangered {
    /// Call this before the meshes are rebuilt.
    pub fn by(edits: &[GroundEdit], State { agents, terrain, .. }: &State) -> Self {
        let mut endangered = Self::default();
        let cuts: Vec<Bounds> = edits.iter().filter(|it| it.may_cut).map(|it| it.bounds).collect();
        for (row, traits) in agents.traits.iter().enumerate() {
            let near = cuts.iter().map(|cut| cut.grown(2.0 * traits.radius));
            let near = near.filter(|cut| cut.contains(agents.point(row))).reduce(Bounds::union);
            if let Some((near, mesh_point)) = near.zip(agents.mesh_point(row)) {
                endangered.agents.push((row, mesh_point, near));
                endangered
                    .meshes
                    .entry(traits.mesh)
                    .or_insert_with(|| terrain.current(traits.mesh).clone());
            }
        }
        endangered
    }
}

impl Solver {
    /// Finds a way out for each of these agents that is now off the mesh.
    pub fn plan_escapes(&mut self, state: &State, endangered: Endangered) {
        let State { agents, terrain, .. } = state;
        for (row, start, near) in endangered.agents {
            let id = agents.traits[row].mesh;
            if agents.location[row].polygon.is_none() {
                let route =
                    escape_route([&endangered.meshes[&id], terrain.current(id)], start, near);
                self.escapes.set(row, route.map(Box::new));
            }
        }
    }

    /// Call this when an agent that may have been escaping is put on another floor.
    pub fn forget_escape(&mut self, row: usize) {
        self.escapes.take(row);
    }

    /// The rows of the agents that were built over, and have no way out.
    pub fn entombed(&self) -> impl Iterator<Item = usize> {
        self.off_mesh
            .iter()
            .copied()
            .filter(|&row| self.escapes.get(row).is_some_and(Vec::is_empty))
    }

    pub(super) fn walk_back(&mut self, state: &State) {
        for &row in &self.off_mesh {
            let (traits, feet) = (&state.agents.traits[row], state.agents.feet(row));
            let mesh = state.terrain.current(traits.mesh);
            let nearest =
                || mesh.nearest_mesh_point(feet, None).map_or(feet, |at| mesh.point_of(at));
            let is_passed = |corner: &mut Point| {
                corner.xy().distance(feet.xy()) < AT_CORNER_RADII * traits.radius
            };
            let target = match self.escapes.get_mut(row) {
                // No way leads out, so the agent waits for the obstacle to go.
                Some(corners) if corners.is_empty() => feet,
                Some(corners) => {
                    corners.pop_if(is_passed);
                    corners.last().copied().unwrap_or_else(nearest)
                }
                None => nearest(),
            };
            if target != feet && self.escapes.get(row).is_some_and(Vec::is_empty) {
                self.escapes.take(row);
            }
            let offset = Point::on(target.xy(), target.z().or(feet.z())).xyz() - feet.xyz();
            let speed =
                traits.approach_speed(offset.length() + traits.radius / 2.0).min(traits.max_speed);
            let velocity = offset.normalize_or_zero() * speed;
            let motion = DesiredMotion {
                climb: velocity.z as f32,
                ..DesiredMotion::at(velocity.truncate())
            };
            self.buffers.desired[row].replace_motion(motion);
        }
        for row in self.escapes.rows().filter(|&row| state.agents.location[row].polygon.is_some()) {
            self.escapes.take(row);
        }
    }
}

/// The corners of the shortest path on the old mesh to a point of the new one, last first. There are
/// none if there is no such path. `None` if the path leads straight to the nearest point.
fn escape_route([old, new]: [&Mesh; 2], start: MeshPoint, near: Bounds) -> Option<Vec<Point>> {
    let from = old.point_of(start);
    if old.has_line_of_sight(start, new.nearest(from)?) {
        return None;
    }
    let sample = |k: u32| {
        let cell = dvec2((k % EXIT_SAMPLES_PER_SIDE).into(), (k / EXIT_SAMPLES_PER_SIDE).into());
        let share: DVec2 = cell / f64::from(EXIT_SAMPLES_PER_SIDE - 1);
        new.nearest(Point::on(near.min + near.size() * share, from.z()))
    };
    let exits = (0..EXIT_SAMPLES_PER_SIDE * EXIT_SAMPLES_PER_SIDE).filter_map(sample);
    let routes = exits
        .filter(|&exit| old.connected(from, exit))
        .filter_map(|exit| old.route(from, exit, Method::Shortest));
    let shortest = routes
        .filter(|route| route.links().len() == 0)
        .min_by(|a, b| a.length().total_cmp(&b.length()));
    let mut corners: Vec<Point> =
        shortest.iter().flat_map(|route| route.points().skip(1)).collect();
    corners.reverse();
    Some(corners)
}
