//! Thins an animation's keys as they come.

use glam::DQuat;

/// Keys between which straight lines pass every sample within a tolerance, in each component.
///
/// It keeps the range of slopes from the last key that would do for the samples since, and so needs
/// no memory for them.
#[derive(Clone)]
pub(super) struct Keys<const N: usize> {
    tolerance: f32,
    /// The last is the latest sample, which the next may replace.
    pub keys: Vec<(f32, [f32; N])>,
    slopes: [[f32; 2]; N],
}

const ANY: [f32; 2] = [f32::NEG_INFINITY, f32::INFINITY];

impl<const N: usize> Keys<N> {
    pub fn within(tolerance: f32) -> Self {
        Self { tolerance, keys: Vec::new(), slopes: [ANY; N] }
    }

    pub fn add(&mut self, time: f64, value: [f64; N]) {
        let (time, value) = (time as f32, value.map(|number| number as f32));
        match &mut self.keys[..] {
            [.., (latest, _)] if time <= *latest => return,
            [.., (start, from), latest] => {
                let (mut fits, to_latest, to_now) = (true, latest.0 - *start, time - *start);
                for (k, [least, most]) in self.slopes.iter_mut().enumerate() {
                    let rise = latest.1[k] - from[k];
                    *least = least.max((rise - self.tolerance) / to_latest);
                    *most = most.min((rise + self.tolerance) / to_latest);
                    fits &= (*least..=*most).contains(&((value[k] - from[k]) / to_now));
                }
                if fits {
                    *latest = (time, value);
                    return;
                }
            }
            _ => {}
        }
        self.slopes = [ANY; N];
        self.keys.push((time, value));
    }

    pub fn first(&self) -> [f32; N] {
        self.keys.first().map_or([0.0; N], |key| key.1)
    }

    /// Whether the first key stands for all.
    pub fn is_still(&self) -> bool {
        let first = self.first();
        let is_near =
            |value: &[f32; N]| (0..N).all(|k| (value[k] - first[k]).abs() < self.tolerance / 20.0);
        self.keys.iter().all(|(_, value)| is_near(value))
    }
}

impl Keys<4> {
    /// Takes, of a rotation's two quaternions, the one nearer to the one before.
    pub fn add_rotation(&mut self, time: f64, rotation: DQuat) {
        let before =
            self.keys.last().map_or(rotation, |key| DQuat::from_array(key.1.map(f64::from)));
        self.add(time, (rotation.normalize() * before.dot(rotation).signum()).to_array());
    }
}
