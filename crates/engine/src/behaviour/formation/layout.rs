//! A formation's slots: which member has which, and how they change from one shape to the next.

use muster_geom::moderate::are_moderate;
use muster_geom::{Bounds, DVec2, Random, dvec2, plane};
use serde::{Deserialize, Serialize};

use super::assignment::SlotAssignment;
use super::shape_change::ShapeChange;
use crate::spec::{Kind, Part, Recovery, Settings, Shape, Slots};
use crate::state::Traits;

/// A step's budget of auction bids: a base, and more for each two members.
const BASE_BIDS_PER_STEP: usize = 3000;
const BIDS_PER_MEMBER_PAIR: usize = 1;
/// A step's budget of samples for filling a shape: a base, and more for each two members.
const BASE_SAMPLES_PER_STEP: usize = 200_000;
const SAMPLES_PER_MEMBER_PAIR: usize = 12;
/// Slots are reassigned only if the sum of squared distances to them falls by this much.
const MIN_SAVING_SQUARE_SPACINGS: f64 = 0.1;
/// At full looseness, a shape is longer and wider by this share.
const LOOSE_EXPANSION_SHARE: f64 = 0.35;
const HULL_CORNER_COUNT: u32 = 16;

/// How members get to their new slots.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(super) enum Transition {
    /// Each member walks to its slot at its own pace.
    Independent,
    /// Members walk in step and arrive together, after this many seconds if a duration is given.
    Synchronised(Option<f64>),
    /// After a snapshot without its cache, members get their slots at once. A change of shape that
    /// was under way goes on, and should take this many more seconds.
    Resumed(Option<f64>),
    /// Members keep their slots, which swing round by this many radians in this time.
    Wheeling { turn: f64, seconds: f64 },
}

impl Transition {
    fn is_sound(self) -> bool {
        match self {
            Self::Independent => true,
            Self::Synchronised(seconds) | Self::Resumed(seconds) => are_moderate(&[&seconds]),
            Self::Wheeling { turn, seconds } => are_moderate(&[&turn, &seconds]),
        }
    }
}

/// The stage of a computation of slots that is spread over several steps.
#[derive(Clone, Debug, Serialize, Deserialize)]
enum LayoutJob {
    Generating(Slots),
    Assigning { slots: Vec<DVec2>, assignment: SlotAssignment, are_new: bool },
}

/// What slot assignment needs to know of the members and the ground.
pub(super) trait SlotContext {
    fn member_points(&self, slots: &[DVec2]) -> Vec<DVec2>;
    fn roles(&self) -> Vec<Option<Part>>;
    /// Convert a point between the formation's frame and the world.
    fn to_world(&self, slot: DVec2) -> DVec2;
    fn to_frame(&self, point: DVec2) -> DVec2;
    /// Moves the slots that lie in walls to open ground.
    fn fit(&self, slots: &mut [DVec2]);
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct SlotLayout {
    pub shape: Shape,
    pub spacing: f64,
    pub looseness: f64,
    /// Each member's slot, in the formation's frame.
    pub slots: Vec<DVec2>,
    /// The slots' bounding box, and their approximate convex hull.
    pub extent: Bounds,
    pub hull: Vec<DVec2>,
    /// The shape's own slots, before any was moved out of a wall.
    ideal_slots: Vec<DVec2>,
    /// The transition of a job that has been requested and has not begun.
    requested: Option<Transition>,
    /// The running job, its transition, and the seconds since the job began.
    job: Option<(LayoutJob, Transition, f64)>,
    change: Option<ShapeChange>,
    /// Some slot has been moved out of a wall.
    is_fitted: bool,
    /// The ideal slots are where a split left the members, and not those of the shape.
    is_kept: bool,
    recovery: Recovery,
}

/// The result of one step's work on the slots.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct LayoutUpdate {
    pub has_assigned_slots: bool,
    pub has_new_shape: bool,
    /// If a change of shape will be late: the member with the longest walk, and the seconds needed.
    pub late: Option<(usize, f64)>,
}

pub(super) fn bids_per_step(member_count: usize) -> usize {
    BASE_BIDS_PER_STEP + BIDS_PER_MEMBER_PAIR * member_count / 2
}

impl SlotLayout {
    pub fn new(shape: Shape, count: usize, settings: &Settings) -> Self {
        let (slots, hull, ideal_slots) = Default::default();
        let mut layout = Self {
            shape,
            spacing: 0.0,
            looseness: 0.0,
            slots,
            extent: Bounds::EMPTY,
            hull,
            ideal_slots,
            requested: None,
            job: None,
            change: None,
            is_fitted: false,
            is_kept: false,
            recovery: Recovery::Lloyd,
        };
        layout.apply_settings(settings);
        let mut slots = layout.shape.slots(count, layout.spacing);
        layout.ideal_slots = layout
            .generate_slots(&mut slots, usize::MAX, settings.radius_or_default().high)
            .unwrap_or_default();
        layout.slots = layout.ideal_slots.clone();
        layout.update_bounds();
        layout
    }

