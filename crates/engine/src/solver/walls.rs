//! The walls that an agent has to avoid.

use muster_avoid::parallel::{self, CHUNK_ROWS};
use muster_avoid::{Wall, izip};
use muster_geom::{DVec2, Spine};
use muster_nav::Mesh;
use muster_nav::internal::MeshPoint;

use crate::state::{State, StepBuffers, Traits};

/// An agent avoids the walls within this much travel time at its top speed.
const WALL_RANGE_SECONDS: f64 = 0.45;
/// A long body moves no nearer to a wall than this, which leaves it room to begin a turn.
pub(super) const SKIN_RADII: f64 = 0.1;
/// A nose or a tail that is in a wall is pushed out at this share of the body's cruise speed.
const PUSH_OUT_SPEED_SHARE: f64 = 0.3;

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
                        let planes =
                            nearby_walls.half_planes_of_spine(agents.spine(row), traits, dt);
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

    /// The half-planes that keep the whole of a long body from the walls, nearest first.
    fn half_planes_of_spine(
        &self,
        spine: Spine,
        traits: &Traits,
        dt: f32,
    ) -> impl Iterator<Item = Wall> {
        let mut gaps: Vec<_> =
            self.0.iter().map(|&(ends, _)| (ends, Gap::of(&spine, ends))).collect();
        let (skin, max_push) =
            (SKIN_RADII * traits.radius, PUSH_OUT_SPEED_SHARE * traits.speed * f64::from(dt));
        std::iter::from_fn(move || {
            let &(_, gap) = gaps.iter().min_by(|a, b| a.1.distance.total_cmp(&b.1.distance))?;
            gaps.retain(|(ends, _)| {
                ends.iter().any(|&end| (end - gap.on_wall).dot(gap.normal) > 1e-3)
            });
            let distance = if gap.distance < -IN_WALL_METRES {
                -max_push
            } else {
                (gap.distance - skin).max(0.0)
            };
            Some(Wall { normal: gap.normal.as_vec2(), distance: distance as f32 })
        })
    }
}

/// Rounding takes a spine no deeper into a wall than this.
const IN_WALL_METRES: f64 = 5e-3;

/// How a spine lies to a wall.
#[derive(Clone, Copy)]
pub(super) struct Gap {
    /// The unit vector from the wall towards the spine.
    pub normal: DVec2,
    /// In metres; below 0 if the spine crosses the wall.
    pub distance: f64,
    on_wall: DVec2,
}

impl Gap {
    /// The wall has the mesh on its left.
    pub fn of(spine: &Spine, [from, to]: [DVec2; 2]) -> Self {
        let wall = Spine::between(from, to);
        let [own, theirs] = spine.nearest(&wall);
        let on_wall = wall.at(theirs);
        let (normal, distance) = (spine.at(own) - on_wall).normalize_and_length();
        if distance > 1e-4 {
            return Self { normal, distance, on_wall };
        }
        let inward = wall.forward.perp();
        let depth =
            spine.half_length * spine.forward.dot(inward).abs() - (spine.centre - from).dot(inward);
        Self { normal: inward, distance: -depth, on_wall }
    }
}
