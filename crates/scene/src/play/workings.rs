//! Collects what `--show` draws.

use std::sync::Arc;

use muster::{Point, World};
use muster_shot::{Overlays, Workings};

/// A crowd shows the routes of about this many members.
const ROUTES_PER_GROUP: usize = 60;

pub(super) fn mesh(world: &World) -> Arc<Vec<Vec<Point>>> {
    Arc::new(
        world
            .groups()
            .next()
            .and_then(|group| world.navigation_mesh(group).ok())
            .unwrap_or_default(),
    )
}

pub(super) fn update(workings: &mut Workings, world: &World, overlays: Overlays) {
    workings.routes.clear();
    workings.formations.clear();
    if !(overlays.routes || overlays.slots || overlays.cells || overlays.springs) {
        return;
    }
    for group in world.groups() {
        if let Ok(Some(view)) = world.formation(group) {
            workings.routes.push((group.number(), view.route.clone()));
            workings.formations.push((group.number(), view));
        } else if overlays.routes {
            let members = world.members(group).unwrap_or_default();
            let shown = members.iter().step_by(1 + members.len() / ROUTES_PER_GROUP);
            let routes = shown.filter_map(|&member| world.route(member).ok());
            workings.routes.extend(routes.map(|route| (group.number(), route.points().collect())));
        }
    }
}
