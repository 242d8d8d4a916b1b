//! From a snapshot's core to a world: the agents are put back, and get their orders again.

use std::collections::BTreeMap;
use std::sync::Arc;

use muster_geom::{Invalid, Point};
use muster_nav::Terrain;

use super::core::{
    AgentStatus, Core, Duty, StoredBody, StoredFormation, StoredGroup, StoredPassingLine,
};
use super::soundness::unreadable;
use crate::behaviour::formation::{FormationStatus, PassingLine};
use crate::goal::{self, GroupGoal, Task};
use crate::path::{Path, TileStepper};
use crate::solver::Crossing;
use crate::spec::{Go, Settings, Verb};
use crate::state::{
    ActionNames, AgentRow, GroupState, IssuedOrder, Location, Pose, QueuedOrder, Spawner, State,
    Traits,
};
use crate::types::{GroupId, SnapshotError};
use crate::world::World;

pub(super) fn world_of(bare: Terrain, mut core: Core<'_>) -> Result<World, SnapshotError> {
    // Earlier versions have no tags.
    core.agents.tag.to_mut().resize(core.statuses.len(), 0);
    core.unsound_part().map_or(Ok(()), |part| Err(unreadable(part)))?;
    let orders: Vec<_> = core.orders.drain(..).map(|order| Arc::new(order.into_issued())).collect();
    let terrain = core.fixtures.on(bare).ok_or_else(|| unreadable("ground"))?;
    let mut world = World::of(State {
        time: core.time,
        step_count: core.step_count,
        order_count: core.order_count,
        seed: core.seed,
        action_names: ActionNames(std::mem::take(&mut core.action_names)),
        cues: std::mem::take(&mut core.cues)
            .into_cues(&orders)
            .ok_or_else(|| unreadable("cues"))?,
        ..State::new(terrain)
    });
    world.state.agents.next_id = core.next_agent_id;
    world.state.groups.next_id = core.next_group_id;
    world.events = core.events.to_vec();
    world.set_path_budget(core.path_budget);
    if !orders.iter().all(|order| order.is_sound()) {
        return Err(unreadable("orders"));
    }
    for group in &core.groups {
        add_group(&mut world, group, &orders).map_err(|_| unreadable("groups"))?;
    }
    add_agents(&mut world, &core).ok_or_else(|| unreadable("agents"))?;
    let State { groups, agents, .. } = &mut world.state;
    for group in &mut groups.all {
        (group.fallen, group.members) =
            group.members.iter().partition(|&&row| agents.view().has_fallen(row));
    }
    fill_squads(&mut world, &core.statuses);
    for (order, agents) in std::mem::take(&mut core.queue) {
        let order = Arc::clone(orders.get(order as usize).ok_or_else(|| unreadable("orders"))?);
        world.state.queue.push(QueuedOrder { order, agents });
    }
    for (index, group) in core.groups.iter().enumerate() {
        resume_group(&mut world, index, group, &orders).ok_or_else(|| unreadable("groups"))?;
    }
    world.unsound_part().map_or(Ok(()), |part| Err(unreadable(part)))?;
    give_own_orders(&mut world, &core.statuses, &orders);
    core.statuses
        .iter()
        .enumerate()
        .for_each(|(row, status)| resume_agent(&mut world, row, status));
    for (group, stored) in world.state.groups.all.iter().zip(&core.groups) {
        world.behaviours.flock.resume(world.state.agents.view(), group, stored.leader);
        world.behaviours.flock.resume_wariness(group.id, stored.wary_until);
    }
    world.update_actors();
    Ok(world)
}

fn add_group(
    world: &mut World,
    stored: &StoredGroup,
    orders: &[Arc<IssuedOrder>],
) -> Result<(), Invalid> {
    let StoredGroup { id, kind, ref settings, facing, seeds: [first_seed, next_seed], .. } =
        *stored;
    let shape = stored.formation.as_ref().map(|formation| formation.shape.clone());
    settings.check(kind)?;
    check_shape(stored, 0)?;
    stored.spawner.iter().try_for_each(|spawner| spawner.group.check(crate::types::MOST_AGENTS))?;
    let spawner = stored.spawner.as_ref().map(|stored| {
        Box::new(Spawner {
            spec: stored.group.clone(),
            start: stored.start,
            next_try: stored.start,
            entered: stored.entered,
            order: stored.order.map(|index| Arc::clone(&orders[index as usize])),
        })
    });
    let traits = Traits::new((id, kind, settings), None, &mut world.state.terrain)?;
    world.insert_group(GroupState {
        is_squad: stored.is_squad,
        shape,
        facing,
        spawner,
        first_seed,
        next_seed,
        ..GroupState::new(id, kind, settings.clone(), traits)
    });
    Ok(())
}

