//! A mesh prepared for many shortest paths: the straight lines between corners that a taut path can
//! take, searched by A* with landmarks.

use muster_geom::DVec2;

use super::landmarks::Landmarks;
use super::queue::{CostQueue, FastMap};
use super::visibility::{self, ReflexCorner};
use crate::Mesh;
use crate::mesh::{EdgeId, MeshPoint};

/// Stands for the start among the indices of corners.
const START: u32 = u32::MAX;

#[derive(Debug)]
pub(crate) struct CornerGraph {
    corners: Vec<ReflexCorner>,
    /// By polygon, the indices of the corners that it has, each with its point.
    of_polygon: Vec<Vec<(u32, DVec2)>>,
    /// By corner, the lines from there that graze both their corners.
    tangents: Vec<Vec<Tangent>>,
    landmarks: Landmarks,
}

#[derive(Clone, Copy, Debug)]
struct Tangent {
    to: u32,
    offset: DVec2,
    length: f64,
}

impl CornerGraph {
    pub fn of(mesh: &Mesh) -> Self {
        let corners: Vec<ReflexCorner> = ReflexCorner::all(mesh).collect();
        let index_of: FastMap<EdgeId, u32> =
            corners.iter().map(|corner| corner.wall).zip(0..).collect();
        let mut of_polygon = vec![Vec::new(); mesh.polygons.index_count()];
        for polygon in mesh.polygons.ids() {
            let edges = 0..mesh.polygons[polygon].edges.len();
            let own = edges.filter_map(|edge| ReflexCorner::at(mesh, EdgeId::new(polygon, edge)));
            of_polygon[polygon.index()]
                .extend(own.filter_map(|it| Some((*index_of.get(&it.wall)?, it.point))));
        }
        let landmarks = Landmarks::of(mesh, &corners);
        let mut graph = Self { corners, of_polygon, tangents: Vec::new(), landmarks };
        let tangents_from = |corner: &ReflexCorner| {
            let mut lines = graph.lines_from(mesh, corner.mesh_point(), None).0;
            lines.retain(|line| corner.is_grazed(line.offset) && graph.can_bend_after(line));
            lines.sort_unstable_by_key(|line| line.to);
            lines.dedup_by_key(|line| line.to);
            lines.shrink_to_fit();
            lines
        };
        graph.tangents = graph.corners.iter().map(tangents_from).collect();
        graph
    }

    /// The corners of the shortest path, if there is one.
    pub fn turns(&self, mesh: &Mesh, start: MeshPoint, goal: MeshPoint) -> Option<Vec<MeshPoint>> {
        let [start, goal] = [start, goal].map(|end| mesh.on_grid(end));
        let (last_legs, sees_start) = self.lines_from(mesh, goal, Some(start));
        if sees_start {
            return Some(Vec::new());
        }
        let to_goal = self.landmarks.distances_to(last_legs.iter().map(|leg| (leg.to, leg.length)));
        let last_legs: FastMap<u32, f64> = last_legs
            .iter()
            .filter(|leg| self.corners[leg.to as usize].is_grazed(leg.offset))
            .map(|leg| (leg.to, leg.length))
            .collect();
        // By corner, the length from the start and the corner before.
        let mut reached = vec![(f64::INFINITY, START); self.corners.len()];
        let (mut open, mut best) = (CostQueue::new(), (f64::INFINITY, START));
        let reach = |reached: &mut [(f64, u32)],
                     open: &mut CostQueue<_>,
                     from: (f64, u32),
                     line: &Tangent| {
            let (length, to) = (from.0 + line.length, line.to as usize);
            if length < reached[to].0 {
                reached[to] = (length, from.1);
                let left = self
                    .landmarks
                    .least_distance(to, &to_goal)
                    .max(self.corners[to].point.distance(goal.point));
                open.push(length + left, (length, line.to));
            }
        };
        for leg in
            self.lines_from(mesh, start, None).0.iter().filter(|leg| self.can_bend_after(leg))
        {
            reach(&mut reached, &mut open, (0.0, START), leg);
        }
        while open.least_cost().is_some_and(|estimate| estimate < best.0) {
            let (length, index) = open.pop()?;
            let (corner, (least, before)) =
                (&self.corners[index as usize], reached[index as usize]);
            let before = self.corners.get(before as usize).map_or(start.point, |it| it.point);
            let Some(shadow) = corner.shadow(corner.point - before).filter(|_| length == least)
            else {
                continue;
            };
            if let Some(leg) = last_legs.get(&index).filter(|&leg| length + leg < best.0) {
                best = (length + leg, index);
            }
            for line in
                self.tangents[index as usize].iter().filter(|line| shadow.contains(line.offset))
            {
                reach(&mut reached, &mut open, (length, index), line);
            }
        }
        let indices =
            std::iter::successors(Some(best.1), |&index| Some(reached.get(index as usize)?.1));
        let mut turns: Vec<_> = indices
            .map_while(|index| Some(self.corners.get(index as usize)?.mesh_point()))
            .collect();
        turns.reverse();
        best.0.is_finite().then_some(turns)
    }

    fn can_bend_after(&self, line: &Tangent) -> bool {
        self.corners[line.to as usize].shadow(line.offset).is_some()
    }

    /// The lines to all corners that a point sees, some more than once, and whether it sees the target.
    fn lines_from(
        &self,
        mesh: &Mesh,
        eye: MeshPoint,
        target: Option<MeshPoint>,
    ) -> (Vec<Tangent>, bool) {
        let (mut seen, mut sees_target) = (Vec::new(), false);
        visibility::polygons_seen_from(mesh, eye, |polygon, cone| {
            sees_target |= target
                .is_some_and(|it| it.polygon == polygon && cone.contains(it.point - eye.point));
            let lines =
                self.of_polygon[polygon.index()].iter().map(|&(to, point)| (to, point - eye.point));
            let lines = lines.filter(|&(_, offset)| cone.contains(offset));
            seen.extend(lines.map(|(to, offset)| Tangent { to, offset, length: offset.length() }));
        });
        (seen, sees_target)
    }
}
