//! The slots of the shapes that have ranks or rings.

use std::f64::consts::TAU;

use muster_geom::{DVec2, dvec2, plane};

pub(super) fn ranks(count: usize, spacing: f64, files_in: impl Fn(usize) -> usize) -> Vec<DVec2> {
    let (mut slots, mut rank) = (Vec::with_capacity(count), 0);
    while slots.len() < count {
        let files = files_in(rank).min(count - slots.len());
        let across = |file: usize| file as f64 - (files - 1) as f64 / 2.0;
        slots.extend((0..files).map(|file| dvec2(-(rank as f64), across(file)) * spacing));
        rank += 1;
    }
    slots
}

/// As few rings as hold `count` slots, each filled in proportion to its length.
pub(super) fn disc(count: usize, spacing: f64) -> Vec<DVec2> {
    let within = |rings: usize| 1 + 3 * rings * (rings + 1);
    let rings = (0..).find(|&rings| within(rings) >= count).unwrap_or(0);
    let mut slots = Vec::with_capacity(count);
    for ring in 0..=rings {
        let size = (within(ring) * count).div_ceil(within(rings)) - slots.len();
        slots.extend(
            (0..size)
                .map(|k| plane::direction(TAU * k as f64 / size as f64) * spacing * ring as f64),
        );
    }
    slots
}

/// Square frames, filled from the outside in. The innermost frame has its gaps spread evenly.
pub(super) fn hollow_square(count: usize, deep: usize, spacing: f64) -> Vec<DVec2> {
    let held = |side: usize| side * side - side.saturating_sub(2 * deep).pow(2);
    let side = (1..).find(|&side| held(side) >= count).unwrap_or(1);
    let mut slots = Vec::with_capacity(count);
    for steps in (0..side).rev().step_by(2) {
        let (room, half) = ((4 * steps).max(1), steps as f64 / 2.0);
        let size = room.min(count - slots.len());
        slots.extend((0..size).map(|k| k * room / size).map(|k| {
            let corner = [DVec2::X, DVec2::Y, DVec2::NEG_X, DVec2::NEG_Y][k / steps.max(1)];
            corner.rotate(dvec2(half, (k % steps.max(1)) as f64 - half)) * spacing
        }));
    }
    slots
}
