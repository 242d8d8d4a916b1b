//! Scales and rotates a character into model space, and synchronises its gaits.

use glam::{DMat3, DQuat, DVec2, DVec3};

use super::character::SkinVertex;
use super::foot_contacts::{CONTACT_HEIGHT, PHASE_SAMPLES, minimum};
use super::leg::MIN_FOOT_TRAVEL;
use super::pose::sample;
use super::{
    Character, Clip, ClipTiming, FootPaths, Locomotion, Model, Pose, Repertoire, Transform,
};

/// Vertices below this fraction of the character's height are its soles.
const SOLE_HEIGHT: f64 = 0.04;
const MAX_SOLE_VERTICES: usize = 256;
/// The forward axis is inferred only if this fraction of the planted feet's motion is along it.
const MIN_FORWARD_AGREEMENT: f64 = 0.6;
const MAX_STRIDES_PER_CLIP: usize = 12;
/// Closing a loop lengthens a clip by at most this fraction.
const MAX_LOOP_GAP_FRACTION: f64 = 0.15;
/// Each clip's stride length in heights, if the feet cannot be measured.
const DEFAULT_STRIDE_LENGTHS: [f64; 3] = [0.0, 0.8, 1.3];

impl Model {
    /// This model with a character in place of its built-in figure, or `None` if the character has
    /// no size.
    ///
    /// The character has y up. It faces `forward`, or else the direction in which its feet move it.
    /// `timings` has an entry for each clip. The first clip is empty if the character has no idle
    /// clip. `repertoire` lists its action clips.
    pub fn with_character(
        self,
        mut character: Character,
        timings: Vec<ClipTiming>,
        repertoire: Repertoire,
        forward: Option<DVec3>,
    ) -> Option<Self> {
        let (flies, has_idle_clip) = (self.locomotion.flies, !character.clips[0].is_empty());
        character.bake_still_morph_targets();
        character.prepare_clips(forward.unwrap_or(DVec3::Z), flies)?;
        let stride_lengths = DEFAULT_STRIDE_LENGTHS.into_iter().take(timings.len()).collect();
        let mut locomotion = Locomotion { clips: timings, stride_lengths, flies, has_idle_clip };
        if !flies && locomotion.clips.len() > 1 {
            let soles = character.soles();
            character.synchronise_gaits(&mut locomotion, &soles);
            if let (None, Some(axis)) =
                (forward, forward_axis(&character.root_velocities(&locomotion, &soles)))
            {
                character.normalise(axis, flies)?;
            }
            let legs = character.find_legs(&soles, &character.stride_poses(&locomotion, 1.0));
            if let Some(found) = FootPaths::new(&character, &locomotion, legs) {
                (character.foot_paths, locomotion.stride_lengths) = found;
            }
        }
        character.find_lower_body();
        let length = length_of(character.vertices(&character.clips[0][0]));
        let model = Self { character: Some(character), locomotion, repertoire, length, ..self };
        Some(model.able_to_fall())
    }

    /// Gives a character that has no clip for the scene's `fall` one in which it keels over.
    fn able_to_fall(mut self) -> Self {
        let (is_long, Repertoire { actions, clips, .. }) = (self.is_long(), &mut self.repertoire);
        let fall = actions.iter_mut().find(|it| it.name == "fall" && it.clips.is_empty());
        if let Some((fall, character)) = fall.zip(self.character.as_mut()) {
            let (clip, timing) = character.topple(is_long);
            fall.clips = clips.len()..clips.len() + 1;
            character.action_clips.push(clip);
            clips.push(timing);
        }
        self
    }
}

/// Makes a clip play in place, since the simulation moves the agent.
fn remove_root_motion(clip: &mut Clip) {
    let (first, last) = (clip[0].transforms.clone(), clip[clip.len() - 1].transforms.clone());
    let intervals = (clip.len() - 1).max(1) as f64;
    for (k, pose) in clip.iter_mut().enumerate() {
        for (bone, transform) in pose.transforms.iter_mut().enumerate() {
            let travel = last[bone].translation - first[bone].translation;
            transform.translation -= travel * k as f64 / intervals;
        }
    }
}

