//! Choosing a flock's leader.

use muster_geom::DVec3;

use super::rules::FlockParams;
use crate::goal::Steering;
use crate::types::AgentId;

/// A leader is lost when farther from the centroid than the sum of these two distances.
const LOST_FLOCK_RADII: f64 = 2.0;
const LOST_COHESION_RADII: f64 = 3.0;

/// The leader's row. A lost leader is replaced by the member that is foremost along `onward`.
pub(super) fn keep_or_choose(
    leader: Option<AgentId>,
    steering: &Steering<'_>,
    rows: &[usize],
    params: &FlockParams,
    [centroid, onward]: [DVec3; 2],
) -> Option<usize> {
    let reach = LOST_FLOCK_RADII * params.radius
        + LOST_COHESION_RADII * f64::from(params.flocking.cohesion);
    let agents = steering.agents;
    let is_free = |&row: &usize| steering.task(row).is_with_group();
    let is_in_touch = |&row: &usize| agents.xyz(row).distance(centroid) <= reach;
    let old = leader.and_then(|id| agents.row_of(id).ok());
    let old = old.filter(|row| rows.binary_search(row).is_ok()).filter(is_free);
    let foremost = |candidates: &mut dyn Iterator<Item = usize>| {
        candidates.max_by(|&a, &b| (agents.xyz(a) - agents.xyz(b)).dot(onward).total_cmp(&0.0))
    };
    let free = || rows.iter().copied().filter(is_free);
    old.filter(is_in_touch)
        .or_else(|| foremost(&mut free().filter(is_in_touch)))
        .or(old)
        .or_else(|| foremost(&mut free()))
}
