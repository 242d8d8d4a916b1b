//! When in a stride a foot is on the ground, and how it moves there.

use glam::{DVec2, DVec3};

use super::leg::Leg;
use super::{Character, Transform};

/// A stride is looked at this many times.
pub(super) const LOOKS: usize = 48;
/// A foot this near its lowest is on the ground, in heights.
pub(super) const PLANTED: f64 = 0.025;
/// One that pushes less than this share of what it mostly does is only dragged along.
const DRAGGING: f64 = 0.5;
/// A foot takes this many looks to leave the ground, or to land.
const LIFTING: f64 = 5.0;
/// In a slow walk, a foot is down for this share of the stride.
const WALKING: f64 = 0.55;

/// What a foot does at each look.
pub(super) struct Trace {
    /// Where its joint is.
    pub joints: Vec<DVec3>,
    /// Of its lowest point.
    pub heights: Vec<f64>,
    /// How that point would carry the body until the next look, in heights a stride.
    pub pushes: Vec<DVec2>,
}

impl Trace {
    pub fn new(character: &Character, leg: &Leg, poses: &[Vec<Transform>]) -> Self {
        let skins: Vec<_> = poses.iter().map(|pose| character.places(&leg.skin, pose)).collect();
        let push = |look: usize| {
            let moves = skins[look].iter().zip(&skins[(look + 1) % LOOKS]);
            let lowest = moves.min_by(|(a, b), (c, d)| (a.z + b.z).total_cmp(&(c.z + d.z)));
            lowest.map_or(DVec2::ZERO, |(from, to)| (*from - *to).truncate() * LOOKS as f64)
        };
        Self {
            joints: poses.iter().map(|pose| character.frame(pose, leg.foot).translation).collect(),
            heights: skins.iter().map(|skin| least(skin.iter().map(|at| at.z))).collect(),
            pushes: (0..LOOKS).map(push).collect(),
        }
    }
}

/// The looks from which a foot bears weight until the next, and its push ahead in each.
type Step = Vec<(usize, f64)>;

/// A foot's steps in a stride, the longest first. Only a clip of unlike strides has several.
pub(super) struct Stance(Vec<Step>);

impl Stance {
    /// One for each foot; none if one never pushes, or never stops.
    pub fn of_all(traces: impl Iterator<Item = Trace>) -> Option<Vec<Self>> {
        let mut all: Vec<Self> = traces.map(|trace| Self::of(&trace)).collect::<Option<_>>()?;
        // A foot that steps more often than the others only stumbles.
        let steps = all.iter().map(|stance| stance.0.len()).min()?;
        all.iter_mut().for_each(|stance| stance.0.truncate(steps));
        Some(all)
    }

    fn of(trace: &Trace) -> Option<Self> {
        // A clip may hover above the ground that its character stands on.
        let ground = least(trace.heights.iter().copied()).max(0.0);
        let is_low = |look: usize| trace.heights[look % LOOKS] < ground + PLANTED;
        let push = |look: usize| trace.pushes[look].x * f64::from(is_low(look) && is_low(look + 1));
        let usual = middle((0..LOOKS).map(push).filter(|&push| push > 0.0).collect());
        let bears = |look: usize| push(look) > DRAGGING * usual;
        let start = (0..LOOKS).find(|&look| !bears(look))?;
        let round = (start..start + LOOKS).map(|look| look % LOOKS);
        let round: Vec<_> = round.map(|look| (look, push(look))).collect();
        let mut steps: Vec<Step> = round.split(|&(look, _)| !bears(look)).map(Vec::from).collect();
        let way = |step: &Step| step.iter().map(|(_, push)| push).sum::<f64>();
        steps.sort_by(|a, b| way(b).total_cmp(&way(a)));
        // A far shorter one is a foot that scuffs the ground as it swings.
        let longest = way(steps.first()?);
        steps.retain(|step| way(step) > longest / 2.0);
        (longest > 0.0).then_some(Self(steps))
    }

    /// How far these carry a body in a stride.
    pub fn stride(stances: &[Self]) -> f64 {
        middle(stances.iter().flat_map(|stance| stance.0.concat()).map(|(_, push)| push).collect())
    }

    /// By look, from 0 on the ground to 1 in full swing, in steps of this share of the clip's own.
    ///
    /// A shorter step stays down for longer, as long as `all` do, so that a slow run becomes a walk.
    pub fn swing(&self, share: f64, all: &[Self]) -> Vec<f64> {
        let down = self.0.concat();
        let longest = all.iter().map(|stance| stance.0.concat().len()).max().unwrap_or(0) as f64;
        let wanted = (longest / share).min(WALKING * LOOKS as f64);
        let longer = (wanted - down.len() as f64).max(0.0);
        let at_each_end = longer / (2 * self.0.len()) as f64;
        let swing = |look: usize| {
            let ends = down.iter().flat_map(|&(from, _)| [from, (from + 1) % LOOKS]);
            ((least(ends.map(|end| gap(look, end))) - at_each_end) / LIFTING).clamp(0.0, 1.0)
        };
        (0..LOOKS).map(swing).collect()
    }
}

/// The mean of the middle half, which leaves out a foot that is just landing or lifting.
fn middle(mut pushes: Vec<f64>) -> f64 {
    pushes.sort_by(f64::total_cmp);
    let middle = &pushes[pushes.len() / 4..pushes.len() - pushes.len() / 4];
    middle.iter().sum::<f64>() / middle.len().max(1) as f64
}

/// The looks between two, the shorter way round the stride.
pub(super) fn gap(a: usize, b: usize) -> f64 {
    a.abs_diff(b).min(LOOKS - a.abs_diff(b)) as f64
}

/// From 0 to 1, starting and ending gently.
pub(super) fn eased(share: f64) -> f64 {
    let share = share.clamp(0.0, 1.0);
    share * share * (3.0 - 2.0 * share)
}

pub(super) fn least(numbers: impl Iterator<Item = f64>) -> f64 {
    numbers.fold(f64::INFINITY, f64::min)
}