    /// Copies a group's settings, and tells whether they change the shape.
    pub fn apply_settings(&mut self, settings: &Settings) -> bool {
        let before = [self.spacing, self.looseness];
        (self.spacing, self.looseness) =
            (settings.spacing_or_default(Kind::Formation), settings.looseness_or_default());
        self.recovery = settings.recovery_or_default();
        before != [self.spacing, self.looseness]
    }

    /// Whether a layout that was read from a snapshot is one of a group with these settings.
    pub fn is_sound(&self, member_count: usize, settings: &Settings) -> bool {
        let count = self.slots.len();
        let is_job_sound = |(job, transition, elapsed): &(LayoutJob, Transition, f64)| {
            let is_stage_sound = match job {
                LayoutJob::Generating(Slots::Known(slots)) => slots.is_empty(),
                LayoutJob::Generating(Slots::Filling(fill)) => {
                    fill.points().len() >= count && fill.is_sound()
                }
                // A resumed assignment ends in the step in which it starts.
                LayoutJob::Assigning { slots, assignment, .. } => {
                    slots.len() >= count
                        && are_moderate(&[slots])
                        && assignment.is_sound(member_count, slots.len())
                        && !matches!(transition, Transition::Resumed(_))
                }
            };
            is_stage_sound && transition.is_sound() && are_moderate(&[elapsed])
        };
        count >= member_count
            && (self.ideal_slots.is_empty() || self.ideal_slots.len() >= count)
            && are_moderate(&[&self.slots, &self.ideal_slots, &self.extent, &self.hull])
            && self.spacing == settings.spacing_or_default(Kind::Formation)
            && self.looseness == settings.looseness_or_default()
            && self.shape.is_sound()
            && self.requested.is_none_or(Transition::is_sound)
            && self.job.iter().all(is_job_sound)
            && self.change.iter().all(ShapeChange::is_sound)
    }

    pub fn reassigns_slots(&self) -> bool {
        self.recovery == Recovery::Lloyd
    }

    pub fn is_busy(&self) -> bool {
        self.requested.is_some() || self.job.is_some() || self.change.is_some()
    }

    /// Whether no slot has been moved out of a wall.
    pub fn is_undisturbed(&self) -> bool {
        !self.is_fitted
    }

    /// Whether the slots are known, and no walk in step to them is due or under way.
    pub fn is_settled(&self) -> bool {
        !self.ideal_slots.is_empty() && self.change_left().is_none()
    }

    /// Lets the members stay in their present slots, whatever the shape, until `release_slots`.
    pub fn keep_slots(&mut self) {
        (self.ideal_slots, self.is_kept) = (self.slots.clone(), true);
        (self.requested, self.job) = (Some(Transition::Independent), None);
    }

    pub fn release_slots(&mut self) {
        if self.is_kept {
            self.lay_out(Transition::Synchronised(None));
        }
    }

    pub fn is_changing(&self) -> bool {
        self.change.is_some()
    }

    /// The seconds that a change of shape has left; 0 if its duration is not known yet.
    pub fn change_left(&self) -> Option<f64> {
        let running = self.job.as_ref().map(|&(_, transition, elapsed)| (transition, elapsed));
        match self.requested.map(|transition| (transition, 0.0)).or(running) {
            Some((
                Transition::Synchronised(Some(seconds))
                | Transition::Resumed(Some(seconds))
                | Transition::Wheeling { seconds, .. },
                elapsed,
            )) => Some(seconds - elapsed),
            Some((Transition::Synchronised(None), _)) => Some(0.0),
            _ => self.change.as_ref().map(ShapeChange::time_left),
        }
    }

    /// Cancels any job or change of shape, and generates the shape's slots anew.
    pub fn lay_out(&mut self, transition: Transition) {
        self.ideal_slots.clear();
        self.is_kept = false;
        self.refit(transition);
    }

    /// Cancels any job or change of shape, and fits the slots to the ground anew.
    pub fn refit(&mut self, transition: Transition) {
        self.slots = (0..self.slots.len()).map(|member| self.offset(member, 0.0)).collect();
        let dropped = self.requested.or(self.job.take().map(|(_, transition, _)| transition));
        let was_change = self.change.take().map(|_| Transition::Synchronised(None));
        self.requested = [Some(transition), dropped, was_change]
            .into_iter()
            .flatten()
            .find(|candidate| {
                !matches!(candidate, Transition::Independent | Transition::Resumed(None))
            })
            .or(Some(transition));
    }

