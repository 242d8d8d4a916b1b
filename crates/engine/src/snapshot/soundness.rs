//! What must hold of a snapshot, so that its world can take a step.
//!
//! The checksum catches damage. These checks catch what a faulty or forged writer gets wrong. Each
//! type in the cache checks itself in a method named `is_sound`.

use std::collections::BTreeSet;
use std::sync::Arc;

use muster_geom::moderate::{Moderate, are_moderate, are_shares};
use muster_nav::internal::counter_has_room;

use super::core::{
    AgentColumns, AgentExtras, AgentStatus, Core, Duty, StoredFormation, StoredGroup,
};
use super::orders::StoredProgress;
use crate::spec::{Kind, Shape};
use crate::state::{Control, GroupState};
use crate::types::SnapshotError;
use crate::world::World;

/// Thousands of years.
const MAX_TIME_SECONDS: f64 = 1e12;

pub(super) fn unreadable(part: &str) -> SnapshotError {
    SnapshotError::Unreadable(format!("its {part} cannot be so"))
}

/// The name of the first check that fails. Each check may rely on those before it.
fn first_failure<const N: usize>(
    checks: [(&'static str, &dyn Fn() -> bool); N],
) -> Option<&'static str> {
    checks.into_iter().find(|(_, holds)| !holds()).map(|(part, _)| part)
}

fn are_speeds(amounts: &[f64; 3]) -> bool {
    amounts.iter().all(|&amount| amount > 0.0 && amount.is_moderate())
}

fn is_clock_sound(time: f64, counts: [u64; 2]) -> bool {
    time.abs() <= MAX_TIME_SECONDS && counts.into_iter().all(counter_has_room)
}

impl AgentColumns<'_> {
    fn are_sound(&self) -> bool {
        [&self.position, &self.velocity].iter().all(|column| column.is_moderate())
            && [&self.heading, &self.pitch, &self.roll, &self.phase]
                .iter()
                .all(|it| it.is_moderate())
            && self.seed.iter().copied().all(counter_has_room)
    }
}

impl Core<'_> {
    /// The first part whose numbers or indices cannot be.
    pub(super) fn unsound_part(&self) -> Option<&'static str> {
        first_failure([
            ("clock", &|| is_clock_sound(self.time, [self.step_count, self.order_count])),
            ("columns", &|| {
                self.agents.have_length(self.statuses.len()) && self.agents.are_sound()
            }),
            ("agents", &|| self.statuses.iter().all(|status| self.is_status_sound(status))),
            ("groups", &|| {
                self.groups.is_sorted_by(|a, b| a.id < b.id)
                    && self.groups.iter().all(|group| self.is_group_sound(group))
            }),
        ])
    }

    fn has_order(&self, index: u32) -> bool {
        (index as usize) < self.orders.len()
    }

    fn is_status_sound(&self, status: &AgentStatus) -> bool {
        let are_sound = |AgentExtras {
                             own_speeds,
                             alarm,
                             tiles,
                             crossing,
                             jam,
                             control,
                             perch,
                             ..
                         }: &AgentExtras| {
            own_speeds.iter().all(are_speeds)
                && control.is_none_or(|it| Control::from(it).is_sound())
                && are_shares(crossing.map(|it| it.share).into_iter().chain([*alarm]))
                && are_moderate(&[jam, perch, &tiles.as_ref().map(|tiles| tiles.origin)])
                && crossing.iter().all(|it| are_moderate(&[&it.from, &it.to]))
        };
        (status.body as usize) < self.bodies.len()
            && !matches!(status.duty, Duty::Own(index) if !self.has_order(index))
            && status.progress.iter().all(is_progress_sound)
            && status.extras.as_deref().is_none_or(are_sound)
    }

    fn is_group_sound(&self, group: &StoredGroup) -> bool {
        let is_sound = |it: &StoredFormation| {
            are_moderate(&[&it.centre, &it.heading, &it.change_left])
                && are_shares([it.flow, it.pace])
                && it.start.is_none_or(|(centre, heading, flow)| {
                    are_moderate(&[&centre, &heading]) && are_shares([flow])
                })
                && it.passing_lines.iter().all(|line| {
                    are_moderate(&[&line.middle, &line.half_length, &line.half_width])
                        && line.normal.is_normalized()
                })
        };
        group.facing.is_moderate()
            && group.seeds.is_sorted()
            && group.formation.is_some() == (group.kind == Kind::Formation)
            && group.formation.iter().all(is_sound)
            && group.order.iter().all(|(index, it)| self.has_order(*index) && is_progress_sound(it))
            && group.spawner.iter().all(|spawner| {
                spawner.start.abs() <= MAX_TIME_SECONDS
                    && spawner.group.kind == group.kind
                    && spawner.order.is_none_or(|index| self.has_order(index))
            })
    }
}