/// Blends a clip's end into its start. Many loops are exported without the closing key, and would
/// jump.
fn close_loop(clip: &mut Clip) {
    let distance = |from: &Pose, to: &Pose| -> f64 {
        let sine = |(a, b): (&Transform, &Transform)| (a.rotation.inverse() * b.rotation).xyz();
        let turns = from.transforms.iter().zip(&to.transforms).map(|pair| sine(pair).length());
        turns.chain(from.weights.iter().zip(&to.weights).map(|(a, b)| (a - b).abs())).sum()
    };
    let (first, last) = (clip[0].clone(), clip[clip.len() - 1].clone());
    let total: f64 = clip.windows(2).map(|pair| distance(&pair[0], &pair[1])).sum();
    let gap = (distance(&last, &first) / total.max(f64::EPSILON)).min(MAX_LOOP_GAP_FRACTION);
    let missing = (gap * clip.len() as f64).round() as usize;
    clip.extend((1..=missing).map(|k| last.lerp(&first, k as f64 / missing as f64)));
}

/// A stand-in for an idle pose: the mean of a walk has the legs under the body and the arms down.
fn mean_pose(clip: &Clip) -> Pose {
    let later = clip.iter().enumerate().skip(1);
    later.fold(clip[0].clone(), |mean, (k, pose)| mean.lerp(pose, 1.0 / (k + 1) as f64))
}

fn extent(vertices: impl IntoIterator<Item = DVec3>) -> [DVec3; 2] {
    let grow = |[low, high]: [DVec3; 2], vertex| [low.min(vertex), high.max(vertex)];
    vertices.into_iter().fold([DVec3::INFINITY, DVec3::NEG_INFINITY], grow)
}

/// From the rearmost vertex to the foremost.
pub(super) fn length_of(vertices: impl IntoIterator<Item = DVec3>) -> f64 {
    let [low, high] = extent(vertices);
    high.x - low.x
}

fn squared_difference(a: &[DVec3], b: &[DVec3]) -> f64 {
    a.iter().zip(b).map(|(a, b)| a.distance_squared(*b)).sum()
}

impl Character {
    /// The axis of the file along which the feet of a clip carry the character, if they agree on one.
    /// The character has no clips yet.
    pub fn travel_axis(&mut self, gait: Clip) -> Option<DVec3> {
        self.clips = vec![Vec::new(), gait];
        let axis = self.prepare_clips(DVec3::Z, false).and_then(|()| {
            let mut locomotion = Locomotion::new(vec![ClipTiming::new("", 1.0); 2], Vec::new());
            let soles = self.soles();
            self.synchronise_gaits(&mut locomotion, &soles);
            forward_axis(&self.root_velocities(&locomotion, &soles))
        });
        self.clips.clear();
        axis
    }

    /// Makes the gaits loop in place, supplies a missing idle pose, and normalises the character.
    fn prepare_clips(&mut self, forward: DVec3, flies: bool) -> Option<()> {
        self.clips.iter_mut().skip(1).for_each(remove_root_motion);
        self.clips.iter_mut().skip(1).for_each(close_loop);
        if self.clips[0].is_empty() {
            self.clips[0] = vec![mean_pose(self.clips.get(1)?)];
        }
        self.normalise(forward, flies)
    }

    /// Sets the root bone so that the character fits model space. `None` if the character has no
    /// size.
    fn normalise(&mut self, forward: DVec3, flies: bool) -> Option<()> {
        let axes = DMat3::from_cols(forward, DVec3::Y.cross(forward), DVec3::Y).transpose();
        let rotated = Transform { rotation: DQuat::from_mat3(&axes), ..Transform::IDENTITY };
        let vertices = |mut pose: Pose| {
            pose.transforms[0] = rotated;
            self.vertices(&pose)
        };
        let (size, origin) = if flies {
            // The wingspan is measured where the wings are spread widest.
            let flap = self.clips.last()?;
            let extents = (0..8).map(|k| extent(vertices(sample(flap, f64::from(k) / 8.0))));
            let span = |[low, high]: &[DVec3; 2]| high.y - low.y;
            let widest = extents.max_by(|a, b| span(a).total_cmp(&span(b)))?;
            (span(&widest), widest[0].midpoint(widest[1]))
        } else {
            let standing = vertices(self.clips[0][0].clone());
            let [low, high] = extent(standing.iter().copied());
            let soles =
                extent(standing.into_iter().filter(|at| at.z <= low.lerp(high, SOLE_HEIGHT).z));
            (high.z - low.z, soles[0].midpoint(soles[1]).with_z(low.z))
        };
        let root = Transform { translation: -origin / size, scale: DVec3::ONE / size, ..rotated };
        let clips = self.clips.iter_mut().chain(&mut self.action_clips);
        clips.flatten().for_each(|pose| pose.transforms[0] = root);
        (1e-9..1e12).contains(&size).then_some(())
    }

