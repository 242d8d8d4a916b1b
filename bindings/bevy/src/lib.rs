//! The Muster crowd engine as a Bevy plugin.
//!
//! Entities with a [`Ground`], a [`Piece`], an [`Obstacle`], a [`Group`] or an [`Agent`] enter the
//! engine's world, which takes a step in each of Bevy's fixed steps. Agents' transforms follow in every
//! frame. Orders and queries go to the world itself, through the resource [`Muster`].

mod components;
mod entering;
mod following;

use std::collections::BTreeMap;
use std::ops::{Deref, DerefMut};

use bevy_app::prelude::*;
use bevy_ecs::prelude::*;
use bevy_math::{DVec3, Vec3};
pub use muster;
use muster::{AgentId, Axes, Point, World};

pub use self::components::{Agent, AgentEvent, Ground, Group, Id, Obstacle, Piece, Refused};
use self::entering::{Departed, depart};

/// Runs the engine in `FixedPostUpdate`. It needs Bevy's `TimePlugin`.
#[derive(Clone, Copy, Debug, Default)]
pub struct MusterPlugin;

/// The plugin's systems, to order a game's own against.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum MusterSystems {
    /// In `FixedPostUpdate`: new and changed entities enter the world, and despawned ones leave it.
    Enter,
    /// After that: the world takes its step, and its events are sent.
    Step,
    /// Once a frame, before `Update`: agents' transforms are set between the last two steps.
    Follow,
}

impl Plugin for MusterPlugin {
    fn build(&self, app: &mut App) {
        let enter = (
            entering::remove_departed,
            entering::pieces,
            entering::obstacles,
            entering::groups,
            entering::agents,
        );
        let enter =
            (entering::ground, enter.chain().run_if(|muster: Res<Muster>| muster.has_ground))
                .chain();
        let step = (following::step, following::match_agents, following::send_events).chain();
        let follow = following::follow.in_set(RunFixedMainLoopSystems::AfterFixedMainLoop);
        app.init_resource::<Muster>()
            .init_resource::<Departed>()
            .add_message::<AgentEvent>()
            .add_observer(depart::<Piece, _>(|it| &mut it.pieces))
            .add_observer(depart::<Obstacle, _>(|it| &mut it.obstacles))
            .add_observer(depart::<Group, _>(|it| &mut it.groups))
            .add_observer(depart::<Agent, _>(|it| &mut it.agents))
            .configure_sets(FixedPostUpdate, (MusterSystems::Enter, MusterSystems::Step).chain())
            .add_systems(FixedPostUpdate, enter.in_set(MusterSystems::Enter))
            .add_systems(FixedPostUpdate, step.in_set(MusterSystems::Step))
            .add_systems(RunFixedMainLoop, follow.in_set(MusterSystems::Follow));
    }
}

/// The engine's [`World`], to which this dereferences. Its points have z up: see [`point`].
#[derive(Resource, Debug, Default)]
pub struct Muster {
    world: World,
    has_ground: bool,
    entities: BTreeMap<AgentId, Entity>,
}

impl Muster {
    /// The entity of an agent that was in the world at the last step.
    pub fn entity(&self, agent: AgentId) -> Option<Entity> {
        self.entities.get(&agent).copied()
    }
}

impl Deref for Muster {
    type Target = World;

    fn deref(&self) -> &World {
        &self.world
    }
}

impl DerefMut for Muster {
    fn deref_mut(&mut self) -> &mut World {
        &mut self.world
    }
}

/// A translation as a point of the world. In a level, its height picks the storey.
pub fn point(translation: Vec3) -> Point {
    Axes::YUp.inward(translation.as_dvec3().into()).into()
}

/// A point or a vector of the world in Bevy's axes.
pub fn translation(point: impl Into<Point>) -> Vec3 {
    DVec3::from(Axes::YUp.outward(point)).as_vec3()
}

#[cfg(doctest)]
#[doc = include_str!("../../../docs/bevy.md")]
#[doc = include_str!("../../../docs/first-game.md")]
struct Manual;
