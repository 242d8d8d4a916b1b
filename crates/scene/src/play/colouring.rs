//! The colours that a formation's members take from its drawing.

use muster::World;

use super::timeline::Timeline;
use super::visuals::AgentVisual;
use crate::Scene;
use crate::looks::FilledShape;

/// Gives each member the colour at its slot. One that has no slot, as the fallen, keeps its colour.
pub(super) fn update(
    agents: &mut [AgentVisual],
    scene: &Scene,
    world: &World,
    timeline: &Timeline,
) {
    let groups = scene.looks.groups.iter().zip(&scene.groups).zip(&timeline.queues);
    for ((look, group), queue) in groups.filter(|((look, _), _)| !look.shapes.is_empty()) {
        let Some((shape, rows, slots)) = world.slots_in_shape(group.id) else { continue };
        // Pictures may share an outline, as flags do, and then the latest counts.
        let given = look.shapes.iter().filter_map(|FilledShape { order, drawing }| {
            let time = order.map_or(Some(f64::NEG_INFINITY), |it| *queue.start_times.get(it)?)?;
            drawing.as_ref().filter(|it| it.0 == *shape).map(|it| (time, &it.1))
        });
        let painting = given.max_by(|a, b| a.0.total_cmp(&b.0));
        let mut colours = painting.map(|(_, painting)| painting.colours_at(slots));
        for &row in rows {
            if let Some(agent) = agents.get_mut(row) {
                agent.drawn_colour = colours.as_mut().and_then(Iterator::next);
            }
        }
    }
}
