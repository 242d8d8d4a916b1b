//! Squads: formations that last for one order, made of agents who stay members of their own groups.

use muster_geom::plane;

use super::World;
use super::orders::Cast;
use crate::behaviour::interface::Change;
use crate::goal::Task;
use crate::spec::{Kind, Settings, Shape, Verb};
use crate::state::{GroupState, Pose};
use crate::types::GroupId;

impl World {
    /// The index of a squad of just these walkers, in this shape. `rows` must be sorted, and not empty.
    pub(super) fn squad_of(&mut self, rows: &[usize], shape: &Shape, verb: &Verb) -> usize {
        self.thin_out_squads();
        let is_theirs =
            |it: &GroupState| it.is_squad && it.members == rows && it.shape.as_ref() == Some(shape);
        if let Some(index) = self.state.groups.all.iter().position(is_theirs) {
            return index;
        }
        let (agents, groups) = (&self.state.agents, &mut self.state.groups);
        let each = agents.traits.distinct_runs(rows);
        let traits = each.fold(agents.traits[rows[0]], |all, one| all.combined_with(one));
        let (id, index) = (GroupId(groups.next_id), groups.all.len());
        groups.next_id += 1;
        let settings = Settings::new().radius(traits.radius).length(traits.length);
        let squad =
            GroupState { is_squad: true, ..GroupState::new(id, Kind::Formation, settings, traits) };
        self.insert_group(GroupState { shape: Some(shape.clone()), ..squad });
        // A squad forms up facing its goal, so that it need not wheel as well.
        let pose = self.pose_of(rows);
        let first_stop =
            if let Verb::Go(go) = verb { go.via.first().copied().or(go.to) } else { None };
        let ahead = first_stop.and_then(|stop| (stop.xy() - pose.centre).try_normalize());
        let pose = Pose { heading: ahead.map_or(pose.heading, plane::angle_of), ..pose };
        self.replace_members(index, rows.to_vec());
        self.notify(index, Change::MembersJoined { former_rows: &[], pose, were_at_rest: false });
        index
    }

    /// Divides a cast into its walkers, in the order of their rows, and its flyers.
    pub(super) fn walkers_and_flyers(&self, cast: Cast<'_>) -> (Vec<usize>, Vec<usize>) {
        let (mut walkers, flyers): (Vec<usize>, Vec<usize>) =
            cast.rows.iter().partition(|&&row| !self.state.agents.traits[row].flies());
        walkers.sort_unstable();
        walkers.dedup();
        (walkers, flyers)
    }

    /// Those who have got other tasks leave their squads, and a squad that has lost everyone ends.
    pub(super) fn thin_out_squads(&mut self) {
        for index in (0..self.state.groups.all.len()).rev() {
            let squad = &self.state.groups.all[index];
            if !squad.is_squad {
                continue;
            }
            let stays = |&row: &usize| matches!(self.goals.tasks[row].unalarmed(), Task::InSquad(id) if *id == squad.id);
            let (members, count) =
                (Vec::from_iter(squad.members.iter().copied().filter(stays)), squad.members.len());
            let left = Vec::from_iter((0..count).filter(|&member| !stays(&squad.members[member])));
            self.replace_members(index, members);
            if left.len() == count {
                self.delete_group(index);
            } else if !left.is_empty() {
                self.notify(index, Change::MembersLeft(&left));
            }
        }
    }
}