    /// Each item is a present member: `Ok` with its former index, or `Err` with a newcomer's
    /// offset.
    pub fn remap_members(&mut self, members: impl Iterator<Item = Result<usize, DVec2>>) {
        self.refit(Transition::Independent);
        self.slots = members
            .map(|member| member.map_or_else(|offset| offset, |earlier| self.slots[earlier]))
            .collect();
        self.ideal_slots.clear();
    }

    pub fn add(&mut self, offset: DVec2) {
        if self.change.is_some() || self.job.is_some() || self.requested.is_none() {
            self.refit(Transition::Independent);
        }
        self.slots.push(offset);
        self.ideal_slots.clear();
    }

    /// Where a member should be in the formation's frame, `seconds_ahead` from now.
    #[inline]
    pub fn offset(&self, member: usize, seconds_ahead: f64) -> DVec2 {
        let slot = self.slots[member];
        self.change.as_ref().map_or(slot, |change| change.offset(member, slot, seconds_ahead))
    }

    /// The assignment that the next step will go on with.
    pub fn running_assignment(&mut self) -> Option<&mut SlotAssignment> {
        match &mut self.job {
            Some((LayoutJob::Assigning { assignment, .. }, ..)) => Some(assignment),
            _ => None,
        }
    }

    /// Starts to assign the present slots again.
    pub fn reassign(&mut self, slot_context: &impl SlotContext) {
        if self.reassigns_slots() && !self.is_busy() {
            self.job = Some((
                self.start_assignment(self.slots.clone(), false, slot_context),
                Transition::Independent,
                0.0,
            ));
        }
    }

    /// Does one step's share of the job. No change of shape is faster than `hurry_speed`.
    pub fn advance(
        &mut self,
        slot_context: &impl SlotContext,
        traits: &Traits,
        hurry_speed: f64,
        dt: f64,
    ) -> LayoutUpdate {
        self.change.take_if(|change| change.advance(dt));
        let limits = [traits.speed, hurry_speed, traits.acceleration];
        if let Some(Transition::Wheeling { turn, seconds }) = self.requested
            && !self.ideal_slots.is_empty()
        {
            return self.start_wheel(slot_context, [turn, seconds], limits);
        }
        if let Some(transition) = self.requested.take() {
            let slots = if self.ideal_slots.is_empty() {
                self.shape.slots(self.slots.len(), self.spacing)
            } else {
                Slots::Known(Vec::new())
            };
            self.job = Some((LayoutJob::Generating(slots), transition, 0.0));
        }
        let Some((mut job, transition, elapsed)) = self.job.take() else {
            return LayoutUpdate::default();
        };
        if let LayoutJob::Generating(slots) = &mut job {
            if self.ideal_slots.is_empty() {
                let samples =
                    BASE_SAMPLES_PER_STEP + SAMPLES_PER_MEMBER_PAIR * self.slots.len() / 2;
                self.ideal_slots =
                    self.generate_slots(slots, samples, traits.radius).unwrap_or_default();
            }
            if !self.ideal_slots.is_empty() {
                let mut slots = self.ideal_slots.clone();
                slot_context.fit(&mut slots);
                self.is_fitted = slots != self.ideal_slots;
                job = self.start_assignment(slots, true, slot_context);
            }
        }
        let mut update = LayoutUpdate::default();
        if let LayoutJob::Assigning { slots, assignment, are_new } = &mut job {
            let bids = bids_per_step(slots.len());
            let mut is_over = !self.reassigns_slots() || assignment.run(bids);
            while !is_over && matches!(transition, Transition::Resumed(_)) {
                is_over = assignment.run(bids);
            }
            // Members that walk independently start towards a guess, and do not wait for the
            // auction.
            if is_over || (*are_new && transition == Transition::Independent) {
                let assigned = if self.reassigns_slots() {
                    assignment.slot_of_member.iter().map(|&slot| slots[slot]).collect()
                } else {
                    slots.clone()
                };
                update = self.adopt(assigned, std::mem::take(are_new), slot_context);
            }
            if is_over {
                match transition {
                    Transition::Independent | Transition::Resumed(None) => {}
                    Transition::Synchronised(duration) => {
                        update.late =
                            self.start_change(slot_context, 0.0, duration, elapsed, limits)
                    }
                    Transition::Wheeling { seconds, .. } => {
                        update.late =
                            self.start_change(slot_context, 0.0, Some(seconds), elapsed, limits)
                    }
                    // A resumed change that is late was reported before the snapshot.
                    Transition::Resumed(Some(left)) => {
                        self.start_change(
                            slot_context,
                            0.0,
                            (left > 0.0).then_some(left),
                            elapsed,
                            limits,
                        );
                    }
                }
                return update;
            }
        }
        self.job = Some((job, transition, elapsed + dt));
        update
    }

