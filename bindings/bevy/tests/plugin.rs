//! The plugin in an app without a window.

#![allow(clippy::unwrap_used)]

use std::f32::consts::FRAC_PI_4;
use std::time::Duration;

use bevy_app::prelude::*;
use bevy_ecs::prelude::*;
use bevy_math::{Quat, Vec3, vec3};
use bevy_time::{Fixed, Time, TimePlugin, TimeUpdateStrategy};
use bevy_transform::prelude::*;
use muster::{AgentId, EventKind, Go, GroupId, Level, Order, Shape};
use muster_bevy::{
    Agent, AgentEvent, Ground, Group, Id, Muster, MusterPlugin, Obstacle, Piece, Refused, point,
};

/// Three frames pass in each step.
fn game(ground: muster::Ground) -> App {
    let mut app = App::new();
    app.add_plugins((TimePlugin, TransformPlugin, MusterPlugin))
        .insert_resource(Time::<Fixed>::from_duration(Duration::from_millis(30)))
        .insert_resource(TimeUpdateStrategy::ManualDuration(Duration::from_millis(10)));
    app.world_mut().spawn(Ground::from(ground));
    app
}

fn play(app: &mut App, seconds: f32) {
    (0..(100.0 * seconds) as u32).for_each(|_| app.update());
}

fn muster(app: &mut App) -> Mut<'_, Muster> {
    app.world_mut().resource_mut()
}

fn id<T: Copy + Send + Sync + 'static>(app: &App, entity: Entity) -> T {
    app.world().get::<Id<T>>(entity).unwrap().get()
}

fn transform(app: &App, entity: Entity) -> Transform {
    *app.world().get(entity).unwrap()
}

fn agent_count(app: &mut App) -> usize {
    app.world_mut().query::<&Agent>().iter(app.world()).count()
}

fn unit(app: &mut App, at: Vec3) -> Entity {
    let group = app.world_mut().spawn(Group(muster::Group::crowd())).id();
    let unit = app.world_mut().spawn((Agent { group }, Transform::from_translation(at))).id();
    play(app, 0.1);
    unit
}

fn send(app: &mut App, unit: Entity, order: impl Into<Order>) {
    let id: AgentId = id(app, unit);
    muster(app).order(id, order).unwrap();
}

#[test]
fn a_unit_moves_evenly_in_every_frame_and_faces_its_way() {
    let mut app = game(muster::Ground::endless());
    let (unit, goal) = (unit(&mut app, vec3(1.0, 0.0, 2.0)), vec3(-5.0, 0.0, 10.0));
    send(&mut app, unit, Go::to(point(goal)));
    play(&mut app, 2.0);
    let stride = |_| {
        let before = transform(&app, unit).translation;
        app.update();
        transform(&app, unit).translation.distance(before)
    };
    let strides: Vec<f32> = (0..12).map(stride).collect();
    assert!(
        strides.iter().all(|it| *it > 0.005 && (it / strides[0] - 1.0).abs() < 0.02),
        "{strides:?}"
    );
    assert!(transform(&app, unit).forward().dot(vec3(-0.6, 0.0, 0.8)) > 0.999);
    play(&mut app, 8.0);
    assert!(transform(&app, unit).translation.distance(goal) < 0.2);
}

#[test]
fn an_obstacle_lies_where_its_transforms_put_it_until_it_is_despawned() {
    let mut app = game(muster::Ground::endless());
    let turned =
        Transform::from_xyz(10.0, 0.0, 5.0).with_rotation(Quat::from_rotation_y(FRAC_PI_4));
    let yard = app.world_mut().spawn(turned).id();
    let own = Transform::from_xyz(0.0, 1.0, 0.0).with_scale(vec3(2.0, 1.0, 1.0));
    app.world_mut().spawn((Obstacle::Cuboid(vec3(4.0, 2.0, 1.0)), own, ChildOf(yard)));
    let covers = |app: &mut App, at: Vec3| {
        play(app, 0.1);
        muster(app)
            .obstacles()
            .any(|(_, it)| it.area().contains(point(at)) && it.span() == [0.0, 2.0])
    };
    let [inside, outside] = [Vec3::X, Vec3::Z].map(|axis| turned.transform_point(3.5 * axis));
    assert!(covers(&mut app, inside) && !covers(&mut app, outside));
    app.world_mut().get_mut::<Transform>(yard).unwrap().translation += outside - inside;
    assert!(covers(&mut app, outside) && !covers(&mut app, inside));
    app.world_mut().despawn(yard);
    assert!(!covers(&mut app, outside));
}

