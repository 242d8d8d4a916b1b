//! Scales and turns a character into a model, and brings its gaits into step.

use glam::{DMat3, DQuat, DVec2, DVec3};

use super::character::{Vertex, blended, sample};
use super::leg::SHUFFLE;
use super::stance::{LOOKS, PLANTED, least};
use super::{Character, Clip, ClipTiming, Footing, Locomotion, Model, Transform};

/// The soles are the vertices in this lowest share of a character, and no more than this many.
const SOLE: f64 = 0.04;
const MOST_SOLES: usize = 256;
/// The share of all that its feet do which must lead one way, for that to be forward.
const AGREEMENT: f64 = 0.6;
const MOST_STRIDES: usize = 12;
/// A loop is lengthened by no more than this share, to close it.
const WIDEST_GAP: f64 = 0.15;
/// By clip, the strides of a character whose feet tell nothing, in heights.
const USUAL_STRIDES: [f64; 3] = [0.0, 0.8, 1.3];

impl Model {
    /// This model with a character in place of its puppet, or none if the character has no size.
    ///
    /// The character has y up, and faces `forward` or else the way that its feet carry it. Its
    /// clips go with `timings`; the first is empty if it has none in which to rest.
    pub fn with_character(
        self,
        mut character: Character,
        timings: Vec<ClipTiming>,
        forward: Option<DVec3>,
    ) -> Option<Self> {
        let (flies, can_rest) = (self.locomotion.flies, !character.clips[0].is_empty());
        character.clips.iter_mut().skip(1).for_each(keep_in_place);
        character.clips.iter_mut().skip(1).for_each(close_loop);
        if !can_rest {
            character.clips[0] = vec![mean_pose(character.clips.get(1)?)];
        }
        let strides = USUAL_STRIDES.into_iter().take(timings.len()).collect();
        let mut locomotion = Locomotion { clips: timings, strides, flies, can_rest };
        character.fit(forward.unwrap_or(DVec3::Z), flies)?;
        if !flies && locomotion.clips.len() > 1 {
            let soles = character.soles();
            character.bring_into_step(&mut locomotion, &soles);
            if let (None, Some(way)) = (forward, way_of(&character.pushes(&locomotion, &soles))) {
                character.fit(way, flies)?;
            }
            let legs = character.legs(&soles, &character.stride(&locomotion, 1.0));
            if let Some(found) = Footing::new(&character, &locomotion, legs) {
                (character.footing, locomotion.strides) = found;
            }
        }
        Some(Self { character: Some(character), locomotion, ..self })
    }
}

/// Takes out a clip's own travel, since the simulation moves the agent.
fn keep_in_place(clip: &mut Clip) {
    let (first, last) = (clip[0].clone(), clip[clip.len() - 1].clone());
    let intervals = (clip.len() - 1).max(1) as f64;
    for (k, pose) in clip.iter_mut().enumerate() {
        for (bone, placement) in pose.iter_mut().enumerate() {
            let travel = last[bone].translation - first[bone].translation;
            placement.translation -= travel * k as f64 / intervals;
        }
    }
}

/// Many a loop is exported without the last key that would repeat its first, and would jump there.
fn close_loop(clip: &mut Clip) {
    let turn = |from: &[Transform], to: &[Transform]| -> f64 {
        let sine = |(a, b): (&Transform, &Transform)| (a.rotation.inverse() * b.rotation).xyz();
        from.iter().zip(to).map(|pair| sine(pair).length()).sum()
    };
    let (first, last) = (clip[0].clone(), clip[clip.len() - 1].clone());
    let whole: f64 = clip.windows(2).map(|pair| turn(&pair[0], &pair[1])).sum();
    let gap = (turn(&last, &first) / whole.max(f64::EPSILON)).min(WIDEST_GAP);
    let missing = (gap * clip.len() as f64).round() as usize;
    clip.extend((1..=missing).map(|k| blended(&last, &first, k as f64 / missing as f64)));
}

/// The mean of a walk stands with its legs beneath it and its arms down.
fn mean_pose(clip: &Clip) -> Vec<Transform> {
    let later = clip.iter().enumerate().skip(1);
    later.fold(clip[0].clone(), |mean, (k, pose)| blended(&mean, pose, 1.0 / (k + 1) as f64))
}

fn extent(vertices: impl IntoIterator<Item = DVec3>) -> [DVec3; 2] {
    let grow = |[low, high]: [DVec3; 2], vertex| [low.min(vertex), high.max(vertex)];
    vertices.into_iter().fold([DVec3::INFINITY, DVec3::NEG_INFINITY], grow)
}

fn squared_difference(a: &[DVec3], b: &[DVec3]) -> f64 {
    a.iter().zip(b).map(|(a, b)| a.distance_squared(*b)).sum()
}

