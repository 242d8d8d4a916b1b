//! Keeps a character's feet still while they are on the ground.
//!
//! Few clips do: their feet move unevenly, and at speeds that differ from foot to foot. So each
//! foot gets a path through the stride, near to the clip's own, and the legs bend to follow it.

use glam::{DVec2, DVec3};

use super::leg::{Leg, SHUFFLE};
use super::locomotion::between;
use super::stance::{LOOKS, Stance, Trace, eased, gap};
use super::{AnimationState, Character, Locomotion, Transform};

/// From standing to the slower gait, paths are worked out for this many lengths of step.
const LENGTHS: usize = 4;
/// Below this blend, the feet go over from their paths to the standing clip's places.
const STANDING: f64 = 0.1;
/// A swinging foot clears the ground by at least this, in heights.
const CLEARANCE: f64 = 0.025;
/// The body sinks no more than this to let a foot reach, in heights, and takes this many looks.
const DEEPEST_DIP: f64 = 0.08;
const DIPPING: f64 = 10.0;

/// Where a character's feet belong at each point of its gaits.
#[derive(Clone, Debug, Default)]
pub struct Footing {
    legs: Vec<Leg>,
    /// For each length of step from none on, and then for the faster gait.
    strides: Vec<Stride>,
}

/// The lists have an entry for each look.
#[derive(Clone, Debug)]
struct Stride {
    /// By leg, where its foot's joint is.
    paths: Vec<Vec<DVec3>>,
    /// By leg, from 0 on the ground to 1 in full swing.
    swings: Vec<Vec<f64>>,
    /// How far the body is lowered.
    dips: Vec<f64>,
}

impl Footing {
    /// With the length of each clip's stride; none unless its feet carry it in every gait.
    pub(super) fn new(
        character: &Character,
        locomotion: &Locomotion,
        legs: Vec<Leg>,
    ) -> Option<(Self, Vec<f64>)> {
        let stances = |clip: usize| {
            let poses = character.stride(locomotion, clip as f64);
            Stance::of_all(legs.iter().map(|leg| Trace::new(character, leg, &poses)))
        };
        let gaits: Vec<Vec<Stance>> =
            (1..locomotion.clips.len()).map(stances).collect::<Option<_>>()?;
        let lengths: Vec<f64> = gaits.iter().map(|stances| Stance::stride(stances)).collect();
        if lengths.iter().any(|&length| length <= SHUFFLE) {
            return None;
        }
        let shares = (0..=LENGTHS).map(|step| (0, step as f64 / LENGTHS as f64));
        let stride = |(gait, share): (usize, f64)| {
            let poses = character.stride(locomotion, gait as f64 + share);
            Stride::new(character, &legs, &poses, &gaits[gait], lengths[gait], share)
        };
        let strides = shares.chain((1..gaits.len()).map(|gait| (gait, 1.0))).map(stride).collect();
        Some((Self { legs, strides }, [0.0].into_iter().chain(lengths).collect()))
    }

    pub(super) fn legs(&self) -> usize {
        self.legs.len()
    }

    /// Where a leg's foot belongs, and how far it is in its swing.
    pub(super) fn foot(&self, leg: usize, animation: AnimationState) -> (DVec3, f64) {
        self.near(animation).fold(Default::default(), |(place, swing), (it, look, share)| {
            (place + it.paths[leg][look] * share, swing + it.swings[leg][look] * share)
        })
    }

    /// Bends the legs of a blend of clips.
    pub(super) fn plant(
        &self,
        character: &Character,
        pose: &mut [Transform],
        animation: AnimationState,
        shift: impl Fn(usize) -> DVec3,
    ) {
        if self.legs.is_empty() {
            return;
        }
        let walking = (animation.blend / STANDING).min(1.0);
        let dip: f64 = self.near(animation).map(|(it, look, share)| it.dips[look] * share).sum();
        pose[0].translation.z -= dip * walking;
        for (number, leg) in self.legs.iter().enumerate() {
            let own = character.frame(pose, leg.foot).translation;
            let target = own.lerp(self.foot(number, animation).0, walking) + shift(number);
            if target != own {
                leg.put(character, pose, target);
            }
        }
    }

