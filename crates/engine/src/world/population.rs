//! Adding, moving and removing agents and groups.

use muster_geom::{Point, Random, check};

use super::{World, placement};
use crate::behaviour::interface::Change;
use crate::spec::{Group, Kind, Order, Settings};
use crate::state::{GroupState, Spawner, Traits};
use crate::types::{AgentId, Error, GroupId, MOST_AGENTS};

impl World {
    /// Adds a group and its members. Without an order it stands; a formation first takes its shape.
    pub fn add_group(&mut self, group: Group) -> Result<GroupId, Error> {
        group.check(MOST_AGENTS - self.state.agents.len())?;
        self.apply_edits();
        let (id, index) = (GroupId(self.state.groups.next_id), self.state.groups.all.len());
        let traits = Traits::new((id, group.kind, &group.settings), None, &mut self.state.terrain)?;
        // The members' seeds count up from here, which spreads their periodic work evenly.
        let key = [self.state.seed, group.seed.unwrap_or(id.number().into())];
        let first_seed = Random::keyed(&key).bits() >> 16;
        let spawner = Spawner::of(&group, self.state.time).filter(|it| it.remaining() != Some(0));
        let enters_now = spawner.is_none();
        self.insert_group(GroupState {
            shape: (group.kind == Kind::Formation).then(|| group.shape.clone().unwrap_or_default()),
            facing: group.facing,
            spawner,
            first_seed,
            next_seed: first_seed,
            ..GroupState::new(id, group.kind, group.settings.clone(), traits)
        });
        if enters_now && let Err(fault) = self.spawn_members(index, &group) {
            self.delete_group(index);
            // A herd that is packed too tightly for its default length has round bodies.
            let width = 2.0 * group.settings.radius_or_default().low;
            return match traits.is_long() && group.settings.length.is_none() {
                true => self.add_group(group.settings(Settings::new().length(width))),
                false => Err(fault),
            };
        }
        self.state.groups.next_id += 1;
        if let Some(home) = group.perched_or_default().then(|| placement::home(&group)).flatten() {
            self.order(id, Order::land(home)).inspect_err(|_| self.delete_group(index))?;
        }
        Ok(id)
    }

    /// Adds an empty group of the same kind, shape and settings as another, for a split to fill.
    #[doc(hidden)]
    pub fn add_group_like(&mut self, other: GroupId) -> Result<GroupId, Error> {
        let GroupState { kind, settings, shape, next_seed, .. } = self.state.groups.get(other)?;
        let empty = Group { kind: *kind, shape: shape.clone(), ..Group::crowd() };
        self.add_group(empty.count(0).seed(*next_seed).settings(settings.clone()))
    }

    /// Adds a member to a group. A crowd's stands until it gets an order; any other's falls in.
    pub fn add_agent(&mut self, group: GroupId, at: impl Into<Point>) -> Result<AgentId, Error> {
        let (index, at) = (self.state.groups.index_of(group)?, at.into());
        check::point("at", at)?;
        check::number("count", self.state.agents.len() as f64 + 1.0, 0.0..=MOST_AGENTS as f64, "")?;
        self.apply_edits();
        let group = &self.state.groups.all[index];
        let traits = Traits::new(group.spec(), Some(group.next_seed), &mut self.state.terrain)?;
        group
            .shape
            .iter()
            .try_for_each(|shape| shape.check(group.members.len() + 1, traits.radius))?;
        let altitude = group.settings.altitude.map(|[low, high]| low.midpoint(high));
        let at = Point::on(at.xy(), at.z().or(altitude));
        self.bake_under([at], traits);
        self.notify(index, Change::AddingMember(at));
        Ok(self.spawn(index, at, traits))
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
        self.state.groups.index_of(group).map(|index| self.delete_group(index))
    }

    /// Puts an agent somewhere else, at rest unless it flies. It keeps its order.
    pub fn teleport(&mut self, agent: AgentId, to: impl Into<Point>) -> Result<(), Error> {
        let (row, to) = (self.state.agents.row_of(agent)?, to.into());
        check::point("to", to)?;
        self.apply_edits();
        if !self.state.agents.is_lifted(row) {
            self.bake_under([to], self.state.agents.traits[row]);
        }
        self.solver.crossings.retain(|crossing| crossing.agent != agent);
        self.put_at(row, to);
        Ok(())
    }
}
