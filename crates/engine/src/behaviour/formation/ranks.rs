//! A formation's slots: who has which, and how they change from one shape to the next.

use muster_geom::{Bounds, DVec2, Random, dvec2, plane};
use serde::{Deserialize, Serialize};

use super::change::Change;
use super::dealing::Dealing;
use crate::spec::{Kind, Part, Recovery, Settings, Shape, Slots};
use crate::state::Traits;

/// The bids, and the samples of a fill, that one step may take: this many, and this many more for
/// each two members.
const BIDS: [usize; 2] = [3000, 1];
const SAMPLES: [usize; 2] = [200_000, 12];
/// Slots change hands only if that saves this many square spacings.
const WORTH_A_DEAL: f64 = 0.1;
/// A mob takes this much more room each way than a parade.
const SPRAWL: f64 = 0.35;
const HULL_CORNERS: u32 = 16;

/// Why slots are laid out or dealt, and so how members get to them.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(super) enum Occasion {
    /// Each makes for its slot as it can.
    Disorder,
    /// All walk in step, and arrive together: after this many seconds, if that is given.
    Change(Option<f64>),
    /// The rest of a change that a snapshot interrupted, which should take this many seconds.
    Resumed(f64),
}

#[derive(Clone, Debug, Serialize, Deserialize)]
enum Work {
    Laying(Slots),
    Dealing { slots: Vec<DVec2>, dealing: Dealing, are_new: bool },
}

/// What dealing needs to know of the members and the ground, all by member or by slot.
pub(super) trait Parade {
    fn points(&self, slots: &[DVec2]) -> Vec<DVec2>;
    fn roles(&self) -> Vec<Option<Part>>;
    /// The point of the world at which a slot lies, and the slot that lies at a point.
    fn place(&self, slot: DVec2) -> DVec2;
    fn offset(&self, point: DVec2) -> DVec2;
    /// Moves the slots that lie in walls.
    fn fit(&self, slots: &mut [DVec2]);
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Ranks {
    pub shape: Shape,
    pub spacing: f64,
    pub looseness: f64,
    /// By member, in the formation's frame.
    pub slots: Vec<DVec2>,
    /// Both hold the slots.
    pub extent: Bounds,
    pub hull: Vec<DVec2>,
    /// The shape's own slots, before any was moved out of a wall.
    ideal: Vec<DVec2>,
    /// What has been asked for and not begun, and what is under way, with its seconds so far.
    wanted: Option<Occasion>,
    work: Option<(Work, Occasion, f64)>,
    change: Option<Change>,
    is_fitted: bool,
    recovery: Recovery,
}

/// What has come of a step's work.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct News {
    pub has_dealt: bool,
    pub has_new_shape: bool,
    /// The member with the farthest to go, and the least duration that would have done.
    pub late: Option<(usize, f64)>,
}

impl Ranks {
    pub fn new(shape: Shape, count: usize, settings: &Settings) -> Self {
        let (slots, hull, ideal) = Default::default();
        let mut ranks = Self {
            shape,
            spacing: 0.0,
            looseness: 0.0,
            slots,
            extent: Bounds::EMPTY,
            hull,
            ideal,
            wanted: None,
            work: None,
            change: None,
            is_fitted: false,
            recovery: Recovery::Lloyd,
        };
        ranks.follow(settings);
        let mut slots = ranks.shape.slots(count, ranks.spacing);
        ranks.ideal = ranks
            .laid(&mut slots, usize::MAX, settings.radius_or_default().high)
            .unwrap_or_default();
        ranks.slots = ranks.ideal.clone();
        ranks.measure();
        ranks
    }

    /// Takes over a group's settings, and tells whether they change the shape.
    pub fn follow(&mut self, settings: &Settings) -> bool {
        let before = [self.spacing, self.looseness];
        (self.spacing, self.looseness) =
            (settings.spacing_or_default(Kind::Formation), settings.looseness_or_default());
        self.recovery = settings.recovery_or_default();
        before != [self.spacing, self.looseness]
    }

    /// Whether its lists, read from a snapshot, have an entry for each slot.
    pub fn is_sound(&self) -> bool {
        (self.ideal.is_empty() || self.ideal.len() >= self.slots.len())
            && self.change.iter().all(|change| change.walkers() >= self.slots.len())
    }

