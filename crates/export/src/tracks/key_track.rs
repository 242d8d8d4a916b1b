//! Streaming keyframe reduction.

use glam::{DQuat, DVec3};

/// Keys whose linear interpolation matches every sample within a tolerance, in each component.
///
/// The track does not store the samples since the last fixed key, only the range of slopes that
/// fits them (the swinging door algorithm).
#[derive(Clone)]
pub(crate) struct KeyTrack<const N: usize> {
    tolerance: f32,
    /// Times and values. The last key is the latest sample, which the next sample may replace.
    pub keys: Vec<(f32, [f32; N])>,
    slopes: [[f32; 2]; N],
}

const ANY_SLOPE: [f32; 2] = [f32::NEG_INFINITY, f32::INFINITY];

impl<const N: usize> KeyTrack<N> {
    pub fn with_tolerance(tolerance: f32) -> Self {
        Self { tolerance, keys: Vec::new(), slopes: [ANY_SLOPE; N] }
    }

    pub fn add(&mut self, time: f64, value: [f64; N]) {
        let (time, value) = (time as f32, value.map(|number| number as f32));
        match &mut self.keys[..] {
            [.., (latest, _)] if time <= *latest => return,
            [.., (start, from), latest] => {
                let (mut fits, to_latest, to_now) = (true, latest.0 - *start, time - *start);
                for (k, [min_slope, max_slope]) in self.slopes.iter_mut().enumerate() {
                    let rise = latest.1[k] - from[k];
                    *min_slope = min_slope.max((rise - self.tolerance) / to_latest);
                    *max_slope = max_slope.min((rise + self.tolerance) / to_latest);
                    fits &= (*min_slope..=*max_slope).contains(&((value[k] - from[k]) / to_now));
                }
                if fits {
                    *latest = (time, value);
                    return;
                }
            }
            _ => {}
        }
        self.slopes = [ANY_SLOPE; N];
        self.keys.push((time, value));
    }

    pub fn first(&self) -> [f32; N] {
        self.keys.first().map_or([0.0; N], |key| key.1)
    }

    pub fn at(&self, time: f32) -> [f32; N] {
        let later = self.keys.partition_point(|key| key.0 <= time);
        match (self.keys.get(later.wrapping_sub(1)), self.keys.get(later)) {
            (Some(&(start, from)), Some(&(end, to))) => std::array::from_fn(|k| {
                from[k] + (to[k] - from[k]) * (time - start) / (end - start)
            }),
            (earlier, later) => earlier.or(later).map_or([0.0; N], |key| key.1),
        }
    }

    /// Whether all keys are so near to the first that the track needs no animation.
    pub fn is_constant(&self) -> bool {
        let first = self.first();
        let is_near =
            |value: &[f32; N]| (0..N).all(|k| (value[k] - first[k]).abs() < self.tolerance / 20.0);
        self.keys.iter().all(|(_, value)| is_near(value))
    }
}

impl KeyTrack<3> {
    pub fn vector_at(&self, time: f32) -> DVec3 {
        self.at(time).map(f64::from).into()
    }
}

impl KeyTrack<4> {
    pub fn rotation_at(&self, time: f32) -> DQuat {
        DQuat::from_array(self.at(time).map(f64::from)).normalize()
    }

    /// Adds whichever of `rotation` and its negation is nearer to the previous key, so that
    /// interpolation takes the short arc.
    pub fn add_rotation(&mut self, time: f64, rotation: DQuat) {
        let before =
            self.keys.last().map_or(rotation, |key| DQuat::from_array(key.1.map(f64::from)));
        self.add(time, (rotation.normalize() * before.dot(rotation).signum()).to_array());
    }
}
