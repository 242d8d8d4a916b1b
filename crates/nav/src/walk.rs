//! Short moves, raycasts and wall queries from a known mesh point. All walk from polygon to
//! polygon.

use std::hint::select_unpredictable as pick;

use muster_geom::{DVec2, Point, plane};

use crate::Mesh;
use crate::mesh::{Edge, MeshPoint, PolygonId, PolygonRef};

/// A search for nearby walls ends after this many polygons, which bounds its cost among very fine
/// detail.
const MAX_WALL_SEARCH_POLYGONS: usize = 48;
/// Ends a raycast that rounding has sent into a cycle of polygons.
const MAX_RAY_POLYGONS: usize = 1 << 16;
/// A move that ends less than this far beyond a wall's line counts as running along the wall.
const GRAZING_METRES: f64 = 1e-4;

/// The result of a raycast over the mesh.
#[derive(Clone, Copy, Debug)]
pub struct Raycast {
    /// The ray's target, or the point where the ray hit a wall.
    pub end: MeshPoint,
    /// The direction of the wall that was hit, with the mesh on its left.
    pub wall: Option<DVec2>,
}

impl Raycast {
    /// Whether the ray hit no wall.
    #[inline]
    pub fn is_clear(&self) -> bool {
        self.wall.is_none()
    }
}