    pub fn deals(&self) -> bool {
        self.recovery == Recovery::Lloyd
    }

    pub fn is_busy(&self) -> bool {
        self.wanted.is_some() || self.work.is_some() || self.change.is_some()
    }

    /// Whether no slot has been moved out of a wall.
    pub fn is_ideal(&self) -> bool {
        !self.is_fitted
    }

    pub fn is_changing(&self) -> bool {
        self.change.is_some()
    }

    /// The seconds that a change of shape has left; 0 if that is not known yet.
    pub fn change_left(&self) -> Option<f64> {
        let coming = self.work.as_ref().map(|&(_, occasion, spent)| (occasion, spent));
        match self.wanted.map(|occasion| (occasion, 0.0)).or(coming) {
            Some((Occasion::Change(Some(seconds)) | Occasion::Resumed(seconds), spent)) => {
                Some(seconds - spent)
            }
            Some((Occasion::Change(None), _)) => Some(0.0),
            _ => self.change.as_ref().map(Change::time_left),
        }
    }

    /// Drops what is under way, and lays the shape out afresh.
    pub fn lay_out(&mut self, occasion: Occasion) {
        self.ideal.clear();
        self.refit(occasion);
    }

    /// Drops what is under way, and fits the shape to the ground afresh.
    pub fn refit(&mut self, occasion: Occasion) {
        self.slots = (0..self.slots.len()).map(|member| self.offset(member, 0.0)).collect();
        let dropped = self.wanted.or(self.work.take().map(|(_, occasion, _)| occasion));
        let was_change = self.change.take().map(|_| Occasion::Change(None));
        self.wanted = [Some(occasion), dropped, was_change]
            .into_iter()
            .flatten()
            .find(|&kept| kept != Occasion::Disorder)
            .or(Some(occasion));
    }

    /// Each of the members who are there now is an earlier one, or new at an offset.
    pub fn reseat(&mut self, members: impl Iterator<Item = Result<usize, DVec2>>) {
        self.refit(Occasion::Disorder);
        self.slots = members
            .map(|member| member.map_or_else(|offset| offset, |earlier| self.slots[earlier]))
            .collect();
        self.ideal.clear();
    }

    pub fn add(&mut self, offset: DVec2) {
        if self.change.is_some() || self.work.is_some() || self.wanted.is_none() {
            self.refit(Occasion::Disorder);
        }
        self.slots.push(offset);
        self.ideal.clear();
    }

    /// Where a member belongs in the formation's frame, this many seconds from now.
    #[inline]
    pub fn offset(&self, member: usize, later: f64) -> DVec2 {
        let slot = self.slots[member];
        self.change.as_ref().map_or(slot, |change| change.offset(member, slot, later))
    }

    /// Deals the same slots out again.
    pub fn redeal(&mut self, parade: &impl Parade) {
        if self.deals() && !self.is_busy() {
            self.work =
                Some((self.dealing(self.slots.clone(), false, parade), Occasion::Disorder, 0.0));
        }
    }

    /// Does one step's share of the work. `hurry` is the speed that a change may take at most.
    pub fn advance(&mut self, parade: &impl Parade, traits: &Traits, hurry: f64, dt: f64) -> News {
        self.change.take_if(|change| change.advance(dt));
        if let Some(occasion) = self.wanted.take() {
            let slots = if self.ideal.is_empty() {
                self.shape.slots(self.slots.len(), self.spacing)
            } else {
                Slots::Known(Vec::new())
            };
            self.work = Some((Work::Laying(slots), occasion, 0.0));
        }
        let Some((mut work, occasion, spent)) = self.work.take() else { return News::default() };
        let budget = |[least, each]: [usize; 2], count: usize| least + each * count / 2;
        if let Work::Laying(slots) = &mut work {
            if self.ideal.is_empty() {
                self.ideal = self
                    .laid(slots, budget(SAMPLES, self.slots.len()), traits.radius)
                    .unwrap_or_default();
            }
            if !self.ideal.is_empty() {
                let mut slots = self.ideal.clone();
                parade.fit(&mut slots);
                self.is_fitted = slots != self.ideal;
                work = self.dealing(slots, true, parade);
            }
        }
        let mut news = News::default();
        if let Work::Dealing { slots, dealing, are_new } = &mut work {
            let is_over = !self.deals() || dealing.run(budget(BIDS, slots.len()));
            // In disorder a guess is better than waiting.
            if is_over || (*are_new && occasion == Occasion::Disorder) {
                let dealt = if self.deals() {
                    dealing.dealt.iter().map(|&slot| slots[slot]).collect()
                } else {
                    slots.clone()
                };
                news = self.adopt(dealt, std::mem::take(are_new), parade);
            }
            if is_over {
                let limits = [traits.speed, hurry, traits.acceleration];
                match occasion {
                    Occasion::Disorder => {}
                    Occasion::Change(duration) => {
                        news.late = self.set_off(parade, duration, spent, limits)
                    }
                    // The change has been reported already if it is late.
                    Occasion::Resumed(left) => {
                        self.set_off(parade, (left > 0.0).then_some(left), spent, limits);
                    }
                }
                return news;
            }
        }
        self.work = Some((work, occasion, spent + dt));
        news
    }