impl Character {
    /// Sets bone 0.
    fn fit(&mut self, forward: DVec3, flies: bool) -> Option<()> {
        let axes = DMat3::from_cols(forward, DVec3::Y.cross(forward), DVec3::Y).transpose();
        let turned = Transform { rotation: DQuat::from_mat3(&axes), ..Transform::IDENTITY };
        let vertices = |mut pose: Vec<Transform>| {
            pose[0] = turned;
            self.vertices(&pose)
        };
        let (size, origin) = if flies {
            // It is measured where its wings are spread the widest.
            let beat = self.clips.last()?;
            let extents = (0..8).map(|k| extent(vertices(sample(beat, f64::from(k) / 8.0))));
            let span = |[low, high]: &[DVec3; 2]| high.y - low.y;
            let widest = extents.max_by(|a, b| span(a).total_cmp(&span(b)))?;
            (span(&widest), widest[0].midpoint(widest[1]))
        } else {
            let standing = vertices(self.clips[0][0].clone());
            let [low, high] = extent(standing.iter().copied());
            let soles = extent(standing.into_iter().filter(|at| at.z <= low.lerp(high, SOLE).z));
            (high.z - low.z, soles[0].midpoint(soles[1]).with_z(low.z))
        };
        let root = Transform { translation: -origin / size, scale: DVec3::ONE / size, ..turned };
        self.clips.iter_mut().flatten().for_each(|pose| pose[0] = root);
        (1e-9..1e12).contains(&size).then_some(())
    }

    fn soles(&self) -> Vec<Vertex> {
        let all = self.all_vertices().zip(self.vertices(&self.clips[0][0]));
        let low: Vec<Vertex> = all.filter(|(_, at)| at.z < SOLE).map(|(sole, _)| sole).collect();
        low.iter().copied().step_by(1 + low.len() / MOST_SOLES).collect()
    }

    /// Counts the strides in each gait's clip, and has the run start on the walk's foot.
    fn bring_into_step(&self, locomotion: &mut Locomotion, soles: &[Vertex]) {
        let prints = |clip: usize, start: f64, length: f64| -> Vec<DVec3> {
            let progress = |look: usize| (start + length * look as f64 / LOOKS as f64).fract();
            let places = |look| self.places(soles, &sample(&self.clips[clip], progress(look)));
            (0..LOOKS).flat_map(places).collect()
        };
        for clip in 1..self.clips.len() {
            let whole = prints(clip, 0.0, 1.0);
            let motion = squared_difference(&whole, &prints(clip, 0.0, 0.0));
            let repeats = |&count: &usize| {
                squared_difference(&whole, &prints(clip, 1.0 / count as f64, 1.0)) < 0.03 * motion
            };
            // Any motion is much like itself a moment later, but not half a stride later.
            let alternates = |&count: &usize| {
                squared_difference(&whole, &prints(clip, 0.5 / count as f64, 1.0)) > 0.3 * motion
            };
            let count = (2..=MOST_STRIDES).rev().filter(repeats).find(alternates);
            locomotion.clips[clip].strides = count.unwrap_or(1) as f64;
        }
        if let [_, walk, run] = &mut locomotion.clips[..] {
            let (walked, ran) =
                (prints(1, 0.0, 1.0 / walk.strides), prints(2, 0.0, 1.0 / run.strides));
            let misfit = |look: usize| {
                let (early, late) = ran.split_at(look * soles.len());
                squared_difference(&walked, &[late, early].concat())
            };
            let best = (0..LOOKS).min_by(|&a, &b| misfit(a).total_cmp(&misfit(b)));
            run.lead = best.unwrap_or(0) as f64 / LOOKS as f64;
        }
    }

    /// How the soles move while they are on the ground in the slower gait, in heights a stride.
    fn pushes(&self, locomotion: &Locomotion, soles: &[Vertex]) -> Vec<DVec2> {
        let poses = self.stride(locomotion, 1.0);
        let looks: Vec<_> = poses.iter().map(|pose| self.places(soles, pose)).collect();
        let ground = least(looks.iter().flatten().map(|at| at.z)).max(0.0);
        let moves = looks.windows(2).flat_map(|pair| pair[0].iter().zip(&pair[1]));
        let planted = moves.filter(|(from, to)| from.z.max(to.z) < ground + PLANTED);
        planted.map(|(from, to)| (*from - *to).truncate() * LOOKS as f64).collect()
    }
}

/// The axis of the file along which the pushes carry it, if they agree on one.
fn way_of(pushes: &[DVec2]) -> Option<DVec3> {
    let (sum, effort) =
        (pushes.iter().sum::<DVec2>(), pushes.iter().map(|push| push.length()).sum::<f64>());
    let axis = if sum.x.abs() >= sum.y.abs() { DVec3::Z * sum.x } else { DVec3::X * sum.y };
    (axis.length() > AGREEMENT * effort.max(SHUFFLE * pushes.len() as f64))
        .then(|| axis.normalize())
}
