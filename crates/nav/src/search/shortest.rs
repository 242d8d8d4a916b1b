//! Shortest ways at any angle, from anywhere to one goal.
//!
//! The search spreads cones of sight from the goal, and from each corner that a taut way can bend
//! round, in the order of A*. This is the idea of Cui, Harabor and Grastien's Polyanya. Here the
//! cones are kept, so the search can go on for the next who asks. Each cone is bounded by
//! directions between points of the mesh's grid, so that every test of a side is exact.

use muster_geom::DVec2;

use super::funnel::best_crossing;
use super::queue::{Queue, Table};
use crate::Mesh;
use crate::build::snap;
use crate::mesh::{Link, Place, PolygonId};

/// A corner of a wall, at which a way turns.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Corner {
    /// Where it is.
    pub point: DVec2,
    /// The unit vector that points away from its walls.
    pub outward: DVec2,
    /// The length of the way from it to the goal.
    pub distance: f64,
    polygon: PolygonId,
}

impl Corner {
    /// A place on the mesh right beside it.
    pub fn place(&self, mesh: &Mesh) -> Place {
        mesh.just_inside(Place { point: self.point, polygon: self.polygon })
    }
}

/// The goal, or a corner from which the way is known.
#[derive(Clone, Copy, Debug)]
struct Root {
    corner: Corner,
    /// The root to go to next; the goal has none.
    next: Option<u32>,
}

/// The directions from `right` anticlockwise to `left`, less than a half turn.
#[derive(Clone, Copy, Debug)]
struct Cone {
    right: DVec2,
    left: DVec2,
}

impl Cone {
    /// Both sides are zero, so every test passes.
    const ALL_ROUND: Self = Self { right: DVec2::ZERO, left: DVec2::ZERO };

    #[inline]
    fn holds(self, way: DVec2) -> bool {
        self.right.perp_dot(way) >= 0.0 && way.perp_dot(self.left) >= 0.0
    }

    /// The part of `other` that lies in this one, if it has any width.
    #[inline]
    fn cut(self, other: Self) -> Option<Self> {
        let side = |theirs: DVec2, ours: DVec2| {
            if self.holds(theirs) { Some(theirs) } else { other.holds(ours).then_some(ours) }
        };
        let (right, left) = (side(other.right, self.right)?, side(other.left, self.left)?);
        (right.perp_dot(left) > 0.0).then_some(Self { right, left })
    }
}

/// What a root sees of a polygon.
#[derive(Clone, Copy, Debug)]
struct View {
    root: u32,
    cone: Cone,
    polygon: PolygonId,
}

#[derive(Clone, Copy, Debug)]
enum Work {
    Spread(View),
    /// Bend round the corner at which `wall` starts, into the shadow behind it.
    Bend {
        wall: Link,
        root: Root,
        shadow: Cone,
    },
}

/// One search that serves everyone with the same goal.
#[derive(Clone, Debug)]
pub struct SharedSearch {
    /// The search is drawn towards the first who asked.
    aim: DVec2,
    open: Queue<Work>,
    roots: Vec<Root>,
    /// The shortest known way from the corner at which a wall starts.
    least: Table<Link, f64>,
    /// Each view, and the one of the same polygon before it.
    views: Vec<(View, Option<u32>)>,
    latest_view: Table<PolygonId, u32>,
}

impl SharedSearch {
    /// A search for ways to `goal`, which is quickest for starts near `aim`.
    pub fn new(mesh: &Mesh, goal: Place, aim: DVec2) -> Self {
        let on_grid = mesh.look(goal, snap(goal.point));
        let Place { point, polygon } = if on_grid.is_clear { on_grid.end } else { goal };
        let corner = Corner { point, outward: DVec2::ZERO, distance: 0.0, polygon };
        let mut search = Self {
            aim,
            open: Queue::new(),
            roots: vec![Root { corner, next: None }],
            least: Table::default(),
            views: Vec::new(),
            latest_view: Table::default(),
        };
        search.shine(mesh, Cone::ALL_ROUND);
        search
    }

