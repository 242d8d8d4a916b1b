//! Letting agents enter: at once, later, or in a stream.

use muster_geom::check::TIME_TOLERANCE_SECONDS;
use muster_geom::{DVec2, Point, Random, plane};

use super::World;
use super::placement;
use crate::path::lowered_onto_surface;
use crate::spec::{Colour, Group};
use crate::state::{AgentRow, GroupState, Location, State, Traits};
use crate::types::{AgentId, Error, Gait, GroupId, MOST_AGENTS};

/// Keeps the random numbers for an agent's gait phase apart from its other random numbers.
const PHASE_STREAM: u64 = 2;
/// A flyer that starts perched faces up to this far from its group's `facing`.
const MAX_PERCHED_TURN_DEGREES: f64 = 80.0;
/// A rehearsal lets at most this many members of a stream enter.
const MAX_REHEARSED_MEMBERS: usize = 500;

impl World {
    /// Lets the members enter that are due.
    pub(super) fn spawn_due(&mut self) {
        let time = self.state.time + TIME_TOLERANCE_SECONDS;
        for index in 0..self.state.groups.all.len() {
            let group = &mut self.state.groups.all[index];
            group.spawner.take_if(|spawner| spawner.has_ended(time));
            let due =
                group.spawner.as_ref().map_or(0, |spawner| spawner.due(time, group.first_seed));
            if due > 0 && !self.spawn_as_many_as_fit(index, due) {
                let spawner = &mut self.state.groups.all[index].spawner;
                spawner.iter_mut().for_each(|spawner| spawner.retry_after(time));
            }
        }
    }

    /// Tells whether all who are due have entered. A group that is no stream enters whole or not at all.
    fn spawn_as_many_as_fit(&mut self, index: usize, mut due: usize) -> bool {
        let spawner = self.state.groups.all[index].spawner.as_ref();
        let (is_stream, mut batch) = (spawner.is_some_and(|it| it.spec.rate.is_some()), due);
        while batch > 0 {
            match self.spawn_next(index, batch) {
                Ok(()) => (due, batch) = (due - batch, batch.min(due - batch)),
                Err(_) => batch = if is_stream { batch / 2 } else { 0 },
            }
        }
        due == 0
    }

    /// For how many seconds a group's next member has been waiting for room to enter.
    #[doc(hidden)]
    pub fn entrance_delay(&self, group: GroupId) -> f64 {
        let spawner = self.state.groups.get(group).ok().and_then(|group| group.spawner.as_ref());
        spawner.map_or(0.0, |spawner| spawner.delay(self.state.time))
    }

    /// Lets a group enter now, or as many of its stream as fit, to see whether it can.
    #[doc(hidden)]
    pub fn rehearse_entrance(&mut self, group: GroupId) -> Result<(), Error> {
        let index = self.state.groups.index_of(group)?;
        let Some(spawner) = &self.state.groups.all[index].spawner else { return Ok(()) };
        let is_stream = spawner.spec.rate.is_some();
        let most = if is_stream { MAX_REHEARSED_MEMBERS } else { MOST_AGENTS };
        let mut count = spawner.remaining().unwrap_or(most).min(most);
        while is_stream && count > 1 {
            if self.spawn_next(index, count).is_ok() {
                return Ok(());
            }
            count /= 2;
        }
        self.spawn_next(index, count)
    }

    /// Lets the spawner of the group with this index add `count` members.
    fn spawn_next(&mut self, index: usize, count: usize) -> Result<(), Error> {
        let (group, first) = (&self.state.groups.all[index], self.state.agents.len());
        let Some(spawner) = &group.spawner else { return Ok(()) };
        let order = spawner.order.clone();
        let mut newcomers =
            Group { settings: group.settings.clone(), ..spawner.next_members(count) };
        if newcomers.perched_or_default()
            && newcomers.positions.is_none()
            && newcomers.count != spawner.spec.count
        {
            // The members of a stream share the room of the whole flock.
            newcomers.area = placement::home(&spawner.spec);
        }
        newcomers.check(MOST_AGENTS - first)?;
        self.spawn_members(index, &newcomers)?;
        let spawner = &mut self.state.groups.all[index].spawner;
        spawner.iter_mut().for_each(|spawner| spawner.entered += count);
        order.iter().for_each(|order| self.order_newcomers(index, first, order));
        self.cue_newcomers(index, first);
        self.state.groups.all[index].spawner.take_if(|spawner| spawner.remaining() == Some(0));
        Ok(())
    }