#[test]
fn members_get_entities_and_each_side_follows_the_other_s_removals() {
    let mut app = game(muster::Ground::endless());
    let ranks = muster::Group::formation(Shape::block(3)).count(9).at([0.0, 0.0]);
    let [legion, reserve] =
        [ranks, muster::Group::crowd()].map(|it| app.world_mut().spawn(Group(it)).id());
    play(&mut app, 0.1);
    let ids = muster(&mut app).ids().to_vec();
    let [first, second, third] = [0, 1, 2].map(|row| muster(&mut app).entity(ids[row]).unwrap());
    assert_eq!(
        (agent_count(&mut app), app.world().get(third)),
        (9, Some(&Agent { group: legion }))
    );
    app.world_mut().despawn(first);
    muster(&mut app).remove_agent(ids[1]).unwrap();
    let [from, into]: [GroupId; 2] = [id(&app, legion), id(&app, reserve)];
    muster(&mut app).order(from, Order::merge(into)).unwrap();
    play(&mut app, 0.1);
    assert!(muster(&mut app).ids() == &ids[2..] && app.world().get_entity(second).is_err());
    assert_eq!(app.world().get(third), Some(&Agent { group: reserve }));
    app.world_mut().despawn(reserve);
    play(&mut app, 0.1);
    assert_eq!((agent_count(&mut app), muster(&mut app).ids().len()), (0, 0));
}

#[derive(Resource, Default)]
struct Heard(Vec<(&'static str, Entity, EventKind)>);

#[test]
fn an_exit_is_told_to_observers_and_readers_and_despawns_the_unit() {
    let mut app = game(muster::Ground::endless());
    let read = |mut events: MessageReader<AgentEvent>, mut heard: ResMut<Heard>| {
        heard.0.extend(events.read().map(|it| ("reader", it.entity, it.event.kind)));
    };
    let observe = |it: On<AgentEvent>, units: Query<&Transform>, mut heard: ResMut<Heard>| {
        assert!(units.contains(it.entity));
        heard.0.push(("observer", it.entity, it.event.kind));
    };
    app.init_resource::<Heard>().add_systems(Update, read);
    let unit = unit(&mut app, Vec3::ZERO);
    app.world_mut().entity_mut(unit).observe(observe);
    send(&mut app, unit, Go::to([3.0, 0.0]).leave(1.0));
    play(&mut app, 4.0);
    let expected = ["observer", "reader"].map(|by| (by, unit, EventKind::Left));
    assert_eq!(app.world().resource::<Heard>().0, expected);
    assert_eq!(agent_count(&mut app), 0);
}

#[test]
fn a_unit_walks_over_pieces_and_a_new_ground_starts_anew() {
    let mut app = game(muster::Ground::level(Level::empty()));
    let [a, b, c, d] = [(-2., -2.), (-2., 2.), (2., 2.), (2., -2.)].map(|(x, z)| vec3(x, 0.0, z));
    let slab = Piece(vec![[a, b, c], [a, c, d]]);
    app.world_mut().spawn((slab.clone(), Transform::from_xyz(0.0, 3.0, 0.0)));
    let unit = unit(&mut app, vec3(0.0, 3.0, 0.0));
    let mirrored = Transform::from_xyz(0.0, 3.2, 4.0).with_scale(vec3(-1.0, 1.0, 1.0));
    app.world_mut().spawn((slab, mirrored));
    send(&mut app, unit, Go::to(point(mirrored.translation)));
    play(&mut app, 6.0);
    assert!(transform(&app, unit).translation.distance(mirrored.translation) < 0.15);

    app.world_mut().spawn(Ground::from(muster::Ground::endless()));
    let newcomer = self::unit(&mut app, Vec3::ZERO);
    assert!(app.world().get_entity(unit).is_err() && muster(&mut app).pieces().len() == 0);
    assert_eq!([id::<AgentId>(&app, newcomer)], muster(&mut app).ids());
}

#[test]
fn a_refused_entity_is_told_why_and_enters_once_it_is_mended() {
    let mut app = game(muster::Ground::endless());
    let tower = app.world_mut().spawn(Obstacle::Cylinder { radius: -1.0, height: 2.0 }).id();
    let stray = app.world_mut().spawn(Agent { group: tower }).id();
    play(&mut app, 0.1);
    let why = |app: &App, entity| app.world().get::<Refused>(entity).map(|it| it.0.to_string());
    assert!(why(&app, tower).is_some() && why(&app, stray).unwrap().contains("group"));
    app.world_mut().entity_mut(tower).insert(Obstacle::Cylinder { radius: 1.0, height: 2.0 });
    play(&mut app, 0.1);
    assert!(why(&app, tower).is_none() && muster(&mut app).obstacles().count() == 1);
}
