//! Collects what `--show` draws.

use std::sync::Arc;

use muster::{Point, World};
use muster_shot::{OverlayGeometry, Overlays};

/// A crowd shows the routes of about this many members.
const ROUTES_PER_GROUP: usize = 60;
/// A flock shows the views and feelers of about this many.
const BOIDS_PER_GROUP: usize = 60;

pub(super) fn mesh(world: &World) -> Arc<Vec<Vec<Point>>> {
    let first_walkers = world.groups().find(|&group| world.flies(group) == Ok(false));
    let mesh = first_walkers.and_then(|group| world.mesh_as_built(group).ok());
    Arc::new(mesh.into_iter().flat_map(|mesh| mesh.polygons()).collect())
}

pub(super) fn update(geometry: &mut OverlayGeometry, world: &World, overlays: Overlays) {
    geometry.routes.clear();
    geometry.formations.clear();
    geometry.flocks.clear();
    for group in world.groups().filter(|_| overlays.views || overlays.feelers) {
        if let Ok(Some(mut view)) = world.flock(group) {
            view.boids = view
                .boids
                .iter()
                .copied()
                .step_by(1 + view.boids.len() / BOIDS_PER_GROUP)
                .collect();
            geometry.flocks.push((group.number(), view));
        }
    }
    if !(overlays.routes || overlays.slots || overlays.cells || overlays.springs) {
        return;
    }
    for group in world.groups() {
        if let Ok(Some(view)) = world.formation(group) {
            geometry.routes.push((group.number(), view.route.clone()));
            geometry.formations.push((group.number(), view));
        } else if overlays.routes {
            let members = world.members(group).unwrap_or_default();
            let shown = members.iter().step_by(1 + members.len() / ROUTES_PER_GROUP);
            let routes = shown.filter_map(|&member| world.route(member).ok());
            geometry.routes.extend(routes.map(|route| (group.number(), route.points().collect())));
        }
    }
}