/// Members that have merged into a formation may be wider than its shape was made for, so only the
/// count is held against the shape.
fn check_shape(group: &StoredGroup, count: usize) -> Result<(), Invalid> {
    const SMALLEST_RADIUS_METRES: f64 = 0.01;
    group.formation.iter().try_for_each(|it| it.shape.check(count, SMALLEST_RADIUS_METRES))
}

/// None if a body cannot be.
fn add_agents(world: &mut World, core: &Core<'_>) -> Option<()> {
    let (columns, mut known) = (&core.agents, BTreeMap::<(u32, GroupId), Traits>::new());
    for (row, status) in core.statuses.iter().enumerate() {
        let groups = &world.state.groups;
        let index =
            groups.index_of(columns.group[row]).ok().filter(|&it| !groups.all[it].is_squad)?;
        let key = (status.body, columns.group[row]);
        let traits = match known.get(&key) {
            Some(&traits) => traits,
            None => traits_of(&core.bodies[status.body as usize], index, &mut world.state)?,
        };
        known.insert(key, traits);
        let extras = status.extras.as_deref();
        let entries = AgentRow {
            id: columns.id[row],
            group: columns.group[row],
            seed: columns.seed[row],
            position: columns.position[row],
            velocity: columns.velocity[row],
            heading: columns.heading[row],
            pitch: columns.pitch[row],
            roll: columns.roll[row],
            gait: columns.gait[row],
            phase: columns.phase[row],
            tag: columns.tag[row],
            colour: extras.and_then(|extras| extras.colour).map(Box::new),
            previous_position: columns.position[row],
            traits,
            control: extras.and_then(|extras| extras.control).map(|it| Box::new(it.into())),
            location: Location::default(),
            held_up_time: 0.0,
            own_speeds: extras.and_then(|extras| extras.own_speeds).map(Box::new),
            acting: extras.and_then(|extras| extras.action).map(|it| Box::new(it.into())),
            role: extras.and_then(|extras| extras.role),
            order: None,
        };
        world.push_agent(index, entries);
        world.relocate(row);
    }
    Some(())
}

fn fill_squads(world: &mut World, statuses: &[AgentStatus]) {
    let groups = &mut world.state.groups;
    for (row, status) in statuses.iter().enumerate() {
        if let Duty::InSquad(id) = status.duty
            && let Ok(index) = groups.index_of(id)
            && groups.all[index].is_squad
        {
            groups.all[index].members.push(row);
        }
    }
}

fn traits_of(body: &StoredBody, group: usize, state: &mut State) -> Option<Traits> {
    let group = &state.groups.all[group];
    let settings = Settings::new()
        .radius(body.radius)
        .height(body.height)
        .climb(body.climb)
        .slope(body.slope)
        .speed(body.speed)
        .max_speed(body.max_speed)
        .acceleration(body.acceleration)
        .turn_rate(body.turn_rate)
        .priority(body.priority.unwrap_or(0.0))
        .yields(body.priority.is_some())
        .tiles(body.tiles)
        .length(2.0 * body.radius);
    let settings = body.hull.map_or(settings.clone(), |hull| {
        settings
            .length(hull.length)
            .turn_radius(hull.turn_radius)
            .sidestep(hull.sidestep)
            .reverse(hull.reverse)
    });
    let settings =
        Settings { altitude: group.settings.altitude.filter(|_| body.flies), ..settings };
    let traits = Traits::new((group.id, group.kind, &settings), None, &mut state.terrain).ok()?;
    (traits.flies() == group.traits.flies() && traits.is_sound(&state.terrain)).then_some(traits)
}

/// Gives a group the order that it carries out as one body. None if its shape cannot hold it.
fn resume_group(
    world: &mut World,
    index: usize,
    stored: &StoredGroup,
    orders: &[Arc<IssuedOrder>],
) -> Option<()> {
    let group = &mut world.state.groups.all[index];
    check_shape(stored, group.members.len()).ok()?;
    group.update_traits(&world.state.agents);
    if let Some((order, progress)) = stored.order {
        let (order, members) = (&orders[order as usize], group.members.clone());
        give_again(world, &members, Some(index), order, &order.order.verb);
        world.goals.of_group.get_mut(&stored.id)?.resume(&progress.into());
    }
    if let Some(formation) = &stored.formation
        && let Some(GroupGoal::Formation(goal)) = world.goals.of_group.get_mut(&stored.id)
    {
        let (group, status) = (&world.state.groups.all[index], status_of(formation));
        world.behaviours.formation.get_mut(stored.id)?.resume(group, goal, status);
    }
    Some(())
}