    /// The slots, once they are known. A mob's are spread and shaken.
    fn laid(&self, slots: &mut Slots, samples: usize, radius: f64) -> Option<Vec<DVec2>> {
        let slots = match slots {
            Slots::Known(slots) => &slots[..],
            Slots::Filling(fill) => fill.run(samples).then(|| fill.points())?,
        };
        let scale = 1.0 + SPRAWL * self.looseness;
        let stray = self.looseness * (scale * self.spacing / 2.0 - 1.15 * radius).max(0.0);
        let shaken = |(&slot, index): (&DVec2, u64)| {
            let mut random = Random::keyed(&[index]);
            slot * scale
                + plane::cap(dvec2(random.between(-1.3, 1.3), random.between(-1.3, 1.3)), 1.0)
                    * stray
        };
        Some(slots.iter().zip(0..).map(shaken).collect())
    }

    fn dealing(&self, slots: Vec<DVec2>, are_new: bool, parade: &impl Parade) -> Work {
        let places: Vec<DVec2> = slots.iter().map(|&slot| parade.place(slot)).collect();
        let dealing = Dealing::new(
            &parade.points(&self.slots),
            &parade.roles(),
            [&slots, &places],
            self.spacing,
        );
        Work::Dealing { slots, dealing, are_new }
    }

    fn adopt(&mut self, dealt: Vec<DVec2>, are_new: bool, parade: &impl Parade) -> News {
        let cost = |slots: &[DVec2]| -> f64 {
            parade
                .points(&self.slots)
                .iter()
                .zip(slots)
                .map(|(&point, &slot)| point.distance_squared(parade.place(slot)))
                .sum()
        };
        let before = self.extent;
        if are_new || cost(&self.slots) - cost(&dealt) > WORTH_A_DEAL * self.spacing * self.spacing
        {
            self.slots = dealt;
        }
        if are_new {
            self.measure();
        }
        News {
            has_dealt: true,
            has_new_shape: (self.extent.size() - before.size()).abs().max_element()
                > self.spacing / 2.0,
            late: None,
        }
    }

    fn set_off(
        &mut self,
        parade: &impl Parade,
        duration: Option<f64>,
        spent: f64,
        limits: [f64; 3],
    ) -> Option<(usize, f64)> {
        let from: Vec<DVec2> =
            parade.points(&self.slots).into_iter().map(|point| parade.offset(point)).collect();
        let (change, member) =
            Change::new(from, &self.slots, duration.map(|duration| duration - spent), limits);
        let total = spent + self.change.insert(change).duration;
        duration.filter(|&duration| total > duration + 1e-6).map(|_| (member, total))
    }

    fn measure(&mut self) {
        self.extent = Bounds::of(self.slots.iter().copied().chain([DVec2::ZERO]));
        let farthest = |k: u32| {
            let way = plane::direction(
                std::f64::consts::TAU * (f64::from(k) + 0.5) / f64::from(HULL_CORNERS),
            );
            let reaches = self.slots.iter().map(|&slot| (slot.dot(way), slot));
            Some(reaches.reduce(|a, b| if b.0 > a.0 { b } else { a })?.1)
        };
        self.hull = (0..HULL_CORNERS).filter_map(farthest).collect();
        self.hull.dedup();
    }
}