    /// The shape's slots, or none while a fill is unfinished. Looseness spreads and jitters the
    /// slots.
    fn generate_slots(&self, slots: &mut Slots, samples: usize, radius: f64) -> Option<Vec<DVec2>> {
        let slots = match slots {
            Slots::Known(slots) => &slots[..],
            Slots::Filling(fill) => fill.run(samples).then(|| fill.points())?,
        };
        let scale = 1.0 + LOOSE_EXPANSION_SHARE * self.looseness;
        let max_jitter = self.looseness * (scale * self.spacing / 2.0 - 1.15 * radius).max(0.0);
        let jittered = |(&slot, index): (&DVec2, u64)| {
            let mut random = Random::keyed(&[index]);
            slot * scale
                + plane::cap(dvec2(random.between(-1.3, 1.3), random.between(-1.3, 1.3)), 1.0)
                    * max_jitter
        };
        Some(slots.iter().zip(0..).map(jittered).collect())
    }

    fn start_assignment(
        &self,
        slots: Vec<DVec2>,
        are_new: bool,
        slot_context: &impl SlotContext,
    ) -> LayoutJob {
        let slot_points: Vec<DVec2> =
            slots.iter().map(|&slot| slot_context.to_world(slot)).collect();
        let assignment = SlotAssignment::new(
            &slot_context.member_points(&self.slots),
            &slot_context.roles(),
            [&slots, &slot_points],
            self.spacing,
        );
        LayoutJob::Assigning { slots, assignment, are_new }
    }

    fn adopt(
        &mut self,
        assigned: Vec<DVec2>,
        are_new: bool,
        slot_context: &impl SlotContext,
    ) -> LayoutUpdate {
        let cost = |slots: &[DVec2]| -> f64 {
            slot_context
                .member_points(&self.slots)
                .iter()
                .zip(slots)
                .map(|(&point, &slot)| point.distance_squared(slot_context.to_world(slot)))
                .sum()
        };
        let before = self.extent;
        if are_new
            || cost(&self.slots) - cost(&assigned)
                > MIN_SAVING_SQUARE_SPACINGS * self.spacing * self.spacing
        {
            self.slots = assigned;
        }
        if are_new {
            self.update_bounds();
        }
        LayoutUpdate {
            has_assigned_slots: true,
            has_new_shape: (self.extent.size() - before.size()).abs().max_element()
                > self.spacing / 2.0,
            late: None,
        }
    }

    fn start_wheel(
        &mut self,
        slot_context: &impl SlotContext,
        [turn, seconds]: [f64; 2],
        limits: [f64; 3],
    ) -> LayoutUpdate {
        let before = self.slots.clone();
        slot_context.fit(&mut self.slots);
        (self.requested, self.is_fitted) = (None, self.is_fitted || self.slots != before);
        let late = self.start_change(slot_context, turn, Some(seconds), 0.0, limits);
        LayoutUpdate { has_assigned_slots: true, has_new_shape: false, late }
    }

    fn start_change(
        &mut self,
        slot_context: &impl SlotContext,
        turn: f64,
        duration: Option<f64>,
        elapsed: f64,
        limits: [f64; 3],
    ) -> Option<(usize, f64)> {
        let from: Vec<DVec2> = slot_context
            .member_points(&self.slots)
            .into_iter()
            .map(|point| slot_context.to_frame(point))
            .collect();
        let (change, member) = ShapeChange::new(
            from,
            &self.slots,
            turn,
            duration.map(|duration| duration - elapsed),
            limits,
        );
        let total = elapsed + self.change.insert(change).duration;
        duration.filter(|&duration| total > duration + 1e-6).map(|_| (member, total))
    }

    fn update_bounds(&mut self) {
        self.extent = Bounds::of(self.slots.iter().copied().chain([DVec2::ZERO]));
        let farthest = |k: u32| {
            let direction = plane::direction(
                std::f64::consts::TAU * (f64::from(k) + 0.5) / f64::from(HULL_CORNER_COUNT),
            );
            let projections = self.slots.iter().map(|&slot| (slot.dot(direction), slot));
            Some(projections.reduce(|a, b| if b.0 > a.0 { b } else { a })?.1)
        };
        self.hull = (0..HULL_CORNER_COUNT).filter_map(farthest).collect();
        self.hull.dedup();
    }
}
