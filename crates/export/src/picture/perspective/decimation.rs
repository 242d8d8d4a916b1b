//! Simplifies a mesh by half-edge collapses, cheapest first by the quadric error metric. The
//! vertices that remain do not move, so they keep their skin weights.

use glam::{DMat4, DVec3};

use super::welding::{border_edges, edges, is_degenerate};

/// The error is measured in this many poses, so that a limb keeps the vertices at which it bends.
const POSES: usize = 2;

/// The weighted sum of a point's squared distances from some planes.
#[derive(Clone, Copy)]
struct Quadric {
    matrix: DMat4,
    weight: f64,
}

impl Quadric {
    const ZERO: Self = Self { matrix: DMat4::ZERO, weight: 0.0 };

    /// For the plane through a point, weighted by the length of its normal.
    fn of_plane(point: DVec3, normal: DVec3) -> Self {
        let (unit, weight) = (normal.normalize_or_zero(), normal.length());
        let plane = unit.extend(-unit.dot(point));
        let [x, y, z, w] = plane.to_array().map(|factor| plane * factor * weight);
        Self { matrix: DMat4::from_cols(x, y, z, w), weight }
    }

    fn add(&mut self, other: Self) {
        self.matrix += other.matrix;
        self.weight += other.weight;
    }

    fn mean_square_distance(&self, point: DVec3) -> f64 {
        let point = point.extend(1.0);
        point.dot(self.matrix * point) / self.weight.max(f64::MIN_POSITIVE)
    }
}

pub(super) struct Decimator<'a> {
    triangles: Vec<[usize; 3]>,
    poses: [&'a [DVec3]; POSES],
    /// For each vertex and pose, the planes of the original surface that the vertex stands for.
    quadrics: Vec<[Quadric; POSES]>,
}

impl<'a> Decimator<'a> {
    pub fn new(triangles: Vec<[usize; 3]>, poses: [&'a [DVec3]; POSES]) -> Self {
        let mut quadrics = vec![[Quadric::ZERO; POSES]; poses[0].len()];
        let borders = border_edges(&triangles);
        for (k, pose) in poses.into_iter().enumerate() {
            for &triangle in &triangles {
                let face = Quadric::of_plane(pose[triangle[0]], normal(pose, triangle));
                triangle.iter().for_each(|&vertex| quadrics[vertex][k].add(face));
            }
            // A plane that stands on a border keeps the border from receding.
            for &([a, b], triangle) in &borders {
                let edge = pose[b] - pose[a];
                let outwards = edge.cross(normal(pose, triangle).normalize_or_zero());
                let wall = Quadric::of_plane(pose[a], outwards * edge.length());
                [a, b].iter().for_each(|&vertex| quadrics[vertex][k].add(wall));
            }
        }
        Self { triangles, poses, quadrics }
    }

    /// Simplifies further, up to this root mean square distance from the original surface.
    pub fn decimate(&mut self, max_error: f64) -> &[[usize; 3]] {
        while self.collapse_independent_edges(max_error * max_error) {}
        &self.triangles
    }

    /// Collapses edges that share no vertex, and says whether there were any.
    fn collapse_independent_edges(&mut self, max_cost: f64) -> bool {
        let (mut fans, mut candidates) = (vec![Vec::new(); self.quadrics.len()], Vec::new());
        for (index, &triangle) in self.triangles.iter().enumerate() {
            for [from, to] in edges(triangle) {
                fans[from].push(index);
                let cost = self.cost(from, to);
                candidates.extend((cost <= max_cost).then_some((cost, from, to)));
            }
        }
        candidates.sort_by(|a, b| a.0.total_cmp(&b.0));
        let mut is_touched = vec![false; fans.len()];
        for (_, from, to) in candidates {
            if is_touched[from] || is_touched[to] || self.would_flip(&fans[from], from, to) {
                continue;
            }
            (is_touched[from], is_touched[to]) = (true, true);
            for &index in &fans[from] {
                self.triangles[index] = replaced(self.triangles[index], from, to);
            }
            let merged = self.quadrics[from];
            self.quadrics[to].iter_mut().zip(merged).for_each(|(sum, other)| sum.add(other));
        }
        self.triangles.retain(|&triangle| !is_degenerate(triangle));
        is_touched.contains(&true)
    }

    fn cost(&self, from: usize, to: usize) -> f64 {
        let in_pose = |k: usize| self.quadrics[from][k].mean_square_distance(self.poses[k][to]);
        (0..POSES).map(in_pose).fold(0.0, f64::max)
    }

    fn would_flip(&self, fan: &[usize], from: usize, to: usize) -> bool {
        fan.iter().map(|&index| self.triangles[index]).any(|before| {
            let after = replaced(before, from, to);
            !is_degenerate(after)
                && normal(self.poses[0], before).dot(normal(self.poses[0], after)) < 0.0
        })
    }
}

fn replaced(triangle: [usize; 3], from: usize, to: usize) -> [usize; 3] {
    triangle.map(|vertex| if vertex == from { to } else { vertex })
}

/// As long as twice the triangle's area.
pub(super) fn normal(pose: &[DVec3], [a, b, c]: [usize; 3]) -> DVec3 {
    (pose[b] - pose[a]).cross(pose[c] - pose[a])
}

#[cfg(test)]
mod tests {
    use super::super::welding::{closed_vertices, weld};
    use super::*;

    /// The cube from -4 to 4, as unit squares that share no vertices.
    fn cube() -> Vec<DVec3> {
        let mut corners = Vec::new();
        for (axis, side) in (0..3).flat_map(|axis| [(axis, 1.0), (axis, -1.0)]) {
            let [out, u, v] = [0, 1, 2].map(|k| DVec3::AXES[(axis + k) % 3]);
            for (i, j) in (-4..4).flat_map(|i| (-4..4).map(move |j| (i, j))) {
                corners.extend([(0, 0), (1, 0), (1, 1), (0, 0), (1, 1), (0, 1)].map(|(di, dj)| {
                    (4.0 * out + u * f64::from(i + di)) * side + v * f64::from(j + dj) + 0.0
                }));
            }
        }
        corners
    }

    fn welded(poses: &[Vec<DVec3>]) -> Vec<[usize; 3]> {
        weld((0..poses[0].len() / 3).map(|k| [3 * k, 3 * k + 1, 3 * k + 2]), poses)
    }

    #[test]
    fn a_tessellated_cube_keeps_its_volume_with_twelve_triangles() {
        let cube = cube();
        let mut decimator = Decimator::new(welded(std::slice::from_ref(&cube)), [&cube, &cube]);
        let triangles = decimator.decimate(1e-3);
        let volumes = triangles.iter().map(|&[a, b, c]| cube[a].dot(cube[b].cross(cube[c])));
        assert_eq!((triangles.len(), volumes.sum::<f64>() / 6.0), (12, 512.0));
    }

    #[test]
    fn only_a_whole_surface_that_faces_outwards_is_closed() {
        let is_closed = |corners: Vec<DVec3>| {
            let poses = [corners];
            closed_vertices(&welded(&poses), &poses[0])[0]
        };
        assert!(is_closed(cube()));
        assert!(!is_closed(cube()[3..].into()));
        assert!(!is_closed(cube().into_iter().rev().collect()));
    }
}
