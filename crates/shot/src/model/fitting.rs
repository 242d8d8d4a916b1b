//! Scales and turns a character into a model, and measures how far its feet carry it.

use glam::{DMat3, DQuat, DVec2, DVec3};

use super::character::{blended, sample};
use super::pacing::BLENDS;
use super::{Character, Clip, Footwork, Model, Pacing, Placement, Timing};

/// A stride is looked at this many times.
const LOOKS: usize = 48;
/// The soles are the vertices in this lowest share of a character, and no more than this many.
const SOLE: f64 = 0.04;
const MOST_SOLES: usize = 256;
/// A foot this near its lowest is on the ground, in heights.
const PLANTED: f64 = 0.02;
/// Feet that carry it less far in a stride, in heights, are no feet.
const SHUFFLE: f64 = 0.05;
/// The share of all that its feet do which must lead one way, for that to be forward.
const AGREEMENT: f64 = 0.6;
const MOST_STRIDES: usize = 12;

/// A part, and a vertex of it.
type Sole = (usize, usize);

impl Model {
    /// This model with a character in place of its puppet, or none if the character has no size.
    ///
    /// The character has y up, and faces `forward` or else the way that its feet carry it. Its
    /// clips go with `timings`; the first is empty if it has none in which to rest.
    pub fn played_by(
        self,
        mut character: Character,
        timings: Vec<Timing>,
        forward: Option<DVec3>,
    ) -> Option<Self> {
        let (flies, can_rest) = (self.pacing.flies, !character.clips[0].is_empty());
        character.clips.iter_mut().skip(1).for_each(keep_in_place);
        if !can_rest {
            character.clips[0] = vec![mean_pose(character.clips.get(1)?)];
        }
        let mut pacing = Pacing { clips: timings, can_rest, ..self.pacing.clone() };
        character.fit(forward.unwrap_or(DVec3::Z), flies)?;
        let soles = character.soles();
        if !flies && pacing.clips.len() > 1 {
            character.bring_into_step(&mut pacing, &soles);
            if let (None, Some(way)) =
                (forward, way_of(&pushes(&character.looks(&pacing, &soles, 1.0))))
            {
                character.fit(way, flies)?;
            }
        }
        let steps = if flies { 0 } else { 1 + BLENDS * (pacing.clips.len() - 1) };
        let blends = (0..steps).map(|step| step as f64 / BLENDS as f64);
        character.lifts =
            blends.clone().map(|blend| lift(&character.looks(&pacing, &soles, blend))).collect();
        let stride = |blend: f64| stride_of(&pushes(&character.looks(&pacing, &soles, blend)));
        let measured: Vec<f64> = blends.map(stride).collect();
        let has_feet = !flies && measured.iter().step_by(BLENDS).skip(1).all(|&it| it > SHUFFLE);
        let guessed = || Pacing::even(pacing.clips.clone(), &[0.0, 0.8, 1.3]).strides;
        pacing.strides = if has_feet { measured } else { guessed() };
        Some(Self { character: Some(character), pacing, ..self })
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

/// The mean of a walk stands with its legs beneath it and its arms down.
fn mean_pose(clip: &Clip) -> Vec<Placement> {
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
        let turned = Placement { rotation: DQuat::from_mat3(&axes), ..Placement::NONE };
        let vertices = |mut pose: Vec<Placement>| {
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
        let root = Placement { translation: -origin / size, scale: DVec3::ONE / size, ..turned };
        self.clips.iter_mut().flatten().for_each(|pose| pose[0] = root);
        (1e-9..1e12).contains(&size).then_some(())
    }

    fn soles(&self) -> Vec<Sole> {
        let of_part = |part: usize| (0..self.parts[part].positions.len()).map(move |k| (part, k));
        let all = (0..self.parts.len()).flat_map(of_part).zip(self.vertices(&self.clips[0][0]));
        let low: Vec<Sole> = all.filter(|(_, at)| at.z < SOLE).map(|(sole, _)| sole).collect();
        low.iter().copied().step_by(1 + low.len() / MOST_SOLES).collect()
    }

    fn places(&self, soles: &[Sole], pose: &[Placement]) -> Vec<DVec3> {
        let matrices = self.matrices(pose);
        soles.iter().map(|&(part, vertex)| self.parts[part].skinned(vertex, &matrices)).collect()
    }

    /// Counts the strides in each gait's clip, and has the run start on the walk's foot.
    fn bring_into_step(&self, pacing: &mut Pacing, soles: &[Sole]) {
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
            pacing.clips[clip].strides = count.unwrap_or(1) as f64;
        }
        if let [_, walk, run] = &mut pacing.clips[..] {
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

    /// Where the soles are through one stride of this blend.
    fn looks(&self, pacing: &Pacing, soles: &[Sole], blend: f64) -> Vec<Vec<DVec3>> {
        let places = |look: usize| {
            let footwork = Footwork { blend, strides: look as f64 / LOOKS as f64, clock: 0.0 };
            self.places(soles, &self.pose(pacing, footwork))
        };
        (0..=LOOKS).map(places).collect()
    }
}

fn lowest<'a>(places: impl IntoIterator<Item = &'a DVec3>) -> f64 {
    places.into_iter().map(|at| at.z).fold(f64::INFINITY, f64::min)
}

/// How deep the feet mostly sink, as they do in a blend of straight legs and bent ones.
fn lift(looks: &[Vec<DVec3>]) -> f64 {
    let mut depths: Vec<f64> = looks.iter().map(|soles| -lowest(soles)).collect();
    depths.sort_by(f64::total_cmp);
    depths[depths.len() / 2].max(0.0)
}

/// How the soles move while they are on the ground, in heights a stride.
fn pushes(looks: &[Vec<DVec3>]) -> Vec<DVec2> {
    // A clip may hover above the ground that its character stands on.
    let ground = lowest(looks.iter().flatten()).max(0.0);
    let moves = looks.windows(2).flat_map(|pair| pair[0].iter().zip(&pair[1]));
    let planted = moves.filter(|(from, to)| from.z.max(to.z) < ground + PLANTED);
    planted.map(|(from, to)| (*from - *to).truncate() * LOOKS as f64).collect()
}

/// The axis of the file along which the pushes carry it, if they agree on one.
fn way_of(pushes: &[DVec2]) -> Option<DVec3> {
    let (sum, effort) =
        (pushes.iter().sum::<DVec2>(), pushes.iter().map(|push| push.length()).sum::<f64>());
    let axis = if sum.x.abs() >= sum.y.abs() { DVec3::Z * sum.x } else { DVec3::X * sum.y };
    (axis.length() > AGREEMENT * effort.max(SHUFFLE * pushes.len() as f64))
        .then(|| axis.normalize())
}

/// The mean of the middle half of the pushes ahead. That leaves out a foot that scuffs the ground
/// as it swings, or that is just landing or lifting.
fn stride_of(pushes: &[DVec2]) -> f64 {
    let mut ahead: Vec<f64> = pushes.iter().map(|push| push.x).filter(|&x| x > 0.0).collect();
    ahead.sort_by(f64::total_cmp);
    let middle = &ahead[ahead.len() / 4..ahead.len() - ahead.len() / 4];
    middle.iter().sum::<f64>() / middle.len().max(1) as f64
}
