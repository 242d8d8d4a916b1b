//! Adding, moving and removing agents and groups.

use muster_geom::{Random, check, plane};

use super::World;
use crate::agents::{Footing, Row, Traits};
use crate::formation::{Formation, Pose};
use crate::groups::GroupState;
use crate::placement::{Scatter, Taken};
use crate::routing::Way;
use crate::step::Precedence;
use crate::task::Task;
use crate::{AgentId, Error, Gait, Group, GroupId, Kind, MOST_AGENTS, Point};

/// What a random stream is for.
const PLACING: u64 = 1;
const PHASE: u64 = 2;

impl World {
    /// Adds a group and its members. Without an order it stands; a formation first takes its shape.
    pub fn add_group(&mut self, group: Group) -> Result<GroupId, Error> {
        group.check(MOST_AGENTS - self.agents.len())?;
        self.settle_ground();
        let id = self.groups.upcoming_id();
        let traits = Traits::new(&group.settings, id, &mut self.terrain)?;
        let mut starts = self.scattered(&group, id, &traits)?;
        let formation = (group.kind == Kind::Formation).then(|| {
            let centre = group
                .at
                .map_or_else(|| plane::mean(starts.iter().map(|start| start.xy())), Point::xy);
            let pose = Pose { centre, heading: group.facing.to_radians() };
            let formation = Formation::new(
                group.shape.clone().unwrap_or_default(),
                group.size(),
                &group.settings,
                pose,
            );
            if starts.is_empty() {
                starts.extend(
                    formation
                        .slot_points()
                        .map(|slot| Point::on(slot, group.at.and_then(Point::z))),
                );
            }
            formation
        });
        let Group { kind, settings, facing, .. } = group;
        self.groups.push(GroupState {
            id,
            kind,
            settings,
            traits,
            facing,
            members: Vec::new(),
            formation,
        });
        for start in starts {
            self.enlist(self.groups.all.len() - 1, start, traits);
        }
        Ok(id)
    }

    /// Adds an empty group of the same kind, shape and settings as another, for a split to fill.
    pub fn add_group_like(&mut self, other: GroupId) -> Result<GroupId, Error> {
        let GroupState { settings, formation, .. } = self.groups.get(other)?;
        let empty = formation
            .as_ref()
            .map_or(Group::crowd(), |formation| Group::formation(formation.shape().clone()));
        self.add_group(empty.count(0).settings(settings.clone()))
    }

    /// Adds a member to a group. A crowd's stands until it gets an order; a formation's falls in.
    pub fn add_agent(&mut self, group: GroupId, at: impl Into<Point>) -> Result<AgentId, Error> {
        let (index, at) = (self.groups.index_of(group)?, at.into());
        check::point("at", at)?;
        check::number("count", self.agents.len() as f64 + 1.0, 0.0..=MOST_AGENTS as f64, "")?;
        self.settle_ground();
        let GroupState { settings, members, formation, .. } = &mut self.groups.all[index];
        let traits = Traits::new(settings, group, &mut self.terrain)?;
        if let Some(formation) = formation {
            formation.shape().check(members.len() + 1, traits.radius)?;
            if members.is_empty() {
                formation.stand(Pose { centre: at.xy(), heading: formation.heading() });
            }
            formation.add(at.xy());
        }
        Ok(self.enlist(index, at, traits))
    }

    /// Removes one agent. Its cost grows with the world, so remove many with `remove_agents`.
    pub fn remove_agent(&mut self, agent: AgentId) -> Result<(), Error> {
        self.remove_agents(&[agent])
    }

    /// Removes all of these agents, or none if an id is stale.
    pub fn remove_agents(&mut self, agents: &[AgentId]) -> Result<(), Error> {
        let mut rows = self.rows_of(agents)?;
        rows.sort_unstable();
        rows.dedup();
        self.remove_rows(&rows);
        Ok(())
    }

    /// Removes a group and its members.
    pub fn remove_group(&mut self, group: GroupId) -> Result<(), Error> {
        let removed = self.groups.all.remove(self.groups.index_of(group)?);
        self.remove_rows(&removed.members);
        Ok(())
    }

    /// Puts an agent somewhere else, at rest. It keeps its order.
    pub fn teleport(&mut self, agent: AgentId, to: impl Into<Point>) -> Result<(), Error> {
        let (row, to) = (self.agents.row_of(agent)?, to.into());
        check::point("to", to)?;
        self.settle_ground();
        self.crossings.retain(|crossing| crossing.agent != agent);
        self.agents.set_down(row, to, &self.terrain);
        Ok(())
    }

    pub(crate) fn rows_of(&self, agents: &[AgentId]) -> Result<Vec<usize>, Error> {
        agents.iter().map(|&agent| self.agents.row_of(agent)).collect()
    }

    pub(crate) fn remove_rows(&mut self, sorted_rows: &[usize]) {
        if !sorted_rows.is_empty() {
            self.agents.remove(sorted_rows);
            self.groups.forget_rows(sorted_rows, &self.agents);
        }
    }

    /// Where the members start; empty for a formation that starts in shape.
    fn scattered(&self, group: &Group, id: GroupId, traits: &Traits) -> Result<Vec<Point>, Error> {
        let scatter = |z: Option<f64>| {
            let mut taken = Taken::new(traits.radius);
            let is_on_storey = |&row: &usize| {
                z.is_none_or(|z| {
                    (self.agents.position[row][2] - z).abs()
                        < self.agents.traits[row].height + traits.height / 2.0
                })
            };
            for row in (0..self.agents.len()).filter(is_on_storey) {
                taken.add(self.agents.point(row), self.agents.traits[row].radius);
            }
            let random = Random::keyed(&[self.seed, PLACING, id.number().into()]);
            Scatter {
                count: group.size(),
                mesh: self.terrain.current(traits.mesh),
                z,
                taken,
                random,
            }
        };
        let (spots, z) = match (&group.positions, &group.area, group.at) {
            (Some(listed), ..) => return Ok(listed.clone()),
            (_, Some(area), _) => (scatter(area.z()).in_area(area)?, area.z()),
            (.., Some(at)) if group.kind != Kind::Formation => {
                (scatter(at.z()).round(at.xy())?, at.z())
            }
            _ => (Vec::new(), None),
        };
        Ok(spots.into_iter().map(|spot| Point::on(spot, z)).collect())
    }

    fn enlist(&mut self, group: usize, at: Point, traits: Traits) -> AgentId {
        let (group, id, row) =
            (&mut self.groups.all[group], self.agents.new_id(), self.agents.len());
        self.agents.push(Row {
            id,
            group: group.id,
            position: [0.0; 3],
            velocity: [0.0; 3],
            heading: plane::wrapped(group.facing.to_radians()).to_degrees(),
            gait: Gait::Stand,
            phase: Random::keyed(&[self.seed, PHASE, id.number()]).unit(),
            traits,
            footing: Footing::default(),
            task: if group.formation.is_some() { Task::Ranks } else { Task::Stand },
            way: Way::default(),
            role: None,
            precedence: Precedence::default(),
        });
        group.members.push(row);
        self.agents.set_down(row, at, &self.terrain);
        id
    }
}
