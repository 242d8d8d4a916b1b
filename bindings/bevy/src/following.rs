//! From the world to Bevy's entities.

use std::collections::BTreeMap;

use bevy_ecs::prelude::*;
use bevy_math::{DVec3, EulerRot, Quat};
use bevy_time::{Fixed, Time};
use bevy_transform::prelude::Transform;
use muster::{AgentId, GroupId, World};

use crate::{Agent, AgentEvent, Id, Muster, translation};

/// An agent's translation and rotation before the last step, and after it.
#[derive(Component)]
pub struct Poses([Transform; 2]);

pub fn step(mut muster: ResMut<Muster>, time: Res<Time<Fixed>>) {
    if muster.has_ground {
        muster.step(time.timestep().as_secs_f64());
    }
}

/// Gives each agent an entity, with its group and its poses.
pub fn match_agents(
    mut muster: ResMut<Muster>,
    mut agents: Query<(&mut Agent, Option<&mut Poses>)>,
    groups: Query<(Entity, &Id<GroupId>)>,
    mut commands: Commands,
) {
    let mut groups: BTreeMap<GroupId, Entity> =
        groups.iter().map(|(it, id)| (id.get(), it)).collect();
    let Muster { world, entities, .. } = &mut *muster;
    for (row, (&id, &group)) in world.ids().iter().zip(world.memberships()).enumerate() {
        // A group that the game has added to the world itself gets an entity too.
        let group = *groups.entry(group).or_insert_with(|| commands.spawn(Id(group)).id());
        let [before, now] = [world.previous_positions(), world.positions()].map(|positions| {
            Transform::from_translation(translation(positions[row]))
                .with_rotation(rotation(world, row))
        });
        let entity = *entities
            .entry(id)
            .or_insert_with(|| commands.spawn((Agent { group }, Id(id), now)).id());
        match agents.get_mut(entity) {
            Ok((mut agent, Some(mut poses))) => {
                agent.set_if_neq(Agent { group });
                poses.0 = [before.with_rotation(poses.0[1].rotation), now];
            }
            _ => _ = commands.entity(entity).try_insert(Poses([before, now])),
        }
    }
}

/// Sends the step's events, and then despawns the agents that are gone.
pub fn send_events(
    mut muster: ResMut<Muster>,
    mut messages: MessageWriter<AgentEvent>,
    mut commands: Commands,
) {
    let Muster { world, entities, .. } = &mut *muster;
    for &event in world.events() {
        if let Some(&entity) = entities.get(&event.agent) {
            messages.write(AgentEvent { entity, event });
            commands.trigger(AgentEvent { entity, event });
        }
    }
    if entities.len() > world.ids().len() {
        let gone = entities.extract_if(.., |&id, _| world.index_of(id).is_err());
        gone.for_each(|(_, entity)| commands.entity(entity).try_despawn());
    }
}

pub fn follow(
    time: Res<Time<Fixed>>,
    mut agents: Query<(&Poses, &mut Transform), With<Id<AgentId>>>,
) {
    let share = time.overstep_fraction();
    for (Poses([before, now]), mut transform) in &mut agents {
        let (translation, rotation) = match before == now {
            true => (now.translation, now.rotation),
            false => (
                before.translation.lerp(now.translation, share),
                before.rotation.slerp(now.rotation, share),
            ),
        };
        transform.set_if_neq(Transform { translation, rotation, ..*transform });
    }
}

/// Turns Bevy's forward, which is -z, the way that an agent faces.
fn rotation(world: &World, row: usize) -> Quat {
    let degrees =
        DVec3::new(world.headings()[row] - 90.0, world.pitches()[row], -world.rolls()[row]);
    let [yaw, pitch, roll] = degrees.as_vec3().to_array().map(f32::to_radians);
    Quat::from_euler(EulerRot::YXZ, yaw, pitch, roll)
}
