//! Attack-moves: agents that stop for whoever of a group comes within their range.

use std::collections::BTreeMap;

use rstar::RTree;
use rstar::primitives::GeomWithData;

use super::World;
use crate::spec::StopFor;
use crate::state::Watch;
use crate::types::{Event, EventKind};

/// All agents look round in the same step, and so share one search tree for each group.
const STEPS_PER_LOOK: u64 = 3;

impl World {
    /// Gives agents the lookout of their new order, or none.
    pub(super) fn set_lookout(&mut self, rows: &[usize], stop_for: Option<StopFor>) {
        let watch = stop_for.map(|StopFor { group, range }| Watch { group, range, sighted: None });
        for &row in rows {
            if watch.is_some() || self.state.agents.control.get(row).is_some() {
                self.change_control(row, |control| control.watch = watch);
            }
        }
    }

    pub(super) fn look_out(&mut self) {
        if !self.state.step_count.is_multiple_of(STEPS_PER_LOOK) {
            return;
        }
        let (agents, groups) = (&self.state.agents, &self.state.groups);
        let (mut trees, mut changes) = (BTreeMap::new(), Vec::new());
        let is_present = |&row: &usize| !(agents.is_lifted(row) || agents.view().has_fallen(row));
        for row in agents.control.rows() {
            let Some(watch) = agents.control.get(row).and_then(|control| control.watch) else {
                continue;
            };
            let is_in_range = |&other: &usize| {
                is_present(&row) && agents.xyz(row).distance(agents.xyz(other)) <= watch.range
            };
            let kept = watch
                .sighted
                .and_then(|id| agents.row_of(id).ok())
                .filter(is_present)
                .filter(is_in_range);
            let sighted = kept.or_else(|| {
                let tree = trees.entry(watch.group).or_insert_with(|| {
                    let members = groups
                        .get(watch.group)
                        .into_iter()
                        .flat_map(|it| it.members.iter().copied());
                    let entry = |row: usize| GeomWithData::new(agents.position[row], row);
                    RTree::bulk_load(members.filter(is_present).map(entry).collect())
                });
                let mut nearest =
                    tree.nearest_neighbor_iter(agents.position[row]).map(|entry| entry.data);
                nearest.find(|&other| other != row).filter(is_in_range)
            });
            let sighted = sighted.map(|other| agents.id[other]);
            changes.extend((sighted != watch.sighted).then_some((row, Watch { sighted, ..watch })));
        }
        for (row, watch) in changes {
            self.change_control(row, |control| control.watch = Some(watch));
            self.start_or_stop(row);
            let event =
                Event { other: watch.sighted, ..self.state.agents.event(row, EventKind::Sighted) };
            self.events.extend(watch.sighted.map(|_| event));
        }
    }
}
