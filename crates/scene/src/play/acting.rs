//! Starts and ends the agents' action clips as the engine's actions change.

use muster::{Action, Gait, Playback, World};
use muster_shot::Appearance;
use muster_shot::model::Acting;

use super::visuals::AgentVisual;
use crate::looks::Looks;

/// Longer than any clip in which a flyer settles.
const SETTLED_SECONDS: f32 = 60.0;

/// The state of an agent that has just entered. One that starts perched has long since settled.
pub(super) fn at_entrance(looks: &Looks, appearance: Appearance, gait: Gait, seed: u32) -> Acting {
    let mut acting = Acting { seed, ..Acting::default() };
    if is_perched(looks, appearance, gait) {
        acting.start(looks.action_index("sit"), Playback::Hold);
        acting.current.seconds = SETTLED_SECONDS;
    }
    acting
}

fn is_perched(looks: &Looks, appearance: Appearance, gait: Gait) -> bool {
    matches!(gait, Gait::Stand | Gait::Walk)
        && looks.models.get(appearance.model as usize).is_some_and(|it| it.locomotion.flies)
}

pub(super) fn advance(agents: &mut [AgentVisual], looks: &Looks, world: &World, dt: f64) {
    let indices: Vec<_> = world.action_names().map(|name| looks.action_index(name)).collect();
    let index_of = |action: Action| indices.get(action.number() as usize).copied().flatten();
    let rows = agents.iter_mut().zip(world.performances()).zip(world.gaits());
    for ((AgentVisual { appearance, animation, .. }, performance), gait) in rows {
        let is_perched = is_perched(looks, *appearance, *gait);
        let action = performance.map(|it| it.action).or(is_perched.then_some(Action::SIT));
        let (action, acting) = (action.and_then(index_of), &mut animation.acting);
        let playback = performance.map_or(Playback::Hold, |it| it.playback);
        let starts_again =
            playback == Playback::Once && performance.is_some_and(|it| it.time < 1.5 * dt);
        if action != acting.action() || starts_again {
            acting.start(action, playback);
            if is_perched {
                // A bird that has touched down does not hesitate to fold its wings.
                acting.current.seconds = 0.0;
            }
        }
        acting.current.playback = action.and(Some(playback));
        acting.advance(dt);
    }
}
