//! The `land` order, as far as it is a goal. The flock behaviour finds the spots and flies to them.

use super::mission::Mission;
use super::steering::Steering;
use super::task::Task;
use crate::types::EventKind;

impl Steering<'_> {
    /// The mission of a flyer that has an order of its own.
    pub fn own_mission_mut(&mut self, row: usize) -> Option<&mut Mission> {
        let Task::InSwarm(task) = &mut self.tasks[row] else { return None };
        task.own_mission.as_deref_mut()
    }

    /// Ends a flyer's `land` order: it sits on a spot, or has found none. Reports that once.
    pub fn end_landing(&mut self, row: usize, has_landed: bool) {
        let Some(progress) = self.tasks[row].swarm_progress_mut() else { return };
        if !progress.is_done || (progress.is_blocked && has_landed) {
            (progress.is_done, progress.is_blocked) = (true, !has_landed);
            self.report(row, if has_landed { EventKind::Arrived } else { EventKind::Blocked });
        }
    }
}
