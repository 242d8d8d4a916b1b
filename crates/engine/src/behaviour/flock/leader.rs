//! Who leads a flock.

use muster_geom::DVec3;

use super::rules::Manners;
use crate::goal::Steering;
use crate::types::AgentId;

/// A leader is lost beyond this many of the flock's radii, and of cohesion's, from its centre.
const LOST: [f64; 2] = [2.0, 3.0];

/// The row of the leader. If it is lost, the one who is foremost along `onward` takes its place: no
/// one is ahead of that one.
pub(super) fn keep_or_choose(
    leader: Option<AgentId>,
    steering: &Steering<'_>,
    rows: &[usize],
    manners: &Manners,
    [centre, onward]: [DVec3; 2],
) -> Option<usize> {
    let reach = LOST[0] * manners.radius + LOST[1] * f64::from(manners.flocking.cohesion);
    let agents = steering.agents;
    let is_free = |&row: &usize| steering.task(row).is_with_group();
    let is_in_touch = |&row: &usize| agents.xyz(row).distance(centre) <= reach;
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
