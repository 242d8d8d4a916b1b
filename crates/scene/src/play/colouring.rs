//! The colours that agents take from drawings and from orders.

use muster::World;
use muster_shot::AgentSample;

use super::timeline::Timeline;
use crate::Scene;
use crate::looks::FilledShape;

/// A formation has found the slots of a new shape within this time.
const MAX_LAYOUT_SECONDS: f64 = 10.0;

/// Recolours the world's agents, which have their groups' own colours so far.
pub(super) fn apply(scene: &Scene, world: &World, timeline: &Timeline, agents: &mut [AgentSample]) {
    let groups = scene.looks.groups.iter().zip(&scene.groups).zip(&timeline.queues);
    for ((look, group), queue) in groups.filter(|((look, _), _)| !look.shapes.is_empty()) {
        let Some((shape, slots, are_stale)) = world.slots_in_shape(group.id) else { continue };
        let start_of = |filled: &FilledShape| match filled.order {
            Some(order) => *queue.start_times.get(order)?,
            None => Some(f64::NEG_INFINITY),
        };
        let mut given: Vec<_> =
            look.shapes.iter().filter_map(|it| Some((start_of(it)?, it))).collect();
        given.sort_by(|a, b| a.0.total_cmp(&b.0));
        // An order with a cue is given before its shape is taken, and pictures may share a shape.
        let is_taken =
            |filled: &FilledShape| filled.drawing.as_ref().is_some_and(|it| it.0 == *shape);
        let latest = given.iter().rposition(|it| is_taken(it.1)).unwrap_or(given.len() - 1);
        let is_new = are_stale && world.time() < given[latest].0 + MAX_LAYOUT_SECONDS;
        let shown = given[latest.saturating_sub(is_new.into())].1;
        if let Some((_, painting)) = shown.drawing.as_ref().filter(|_| is_new || is_taken(shown)) {
            let members = agents.iter_mut().filter(|agent| agent.group == group.id.number());
            members
                .zip(painting.colours_at(slots))
                .for_each(|(it, rgb)| it.appearance.colour = rgb);
        }
    }
    for (agent, colour) in agents.iter_mut().zip(world.colours()) {
        if let Some(colour) = colour {
            agent.appearance.colour = colour.rgb();
        }
    }
}
