//! Cuts a level's faces into triangles.

use muster_geom::DVec3;

/// Each triangle faces as the face does. A fan would cover the notches of a face that is not convex.
pub(super) fn triangulate(face: &[DVec3], triangles: &mut Vec<[DVec3; 3]>) {
    let fan = face.windows(2).skip(1).map(|side| [face[0], side[0], side[1]]);
    let normal: DVec3 = fan.clone().map(normal_of).sum();
    let is_flipped = |triangle| normal_of(triangle).dot(normal) < 0.0;
    if !normal.is_finite() || !fan.clone().any(is_flipped) {
        return triangles.extend(fan);
    }
    let (across, along) = normal.normalize().any_orthonormal_pair();
    let flat = face.iter().map(|&corner| [across, along].map(|axis| axis.dot(corner - face[0])));
    let mut indices: Vec<u32> = Vec::new();
    earcut::Earcut::new().earcut(flat, &[], &mut indices);
    triangles.extend(indices.as_chunks::<3>().0.iter().map(|corners| {
        let [a, b, c] = corners.map(|index| face[index as usize]);
        if is_flipped([a, b, c]) { [a, c, b] } else { [a, b, c] }
    }));
}

fn normal_of([a, b, c]: [DVec3; 3]) -> DVec3 {
    (b - a).cross(c - a)
}