    /// Adds the members in `spec` to the group with this index, or on an error, none.
    pub(super) fn spawn_members(&mut self, index: usize, spec: &Group) -> Result<(), Error> {
        self.bake_for_entrance(spec, self.state.groups.all[index].traits);
        let state = &mut self.state;
        let GroupState { traits, first_seed, next_seed, .. } = state.groups.all[index];
        let mut starts = placement::starts(
            (state, &mut self.row_bounds),
            spec,
            [first_seed, next_seed],
            &traits,
        )?;
        let group = &state.groups.all[index];
        let spreads = [spec.settings.radius, spec.settings.speed];
        let is_varied = spreads.iter().flatten().any(|spread| spread.low < spread.high);
        let usual = Traits::new(group.spec(), None, &mut state.terrain)?;
        let traits_of = |seed| {
            if is_varied {
                Traits::new(group.spec(), Some(seed), &mut state.terrain)
            } else {
                Ok(usual)
            }
        };
        let each = (next_seed..).take(spec.size()).map(traits_of).collect::<Result<Vec<_>, _>>()?;
        let shape_centre = spec.at.filter(|_| starts.is_empty() && spec.size() > 0);
        if let Some(goal) = self.goals.of_group.get_mut(&group.id) {
            for behaviour in self.behaviours.each_mut() {
                behaviour.place_members(state.context(0.0), group, goal, spec, &mut starts);
            }
        }
        if let Some(centre) = shape_centre {
            placement::settle(state, (centre, &mut starts), next_seed, &traits)?;
        }
        self.bake_under_starts(&mut starts, traits);
        for (start, traits) in starts.into_iter().zip(each) {
            self.spawn(index, start, traits);
            if spec.perched_or_default() {
                self.perch(self.state.agents.len() - 1);
            }
        }
        Ok(())
    }

    /// Has a new flyer sit where it is. Its spot was found for the largest of its group.
    fn perch(&mut self, row: usize) {
        let State { agents, terrain, .. } = &mut self.state;
        let spot =
            lowered_onto_surface(terrain.updated_air(), agents.xyz(row), agents.traits[row].radius);
        let mut random = Random::keyed(&[agents.seed[row], PHASE_STREAM, 1]);
        let turn = random.between(-MAX_PERCHED_TURN_DEGREES, MAX_PERCHED_TURN_DEGREES);
        agents.heading[row] =
            plane::wrapped((agents.heading[row] + turn).to_radians()).to_degrees();
        (agents.position[row], agents.velocity[row]) = (spot.into(), [0.0; 3]);
        agents.gait[row] = Gait::Stand;
        self.behaviours.flock.give_spot(&self.state.context(0.0), row, Some(spot));
    }

    /// Adds one member to the group with this index.
    pub(super) fn spawn(&mut self, index: usize, at: Point, traits: Traits) -> AgentId {
        let (group, id) = (&mut self.state.groups.all[index], self.state.agents.new_id());
        let (seed, facing) = (group.next_seed, group.facing.to_radians());
        let velocity =
            if traits.flies() { plane::direction(facing) * traits.speed } else { DVec2::ZERO };
        group.next_seed += 1;
        let entries = AgentRow {
            id,
            group: group.id,
            seed,
            position: [0.0; 3],
            velocity: velocity.extend(0.0).into(),
            heading: plane::wrapped(facing).to_degrees(),
            pitch: 0.0,
            roll: 0.0,
            gait: if traits.flies() { Gait::Flap } else { Gait::Stand },
            phase: Random::keyed(&[seed, PHASE_STREAM]).unit(),
            tag: 0,
            colour: group
                .settings
                .colour
                .as_ref()
                .and_then(|all| Colour::dealt(all, 0, seed))
                .map(Box::new),
            previous_position: [0.0; 3],
            traits,
            control: None,
            location: Location::default(),
            held_up_time: 0.0,
            own_speeds: None,
            acting: None,
            role: None,
            order: None,
        };
        let row = self.push_agent(index, entries);
        self.put_at(row, at);
        id
    }

    /// Stands an agent at a point, on the storey that the point's z picks. A flyer or a lifted
    /// agent is put at that z, or left at its own.
    pub(super) fn put_at(&mut self, row: usize, at: Point) {
        let agents = &mut self.state.agents;
        let z = if agents.traits[row].flies() || agents.is_lifted(row) {
            at.z().unwrap_or(agents.position[row][2])
        } else {
            let mesh = self.state.terrain.current(agents.traits[row].mesh);
            let ground = mesh.is_level().then(|| mesh.nearest_mesh_point(at, None)).flatten();
            agents.velocity[row] = [0.0; 3];
            ground.map_or(0.0, |ground| mesh.height(ground))
        };
        agents.position[row] = [at.x(), at.y(), z];
        agents.previous_position[row] = agents.position[row];
        self.change_control(row, |control| control.moved_from = None);
        self.relocate(row);
    }
}
