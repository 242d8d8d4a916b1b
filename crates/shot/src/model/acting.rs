//! An agent's progress through its actions, and the clips that show it.
//!
//! [`Acting`] knows no model, so a mount and its rider play their own clips from the same state.

use std::ops::Range;

use muster::Playback;
use serde::Serialize;

use super::ClipTiming;
use super::foot_contacts::smoothstep;

/// How long one clip takes to blend into the next.
pub(super) const FADE_SECONDS: f64 = 0.2;
/// A held clip is played backwards in at most this time, as its agent gets up.
const RISE_SECONDS: f64 = 0.7;
/// Agents who are told at once start within this time of each other.
const MAX_HESITATION_SECONDS: f64 = 0.25;
/// A clip that plays once is sped up to fit in this, so that it ends within the engine's two seconds
/// at any tempo.
const ONCE_SECONDS: f64 = 1.7;
/// An agent plays its clips up to this much faster or slower than they were made.
const TEMPO_SPREAD: f64 = 0.12;

/// Whether an action stays in its last pose, and takes the whole body off its feet.
pub fn is_held(action: &str) -> bool {
    matches!(action, "fall" | "sit")
}

/// The action that an agent plays, and the one that it is leaving.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
pub struct Acting {
    /// The action that plays.
    pub current: ActionTime,
    /// The action that has ended, as it was then.
    pub previous: ActionTime,
    /// Seconds since `previous` ended.
    pub previous_age: f32,
    /// Decides the agent's tempo, its hesitation and its choice of clips.
    pub seed: u32,
}

/// A moment of an action.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
pub struct ActionTime {
    /// One more than an index into [`Repertoire::actions`]; 0 for none.
    pub action: u16,
    /// How it is played; `None` for no action.
    pub playback: Option<Playback>,
    /// At the agent's own tempo. Below 0 while the agent hesitates.
    pub seconds: f32,
}

impl Acting {
    /// Ends the present action, and starts the one with this index.
    pub fn start(&mut self, action: Option<usize>, playback: Playback) {
        // An action that has not shown yet gives way without a fade.
        if self.current.action != 0 && self.current.seconds > 0.0 {
            (self.previous, self.previous_age) = (self.current, 0.0);
        }
        let hesitation = if self.previous.action == 0 { self.draw(0) } else { 0.0 };
        let seconds = -(MAX_HESITATION_SECONDS * hesitation) as f32;
        let started = |index: usize| ActionTime {
            action: index as u16 + 1,
            playback: Some(playback),
            seconds,
        };
        self.current = action.map(started).unwrap_or_default();
    }

    /// The index of the action that plays.
    pub fn action(self) -> Option<usize> {
        usize::from(self.current.action).checked_sub(1)
    }

    /// Advances by `dt` seconds.
    #[inline]
    pub fn advance(&mut self, dt: f64) {
        if self.current.action != 0 {
            self.current.seconds += (dt * (1.0 + TEMPO_SPREAD * (2.0 * self.draw(1) - 1.0))) as f32;
        }
        if self.previous.action != 0 {
            self.previous_age += dt as f32;
            if f64::from(self.previous_age) >= RISE_SECONDS {
                (self.previous, self.previous_age) = Default::default();
            }
        }
    }

    /// Whether any action may show.
    #[inline]
    pub fn is_active(self) -> bool {
        self.current.action != 0 || self.previous.action != 0
    }

    /// Interpolates the times, or takes the nearer state across a change of action.
    #[must_use]
    pub fn lerp(self, other: Self, fraction: f64) -> Self {
        let mix = |from: f32, to: f32| from + (to - from) * fraction as f32;
        let mut mixed = if fraction < 0.5 { self } else { other };
        if (self.current.action, self.previous) == (other.current.action, other.previous) {
            mixed.current.seconds = mix(self.current.seconds, other.current.seconds);
            mixed.previous_age = mix(self.previous_age, other.previous_age);
        }
        mixed
    }

    /// One of the seed's four numbers from 0 to 1.
    fn draw(self, byte: usize) -> f64 {
        f64::from(self.seed.to_le_bytes()[byte]) / 256.0
    }
}

/// The clips with which a model shows the scene's actions.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Repertoire {
    /// One for each action of the scene.
    pub actions: Vec<ActionClips>,
    /// The clips of all actions.
    pub clips: Vec<ClipTiming>,
    /// Whether the clips are mere cycles of a gesture, so that even an action that plays once repeats.
    pub has_cycles: bool,
}

/// A model's clips for one action.
#[derive(Clone, Debug, PartialEq)]
pub struct ActionClips {
    /// The action's name.
    pub name: String,
    /// Indices into [`Repertoire::clips`]. Empty if the model cannot show the action.
    pub clips: Range<usize>,
    /// As [`is_held`] tells.
    pub is_held: bool,
}

/// One clip's part in a pose.
#[derive(Clone, Copy, Debug, Default)]
pub struct ActionLayer {
    /// An index into [`Repertoire::clips`].
    pub clip: usize,
    /// From 0 at the clip's start to 1 at its end.
    pub progress: f64,
    /// The weights of all layers add up to at most 1, and the rest is the walk's.
    pub weight: f64,
    /// Whether the clip replaces the walk. Other clips leave it the legs.
    pub is_held: bool,
}

impl Repertoire {
    /// Adds the next action.
    pub fn push(&mut self, name: &str, clips: impl IntoIterator<Item = ClipTiming>) {
        let first = self.clips.len();
        self.clips.extend(clips);
        let clips = first..self.clips.len();
        self.actions.push(ActionClips { name: name.into(), clips, is_held: is_held(name) });
    }

