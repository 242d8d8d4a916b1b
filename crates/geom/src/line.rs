//! Polylines, and values along them.

use std::ops::{Add, Mul, Sub};

use glam::{DVec2, DVec3};

use crate::plane;

/// `count + 1` evenly spaced points along a polyline, each with the index of the segment that it
/// lies on.
pub fn resampled(line: &[DVec2], count: usize) -> Vec<(DVec2, usize)> {
    let stride = plane::length(line) / count as f64;
    let (mut points, mut passed) = (Vec::with_capacity(count + 1), 0.0);
    for (index, segment) in line.windows(2).enumerate() {
        let length = segment[0].distance(segment[1]);
        while points.len() < count && points.len() as f64 * stride < passed + length {
            points.push((
                segment[0].lerp(segment[1], (points.len() as f64 * stride - passed) / length),
                index,
            ));
        }
        passed += length;
    }
    points.resize(count + 1, (line[line.len() - 1], line.len() - 1));
    points
}

/// Applies a moving average twice, over `window` values on each side. The first and last values
/// stay.
pub fn smoothed<T>(values: &[T], window: usize) -> Vec<T>
where
    T: Copy + Add<Output = T> + Sub<Output = T> + Mul<f64, Output = T>,
{
    let average = |values: &[T]| -> Vec<T> {
        let (last, window) = (values.len() as isize - 1, window.min(values.len() / 2) as isize);
        let mirrored = |k: isize| {
            let end = k.clamp(0, last);
            values[end as usize] * 2.0 - values[(2 * end - k).clamp(0, last) as usize]
        };
        let mut sum = (1 - window..=window).fold(mirrored(-window), |sum, k| sum + mirrored(k));
        let mean = |k: isize| {
            let mean = sum * (1.0 / (2 * window + 1) as f64);
            sum = sum + mirrored(k + window + 1) - mirrored(k - window);
            if k == 0 || k == last { values[k as usize] } else { mean }
        };
        (0..=last).map(mean).collect()
    };
    average(&average(values))
}

/// Lowers the values until none is more than `step` above a neighbouring value.
pub fn tapered(mut values: Vec<f64>, step: f64) -> Vec<f64> {
    for _ in 0..2 {
        (1..values.len()).for_each(|k| values[k] = values[k].min(values[k - 1] + step));
        values.reverse();
    }
    values
}

/// For each value, the minimum over `window` values on each side.
pub fn eroded(values: &[f64], window: usize) -> Vec<f64> {
    let near = |k: usize| &values[k.saturating_sub(window)..values.len().min(k + window + 1)];
    (0..values.len()).map(|k| near(k).iter().copied().fold(f64::INFINITY, f64::min)).collect()
}

/// A smooth curve through the points, sampled about every `spacing`. It is a centripetal
/// Catmull-Rom spline, which makes no loops where the points are unevenly spaced.
pub fn curved(points: &[DVec3], spacing: f64) -> Vec<DVec3> {
    let mut points = points.to_vec();
    points.dedup();
    let mut curve = Vec::new();
    for (index, span) in points.windows(2).enumerate() {
        let (from, to) = (span[0], span[1]);
        let before = index.checked_sub(1).map_or(2.0 * from - to, |index| points[index]);
        let after = points.get(index + 2).copied().unwrap_or(2.0 * to - from);
        let knot = |a: DVec3, b: DVec3| a.distance(b).sqrt();
        let tangent = |a: DVec3, b: DVec3, c: DVec3| {
            ((b - a) / knot(a, b) - (c - a) / (knot(a, b) + knot(b, c)) + (c - b) / knot(b, c))
                * knot(from, to)
        };
        let handles = [from + tangent(before, from, to) / 3.0, to - tangent(from, to, after) / 3.0];
        let count = (from.distance(to) / spacing).ceil();
        curve.extend((0..count as u32).map(|step| {
            let (t, u) = (f64::from(step) / count, 1.0 - f64::from(step) / count);
            from * (u * u * u)
                + (handles[0] * u + handles[1] * t) * (3.0 * t * u)
                + to * (t * t * t)
        }));
    }
    curve.extend(points.last());
    curve
}
