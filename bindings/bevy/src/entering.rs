//! From Bevy's entities to the world.

use bevy_ecs::prelude::*;
use bevy_math::{EulerRot, Vec3};
use bevy_transform::helper::TransformHelper;
use bevy_transform::prelude::{GlobalTransform, Transform};
use muster::{AgentId, Area, Error, GroupId, Invalid, ObstacleId, PieceId, World};

use crate::{Agent, Ground, Group, Id, Muster, Obstacle, Piece, Refused, point};

type IsInWorld =
    Or<(With<Id<AgentId>>, With<Id<GroupId>>, With<Id<ObstacleId>>, With<Id<PieceId>>)>;
type IsNew<T> = (Without<Id<T>>, Without<Refused>);
/// The entities with a `C` that may have changed or moved.
type Edited<'w, 's, C, T> = Query<
    'w,
    's,
    (Entity, Ref<'static, C>, Option<&'static Id<T>>, Option<&'static Placed>),
    Or<(Changed<C>, Changed<Transform>, Changed<GlobalTransform>)>,
>;

/// The transform with which an obstacle or a piece last entered.
#[derive(Component, PartialEq)]
pub struct Placed(GlobalTransform);

/// What has been despawned since the last step. Agents are removed together, which costs as much as one.
#[derive(Resource, Default)]
pub struct Departed {
    pub pieces: Vec<PieceId>,
    pub obstacles: Vec<ObstacleId>,
    pub groups: Vec<GroupId>,
    pub agents: Vec<AgentId>,
}

/// An observer that lists the id of an entity that loses its `C`.
#[expect(clippy::type_complexity, reason = "it lists the parameters of a system")]
pub fn depart<C: Component, T: Copy + Send + Sync>(
    list: fn(&mut Departed) -> &mut Vec<T>,
) -> impl Fn(On<Remove, C>, Query<&Id<T>>, ResMut<Departed>, Commands) {
    move |removal, ids, mut departed, mut commands| {
        list(&mut departed).extend(ids.get(removal.entity).map(Id::get));
        commands.entity(removal.entity).try_remove::<Id<T>>();
    }
}

/// An id is stale if the game or an exit has removed it from the world already, which is no fault.
pub fn remove_departed(mut muster: ResMut<Muster>, mut departed: ResMut<Departed>) {
    let Departed { pieces, obstacles, groups, mut agents } = std::mem::take(&mut *departed);
    agents.iter().for_each(|agent| _ = muster.entities.remove(agent));
    agents.retain(|&agent| muster.index_of(agent).is_ok());
    _ = muster.remove_agents(&agents);
    groups.into_iter().for_each(|id| _ = muster.remove_group(id));
    obstacles.into_iter().for_each(|id| _ = muster.remove_obstacle(id));
    pieces.into_iter().for_each(|id| _ = muster.remove_piece(id));
}

pub fn ground(
    mut muster: ResMut<Muster>,
    grounds: Query<(Entity, &Ground), Changed<Ground>>,
    old: Query<Entity, IsInWorld>,
    mut commands: Commands,
) {
    for (entity, Ground { ground, seed }) in &grounds {
        let Some(world) = accepted(World::new(ground.clone()), entity, &mut commands) else {
            continue;
        };
        *muster = Muster { world: world.with_seed(*seed), has_ground: true, ..Muster::default() };
        old.iter().for_each(|entity| commands.entity(entity).try_despawn());
        // The old ids would name other things in the new world.
        commands.insert_resource(Departed::default());
    }
}

pub fn pieces(
    mut muster: ResMut<Muster>,
    edited: Edited<Piece, PieceId>,
    transforms: TransformHelper,
    commands: Commands,
) {
    place(&edited, &transforms, commands, |Piece(triangles), transform, id| {
        let is_mirrored = transform.affine().matrix3.determinant() < 0.0;
        let corner = |corner: Vec3| point(transform.transform_point(corner)).xyz().to_array();
        let triangles = triangles
            .iter()
            .map(|&[a, b, c]| if is_mirrored { [a, c, b] } else { [a, b, c] }.map(corner));
        match id {
            Some(id) => muster.replace_piece(id, triangles).map(|()| id),
            None => muster.add_piece(triangles),
        }
    });
    // The ground that a game starts with is there for its first step.
    if muster.time() == 0.0 {
        muster.finish_baking();
    }
}

pub fn obstacles(
    mut muster: ResMut<Muster>,
    edited: Edited<Obstacle, ObstacleId>,
    transforms: TransformHelper,
    commands: Commands,
) {
    place(&edited, &transforms, commands, |&obstacle, transform, id| {
        let (scale, rotation, translation) = transform.to_scale_rotation_translation();
        let (centre, scale) = (point(translation).xyz(), scale.abs().as_dvec3());
        let at = [centre.x, centre.y];
        let (area, height) = match obstacle {
            Obstacle::Cuboid(size) => {
                let (size, angle) = (size.as_dvec3() * scale, rotation.to_euler(EulerRot::YXZ).0);
                (Area::rectangle(at, [size.x, size.z], f64::from(angle).to_degrees()), size.y)
            }
            Obstacle::Cylinder { radius, height } => (
                Area::circle(at, f64::from(radius) * scale.x.max(scale.z)),
                f64::from(height) * scale.y,
            ),
        };
        let obstacle = muster::Obstacle::new(area).base(centre.z - height / 2.0).height(height);
        match id {
            Some(id) => muster.replace_obstacle(id, obstacle).map(|()| id),
            None => muster.add_obstacle(obstacle),
        }
    });
}

pub fn groups(
    mut muster: ResMut<Muster>,
    new: Query<(Entity, &Group), IsNew<GroupId>>,
    mut commands: Commands,
) {
    for (entity, Group(group)) in &new {
        if let Some(id) = accepted(muster.add_group(group.clone()), entity, &mut commands) {
            commands.entity(entity).insert(Id(id));
        }
    }
}

pub fn agents(
    mut muster: ResMut<Muster>,
    new: Query<(Entity, &Agent, &Transform), IsNew<AgentId>>,
    groups: Query<&Id<GroupId>>,
    mut commands: Commands,
) {
    for (entity, agent, transform) in &new {
        let group = groups.get(agent.group).map_err(|_| {
            let remedy = "name an entity with a `Group` that has not been refused";
            Invalid::new("group", "the agent's group is not in the world", remedy).into()
        });
        let added = group.and_then(|it| muster.add_agent(it.get(), point(transform.translation)));
        if let Some(id) = accepted(added, entity, &mut commands) {
            muster.entities.insert(id, entity);
            commands.entity(entity).insert(Id(id));
        }
    }
}

/// Lets `put` add or replace each entity that has really changed or moved.
fn place<C: Component, T: Copy + Send + Sync>(
    edited: &Edited<C, T>,
    transforms: &TransformHelper,
    mut commands: Commands,
    mut put: impl FnMut(&C, GlobalTransform, Option<T>) -> Result<T, Error>,
) {
    for (entity, shape, id, placed) in edited {
        // Bevy propagates transforms once a frame, which is too late for an entity of this frame.
        let Ok(transform) = transforms.compute_global_transform(entity) else { continue };
        if shape.is_changed() || placed != Some(&Placed(transform)) {
            let result = put(&shape, transform, id.map(Id::get));
            commands.entity(entity).insert(Placed(transform));
            if let Some(id) = accepted(result, entity, &mut commands) {
                commands.entity(entity).insert(Id(id));
            }
        }
    }
}

fn accepted<T>(result: Result<T, Error>, entity: Entity, commands: &mut Commands) -> Option<T> {
    match result {
        Ok(value) => {
            commands.entity(entity).remove::<Refused>();
            Some(value)
        }
        Err(error) => {
            log::warn!("Muster refused the entity {entity}: {error}");
            commands.entity(entity).insert(Refused(error));
            None
        }
    }
}