    /// The strides and their looks that a point of the clips lies between, and the weight of each.
    fn near(&self, animation: AnimationState) -> impl Iterator<Item = (&Stride, usize, f64)> {
        let among = animation.blend.min(1.0) * LENGTHS as f64 + (animation.blend - 1.0).max(0.0);
        let looks = between(animation.strides.rem_euclid(1.0) * LOOKS as f64, LOOKS + 1);
        between(among, self.strides.len()).into_iter().flat_map(move |(stride, weight)| {
            looks.map(|(look, share)| (&self.strides[stride], look % LOOKS, weight * share))
        })
    }
}

impl Stride {
    /// For steps of this `share` of a gait's own, whose stride has this `length`.
    fn new(
        character: &Character,
        legs: &[Leg],
        poses: &[Vec<Transform>],
        stances: &[Stance],
        length: f64,
        share: f64,
    ) -> Self {
        let (mut paths, mut swings, mut shortfalls) = (Vec::new(), Vec::new(), [0.0_f64; LOOKS]);
        for (leg, stance) in legs.iter().zip(stances) {
            let swing = if share > 0.0 { stance.swing(share, stances) } else { vec![0.0; LOOKS] };
            let mut path = path(&Trace::new(character, leg, poses), &swing, length * share);
            if 0.0 < share && share < 1.0 {
                // Short steps are taken under the hip, even if the standing clip has its feet apart.
                let down = (0..LOOKS).filter(|&look| swing[look] == 0.0);
                let leads = down.clone().map(|look| leg.lead(character, &poses[look], path[look]));
                let lead = leads.sum::<f64>() / down.count() as f64;
                path.iter_mut().for_each(|place| place.x -= lead * (1.0 - share * share));
            }
            for (look, most) in shortfalls.iter_mut().enumerate() {
                let shortfall = leg.shortfall(character, &poses[look], path[look]);
                *most = most.max(shortfall.min(DEEPEST_DIP) * (1.0 - swing[look]));
            }
            paths.push(path);
            swings.push(swing);
        }
        let dip = |look: usize| {
            let felt = |other: usize| shortfalls[other] * eased(1.0 - gap(look, other) / DIPPING);
            (0..LOOKS).map(felt).fold(0.0, f64::max)
        };
        Self { paths, swings, dips: (0..LOOKS).map(dip).collect() }
    }
}

/// A foot's path, along which the ground passes under it by `length` while `swing` is 0.
fn path(trace: &Trace, swing: &[f64], length: f64) -> Vec<DVec3> {
    let grip = |look: usize| 1.0 - eased(swing[look].midpoint(swing[(look + 1) % LOOKS]));
    let slip = |look: usize| (trace.pushes[look] - DVec2::X * length) / LOOKS as f64 * grip(look);
    let gripping: f64 = (0..LOOKS).map(grip).sum();
    // What a foot is held back on the ground, it makes up in the air.
    let catching_up = (0..LOOKS).map(slip).sum::<DVec2>() / (LOOKS as f64 - gripping).max(1.0);
    let mut shifts = vec![DVec2::ZERO];
    for look in 0..LOOKS - 1 {
        shifts.push(shifts[look] + slip(look) - catching_up * (1.0 - grip(look)));
    }
    let mean = (0..LOOKS).map(|look| shifts[look] * grip(look)).sum::<DVec2>() / gripping;
    let place = |look: usize| {
        let (own, swing) = (trace.heights[look], swing[look]);
        let height = (own * eased(swing)).max(CLEARANCE * swing * (2.0 - swing));
        trace.joints[look] + (shifts[look] - mean).extend(height - own)
    };
    (0..LOOKS).map(place).collect()
}
