//! Joins a mesh's triangles at their seams, and finds its closed surfaces.

use std::collections::BTreeMap;

use glam::DVec3;

/// Replaces each vertex by the first that is at the same place in every pose.
pub(super) fn weld(
    triangles: impl Iterator<Item = [usize; 3]>,
    poses: &[Vec<DVec3>],
) -> Vec<[usize; 3]> {
    let mut firsts = BTreeMap::new();
    let first_like = |vertex: usize| {
        let places = poses.iter().map(|pose| pose[vertex].as_vec3().to_array().map(f32::to_bits));
        *firsts.entry(places.collect::<Vec<_>>()).or_insert(vertex)
    };
    let welded: Vec<usize> = (0..poses[0].len()).map(first_like).collect();
    let triangles = triangles.map(|triangle| triangle.map(|vertex| welded[vertex]));
    triangles.filter(|&triangle| !is_degenerate(triangle)).collect()
}

pub(super) fn is_degenerate([a, b, c]: [usize; 3]) -> bool {
    a == b || b == c || c == a
}

pub(super) fn edges([a, b, c]: [usize; 3]) -> [[usize; 2]; 3] {
    [[a, b], [b, c], [c, a]]
}

/// The edges that no other triangle runs along the opposite way, each with its triangle.
pub(super) fn border_edges(triangles: &[[usize; 3]]) -> Vec<([usize; 2], [usize; 3])> {
    let mut all: Vec<[usize; 2]> = triangles.iter().copied().flat_map(edges).collect();
    all.sort_unstable();
    let with_triangle = |&triangle: &[usize; 3]| edges(triangle).map(|edge| (edge, triangle));
    let is_border = |&([a, b], _): &([usize; 2], _)| all.binary_search(&[b, a]).is_err();
    triangles.iter().flat_map(with_triangle).filter(is_border).collect()
}

/// For each vertex, whether its connected surface has no border and faces outwards.
pub(super) fn closed_vertices(triangles: &[[usize; 3]], positions: &[DVec3]) -> Vec<bool> {
    let mut parents: Vec<usize> = (0..positions.len()).collect();
    for [a, b] in triangles.iter().copied().flat_map(edges) {
        let (a, b) = (root(&mut parents, a), root(&mut parents, b));
        parents[a.max(b)] = a.min(b);
    }
    let mut volumes = vec![0.0; positions.len()];
    for &[a, b, c] in triangles {
        volumes[root(&mut parents, a)] += positions[a].dot(positions[b].cross(positions[c]));
    }
    for ([a, _], _) in border_edges(triangles) {
        volumes[root(&mut parents, a)] = 0.0;
    }
    (0..positions.len()).map(|vertex| volumes[root(&mut parents, vertex)] > 0.0).collect()
}

/// The root in a union-find forest, with path halving.
fn root(parents: &mut [usize], mut vertex: usize) -> usize {
    while parents[vertex] != vertex {
        parents[vertex] = parents[parents[vertex]];
        vertex = parents[vertex];
    }
    vertex
}
