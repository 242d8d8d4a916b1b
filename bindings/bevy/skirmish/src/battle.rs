//! The field, the two sides, and how they look.

use bevy::core_pipeline::tonemapping::Tonemapping;
use bevy::prelude::*;
use muster_bevy::muster::{self, Action, AgentId, Area, GroupId, Order, Settings};
use muster_bevy::{Agent, Ground, Group, Id, Muster, Obstacle};

const FIELD_METRES: Vec2 = Vec2::new(70.0, 44.0);
pub const BUILDING_METRES: Vec3 = Vec3::new(4.0, 3.0, 4.0);
/// A unit attacks once an enemy is this near.
const ALERT_METRES: f64 = 5.0;
/// The chance a second that a fighter falls.
const LOSSES: f64 = 0.15;

/// On a group, and on each of its units.
#[derive(Component, Clone, Copy, PartialEq)]
pub enum Side {
    Player,
    Raiders,
}

/// A unit that has been told to fight, and has had no order from the player since.
#[derive(Component)]
pub struct Engaged;

#[derive(Resource)]
struct Looks {
    body: Handle<Mesh>,
    shield: Handle<Mesh>,
    building: Handle<Mesh>,
    /// By [`Side`].
    sides: [Handle<StandardMaterial>; 2],
    stone: Handle<StandardMaterial>,
}

pub fn plugin(app: &mut App) {
    app.add_systems(Startup, set_up)
        .add_systems(Update, (dress_units, dress_buildings))
        .add_systems(FixedUpdate, (engage, remove_the_fallen).chain());
}

fn set_up(
    mut commands: Commands,
    mut meshes: ResMut<Assets<Mesh>>,
    mut materials: ResMut<Assets<StandardMaterial>>,
) {
    let mut paint = |red, green, blue| materials.add(Color::srgb(red, green, blue));
    commands.spawn((
        Ground::from(muster::Ground::size(FIELD_METRES.x.into(), FIELD_METRES.y.into())),
        Mesh3d(meshes.add(Plane3d::new(Vec3::Y, FIELD_METRES / 2.0))),
        MeshMaterial3d(paint(0.35, 0.45, 0.25)),
    ));
    for (side, x) in [(Side::Player, -22.0), (Side::Raiders, 22.0)] {
        let camp = muster::Group::crowd().count(36).area(Area::circle([x, 0.0], 7.0));
        commands.spawn((Group(camp.settings(Settings::new().radius(0.4).speed(3.0))), side));
    }
    commands.insert_resource(Looks {
        body: meshes.add(Capsule3d::new(0.35, 1.1).mesh().build().translated_by(0.9 * Vec3::Y)),
        shield: meshes.add(Cuboid::new(0.6, 0.8, 0.1)),
        building: meshes.add(Cuboid::from_size(BUILDING_METRES)),
        sides: [paint(0.12, 0.44, 0.8), paint(0.8, 0.25, 0.17)],
        stone: paint(0.75, 0.72, 0.65),
    });
    let above = |x, y, z| Transform::from_xyz(x, y, z).looking_at(Vec3::ZERO, Vec3::Y);
    commands.spawn((Camera3d::default(), Tonemapping::None, above(0.0, 46.0, 38.0)));
    commands.spawn((DirectionalLight { illuminance: 3000.0, ..default() }, above(-1.0, 3.0, 2.0)));
}

fn dress_units(
    new: Query<(Entity, &Agent), Without<Side>>,
    sides: Query<&Side>,
    looks: Res<Looks>,
    mut commands: Commands,
) -> Result {
    for (unit, agent) in &new {
        let side = *sides.get(agent.group)?;
        let shield = (Mesh3d(looks.shield.clone()), MeshMaterial3d(looks.stone.clone()));
        commands.entity(unit).insert((
            side,
            Mesh3d(looks.body.clone()),
            MeshMaterial3d(looks.sides[side as usize].clone()),
            children![(shield, Transform::from_xyz(0.0, 1.0, -0.4))],
        ));
    }
    Ok(())
}

fn dress_buildings(new: Query<Entity, Added<Obstacle>>, looks: Res<Looks>, mut commands: Commands) {
    for building in &new {
        let stone = MeshMaterial3d(looks.stone.clone());
        commands.entity(building).insert((Mesh3d(looks.building.clone()), stone));
    }
}

fn engage(
    mut muster: ResMut<Muster>,
    units: Query<(Entity, &Id<AgentId>, &Side), Without<Engaged>>,
    sides: Query<&Side>,
    groups: Query<(&Id<GroupId>, &Side)>,
    mut commands: Commands,
) -> Result {
    for (unit, id, own) in &units {
        let near = muster.agents_near(muster.position(id.get())?, ALERT_METRES);
        let mut near = near.into_iter().filter_map(|it| sides.get(muster.entity(it)?).ok());
        let enemy = groups.iter().find(|(_, side)| *side != own).map(|(group, _)| group.get());
        if let Some(enemy) = enemy.filter(|_| near.any(|side| side != own)) {
            muster.order(id.get(), Order::fight(enemy, LOSSES))?;
            commands.entity(unit).insert(Engaged);
        }
    }
    Ok(())
}

fn remove_the_fallen(muster: Res<Muster>, mut commands: Commands) {
    let fallen = muster.ids().iter().zip(muster.actions()).filter(|it| it.1 == Action::FALL);
    fallen.filter_map(|(&id, _)| muster.entity(id)).for_each(|it| commands.entity(it).despawn());
}