#[doc(hidden)]
impl Mesh {
    /// Loads polygons into the CPU cache. They are scattered in memory, and a loop this short lets many
    /// cache misses overlap.
    #[inline]
    pub fn prefetch<'a>(polygons: impl Iterator<Item = (&'a Self, PolygonRef)>) {
        let touch = |bits: u64, (mesh, polygon): (&Self, PolygonRef)| {
            let edges = &mesh.polygons[polygon.at(DVec2::ZERO).polygon].edges;
            [edges.first(), edges.last()]
                .into_iter()
                .flatten()
                .fold(bits, |bits, edge| bits | edge.from.x.to_bits())
        };
        std::hint::black_box(polygons.fold(0, touch));
    }

    /// Where a short move towards `target` ends: at the target, or as near as the walls allow.
    #[inline]
    pub fn slide(&self, from: MeshPoint, target: DVec2) -> MeshPoint {
        if self.polygons[from.polygon].contains(target) {
            MeshPoint { point: target, ..from }
        } else {
            self.slide_out_of_polygon(from, target)
        }
    }

    /// A lower bound on the distance from a mesh point to the edges of its polygon.
    pub fn depth(&self, mesh_point: MeshPoint) -> f64 {
        let inside = |(edge, to): (&Edge, DVec2)| {
            let along = to - edge.from;
            along.perp_dot(mesh_point.point - edge.from) / along.abs().element_sum()
        };
        self.polygons[mesh_point.polygon]
            .sides()
            .map(inside)
            .fold(f64::INFINITY, |a, b| if b < a { b } else { a })
    }

    fn slide_out_of_polygon(&self, from: MeshPoint, target: DVec2) -> MeshPoint {
        let ray = self.raycast_from(from, target);
        if ray.is_clear() {
            return ray.end;
        }
        let reach = from.point.distance(target) / 2.0 + 1e-4;
        let mut best = ray.end;
        self.walls_in_disc(from.polygon, from.point.midpoint(target), reach, |polygon, wall, _| {
            let point = plane::nearest_on_segment(target, wall[0], wall[1]);
            let is_nearer = point.distance_squared(target) < best.point.distance_squared(target);
            if is_nearer && point.distance(from.point) <= 2.0 * reach {
                best = self.just_inside(MeshPoint { point, polygon });
            }
            reach
        });
        // A move along a wall and past its end can hit the wall through rounding alone.
        let is_grazed = |along: DVec2| {
            along.perp_dot(ray.end.point - target) < GRAZING_METRES * along.abs().element_sum()
        };
        let past = ray.wall.is_some_and(is_grazed).then(|| self.raycast_from(best, target));
        past.filter(Raycast::is_clear).map_or(best, |past| past.end)
    }

    /// Casts a ray along the straight line to `target`.
    pub fn raycast_from(&self, from: MeshPoint, target: DVec2) -> Raycast {
        let line = target - from.point;
        let (mut polygon, mut wall) = (from.polygon, [DVec2::ZERO; 2]);
        for _ in 0..MAX_RAY_POLYGONS {
            let edges = &self.polygons[polygon].edges;
            let side = |edge: &Edge| line.perp_dot(edge.from - from.point);
            let clear = Raycast { end: MeshPoint { point: target, polygon }, wall: None };
            let Some(mut edge) = edges.last() else { return clear };
            let (mut min_miss, mut exit, mut before) = (f64::INFINITY, [edge; 2], side(edge));
            for next in edges {
                // The ray leaves through one of the edges that have the target beyond them. Picking
                // the edge that the ray misses by least needs no special case for rounding.
                let is_beyond = (next.from - edge.from).perp_dot(edge.from - target) > 0.0;
                let after = side(next);
                let miss = if before > -after { before } else { -after };
                let is_better =
                    is_beyond & ((miss < min_miss) | ((miss == min_miss) & edge.twin.is_some()));
                min_miss = f64::from_bits(pick(is_better, miss.to_bits(), min_miss.to_bits()));
                exit = [pick(is_better, edge, exit[0]), pick(is_better, next, exit[1])];
                (edge, before) = (next, after);
            }
            if min_miss == f64::INFINITY {
                return clear;
            }
            wall = exit.map(|edge| edge.from);
            let Some(twin) = exit[0].twin else { break };
            polygon = twin.polygon;
        }
        let along = wall[1] - wall[0];
        let inside = along.perp_dot(from.point - wall[0]).max(0.0);
        let share = inside / (inside + along.perp_dot(wall[0] - target));
        let end = self.just_inside(MeshPoint { point: from.point + line * share, polygon });
        Raycast { end, wall: Some(along) }
    }

    /// Whether the straight line to a point hits no wall, and ends on that point's storey.
    #[inline]
    pub fn has_line_of_sight(&self, from: MeshPoint, target: Point) -> bool {
        let ray = self.raycast_from(from, target.xy());
        ray.is_clear() && self.is_on_storey(ray.end, target.z())
    }

    /// Visits each wall within `reach` that faces the mesh point. `visit` gets the wall's two ends,
    /// with the mesh on their left, and the wall's nearest point.
    pub fn walls_near(
        &self,
        mesh_point: MeshPoint,
        reach: f64,
        mut visit: impl FnMut([DVec2; 2], DVec2),
    ) {
        self.walls_within(mesh_point, reach, |wall, nearest| {
            visit(wall, nearest);
            reach
        });
    }

    /// As [`Self::walls_near`], where `visit` returns the reach for the rest of the search.
    #[inline]
    pub fn walls_within(
        &self,
        mesh_point: MeshPoint,
        mut reach: f64,
        mut visit: impl FnMut([DVec2; 2], DVec2) -> f64,
    ) {
        self.walls_in_disc(mesh_point.polygon, mesh_point.point, reach, |_, wall, nearest| {
            if (wall[1] - wall[0]).perp_dot(mesh_point.point - wall[0]) >= 0.0 {
                reach = visit(wall, nearest);
            }
            reach
        });
    }

    /// Visits the walls within a disc that can be reached from `start` without leaving the disc. `visit`
    /// returns the disc's radius from then on.
    fn walls_in_disc(
        &self,
        start: PolygonId,
        centre: DVec2,
        mut reach: f64,
        mut visit: impl FnMut(PolygonId, [DVec2; 2], DVec2) -> f64,
    ) {
        let mut found = [start; MAX_WALL_SEARCH_POLYGONS];
        let (mut visited, mut count) = (0, 1);
        while visited < count {
            let polygon = found[visited];
            visited += 1;
            for (edge, to) in self.polygons[polygon].sides() {
                // This is the squared distance times the edge's squared length, which takes no division and no branch.
                let (along, offset) = (to - edge.from, centre - edge.from);
                let (length_squared, ahead) = (along.length_squared(), along.dot(offset));
                let off_ends =
                    if -ahead > ahead - length_squared { -ahead } else { ahead - length_squared };
                let outside =
                    DVec2::new(along.perp_dot(offset), if off_ends > 0.0 { off_ends } else { 0.0 });
                if outside.length_squared() > reach * reach * length_squared {
                    continue;
                }
                match edge.twin {
                    None => {
                        reach = visit(
                            polygon,
                            [edge.from, to],
                            plane::nearest_on_segment(centre, edge.from, to),
                        )
                    }
                    Some(twin)
                        if count < MAX_WALL_SEARCH_POLYGONS
                            && !found[..count].contains(&twin.polygon) =>
                    {
                        found[count] = twin.polygon;
                        count += 1;
                    }
                    Some(_) => {}
                }
            }
        }
    }
}
