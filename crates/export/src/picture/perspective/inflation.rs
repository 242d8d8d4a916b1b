//! Gives a simplified mesh its bulk back. Collapsing edges thins a limb, and a distant crowd would
//! look paler than a near one.

use glam::DVec3;

use super::decimation::normal;

const BISECTION_STEPS: usize = 10;

pub(super) fn surface_area(triangles: &[[usize; 3]], pose: &[DVec3]) -> f64 {
    triangles.iter().map(|&triangle| normal(pose, triangle).length() / 2.0).sum()
}

/// The poses with their vertices moved outwards by at most `max_offset`, until the first pose has
/// this surface area. A convex body's mean silhouette is proportional to its area.
pub(super) fn inflate(
    triangles: &[[usize; 3]],
    poses: &[Vec<DVec3>],
    area: f64,
    max_offset: f64,
) -> Vec<Vec<DVec3>> {
    let (mut low, mut high) = (0.0, max_offset);
    for _ in 0..BISECTION_STEPS {
        let middle = (low + high) / 2.0;
        if surface_area(triangles, &offset(triangles, &poses[0], middle)) < area {
            low = middle;
        } else {
            high = middle;
        }
    }
    poses.iter().map(|pose| offset(triangles, pose, low)).collect()
}

fn offset(triangles: &[[usize; 3]], pose: &[DVec3], distance: f64) -> Vec<DVec3> {
    let mut normals = vec![DVec3::ZERO; pose.len()];
    for &triangle in triangles {
        triangle.iter().for_each(|&vertex| normals[vertex] += normal(pose, triangle));
    }
    pose.iter()
        .zip(normals)
        .map(|(at, normal)| at + normal.normalize_or_zero() * distance)
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_tetrahedron_with_four_times_the_area_is_twice_as_large() {
        let corners =
            [[1., 1., 1.], [1., -1., -1.], [-1., 1., -1.], [-1., -1., 1.]].map(DVec3::from);
        let triangles = [[0, 1, 2], [0, 3, 1], [0, 2, 3], [1, 3, 2]];
        let inflated = inflate(&triangles, &[corners.into()], 32.0 * 3f64.sqrt(), 3.0);
        assert!(inflated[0].iter().zip(corners).all(|(at, was)| at.distance(2.0 * was) < 0.01));
    }
}
