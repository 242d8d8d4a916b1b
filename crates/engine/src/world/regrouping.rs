//! Orders that move agents from one group to another, or to a part of their own formation.

use muster_geom::{Bounds, DVec2, Invalid, plane};

use super::World;
use crate::behaviour::interface::Change;
use crate::spec::{Kind, Part};
use crate::state::{Pose, State};
use crate::types::{Error, GroupId};

impl World {
    pub(super) fn give_role(&mut self, rows: &[usize], part: Option<Part>) -> Result<(), Error> {
        let groups = self.groups_of(rows)?;
        if groups.iter().any(|&group| self.state.groups.all[group].kind != Kind::Formation) {
            let remedy = "remove the order, or make the group a formation";
            return Err(
                Invalid::new("role", "only a formation's members have roles", remedy).into()
            );
        }
        rows.iter().for_each(|&row| self.state.agents.role[row] = part);
        groups.into_iter().for_each(|group| self.notify(group, Change::RolesChanged));
        Ok(())
    }

    pub(super) fn split(
        &mut self,
        rows: &[usize],
        into: GroupId,
        count: usize,
        part: Part,
    ) -> Result<(), Error> {
        let pose = self.pose_of(rows);
        let offset = |row: usize| pose.offset_of(self.state.agents.point(row));
        let extent = Bounds::of(rows.iter().map(|&row| offset(row)));
        let mut ranked: Vec<(f64, usize)> =
            rows.iter().map(|&row| (part.rank(offset(row), extent), row)).collect();
        ranked.sort_by(|a, b| a.0.total_cmp(&b.0));
        self.transfer(&ranked.iter().take(count).map(|&(_, row)| row).collect::<Vec<_>>(), into)
    }

    pub(super) fn transfer(&mut self, rows: &[usize], into: GroupId) -> Result<(), Error> {
        let (target, sources) = (self.state.groups.index_of(into)?, self.groups_of(rows)?);
        let (pose, group) = (self.pose_of(rows), &self.state.groups.all[target]);
        let is_at_rest = |&row: &usize| {
            let formation = self.behaviours.formation.get(self.state.agents.group[row]);
            self.goals.tasks[row].is_with_group() && formation.is_some_and(|it| it.is_at_rest())
        };
        let were_at_rest = sources.len() == 1 && rows.iter().all(is_at_rest);
        let mut members = [&group.members, rows].concat();
        members.sort_unstable();
        members.dedup();
        if rows.iter().any(|&row| self.state.agents.traits[row].flies() != group.traits.flies()) {
            let remedy = "name a group that flies if this one does, and else one on the ground";
            let cause = "flyers and walkers cannot join each other";
            return Err(Invalid::new("into", cause, remedy).into());
        }
        group.shape.iter().try_for_each(|shape| shape.check(members.len(), group.traits.radius))?;
        for &row in rows {
            self.state.agents.group[row] = into;
            self.assign(row, self.goals.member_task(into, self.state.time));
        }
        let former_rows = &self.replace_members(target, members);
        self.notify(target, Change::MembersJoined { former_rows, pose, were_at_rest });
        for source in sources.into_iter().filter(|&source| source != target) {
            let group = &self.state.groups.all[source];
            let stays = |&row: &usize| self.state.agents.group[row] == group.id;
            let former_rows = &self
                .replace_members(source, group.members.iter().copied().filter(stays).collect());
            self.notify(source, Change::MembersSplitOff { former_rows });
        }
        self.update_meshes()
    }

    /// Returns the rows of the group's former members.
    pub(super) fn replace_members(&mut self, group: usize, sorted_rows: Vec<usize>) -> Vec<usize> {
        let State { groups, agents, .. } = &mut self.state;
        let former_rows = std::mem::replace(&mut groups.all[group].members, sorted_rows);
        groups.all[group].update_traits(agents);
        former_rows
    }

    /// The indices of these agents' groups.
    pub(super) fn groups_of(&self, rows: &[usize]) -> Result<Vec<usize>, Error> {
        let group_of = |&row: &usize| self.state.groups.index_of(self.state.agents.group[row]);
        let mut groups = rows.iter().map(group_of).collect::<Result<Vec<_>, _>>()?;
        groups.sort_unstable();
        groups.dedup();
        Ok(groups)
    }

    /// The agents' centre, and the heading of their formation, or else their mean heading.
    pub(super) fn pose_of(&self, rows: &[usize]) -> Pose {
        let agents = self.state.agents.view();
        let formation =
            rows.first().and_then(|&row| self.behaviours.formation.get(agents.group(row)));
        let mean_heading =
            || plane::angle_of(rows.iter().map(|&row| agents.forward(row)).sum::<DVec2>());
        let heading = formation.map_or_else(mean_heading, |formation| formation.heading());
        Pose { centre: agents.mean_point(rows), heading }
    }
}