fn status_of(stored: &StoredFormation) -> FormationStatus {
    let passing_line = |line: &StoredPassingLine| {
        let StoredPassingLine { other, middle, normal, half_length, half_width } = *line;
        (other, PassingLine { middle, normal, half_length, promised_half_width: half_width })
    };
    FormationStatus {
        pose: Pose { centre: stored.centre, heading: stored.heading },
        flow: stored.flow,
        start: stored.start.map(|(centre, heading, flow)| (Pose { centre, heading }, flow)),
        passing_lines: stored.passing_lines.iter().map(passing_line).collect(),
        pace: stored.pace,
        change_left: stored.change_left,
        is_formed: stored.is_formed,
        is_dismissed: stored.is_dismissed,
    }
}

/// Gives agents the orders that they carry out by themselves, oldest first.
fn give_own_orders(world: &mut World, statuses: &[AgentStatus], orders: &[Arc<IssuedOrder>]) {
    let mut recipients: BTreeMap<(u64, u32), Vec<usize>> = BTreeMap::new();
    for (row, status) in statuses.iter().enumerate() {
        if let Duty::Own(index) = status.duty {
            // The agent stands if its order has gone stale.
            if !world.state.agents.traits[row].flies() {
                world.assign(row, Task::Stand);
            }
            recipients.entry((orders[index as usize].number, index)).or_default().push(row);
        }
    }
    let agents = &world.state.agents;
    let goal_of =
        |row: usize| statuses[row].progress.and_then(|it| it.goal).unwrap_or(agents.feet(row));
    let goals: Vec<Point> = (0..statuses.len()).map(goal_of).collect();
    for ((_, index), mut rows) in recipients {
        let order = &orders[index as usize];
        match &order.order.verb {
            Verb::Go(go @ Go { each: Some(_), .. }) => {
                let each = Some(rows.iter().map(|&row| goals[row]).collect());
                give_again(world, &rows, None, order, &Verb::Go(Go { each, ..go.clone() }));
            }
            // Each agent keeps the goal that it has chosen.
            Verb::Go(go @ Go { nearest: Some(_), .. }) => {
                rows.sort_by_key(|&row| goals[row].xyz().to_array().map(f64::to_bits));
                for rows in rows.chunk_by(|&a, &b| goals[a] == goals[b]) {
                    let verb = Verb::Go(Go { to: Some(goals[rows[0]]), ..go.clone() });
                    give_again(world, rows, None, order, &verb);
                }
            }
            verb => give_again(world, &rows, None, order, verb),
        }
    }
}

/// An order that names an agent or a group which has since been removed is over, and is not given.
fn give_again(
    world: &mut World,
    rows: &[usize],
    whole: Option<usize>,
    order: &Arc<IssuedOrder>,
    verb: &Verb,
) {
    if goal::check_order(world.state.context(0.0), rows, verb).is_ok() {
        world.start(rows, whole, order, verb).unwrap_or_default();
    }
}

fn resume_agent(world: &mut World, row: usize, status: &AgentStatus) {
    if status.duty == Duty::Stand && !world.state.agents.traits[row].flies() {
        world.assign(row, Task::Stand);
    }
    if let Some(it) = status.extras.as_ref().filter(|it| it.perch.is_some() || it.is_taking_off) {
        world.behaviours.flock.give_spot(&world.state.context(0.0), row, it.perch);
    }
    let agents = &mut world.state.agents;
    world.goals.resume(agents.view(), row, &status.progress.unwrap_or_default().into());
    let extras = status.extras.as_deref();
    let (velocity, alarm) = (agents.velocity_xy(row), extras.map_or(0.0, |it| it.alarm));
    world.behaviours.herd.resume(row, velocity, alarm);
    if world.state.groups.get(agents.group[row]).is_ok_and(|group| !group.kind.is_swarm()) {
        world.behaviours.panic.resume(row, velocity, alarm);
    }
    let stepper = extras.and_then(|extras| extras.tiles).map(|tiles| {
        let mut stepper = TileStepper::on(world.state.terrain.ground(), tiles.origin);
        (stepper.origin, stepper.is_in_step) = (tiles.origin, tiles.is_in_step);
        stepper
    });
    world.paths.tile_steppers.set(row, stepper);
    if let Some(jam) = extras.and_then(|extras| extras.jam) {
        world.paths.of_agent[row] = Path::unplanned_round(jam);
    }
    if let Some(at) = extras.and_then(|extras| extras.crossing) {
        let (id, speed) = (agents.id[row], agents.traits[row].speed);
        world.solver.crossings.push(Crossing::resumed(
            id,
            at.link,
            [at.from, at.to],
            at.share,
            speed,
        ));
        agents.location[row] = Location { is_on_link: true, ..Location::default() };
    }
}
