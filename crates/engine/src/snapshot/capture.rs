//! From a world to a snapshot's core.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::sync::Arc;

use muster_nav::Terrain;
use muster_nav::internal::StoredFixtures;

use super::acting::StoredCues;
use super::core::{
    AgentColumns, AgentExtras, AgentStatus, Core, Duty, StoredBody, StoredCrossing,
    StoredFormation, StoredGroup, StoredHull, StoredPassingLine, StoredSpawner, StoredTiles,
    priority_of, slope_of,
};
use super::orders::StoredOrder;
use crate::behaviour::formation::{FormationStatus, PassingLine};
use crate::goal::{GroupGoal, Task};
use crate::spec::Shape;
use crate::state::{GroupState, IssuedOrder, OrderProgress, Traits};
use crate::types::GroupId;
use crate::world::World;

/// Stores each order once, however many agents share it.
#[derive(Default)]
struct OrderTable {
    orders: Vec<StoredOrder>,
    indices: BTreeMap<*const IssuedOrder, u32>,
}

impl OrderTable {
    fn index_of(&mut self, order: &Arc<IssuedOrder>) -> u32 {
        *self.indices.entry(Arc::as_ptr(order)).or_insert_with(|| {
            self.orders.push(StoredOrder::of(order));
            self.orders.len() as u32 - 1
        })
    }
}

pub(super) fn core_of(world: &World) -> Core<'_> {
    let (state, mut orders, mut bodies) = (&world.state, OrderTable::default(), Vec::new());
    let groups = state.groups.all.iter().map(|group| group_of(world, group, &mut orders)).collect();
    let (context, mut last_traits) = (state.context(0.0), None);
    let status = |(row, traits): (usize, &Traits)| {
        if last_traits.replace(*traits) != Some(*traits) {
            bodies.push(body_of(traits, &state.terrain));
        }
        let duty = match (&state.agents.order[row], world.goals.tasks[row].unalarmed()) {
            (Some(order), _) => Duty::Own(orders.index_of(order)),
            (None, &Task::InSquad(squad)) => Duty::InSquad(squad),
            (None, task) if task.is_with_group() => Duty::WithGroup,
            (None, _) => Duty::Stand,
        };
        let progress = world.goals.progress(context, row);
        AgentStatus {
            body: bodies.len() as u32 - 1,
            duty,
            progress: (progress != OrderProgress::default()).then(|| progress.into()),
            extras: extras_of(world, row).unless_empty(),
        }
    };
    let statuses = state.agents.traits.iter().enumerate().map(status).collect();
    let cues = StoredCues::of(&state.cues, |order| orders.index_of(order));
    let queue =
        state.queue.iter().map(|it| (orders.index_of(&it.order), it.agents.clone())).collect();
    Core {
        fixtures: StoredFixtures::of(&state.terrain),
        time: state.time,
        step_count: state.step_count,
        order_count: state.order_count,
        seed: state.seed,
        next_agent_id: state.agents.next_id,
        next_group_id: state.groups.next_id,
        path_budget: world.paths.planner.budget,
        groups,
        agents: AgentColumns::of(&state.agents),
        statuses,
        bodies,
        orders: orders.orders,
        events: Cow::Borrowed(&world.events),
        action_names: state.action_names.0.clone(),
        cues,
        queue,
    }
}

fn body_of(traits: &Traits, terrain: &Terrain) -> StoredBody {
    let walker = terrain.current(traits.mesh).body();
    StoredBody {
        radius: traits.radius,
        height: traits.height,
        climb: walker.climb(),
        slope: if traits.flies() { slope_of(traits.max_climb_sine) } else { walker.slope() },
        speed: traits.speed,
        max_speed: traits.max_speed,
        acceleration: traits.acceleration,
        turn_rate: traits.turn_rate,
        priority: priority_of(traits.avoidance_weight),
        flies: traits.flies(),
        tiles: traits.keeps_to_tiles,
        hull: traits.has_hull.then(|| StoredHull {
            length: traits.length,
            turn_radius: traits.turn_radius.into(),
            sidestep: traits.sidestep.into(),
            reverse: traits.reverse.into(),
        }),
    }
}

fn extras_of(world: &World, row: usize) -> AgentExtras {
    let (agents, stepper) = (&world.state.agents, world.paths.tile_steppers.get(row));
    let crossing = || world.solver.crossings.iter().find(|it| it.agent == agents.id[row]);
    let crossing = agents.location[row].is_on_link.then(crossing).flatten().map(|crossing| {
        let [from, to] = crossing.ends().map(Into::into);
        StoredCrossing { link: crossing.link(), from, to, share: crossing.progress() }
    });
    AgentExtras {
        own_speeds: agents.own_speeds.get(row).copied(),
        role: agents.role[row],
        alarm: world.behaviours.alarm(row),
        action: agents.acting.get(row).filter(|it| !it.is_rising).copied().map(Into::into),
        tiles: stepper.map(|it| StoredTiles { origin: it.origin, is_in_step: it.is_in_step }),
        crossing,
        jam: world.paths.of_agent[row].barrier(),
        control: agents.control.get(row).map(Into::into),
        perch: world.behaviours.flock.spot(row),
        is_taking_off: world.behaviours.flock.is_taking_off(row),
        colour: agents.colour.get(row).copied(),
    }
}

fn group_of(world: &World, group: &GroupState, orders: &mut OrderTable) -> StoredGroup {
    let goal = world.goals.of_group.get(&group.id);
    let order = group.order.as_ref().zip(goal);
    let order = order.map(|(order, goal)| (orders.index_of(order), goal.progress().into()));
    let spawner = group.spawner.as_ref().map(|spawner| StoredSpawner {
        group: spawner.spec.clone(),
        start: spawner.start,
        entered: spawner.entered,
        order: spawner.order.as_ref().map(|order| orders.index_of(order)),
    });
    let formation = match (world.behaviours.formation.get(group.id), goal, group.shape.clone()) {
        (Some(formation), Some(GroupGoal::Formation(goal)), Some(shape)) => {
            Some(stored_formation(shape, formation.status(goal)))
        }
        _ => None,
    };
    StoredGroup {
        id: group.id,
        kind: group.kind,
        is_squad: group.is_squad,
        settings: group.settings.clone(),
        facing: group.facing,
        seeds: [group.first_seed, group.next_seed],
        order,
        spawner,
        formation,
        leader: world.behaviours.flock.leader(group.id),
        wary_until: world.behaviours.flock.wary_until(group.id),
    }
}

fn stored_formation(shape: Shape, status: FormationStatus) -> StoredFormation {
    let stored_line = |(other, line): (GroupId, PassingLine)| StoredPassingLine {
        other,
        middle: line.middle,
        normal: line.normal,
        half_length: line.half_length,
        half_width: line.promised_half_width,
    };
    StoredFormation {
        shape,
        centre: status.pose.centre,
        heading: status.pose.heading,
        flow: status.flow,
        start: status.start.map(|(pose, flow)| (pose.centre, pose.heading, flow)),
        passing_lines: status.passing_lines.into_iter().map(stored_line).collect(),
        pace: status.pace,
        change_left: status.change_left,
        is_formed: status.is_formed,
        is_dismissed: status.is_dismissed,
    }
}
