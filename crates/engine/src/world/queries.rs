//! Reading the world.

use muster_geom::DVec2;
use muster_nav::{Mesh, Route, Terrain};

use super::World;
use crate::behaviour::flock::FlockView;
use crate::behaviour::formation::FormationView;
use crate::path::RouteBuilder;
use crate::solver::Crossing;
use crate::spec::Kind;
use crate::state::Traits;
use crate::types::{AgentId, Error, Event, Gait, GroupId};

/// The slices all have one entry for each agent, in the order of [`World::ids`].
impl World {
    /// The agents, oldest first. Removing some leaves the rest in order.
    pub fn ids(&self) -> &[AgentId] {
        &self.state.agents.id
    }

    /// Where each agent's feet are, or a flyer's centre, in metres.
    pub fn positions(&self) -> &[[f64; 3]] {
        &self.state.agents.position
    }

    /// Where each agent was before the last call of [`World::step`], for drawing between two steps. An
    /// agent that has entered, been teleported or been restored since has its present position.
    pub fn previous_positions(&self) -> &[[f64; 3]] {
        &self.state.agents.previous_position
    }

    /// The game's own number for each agent: 0 until [`World::set_tag`] gives another.
    pub fn tags(&self) -> &[u64] {
        &self.state.agents.tag
    }

    /// In metres a second.
    pub fn velocities(&self) -> &[[f64; 3]] {
        &self.state.agents.velocity
    }

    /// Where each agent faces, in degrees anticlockwise from +x, from -180 to 180.
    pub fn headings(&self) -> &[f64] {
        &self.state.agents.heading
    }

    /// How far each flyer's nose is up, in degrees; 0 on the ground.
    pub fn pitches(&self) -> &[f64] {
        &self.state.agents.pitch
    }

    /// How far each flyer's right wing is down, in degrees; 0 on the ground.
    pub fn rolls(&self) -> &[f64] {
        &self.state.agents.roll
    }

    /// Whether each agent stands, walks, runs, flaps or glides.
    pub fn gaits(&self) -> &[Gait] {
        &self.state.agents.gait
    }

    /// How far through its stride or wing beat each agent is, from 0 to 1. A stride advances with
    /// the distance walked.
    pub fn phases(&self) -> &[f64] {
        &self.state.agents.phase
    }

    /// Each agent's group.
    pub fn memberships(&self) -> &[GroupId] {
        &self.state.agents.group
    }

    /// Each agent's radius, in metres.
    pub fn radii(&self) -> impl ExactSizeIterator<Item = f64> {
        self.state.agents.traits.iter().map(|traits| traits.radius)
    }

    /// Each agent's length from nose to tail, in metres. A disc's is twice its radius.
    pub fn lengths(&self) -> impl ExactSizeIterator<Item = f64> {
        self.state.agents.traits.iter().map(|traits| traits.length)
    }
}

impl World {
    /// The seconds that have been simulated.
    pub fn time(&self) -> f64 {
        self.state.time
    }

    /// What happened in the last call of [`World::step`].
    pub fn events(&self) -> &[Event] {
        &self.events
    }

    /// The groups, oldest first.
    pub fn groups(&self) -> impl ExactSizeIterator<Item = GroupId> {
        let groups = self.state.groups.all.iter().filter(|group| !group.is_squad);
        Vec::from_iter(groups.map(|group| group.id)).into_iter()
    }

    /// A group's members, oldest first, with those who have fallen.
    pub fn members(&self, group: GroupId) -> Result<Vec<AgentId>, Error> {
        let rows = self.state.groups.get(group)?.everyone();
        Ok(rows.into_iter().map(|row| self.state.agents.id[row]).collect())
    }

    /// A group's kind.
    pub fn kind(&self, group: GroupId) -> Result<Kind, Error> {
        Ok(self.state.groups.get(group)?.kind)
    }

    /// Whether a group is a flock in the air.
    pub fn flies(&self, group: GroupId) -> Result<bool, Error> {
        Ok(self.state.groups.get(group)?.traits.flies())
    }