    /// The corners of the shortest way from `start`, without the start and the goal.
    pub fn corners<'a>(
        &'a mut self,
        mesh: &Mesh,
        start: Place,
    ) -> Option<impl Iterator<Item = Corner> + use<'a>> {
        let first = self.first_root(mesh, start)?;
        let roots = &self.roots;
        let chain =
            std::iter::successors(roots.get(first as usize), |r| roots.get(r.next? as usize));
        Some(chain.filter(|root| root.next.is_some()).map(|root| root.corner))
    }

    fn first_root(&mut self, mesh: &Mesh, start: Place) -> Option<u32> {
        let mut best = (f64::INFINITY, None);
        let mut seen = 0;
        let detour = start.point.distance(self.aim);
        loop {
            let mut next = self.latest_view.get(&start.polygon).copied();
            while let Some(index) = next.filter(|&index| index as usize >= seen) {
                let (view, earlier) = self.views[index as usize];
                let offer = (self.cost_by(view, start.point), Some(view.root));
                if offer < best {
                    best = offer;
                }
                next = earlier;
            }
            seen = self.views.len();
            // No open work can beat the best once its cost to the aim exceeds that by way of start.
            while self.views[seen..].iter().all(|(view, _)| view.polygon != start.polygon) {
                seen = self.views.len();
                if self.open.least_cost().is_none_or(|cost| cost > best.0 + detour) {
                    return best.1;
                }
                self.work(mesh);
            }
        }
    }

    fn cost_by(&self, view: View, point: DVec2) -> f64 {
        let corner = self.roots[view.root as usize].corner;
        let way = point - corner.point;
        // The start is not on the grid, so rounding could put it between two cones.
        let slack = |side: DVec2| -1e-9 * side.abs().element_sum();
        let Cone { right, left } = view.cone;
        let is_seen = right.perp_dot(way) >= slack(right) && way.perp_dot(left) >= slack(left);
        if is_seen { corner.distance + way.length() } else { f64::INFINITY }
    }

    fn work(&mut self, mesh: &Mesh) {
        match self.open.pop() {
            Some(Work::Spread(view)) => self.spread(mesh, view),
            Some(Work::Bend { wall, root, shadow })
                if self.least.get(&wall) == Some(&root.corner.distance) =>
            {
                self.roots.push(root);
                self.shine(mesh, shadow);
            }
            _ => {}
        }
    }

    /// Spreads a cone from the newest root over each polygon that the root lies in or on.
    fn shine(&mut self, mesh: &Mesh, cone: Cone) {
        let root = self.roots.len() as u32 - 1;
        let Corner { point, polygon, .. } = self.roots[root as usize].corner;
        let mut touching = vec![polygon];
        let mut done = 0;
        while let Some(&polygon) = touching.get(done) {
            done += 1;
            for (edge, to) in mesh.polygons[polygon].sides() {
                let (a, b) = (edge.from - point, to - point);
                let beyond = edge.link.map(|link| link.polygon);
                if a.perp_dot(b) <= 0.0 && a.dot(b) <= 0.0 {
                    touching.extend(beyond.filter(|other| !touching.contains(other)));
                }
            }
            self.spread(mesh, View { root, cone, polygon });
        }
    }

    fn spread(&mut self, mesh: &Mesh, view: View) {
        let earlier = self.latest_view.insert(view.polygon, self.views.len() as u32);
        self.views.push((view, earlier));
        let Corner { point: eye, distance, .. } = self.roots[view.root as usize].corner;
        for (index, (edge, to)) in mesh.polygons[view.polygon].sides().enumerate() {
            let whole = Cone { right: edge.from - eye, left: to - eye };
            if whole.right != DVec2::ZERO && view.cone.holds(whole.right) {
                self.reach_corner(mesh, Link::new(view.polygon, index), view.root);
            }
            let span = whole.right.perp_dot(whole.left);
            let Some(link) = edge.link.filter(|_| span > 0.0) else { continue };
            if let Some(cone) = view.cone.cut(whole) {
                let hit = |way: DVec2| eye + way * (span / way.perp_dot(to - edge.from));
                let crossing = best_crossing(eye, [hit(cone.right), hit(cone.left)], self.aim);
                let cost = distance + eye.distance(crossing) + crossing.distance(self.aim);
                self.open.push(cost, Work::Spread(View { cone, polygon: link.polygon, ..view }));
            }
        }
    }

    /// Notes that a root sees the start of an edge, and plans to bend round it if it hides ground.
    fn reach_corner(&mut self, mesh: &Mesh, edge: Link, from: u32) {
        let Some((wall, point, [back, ahead])) = jutting_corner(mesh, edge) else { return };
        let eye = self.roots[from as usize].corner;
        let way = point - eye.point;
        let distance = eye.distance + way.length();
        let least = self.least.entry(wall).or_insert(f64::INFINITY);
        if distance >= *least {
            return;
        }
        *least = distance;
        let shadow = match (way.perp_dot(back), way.perp_dot(ahead)) {
            (b, a) if b > 0.0 && a >= 0.0 => Cone { right: way, left: back },
            (b, a) if b <= 0.0 && a < 0.0 => Cone { right: ahead, left: way },
            _ => return,
        };
        let outward = (ahead.normalize().perp() - back.normalize().perp()).normalize_or_zero();
        let root = Root {
            corner: Corner { point, outward, distance, polygon: wall.polygon },
            next: Some(from),
        };
        self.open.push(distance + point.distance(self.aim), Work::Bend { wall, root, shadow });
    }
}

/// If the edge starts at a corner that juts into the mesh: the wall that starts there, the corner,
/// and the directions back along the wall before and ahead along that one.
fn jutting_corner(mesh: &Mesh, edge: Link) -> Option<(Link, DVec2, [DVec2; 2])> {
    let mut wall = edge;
    while let Some(twin) = mesh.polygons[wall.polygon].edges[wall.edge()].link {
        wall = Link::new(twin.polygon, mesh.polygons[twin.polygon].after(twin.edge()));
        if wall == edge {
            return None;
        }
    }
    let mut last = edge;
    let behind = loop {
        let polygon = &mesh.polygons[last.polygon];
        let arriving = polygon.edges[polygon.before(last.edge())];
        match arriving.link {
            Some(twin) => last = twin,
            None => break arriving.from,
        }
    };
    let polygon = &mesh.polygons[wall.polygon];
    let point = polygon.edges[wall.edge()].from;
    let (back, ahead) = (behind - point, polygon.end_of(wall.edge()) - point);
    (back.perp_dot(ahead) > 0.0).then_some((wall, point, [back, ahead]))
}
