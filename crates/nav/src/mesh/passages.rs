//! Where a way can turn other than at a wall's corner: at the ends of links, and on the edges of
//! zones.

use muster_geom::{DVec2, Point};
use serde::{Deserialize, Serialize};

use super::{Mesh, MeshPoint, PolygonId, Region};
use crate::build::snap;
use crate::search::Table;
use crate::{Link, LinkId};

/// A link's end is moved onto the mesh by at most this many metres beyond the body's radius.
const LINK_REACH: f64 = 1.0;

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct Post {
    pub place: MeshPoint,
    /// How far, and which way, walkers may stray from it.
    pub leeway: DVec2,
    /// The link that ends here: its id, its other end, and its cost.
    pub link: Option<(LinkId, MeshPoint, f64)>,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Passages {
    pub(super) links: Vec<(LinkId, Link)>,
    /// In the order of their polygons.
    posts: Vec<Post>,
    /// The regions that links touch, each with its index in `reach`.
    #[serde(serialize_with = "muster_store::sorted")]
    linked: Table<Region, usize>,
    /// Whether one can get from each of them to each.
    reach: Vec<Vec<bool>>,
}

impl Passages {
    /// The same links, with their ends and the zones' posts found anew on the mesh.
    pub(super) fn laid_on(&self, mesh: &Mesh) -> Self {
        let mut laid = Self { links: self.links.clone(), ..Self::default() };
        let mut hops = Vec::new();
        for (id, link) in &self.links {
            let [Some(first), Some(second)] = link.ends.map(|end| foot_of(end, mesh)) else {
                continue;
            };
            let cost = link.cost * mesh.point_of(first).xyz().distance(mesh.point_of(second).xyz());
            for [from, to] in [[first, second], [second, first]]
                .into_iter()
                .take(if link.is_one_way { 1 } else { 2 })
            {
                laid.posts.push(Post {
                    place: to,
                    leeway: DVec2::ZERO,
                    link: Some((*id, from, cost)),
                });
                hops.push([from, to].map(|end| {
                    let count = laid.linked.len();
                    *laid.linked.entry(mesh.region_of(end)).or_insert(count)
                }));
            }
        }
        laid.reach = closure(laid.linked.len(), &hops);
        for (point, leeway) in mesh.costs.posts() {
            mesh.places_at(snap(point.xy()), |place| {
                laid.posts.extend(mesh.is_on_storey(place, point.z()).then_some(Post {
                    place,
                    leeway,
                    link: None,
                }));
            });
        }
        laid.posts.sort_by_key(|post| post.place.polygon);
        laid
    }

    pub(super) fn is_sound(&self, mesh: &Mesh) -> bool {
        let ends = self.posts.iter().flat_map(|post| [Some(post.place), post.link.map(|it| it.1)]);
        ends.flatten().all(|place| mesh.can_index(place))
            && self.links.iter().all(|(_, link)| link.check().is_ok())
            && self.linked.values().all(|&index| index < self.reach.len())
            && self.reach.iter().all(|row| row.len() == self.reach.len())
    }

    /// The posts in a polygon, each with its number.
    #[inline]
    pub fn posts_in(&self, polygon: PolygonId) -> impl Iterator<Item = (u32, &Post)> {
        let first = self.posts.partition_point(|post| post.place.polygon < polygon);
        (first as u32..)
            .zip(&self.posts[first..])
            .take_while(move |(_, post)| post.place.polygon == polygon)
    }

    pub(super) fn leads(&self, from: Region, to: Region) -> bool {
        self.linked
            .get(&from)
            .zip(self.linked.get(&to))
            .is_some_and(|(&from, &to)| self.reach[from][to])
    }
}

fn foot_of(end: Point, mesh: &Mesh) -> Option<MeshPoint> {
    let place = mesh.nearest_mesh_point(end, None)?;
    let is_near = place.point.distance(end.xy()) <= mesh.body.radius + LINK_REACH
        && mesh.is_on_storey(place, end.z());
    is_near.then(|| mesh.on_grid(place))
}

fn closure(count: usize, hops: &[[usize; 2]]) -> Vec<Vec<bool>> {
    let mut onward = vec![Vec::new(); count];
    hops.iter().for_each(|&[from, to]| onward[from].push(to));
    let reach_of = |start: usize| {
        let (mut reached, mut open) = (vec![false; count], vec![start]);
        while let Some(region) = open.pop() {
            open.extend(
                onward[region].iter().filter(|&&next| !std::mem::replace(&mut reached[next], true)),
            );
        }
        reached
    };
    (0..count).map(reach_of).collect()
}