    /// The [leader](crate::Settings::leader) of a flock that has one, from the flock's first step
    /// on.
    pub fn leader(&self, group: GroupId) -> Result<Option<AgentId>, Error> {
        let leader = self.behaviours.flock.leader(self.state.groups.get(group)?.id);
        Ok(leader.filter(|&id| self.state.agents.row_of(id).is_ok()))
    }

    /// How alarmed an animal of a herd is, or a member of a crowd or a formation that fears, from 0 to 1.
    pub fn alarm(&self, agent: AgentId) -> Result<f64, Error> {
        Ok(self.behaviours.alarm(self.state.agents.row_of(agent)?))
    }

    /// What a flock's members see and feel, for drawing; none for another kind of group.
    #[doc(hidden)]
    pub fn flock(&self, group: GroupId) -> Result<Option<FlockView>, Error> {
        let group = self.state.groups.get(group)?;
        Ok((group.kind == Kind::Flock)
            .then(|| self.behaviours.flock.view(group, self.state.agents.view())))
    }

    /// An agent's index in the slices. The index is valid until any agent leaves or is removed.
    pub fn index_of(&self, agent: AgentId) -> Result<usize, Error> {
        self.state.agents.row_of(agent)
    }

    /// Where an agent's feet are, in metres.
    pub fn position(&self, agent: AgentId) -> Result<[f64; 3], Error> {
        Ok(self.state.agents.position[self.state.agents.row_of(agent)?])
    }

    /// The route that an agent has yet to go, from its position. For an agent that is going
    /// nowhere, the route is that one point. A formation's member has its route from the first step
    /// after the order.
    pub fn route(&self, agent: AgentId) -> Result<Route, Error> {
        let row = self.state.agents.row_of(agent)?;
        let context = self.state.context(0.0);
        let mut route = RouteBuilder::new(context, row, &self.paths.of_agent[row]);
        self.behaviours
            .each()
            .for_each(|it| it.extend_route(context, &self.goals, row, &mut route));
        self.goals.extend_route(context, row, &mut route);
        Ok(route.finish())
    }

    /// The link that an agent is on, and how far along, so that a game can animate it.
    pub fn crossing(&self, agent: AgentId) -> Result<Option<Crossing>, Error> {
        self.state.agents.row_of(agent)?;
        Ok(self.solver.crossings.iter().find(|crossing| crossing.agent == agent).copied())
    }

    /// The length of an agent's [route](World::route), in metres.
    pub fn distance_left(&self, agent: AgentId) -> Result<f64, Error> {
        Ok(self.route(agent)?.length())
    }

    /// A formation's slots, springs, cells and route, for drawing; none for another kind of group.
    pub fn formation(&self, group: GroupId) -> Result<Option<FormationView>, Error> {
        let group = self.state.groups.get(group)?;
        let points: Vec<DVec2> =
            group.members.iter().map(|&row| self.state.agents.point(row)).collect();
        Ok(self.behaviours.formation.get(group.id).map(|formation| formation.view(&points)))
    }

    /// As [`World::mesh`], without the edits since the last step.
    #[doc(hidden)]
    pub fn mesh_as_built(&self, group: GroupId) -> Result<&Mesh, Error> {
        Ok(self.state.terrain.current(self.state.groups.get(group)?.traits.mesh))
    }

    /// Whether walls or other agents keep a member of the group from the goal of its order.
    #[doc(hidden)]
    pub fn is_cut_off(&self, group: GroupId) -> Result<bool, Error> {
        let group = self.state.groups.get(group)?;
        Ok(self.goals.is_cut_off(self.state.context(0.0), group))
    }

    /// The mesh that a group walks on, brought up to date, for a game's own searches. It has the pieces
    /// that are [still being baked](World::is_baking) for the agents, and bakes them if need be.
    pub fn mesh(&mut self, group: GroupId) -> Result<&Mesh, Error> {
        self.apply_edits();
        let traits =
            Traits::new(self.state.groups.get(group)?.spec(), None, &mut self.state.terrain)?;
        Ok(self.state.terrain.preview(traits.mesh))
    }

    #[doc(hidden)]
    pub fn terrain(&self) -> &Terrain {
        &self.state.terrain
    }
}