    /// The clips that show in an agent's pose: at most four.
    pub fn layers(&self, acting: Acting) -> impl Iterator<Item = ActionLayer> + Clone + use<> {
        let mut ending = self.play(acting.previous, acting);
        for layer in ending.iter_mut().filter(|layer| layer.weight > 0.0) {
            let seconds = match layer.is_held {
                true => RISE_SECONDS.min(self.clips[layer.clip].duration).max(FADE_SECONDS),
                false => FADE_SECONDS,
            };
            let gone = (f64::from(acting.previous_age) / seconds).min(1.0);
            layer.progress *= if layer.is_held { 1.0 - gone } else { 1.0 };
            layer.weight *= 1.0 - smoothstep(gone);
        }
        let mut current = self.play(acting.current, acting);
        let [room, wanted] =
            [1.0 - ending[0].weight - ending[1].weight, current[0].weight + current[1].weight];
        if wanted > room.max(0.0) {
            current.iter_mut().for_each(|layer| layer.weight *= room / wanted);
        }
        ending.into_iter().chain(current).filter(|layer| layer.weight > 0.0)
    }

    /// How far an agent has gone from standing to the last pose of a held action, from 0 to 1.
    pub fn lowness(&self, acting: Acting) -> f64 {
        let held = self.layers(acting).filter(|layer| layer.is_held);
        held.map(|layer| layer.weight * smoothstep(1.25 * layer.progress)).sum()
    }

    /// The layer that outweighs the others and the walk.
    #[inline]
    pub fn dominant(&self, acting: Acting) -> Option<ActionLayer> {
        let layers = acting.is_active().then(|| self.layers(acting))?;
        let total: f64 = layers.clone().map(|layer| layer.weight).sum();
        layers.max_by(|a, b| a.weight.total_cmp(&b.weight)).filter(|_| total >= 0.5)
    }

    /// The clip that plays at this time of an action, and the clip that it is taking over from. An
    /// action that is not held goes round its clips, from one that the seed picks.
    fn play(&self, moment: ActionTime, acting: Acting) -> [ActionLayer; 2] {
        let action = self.actions.get(usize::from(moment.action).wrapping_sub(1));
        let Some(ActionClips { clips, is_held, .. }) = action.filter(|it| !it.clips.is_empty())
        else {
            return Default::default();
        };
        let (time, count) = (f64::from(moment.seconds).max(0.0), clips.len());
        let first = (acting.draw(2) * count as f64) as usize;
        let clip_of = |turn: usize| clips.start + (first + turn) % count;
        let layer = |turn: usize, time: f64, weight: f64| {
            let clip = clip_of(turn);
            let progress = (time / self.clips[clip].duration).min(1.0);
            ActionLayer { clip, progress, weight, is_held: *is_held }
        };
        let length =
            |turn: usize| (self.clips[clip_of(turn)].duration - FADE_SECONDS).max(FADE_SECONDS);
        if moment.playback == Some(Playback::Once) && !is_held && !self.has_cycles {
            let duration = self.clips[clip_of(0)].duration;
            let seconds = duration.clamp(2.0 * FADE_SECONDS, ONCE_SECONDS);
            let weight = smoothstep(time.min(seconds + FADE_SECONDS / 2.0 - time) / FADE_SECONDS);
            return [layer(0, time * duration / seconds, weight), ActionLayer::default()];
        }
        if *is_held || moment.playback == Some(Playback::Hold) || time < length(0) {
            return [layer(0, time, smoothstep(time / FADE_SECONDS)), ActionLayer::default()];
        }
        let (mut turn, mut time) = (count, time % (0..count).map(length).sum::<f64>());
        while turn < 2 * count && time >= length(turn) {
            time -= length(turn);
            turn += 1;
        }
        let weight = smoothstep(time / FADE_SECONDS);
        [layer(turn, time, weight), layer(turn - 1, time + length(turn - 1), 1.0 - weight)]
    }
}

#[cfg(test)]
mod tests {
    use muster_geom::Random;

    use super::*;

    #[test]
    fn no_clip_jumps_in_or_out_and_the_weights_stay_within_one() {
        let mut repertoire = Repertoire::default();
        repertoire.push("fight", [0.9, 1.6, 0.0].map(|it| ClipTiming::new("", f64::max(it, 0.01))));
        repertoire.push("fall", [ClipTiming::new("", 2.0)]);
        repertoire.push("dance", []);
        let mut random = Random::keyed(&[1]);
        let mut acting = Acting { seed: random.bits() as u32, ..Acting::default() };
        let mut before = [0.0; 4];
        for _ in 0..200 {
            let action = random.below(4).checked_sub(1);
            if action != acting.action() {
                acting.start(action, Playback::Loop);
            }
            for _ in 0..100 + random.below(600) {
                acting.advance(0.01);
                let mut weights = [0.0; 4];
                repertoire.layers(acting).for_each(|layer| weights[layer.clip] += layer.weight);
                assert!(weights.iter().sum::<f64>() < 1.0 + 1e-9);
                assert!((0..4).all(|k| (weights[k] - before[k]).abs() < 0.17), "{weights:?}");
                before = weights;
            }
            let total = before.iter().sum::<f64>();
            assert!((total - f64::from(matches!(action, Some(0 | 1)))).abs() < 1e-9);
        }
    }
}