fn is_progress_sound(progress: &StoredProgress) -> bool {
    are_moderate(&[&progress.goal, &progress.spot, &progress.offset, &progress.deadline])
}

impl World {
    /// The first part that cannot be as it is.
    pub(super) fn unsound_part(&self) -> Option<&'static str> {
        let state = &self.state;
        first_failure([
            ("clock", &|| is_clock_sound(state.time, [state.step_count, state.order_count])),
            ("columns", &|| self.are_columns_sound()),
            ("agents", &|| state.agents.traits.iter().all(|it| it.is_sound(&state.terrain))),
            ("groups", &|| self.are_groups_sound()),
            ("orders", &|| self.are_orders_sound() && state.cues.are_sound()),
            ("behaviours", &|| self.behaviours.each().all(|it| it.is_sound(state.context(0.0)))),
        ])
    }

    fn are_columns_sound(&self) -> bool {
        let (agents, count) = (&self.state.agents, self.state.agents.len());
        agents.is_sound()
            && AgentColumns::of(agents).are_sound()
            && (0..count).filter_map(|row| agents.own_speeds.get(row)).all(are_speeds)
            && (0..count).filter_map(|row| agents.control.get(row)).all(Control::is_sound)
            && agents.view().actors().all(|(_, it)| it.is_sound(&self.state.action_names))
            && self.paths.are_sound(count)
            && self.goals.has_sound_tasks(count)
            && self.solver.is_sound(count)
    }

    /// Many agents share an order, which is checked once.
    fn are_orders_sound(&self) -> bool {
        let of_groups = self.state.groups.all.iter().map(|group| &group.order);
        let (queued, mut seen) = (self.state.queue.iter().map(|it| &it.order), BTreeSet::new());
        (of_groups.chain(&self.state.agents.order).flatten().chain(queued))
            .all(|order| !seen.insert(Arc::as_ptr(order)) || order.is_sound())
    }

    /// Each agent is a member of its own group and of no other, and each group has its kind of goal.
    fn are_groups_sound(&self) -> bool {
        let (groups, agents) = (&self.state.groups, &self.state.agents);
        let is_of = |group: &GroupState, row: usize, has_fallen: bool| {
            if group.is_squad {
                return row < agents.len() && !has_fallen && group.kind == Kind::Formation;
            }
            agents.group.get(row) == Some(&group.id) && agents.view().has_fallen(row) == has_fallen
        };
        let is_sound = |group: &GroupState| {
            group.members.is_sorted_by(|a, b| a < b)
                && group.fallen.is_sorted_by(|a, b| a < b)
                && group.members.iter().all(|&row| is_of(group, row, false))
                && group.fallen.iter().all(|&row| is_of(group, row, true))
                && group.settings.check(group.kind).is_ok()
                && group.shape.iter().all(Shape::is_sound)
                && group.facing.is_moderate()
                && group.traits.is_sound(&self.state.terrain)
                && group.spawner.iter().all(|spawner| spawner.is_sound())
                && counter_has_room(group.first_seed.max(group.next_seed))
                && self.goals.of_group[&group.id].is_sound(group.kind)
        };
        groups.all.iter().map(|group| &group.id).eq(self.goals.of_group.keys())
            && groups.all.last().is_none_or(|last| last.id.number() < groups.next_id)
            && groups.all.iter().all(is_sound)
            && groups
                .all
                .iter()
                .filter(|it| !it.is_squad)
                .map(|it| it.members.len() + it.fallen.len())
                .sum::<usize>()
                == agents.len()
    }
}
