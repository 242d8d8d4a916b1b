//! What the mouse and the keys do.

use std::f32::consts::FRAC_PI_2;

use bevy::ecs::system::SystemParam;
use bevy::prelude::*;
use muster_bevy::muster::{AgentId, Go, Order, Shape};
use muster_bevy::{Id, Muster, Obstacle, point};

use crate::battle::{BUILDING_METRES, Engaged, Side};

/// A click selects as a box this wide does.
const CLICK_PIXELS: f32 = 16.0;

#[derive(Component)]
struct Selected;

#[derive(SystemParam)]
struct Cursor<'w, 's> {
    window: Single<'w, 's, &'static Window>,
    camera: Single<'w, 's, (&'static Camera, &'static GlobalTransform)>,
}

impl Cursor<'_, '_> {
    fn on_ground(&self) -> Option<Vec3> {
        self.ground_at(self.window.cursor_position()?)
    }

    fn ground_at(&self, pixel: Vec2) -> Option<Vec3> {
        let ray = self.camera.0.viewport_to_world(self.camera.1, pixel).ok()?;
        ray.plane_intersection_point(Vec3::ZERO, InfinitePlane3d::new(Vec3::Y))
    }

    fn pixel_of(&self, at: Vec3) -> Option<Vec2> {
        self.camera.0.world_to_viewport(self.camera.1, at).ok()
    }
}

pub fn plugin(app: &mut App) {
    app.add_systems(Update, (select, send, build, mark_selected).chain());
}

fn select(
    cursor: Cursor,
    mouse: Res<ButtonInput<MouseButton>>,
    mut start: Local<Option<Vec2>>,
    units: Query<(Entity, &Transform, &Side), With<Id<AgentId>>>,
    mut gizmos: Gizmos,
    mut commands: Commands,
) {
    let now = cursor.window.cursor_position();
    if mouse.just_pressed(MouseButton::Left) {
        *start = now;
    }
    let Some(area) = start.zip(now).map(|(start, now)| Rect::from_corners(start, now)) else {
        return;
    };
    if mouse.pressed(MouseButton::Left) {
        let Rect { min, max } = area;
        let corners = [min, min.with_x(max.x), max, max.with_x(min.x), min];
        let corners = corners.into_iter().filter_map(|pixel| cursor.ground_at(pixel));
        return gizmos.linestrip(corners.map(|it| it.with_y(0.05)), Color::WHITE);
    }
    *start = None;
    let area = area.inflate(CLICK_PIXELS / 2.0);
    for (unit, transform, _) in units.iter().filter(|it| *it.2 == Side::Player) {
        if cursor.pixel_of(transform.translation + Vec3::Y).is_some_and(|it| area.contains(it)) {
            commands.entity(unit).insert(Selected);
        } else {
            commands.entity(unit).remove::<Selected>();
        }
    }
}

fn send(
    cursor: Cursor,
    mouse: Res<ButtonInput<MouseButton>>,
    keys: Res<ButtonInput<KeyCode>>,
    selected: Query<(Entity, &Id<AgentId>), With<Selected>>,
    mut muster: ResMut<Muster>,
    mut commands: Commands,
) -> Result {
    let ids: Vec<AgentId> = selected.iter().map(|(_, id)| id.get()).collect();
    let is_sent = mouse.just_pressed(MouseButton::Right) && !ids.is_empty();
    let Some(goal) = cursor.on_ground().filter(|_| is_sent) else { return Ok(()) };
    let order =
        Order::from(Go::to(point(goal))).in_formation(Shape::block((2 * ids.len()).isqrt()));
    let is_queued = keys.any_pressed([KeyCode::ShiftLeft, KeyCode::ShiftRight]);
    muster.order(&ids, if is_queued { order.queued() } else { order })?;
    selected.iter().for_each(|(unit, _)| _ = commands.entity(unit).remove::<Engaged>());
    Ok(())
}

fn build(
    cursor: Cursor,
    keys: Res<ButtonInput<KeyCode>>,
    buildings: Query<(Entity, &Transform), With<Obstacle>>,
    mut commands: Commands,
) {
    let Some(centre) = cursor.on_ground().map(|it| it.with_y(BUILDING_METRES.y / 2.0)) else {
        return;
    };
    if keys.just_pressed(KeyCode::KeyB) {
        commands.spawn((Obstacle::Cuboid(BUILDING_METRES), Transform::from_translation(centre)));
    }
    if keys.just_pressed(KeyCode::KeyX) {
        let near =
            buildings.iter().filter(|it| it.1.translation.distance(centre) < BUILDING_METRES.x);
        near.for_each(|(building, _)| commands.entity(building).despawn());
    }
}

fn mark_selected(selected: Query<&Transform, With<Selected>>, mut gizmos: Gizmos) {
    for unit in &selected {
        let flat =
            Isometry3d::new(unit.translation + 0.05 * Vec3::Y, Quat::from_rotation_x(FRAC_PI_2));
        gizmos.circle(flat, 0.6, Color::WHITE);
    }
}
