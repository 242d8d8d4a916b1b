//! Choosing among the goals of `go.nearest`.

use muster_geom::Point;
use muster_nav::internal::GoalSearch;

use super::move_order::reach;
use crate::path::{goal_in_the_air, nearest_reachable};
use crate::state::Context;

/// For each row and the start given with it, the index of the goal with the shortest path. For a
/// flyer, that is the nearest in a straight line of those in the free air. Where no path leads to any
/// goal, it is the nearest of all.
pub(super) fn choose_goals(
    context: Context<'_>,
    starts: impl Iterator<Item = (usize, Point)> + Clone,
    goals: &[Point],
    leave: Option<f64>,
) -> Vec<usize> {
    // By start: whether the best goal so far is cut off, its cost, and its index.
    let mut best = vec![((true, f64::INFINITY), 0); starts.clone().count()];
    for (index, &goal) in goals.iter().enumerate() {
        let mut searches = Vec::new();
        for ((row, start), best) in starts.clone().zip(&mut best) {
            let (traits, mesh) = (context.agents.traits(row), context.mesh(row));
            let on_mesh = mesh.nearest_mesh_point(start, None).filter(|_| !traits.flies());
            let cost = on_mesh.and_then(|from| {
                let key = (traits.mesh, mesh.region_of(from));
                if !searches.iter().any(|(known, _)| *known == key) {
                    let (end, shortfall) = nearest_reachable(mesh, from, goal);
                    let is_reachable = shortfall <= reach(traits.radius, leave);
                    let search = || GoalSearch::new(mesh, end, from.point, None);
                    searches.push((key, is_reachable.then(search)));
                }
                let search = searches.iter_mut().find(|(known, _)| *known == key)?.1.as_mut()?;
                let (is_cut_off, cost) = best.0;
                Some(search.path(mesh, from, if is_cut_off { f64::INFINITY } else { cost })?.cost)
            });
            let is_cut_off = cost.is_none() && !is_open_to_flyer(context, row, goal, leave);
            let rank = (is_cut_off, cost.unwrap_or(start.xy().distance(goal.xy())));
            *best = if rank < best.0 { (rank, index) } else { *best };
        }
    }
    best.into_iter().map(|(_, index)| index).collect()
}

/// Whether the agent flies, and the goal is within its reach from the free air.
fn is_open_to_flyer(context: Context<'_>, row: usize, goal: Point, leave: Option<f64>) -> bool {
    let group = context.groups.get(context.agents.group(row)).ok();
    let altitude = group.and_then(|group| group.settings.altitude);
    altitude.zip(context.terrain.air()).is_some_and(|(altitude, air)| {
        let radius = context.agents.traits(row).radius;
        air.gap(goal_in_the_air(goal, altitude), radius).distance > radius - reach(radius, leave)
    })
}
