//! A small skirmish. Drag to select, right-click to send in formation, and press B to put up a building.

mod battle;
mod controls;

use bevy::prelude::*;
use muster_bevy::MusterPlugin;

const TITLE: &str =
    "Drag: select.  Right click: send (Shift: afterwards).  B: build.  X: pull down.";

fn main() -> AppExit {
    let window = Window { title: TITLE.into(), ..default() };
    App::new()
        .add_plugins(DefaultPlugins.set(WindowPlugin { primary_window: Some(window), ..default() }))
        .add_plugins((MusterPlugin, battle::plugin, controls::plugin))
        .insert_resource(Time::<Fixed>::from_hz(30.0))
        .run()
}