    fn soles(&self) -> Vec<SkinVertex> {
        let all = self.all_vertices().zip(self.vertices(&self.clips[0][0]));
        let low: Vec<SkinVertex> =
            all.filter(|(_, at)| at.z < SOLE_HEIGHT).map(|(sole, _)| sole).collect();
        low.iter().copied().step_by(1 + low.len() / MAX_SOLE_VERTICES).collect()
    }

    /// Counts the strides in each gait's clip, and offsets the run to start on the same foot as the
    /// walk.
    fn synchronise_gaits(&self, locomotion: &mut Locomotion, soles: &[SkinVertex]) {
        let sole_tracks = |clip: usize, start: f64, length: f64| -> Vec<DVec3> {
            let progress =
                |phase: usize| (start + length * phase as f64 / PHASE_SAMPLES as f64).fract();
            let soles_at = |phase| {
                self.skin_vertices(soles, &sample(&self.clips[clip], progress(phase)).transforms)
            };
            (0..PHASE_SAMPLES).flat_map(soles_at).collect()
        };
        for clip in 1..self.clips.len() {
            let whole_clip = sole_tracks(clip, 0.0, 1.0);
            let motion = squared_difference(&whole_clip, &sole_tracks(clip, 0.0, 0.0));
            let repeats = |&count: &usize| {
                squared_difference(&whole_clip, &sole_tracks(clip, 1.0 / count as f64, 1.0))
                    < 0.03 * motion
            };
            // Any clip resembles itself a moment later. A true stride also differs from itself half
            // a stride later.
            let alternates = |&count: &usize| {
                squared_difference(&whole_clip, &sole_tracks(clip, 0.5 / count as f64, 1.0))
                    > 0.3 * motion
            };
            let count = (2..=MAX_STRIDES_PER_CLIP).rev().filter(repeats).find(alternates);
            locomotion.clips[clip].strides = count.unwrap_or(1) as f64;
        }
        if let [_, walk, run] = &mut locomotion.clips[..] {
            let (walked, ran) =
                (sole_tracks(1, 0.0, 1.0 / walk.strides), sole_tracks(2, 0.0, 1.0 / run.strides));
            let mismatch = |phase: usize| {
                let (early, late) = ran.split_at(phase * soles.len());
                squared_difference(&walked, &[late, early].concat())
            };
            let best = (0..PHASE_SAMPLES).min_by(|&a, &b| mismatch(a).total_cmp(&mismatch(b)));
            run.phase_offset = best.unwrap_or(0) as f64 / PHASE_SAMPLES as f64;
        }
    }

    /// The body velocities that the planted soles imply in the walk, in heights per stride.
    fn root_velocities(&self, locomotion: &Locomotion, soles: &[SkinVertex]) -> Vec<DVec2> {
        let poses = self.stride_poses(locomotion, 1.0);
        let samples: Vec<_> = poses.iter().map(|pose| self.skin_vertices(soles, pose)).collect();
        let ground = minimum(samples.iter().flatten().map(|at| at.z)).max(0.0);
        let moves = samples.windows(2).flat_map(|pair| pair[0].iter().zip(&pair[1]));
        let planted = moves.filter(|(from, to)| from.z.max(to.z) < ground + CONTACT_HEIGHT);
        planted.map(|(from, to)| (*from - *to).truncate() * PHASE_SAMPLES as f64).collect()
    }
}

/// The file's axis along which the velocities point, if they agree on one.
fn forward_axis(velocities: &[DVec2]) -> Option<DVec3> {
    let (sum, total_speed) = (
        velocities.iter().sum::<DVec2>(),
        velocities.iter().map(|velocity| velocity.length()).sum::<f64>(),
    );
    let axis = if sum.x.abs() >= sum.y.abs() { DVec3::Z * sum.x } else { DVec3::X * sum.y };
    (axis.length()
        > MIN_FORWARD_AGREEMENT * total_speed.max(MIN_FOOT_TRAVEL * velocities.len() as f64))
    .then(|| axis.normalize())
}
