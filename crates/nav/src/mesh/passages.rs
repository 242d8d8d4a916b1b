//! The points other than wall corners at which a path can turn: the ends of links, and sample
//! points on the edges of zones.

use muster_geom::{DVec2, Point};

use super::{Mesh, MeshPoint, PolygonId, Region};
use crate::build::snap;
use crate::search::FastMap;
use crate::{Link, LinkId};

/// A link's end is moved onto the mesh by at most the body's radius plus this distance.
const MAX_LINK_SNAP_METRES: f64 = 1.0;

/// A link's end, or a sample point on a zone's edge.
#[derive(Clone, Copy, Debug)]
pub(crate) struct ViaPoint {
    pub mesh_point: MeshPoint,
    /// How far, and in which direction, agents may stray from the point.
    pub leeway: DVec2,
    /// The link that ends here: its id, its start, and its cost.
    pub link: Option<(LinkId, MeshPoint, f64)>,
}

/// A mesh's links and via points, and the regions that the links connect.
#[derive(Clone, Debug, Default)]
pub(crate) struct Passages {
    /// Oldest first.
    pub(super) links: Vec<(LinkId, Link)>,
    /// Sorted by polygon.
    via_points: Vec<ViaPoint>,
    /// The regions that links touch, each with its index in `reachable`.
    linked: FastMap<Region, usize>,
    /// By pair of linked regions, whether links lead from the first to the second.
    reachable: Vec<Vec<bool>>,
}

impl Passages {
    /// The same links, with their ends and the zones' sample points located on the rebuilt mesh.
    pub(super) fn located_on(&self, mesh: &Mesh) -> Self {
        let mut located = Self { links: self.links.clone(), ..Self::default() };
        let mut hops = Vec::new();
        for (id, link) in &self.links {
            let [Some(first), Some(second)] = link.ends.map(|end| snap_link_end(end, mesh)) else {
                continue;
            };
            let cost = link.cost * mesh.point_of(first).xyz().distance(mesh.point_of(second).xyz());
            for [from, to] in [[first, second], [second, first]]
                .into_iter()
                .take(if link.is_one_way { 1 } else { 2 })
            {
                located.via_points.push(ViaPoint {
                    mesh_point: to,
                    leeway: DVec2::ZERO,
                    link: Some((*id, from, cost)),
                });
                hops.push([from, to].map(|end| {
                    let count = located.linked.len();
                    *located.linked.entry(mesh.region_of(end)).or_insert(count)
                }));
            }
        }
        located.reachable = transitive_closure(located.linked.len(), &hops);
        for (point, leeway) in mesh.costs.via_points() {
            mesh.mesh_points_at(snap(point.xy()), |mesh_point| {
                located.via_points.extend(
                    mesh.is_on_storey(mesh_point, point.z()).then_some(ViaPoint {
                        mesh_point,
                        leeway,
                        link: None,
                    }),
                );
            });
        }
        located.via_points.sort_by_key(|via| via.mesh_point.polygon);
        located
    }

    pub(super) fn add_link(&mut self, id: LinkId, link: &Link) {
        self.links.insert(self.links.partition_point(|(other, _)| *other < id), (id, link.clone()));
    }

    /// The via points in a polygon, each with its index.
    #[inline]
    pub fn via_points_in(&self, polygon: PolygonId) -> impl Iterator<Item = (u32, &ViaPoint)> {
        let first = self.via_points.partition_point(|via| via.mesh_point.polygon < polygon);
        (first as u32..)
            .zip(&self.via_points[first..])
            .take_while(move |(_, via)| via.mesh_point.polygon == polygon)
    }

    pub(super) fn leads(&self, from: Region, to: Region) -> bool {
        self.linked
            .get(&from)
            .zip(self.linked.get(&to))
            .is_some_and(|(&from, &to)| self.reachable[from][to])
    }
}

fn snap_link_end(end: Point, mesh: &Mesh) -> Option<MeshPoint> {
    let mesh_point = mesh.nearest_mesh_point(end, None)?;
    let is_near = mesh_point.point.distance(end.xy()) <= mesh.body.radius + MAX_LINK_SNAP_METRES
        && mesh.is_on_storey(mesh_point, end.z());
    is_near.then(|| mesh.on_grid(mesh_point))
}

fn transitive_closure(count: usize, hops: &[[usize; 2]]) -> Vec<Vec<bool>> {
    let mut onward = vec![Vec::new(); count];
    hops.iter().for_each(|&[from, to]| onward[from].push(to));
    let reachable_from = |start: usize| {
        let (mut reached, mut open) = (vec![false; count], vec![start]);
        while let Some(region) = open.pop() {
            open.extend(
                onward[region].iter().filter(|&&next| !std::mem::replace(&mut reached[next], true)),
            );
        }
        reached
    };
    (0..count).map(reachable_from).collect()
}
