//! Orders that move agents from one group to another, or to a part of their own.

use muster_geom::{Bounds, DVec2, plane};

use super::World;
use crate::formation::Pose;
use crate::{Error, GroupId, Invalid, Part};

impl World {
    pub(super) fn give_role(&mut self, rows: &[usize], part: Option<Part>) -> Result<(), Error> {
        let groups = self.groups_of(rows)?;
        if groups.iter().any(|&group| self.groups.all[group].formation.is_none()) {
            return Err(Invalid::new(
                "role",
                "only a formation's members have roles",
                "remove the order, or make the group a formation",
            )
            .into());
        }
        rows.iter().for_each(|&row| self.agents.role[row] = part);
        groups.into_iter().for_each(|group| {
            self.groups.all[group].formation.iter_mut().for_each(|formation| formation.reform())
        });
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
        let offset = |row: usize| pose.offset_of(self.agents.point(row));
        let extent = Bounds::of(rows.iter().map(|&row| offset(row)));
        let mut ranked: Vec<(f64, usize)> =
            rows.iter().map(|&row| (part.rank(offset(row), extent), row)).collect();
        ranked.sort_by(|a, b| a.0.total_cmp(&b.0));
        self.transfer(&ranked.iter().take(count).map(|&(_, row)| row).collect::<Vec<_>>(), into)
    }

    pub(super) fn transfer(&mut self, rows: &[usize], into: GroupId) -> Result<(), Error> {
        let (target, sources) = (self.groups.index_of(into)?, self.groups_of(rows)?);
        let mut members = [&self.groups.all[target].members, rows].concat();
        members.sort_unstable();
        members.dedup();
        let (pose, group) = (self.pose_of(rows), &mut self.groups.all[target]);
        if rows.iter().any(|&row| self.agents.traits[row].flies() != group.traits.flies()) {
            let remedy = "name a group that flies if this one does, and else one on the ground";
            return Err(
                Invalid::new("into", "flyers and walkers cannot join each other", remedy).into()
            );
        }
        if let Some(formation) = &mut group.formation {
            formation.shape().check(members.len(), group.traits.radius)?;
            if group.members.is_empty() {
                formation.stand(pose);
            }
        }
        for &row in rows {
            self.agents.group[row] = into;
            self.agents.assign(row, group.task(self.time));
        }
        group.set_members(members, &self.agents);
        group.formation.iter_mut().for_each(|formation| formation.reform());
        for source in sources.into_iter().filter(|&source| source != target) {
            let group = &mut self.groups.all[source];
            let rest: Vec<usize> = group
                .members
                .iter()
                .copied()
                .filter(|&row| self.agents.group[row] == group.id)
                .collect();
            let centre = plane::mean(rest.iter().map(|&row| self.agents.point(row)));
            group.set_members(rest, &self.agents);
            group.formation.iter_mut().for_each(|formation| formation.regroup_at(centre));
        }
        self.find_meshes()
    }

    /// The indices of their groups.
    fn groups_of(&self, rows: &[usize]) -> Result<Vec<usize>, Error> {
        let mut groups = rows
            .iter()
            .map(|&row| self.groups.index_of(self.agents.group[row]))
            .collect::<Result<Vec<_>, _>>()?;
        groups.sort_unstable();
        groups.dedup();
        Ok(groups)
    }

    /// Their centre, and the heading of their formation, or else the way that most of them face.
    fn pose_of(&self, rows: &[usize]) -> Pose {
        let formation = rows
            .first()
            .and_then(|&row| self.groups.get(self.agents.group[row]).ok()?.formation.as_ref());
        let facing = || {
            rows.iter()
                .map(|&row| plane::direction(self.agents.heading[row].to_radians()))
                .sum::<DVec2>()
        };
        let heading =
            formation.map_or_else(|| plane::angle_of(facing()), |formation| formation.heading());
        Pose { centre: plane::mean(rows.iter().map(|&row| self.agents.point(row))), heading }
    }
}
