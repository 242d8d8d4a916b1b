//! The light on a flat face, and where shadows fall.

use glam::{DVec3, Vec3};

/// The direction towards the sun, which is in the south-east.
pub(super) const SUN_DIRECTION: DVec3 = DVec3::new(0.36, -0.48, 0.8);
/// The light on a face in shade, and what the sun adds at most.
pub(super) const AMBIENT_LIGHT: f64 = 0.62;
pub(super) const SUN_LIGHT: f64 = 0.42;
/// The sky adds the dot product of this and a face's normal, so that faces in shade differ too.
pub(super) const SKY_LIGHT: DVec3 = DVec3::new(0.06, 0.0, 0.1);

/// Red, green and blue, from 0 to 255.
pub(super) fn rgb_of(colour: u32) -> Vec3 {
    let [_, red, green, blue] = colour.to_be_bytes();
    Vec3::new(red.into(), green.into(), blue.into())
}

pub(super) fn lit(colour: u32, normal: DVec3) -> u32 {
    let light =
        AMBIENT_LIGHT + normal.dot(SKY_LIGHT) + SUN_LIGHT * normal.dot(SUN_DIRECTION).max(0.0);
    let [red, green, blue] =
        (rgb_of(colour) * light as f32).to_array().map(|channel| channel as u8);
    u32::from_be_bytes([0, red, green, blue])
}

/// Where a point's shadow falls on a floor at this height.
pub(super) fn shadow_point(floor: f64, point: DVec3) -> DVec3 {
    point - SUN_DIRECTION * ((point.z - floor).max(0.0) / SUN_DIRECTION.z)
}
