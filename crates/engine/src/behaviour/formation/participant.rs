//! A formation as the traffic between formations sees it.

use muster_nav::{Mesh, Terrain};
use serde::{Deserialize, Serialize};

use super::frame::Formation;
use super::outline::Outline;
use super::slot_context::span_of;
use super::sweep::Sweep;
use super::trajectory::FrameState;
use crate::goal::FormationGoal;
use crate::state::{AgentView, GroupState, Pose};
use crate::types::GroupId;

/// A formation's trajectory is planned round another's bodies and this margin.
const OBSTACLE_MARGIN_SPACINGS: f64 = 0.3;

/// Another formation, as an obstacle to this one's trajectory.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Bypassed {
    id: GroupId,
    pose: Pose,
    pub outline: Outline,
    pub span: [f64; 2],
}

pub(super) struct Participant<'a> {
    pub id: GroupId,
    pub formation: &'a mut Formation,
    pub mesh: &'a Mesh,
    pub speed: f64,
    pub is_under_way: bool,
    /// The formation patrols or follows, and so may never leave another's way.
    pub is_endless: bool,
    /// The group that it marches on.
    enemy: Option<GroupId>,
    radius: f64,
    span: [f64; 2],
}

impl<'a> Participant<'a> {
    pub fn new(
        formation: &'a mut Formation,
        (agents, group): (AgentView<'_>, &GroupState),
        goal: &FormationGoal,
        terrain: &'a Terrain,
    ) -> Self {
        let (mesh, is_under_way) =
            (terrain.current(group.traits.mesh), formation.is_under_way(goal));
        let (speed, radius, span) =
            (group.traits.speed, group.traits.radius, span_of(agents, group));
        Self {
            id: group.id,
            formation,
            mesh,
            speed,
            is_under_way,
            is_endless: goal.is_endless(),
            enemy: goal.enemy(),
            radius,
            span,
        }
    }

    #[inline]
    pub fn size(&self) -> f64 {
        self.formation.layout.extent.size().length() + self.formation.layout.spacing
    }

    #[inline]
    pub fn shares_storey(&self, other: &Self) -> bool {
        self.span[0] < other.span[1] && other.span[0] < self.span[1]
    }

    /// Whether the two are bound for a fight, and so do not keep out of each other's way.
    #[inline]
    pub fn is_in_battle_with(&self, other: &Self) -> bool {
        self.enemy == Some(other.id)
            || other.enemy == Some(self.id)
            || (self.enemy.is_some() && other.enemy.is_some())
    }

    /// The frame after this long at full pace.
    pub fn frame_in(&self, seconds: f64) -> FrameState {
        let trajectory = self.formation.trajectory.as_ref().filter(|_| self.is_under_way);
        trajectory.map_or(self.formation.frame, |trajectory| trajectory.frame_in(seconds))
    }

    #[inline]
    pub fn sweep(&self) -> Option<&Sweep> {
        self.formation.sweep.as_ref()
    }

    /// Replaces a sweep that is out of date, and tells whether it was.
    pub fn renew_sweep(&mut self) -> bool {
        let is_stale =
            !self.sweep().is_some_and(|it| it.is_current(self.formation, self.is_under_way));
        if is_stale {
            self.formation.sweep = Some(Sweep::new(self.formation, self.is_under_way, self.speed));
        }
        is_stale
    }

    /// Tells whether the sweep's outlines are new.
    pub fn fill_sweep(&mut self) -> bool {
        let mut sweep = self.formation.sweep.take();
        let is_new = sweep.as_mut().is_some_and(|it| it.fill(self.formation));
        self.formation.sweep = sweep;
        is_new
    }

    /// False if the two cannot meet head on.
    pub fn may_oppose(&self, other: &Self) -> bool {
        self.sweep().zip(other.sweep()).is_some_and(|(own, theirs)| own.may_oppose(theirs))
    }

    /// The last outline that the formation reaches in this time at full pace.
    pub fn outline_in(&self, seconds: f64) -> usize {
        self.sweep().map_or(0, |it| it.index_in(self.formation, seconds))
    }

    /// The time at full pace to an outline of the sweep; 0 for one that is behind.
    #[inline]
    pub fn seconds_to(&self, outline: usize) -> f64 {
        let both = self.sweep().zip(self.formation.trajectory.as_ref());
        both.map_or(0.0, |(sweep, trajectory)| (sweep.time_of(outline) - trajectory.clock).max(0.0))
    }

    #[inline]
    pub fn halt_before(&mut self, outline: usize) {
        let clock = self.sweep().map(|it| it.time_of(outline.saturating_sub(1)));
        let old = self.formation.halt_clock;
        self.formation.halt_clock = old.zip(clock).map(|(a, b)| a.min(b)).or(old).or(clock);
    }

    fn is_at(&self, frame: FrameState, pose: Pose) -> bool {
        frame.pose.centre.distance(pose.centre) < 0.5 * self.formation.layout.spacing
    }

    /// Has one formation plan round another, unless it has already: round the place where the other
    /// is, or with `is_at_end` where its march ends.
    pub fn bypass(all: &mut [Self], own: usize, other: usize, is_at_end: bool) {
        let (other, bypassed) = (&all[other], &all[own].formation.bypassed);
        let frame = other.frame_in(if is_at_end { f64::MAX } else { 0.0 });
        if bypassed.iter().any(|known| known.id == other.id && other.is_at(frame, known.pose)) {
            return;
        }
        let layout = &other.formation.layout;
        let extent = layout.extent.grown(other.radius + OBSTACLE_MARGIN_SPACINGS * layout.spacing);
        let new = Bypassed {
            id: other.id,
            pose: frame.pose,
            outline: other.formation.outline(frame, extent),
            span: other.span,
        };
        all[own].formation.bypassed.push(new);
        all[own].formation.needs_plan = true;
    }

    /// Drops the places that the bypassed formations have left.
    pub fn forget_bypassed(all: &mut [Self], own: usize) {
        let mut bypassed = std::mem::take(&mut all[own].formation.bypassed);
        bypassed.retain(|known| {
            let other = all.binary_search_by_key(&known.id, |it| it.id).map(|index| &all[index]);
            other.is_ok_and(|other| {
                [0.0, f64::MAX].iter().any(|&time| other.is_at(other.frame_in(time), known.pose))
            })
        });
        all[own].formation.bypassed = bypassed;
    }
}
